#include "ui/window/gallery_dialog.hpp"

#include "core/matrix/gallery.hpp"
#include "ui/pattern/picture.hpp"
#include "ui/theme/labels.hpp"
#include "ui/theme/theme.hpp"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>

namespace nonzero::ui {
namespace {

constexpr int side = 96;

/// Of a tiny one, which takes under a millisecond.
QIcon iconOf(const Generator& generator) {
    const auto tiny =
        std::make_shared<const Snapshot>(generate(std::string(generator.name) + "," + generator.tiny));
    const QPixmap picture = QPixmap::fromImage(
        thumbnailOf(tiny, side, colours().paper.rgb()).scaled(2 * side, 2 * side, Qt::KeepAspectRatio));
    QIcon icon(picture);
    icon.addPixmap(picture, QIcon::Selected);
    return icon;
}

} // namespace

GalleryDialog::GalleryDialog(QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Gallery"));
    auto* const list = new QListWidget;
    list->setAccessibleName(tr("Problem"));
    list->setViewMode(QListView::IconMode);
    list->setMovement(QListView::Static);
    list->setResizeMode(QListView::Adjust);
    list->setIconSize({side, side});
    list->setGridSize({side + 22, side + fontMetrics().height() + 16});
    list->setMinimumSize(6 * list->gridSize().width() + 24, 3 * list->gridSize().height() + 8);
    auto* const description = plainLabel();
    auto* const label = plainLabel({}, Tone::muted);
    auto* const parameters = new QLineEdit;
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    label->setBuddy(parameters);
    auto* const form = new QFormLayout(this);
    form->addRow(list);
    form->addRow(description);
    form->addRow(label, parameters);
    form->addRow(buttons);

    connect(list, &QListWidget::currentRowChanged, this, [=](int index) {
        const Generator& generator = generators()[index];
        const QString names = QString(generator.parameters).replace(",", ", ");
        description->setText(generator.description);
        label->setText("&" + names.first(1).toUpper() + names.sliced(1));
        parameters->setText(QString(generator.usual).replace(",", ", "));
    });
    for (const Generator& generator : generators())
        new QListWidgetItem(iconOf(generator), generator.name, list);
    list->setCurrentRow(0);
    connect(list, &QListWidget::itemDoubleClicked, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [=, this] {
        emit chosen(QString("%1%2,%3").arg(QLatin1String(galleryPrefix), list->currentItem()->text(),
                                           parameters->text().remove(' ')));
    });
}

} // namespace nonzero::ui
