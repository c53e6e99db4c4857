#include "ui/window/dialogs.hpp"

#include "core/base/error.hpp"
#include "ui/theme/labels.hpp"

#include <QDialogButtonBox>
#include <QFormLayout>

namespace nonzero::ui {

QMessageBox* question(QWidget& window, const QString& text) {
    auto* const box = new QMessageBox(QMessageBox::Question, "Nonzero", {}, QMessageBox::Cancel, &window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(text);
    return box;
}

QInputDialog* choice(QWidget& window, const QString& text, const QStringList& items) {
    auto* const dialog = new QInputDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setOption(QInputDialog::UseListViewForComboBoxItems);
    dialog->setComboBoxItems(items);
    dialog->setLabelText(QString(text).replace('&', "&&"));
    for (QLabel* label : dialog->findChildren<QLabel*>()) {
        label->setTextFormat(Qt::PlainText);
        label->setWordWrap(true);
    }
    return dialog;
}

void askForValues(QWidget& window, const QString& title, const QString& explanation,
                  const QList<std::pair<QString, QString>>& fields,
                  const std::function<void(const QStringList&)>& use,
                  const std::function<QString(const QStringList&)>& offer) {
    auto* const dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    auto* const form = new QFormLayout(dialog);
    QLabel* const message = plainLabel(explanation, Tone::muted);
    message->setWordWrap(true);
    message->setMinimumSize(380, 3 * message->fontMetrics().lineSpacing());
    message->setAlignment(Qt::AlignTop);
    form->addRow(message);
    QList<QLineEdit*> edits;
    for (const auto& [label, text] : fields)
        form->addRow(label, edits.emplace_back(new QLineEdit(text)));
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form->addRow(buttons);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    const auto texts = [edits] {
        QStringList all;
        for (const QLineEdit* edit : edits)
            all << edit->text();
        return all;
    };
    const auto renewOffer = [=] {
        try {
            if (offer && !edits.back()->isModified())
                edits.back()->setText(offer(texts()));
        } catch (const InputError&) {
            edits.back()->clear();
        }
    };
    renewOffer();
    for (const QLineEdit* edit : edits.first(edits.size() - 1))
        QObject::connect(edit, &QLineEdit::textEdited, dialog, renewOffer);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=] {
        try {
            use(texts());
            dialog->accept();
        } catch (const InputError& error) {
            message->setText(error.what());
            setTone(*message, Tone::bad);
        }
    });
    edits.back()->setFocus();
    edits.back()->selectAll();
    dialog->open();
}

} // namespace nonzero::ui
