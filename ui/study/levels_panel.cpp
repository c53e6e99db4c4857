#include "ui/study/levels_panel.hpp"

#include "core/analysis/fields.hpp"
#include "core/base/hash.hpp"
#include "core/base/units.hpp"
#include "core/study/levels.hpp"
#include "ui/pattern/picture.hpp"
#include "ui/theme/theme.hpp"

#include <QGridLayout>
#include <QPainter>

#include <format>

namespace nonzero::ui {

/// A picture of sharp dots, as large as fits, over its caption.
class Tile final : public QWidget {
public:
    void display(const QImage& image, const QString& caption) {
        image_ = image;
        caption_ = caption;
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        const QRect room = rect().adjusted(1, 1, -1, -fontMetrics().height() - 6);
        QRect area({}, image_.size().scaled(room.size(), Qt::KeepAspectRatio));
        area.moveCenter(room.center());
        if (!image_.isNull()) {
            painter.fillRect(area.adjusted(-1, -1, 1, 1), colours().rule);
            painter.drawImage(area, image_);
        }
        painter.setPen(colours().muted);
        painter.drawText(QRect(0, image_.isNull() ? room.center().y() : area.bottom() + 4, width(), height()),
                         Qt::AlignHCenter | Qt::TextWordWrap, caption_);
    }

private:
    QImage image_;
    QString caption_;
};

namespace {

/// The middle slice, or of a large one its corner, with a colour for each aggregate.
QImage aggregatesOn(const Grid& grid, std::span<const Index> aggregateOf, QRgb paper) {
    constexpr Index mostNodes = 160;
    QImage image(std::min(grid.width, mostNodes), std::min(grid.height, mostNodes), QImage::Format_RGB32);
    for (Index y = 0; y < image.height(); ++y)
        for (Index x = 0; x < image.width(); ++x) {
            const Index node = aggregateOf[grid.indexAt(x, y, grid.depth / 2)];
            const QColor colour = QColor::fromHsl(static_cast<int>(360 * uniformAt(1, node)), 150,
                                                  95 + static_cast<int>(120 * uniformAt(2, node)));
            image.setPixel(x, image.height() - 1 - y, node < 0 ? paper : colour.rgb());
        }
    return image;
}

} // namespace

LevelsPanel::LevelsPanel(const Document& document)
    : StudyPanel(document, "levelNote"), level_(new QSpinBox), pattern_(new Tile), aggregates_(new Tile) {
    level_->setObjectName("level");
    level_->setAccessibleName(tr("Level"));
    level_->setPrefix(tr("Level "));
    auto* const head = new QHBoxLayout;
    head->addWidget(level_);
    head->addWidget(&note(), 1);
    auto* const grid = new QGridLayout(this);
    grid->setContentsMargins(6, 4, 6, 4);
    grid->addLayout(head, 0, 0, 1, 2);
    grid->addWidget(pattern_, 1, 0);
    grid->addWidget(aggregates_, 1, 1);
    grid->setRowStretch(1, 1);
    connect(level_, &QSpinBox::valueChanged, this, &LevelsPanel::turn);
}

void LevelsPanel::clear() {
    pages_.clear();
    level_->setEnabled(false);
    pattern_->display({}, {});
    aggregates_->display({}, {});
}

void LevelsPanel::compute() {
    const auto work = [system = document().snapshot(), paper = colours().paper.rgb()](Progress& progress) {
        const std::optional<Grid> grid = guessGrid(*system);
        const auto levels = multigridLevels(*system, progress);
        std::vector<Page> pages;
        pages.reserve(levels.size());
        for (const auto& [matrix, aggregateOf] : levels)
            pages.push_back(
                {QString::fromStdString(std::format("of {}: {}, {}", levels.size(),
                                                    formatCount(matrix->shape().rows, "row", "rows"),
                                                    formatCount(matrix->entries(), "entry", "entries"))),
                 thumbnailOf(matrix, 200, paper), grid ? aggregatesOn(*grid, aggregateOf, paper) : QImage()});
        return pages;
    };
    run(work, [this](std::vector<Page> pages) {
        level_->setRange(1, static_cast<int>(pages.size()));
        level_->setValue(2);
        level_->setEnabled(true);
        pages_ = std::move(pages);
        turn();
    });
}

void LevelsPanel::turn() {
    if (pages_.empty())
        return;
    const Page& page = pages_[level_->value() - 1];
    note().setText(page.facts);
    pattern_->display(page.pattern, tr("its matrix"));
    aggregates_->display(page.aggregates, page.aggregates.isNull()
                                              ? tr("The unknowns form no grid to draw aggregates on.")
                                              : tr("its nodes, as aggregates on the grid"));
}

} // namespace nonzero::ui
