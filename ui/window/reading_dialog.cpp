#include "ui/window/reading_dialog.hpp"

#include "core/io/formats.hpp"
#include "core/io/overrides.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>

namespace nonzero::ui {
namespace {

/// Leaves `field` empty, or sets it to the `key` of a row of the table.
template <class Table, class Field, class Key>
QComboBox* overrideOf(const char* name, const Table& table, Field& field, Key key) {
    auto* const combo = new QComboBox;
    combo->setObjectName(name);
    combo->addItem(ReadingDialog::tr("As inferred"));
    for (const auto& row : table) {
        combo->addItem(row.title);
        if (field == row.*key)
            combo->setCurrentIndex(combo->count() - 1);
    }
    QObject::connect(combo, &QComboBox::currentIndexChanged, [table, &field, key](int index) {
        field = index > 0 ? Field(table[index - 1].*key) : Field();
    });
    return combo;
}

} // namespace

ReadingDialog::ReadingDialog(ReadOptions options, QWidget* parent)
    : QDialog(parent), options_(std::move(options)) {
    setWindowTitle(tr("Read the file differently"));
    auto* const form = new QFormLayout(this);
    form->addRow(tr("&Format"), overrideOf("format", formats(), options_.format, &Format::name));
    forEachOverride(options_,
                    [&]<class Id>(const Override& each, const auto& table, std::optional<Id>& field) {
                        form->addRow(each.label, overrideOf(each.name, table, field, &Choice<Id>::id));
                    });
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(tr("&Read again"), QDialogButtonBox::AcceptRole)->setDefault(true);
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

} // namespace nonzero::ui
