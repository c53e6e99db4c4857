#include "ui/block/sheet_model.hpp"

#include "core/base/units.hpp"
#include "ui/block/typed.hpp"
#include "ui/theme/theme.hpp"

#include <format>

namespace nonzero::ui {
namespace {

std::optional<Complex> pastedValue(const QString& word, Cell place) try {
    return word.trimmed().isEmpty() ? std::nullopt : std::optional(typedNumber(word));
} catch (const InputError& error) {
    throw InputError(
        std::format("pasted row {}, column {}: {}", place.row + 1, place.column + 1, error.what()));
}

} // namespace

void SheetModel::requireFew(std::int64_t cells) {
    constexpr std::int64_t most = 100'000;
    if (cells > most)
        throw InputError(std::format("{} cells are too many at once; the limit is {}", formatCount(cells),
                                     formatCount(most)));
}

void SheetModel::reset(Shape size, const std::function<void()>& change) {
    beginResetModel();
    size_ = size;
    sizedFor_ = document().loaded().snapshot.get();
    change();
    endResetModel();
}

void SheetModel::refresh() {
    if (size_.rows > 0)
        emit dataChanged(index(0, 0), index(size_.rows - 1, size_.columns - 1),
                         {Qt::DisplayRole, Qt::EditRole, Qt::BackgroundRole, Qt::ForegroundRole});
}

QVariant SheetModel::data(const QModelIndex& cell, int role) const {
    if (!cell.isValid() || sizedFor_ != document().loaded().snapshot.get())
        return {};
    if (role == Qt::DisplayRole || role == Qt::EditRole || role == Qt::ToolTipRole)
        return textOf(valueAt({cell.row(), cell.column()}), editable(cell.column()) ? role : Qt::EditRole);
    if (role == Qt::ForegroundRole && dimmedAt({cell.row(), cell.column()}))
        return blend(colours().paper, colours().muted, 0.6);
    if (role == Qt::TextAlignmentRole)
        return (Qt::AlignRight | Qt::AlignVCenter).toInt();
    return role == Qt::BackgroundRole ? backgroundAt({cell.row(), cell.column()}) : QVariant();
}

QVariant SheetModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role == Qt::TextAlignmentRole)
        return (Qt::AlignRight | Qt::AlignVCenter).toInt();
    const bool exists = section >= 0 && section < (orientation == Qt::Vertical ? size_.rows : size_.columns);
    return role == Qt::DisplayRole && exists ? titleOf(section, orientation) : QVariant();
}

Qt::ItemFlags SheetModel::flags(const QModelIndex& cell) const {
    return QAbstractTableModel::flags(cell) |
           (cell.isValid() && editable(cell.column()) ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

Edit SheetModel::editOfEntry(Cell entry, std::optional<Complex> value) {
    return Edit::ofCell(value ? Verb::set : Verb::remove, entry.row, entry.column, value.value_or(0));
}

bool SheetModel::setData(const QModelIndex& cell, const QVariant& value, int role) {
    const QString text = value.toString().trimmed();
    if (!cell.isValid() || role != Qt::EditRole || !editable(cell.column()) ||
        text == data(cell, role).toString())
        return false;
    try {
        view_.apply({editAt({cell.row(), cell.column()},
                            text.isEmpty() ? std::nullopt : std::optional(typedNumber(text)))});
        return true;
    } catch (const InputError& error) {
        emit document().refused(error.what());
        return false;
    }
}

QString SheetModel::copy(Block cells) const {
    requireFew(std::int64_t{cells.rows.size()} * cells.columns.size());
    QString text;
    for (Index row = cells.rows.begin; row < cells.rows.end; ++row)
        for (Index column = cells.columns.begin; column < cells.columns.end; ++column)
            text +=
                textOf(valueAt({row, column}), Qt::EditRole) + (column + 1 < cells.columns.end ? '\t' : '\n');
    return text;
}

void SheetModel::paste(Block cells, const QString& text) {
    requireFew(text.count('\t') + text.count('\n'));
    const Cell corner{cells.rows.begin, cells.columns.begin};
    QStringList lines = (text.endsWith('\n') ? text.chopped(1) : text).split('\n');
    if (lines.size() == 1 && !text.contains('\t') && !cells.empty()) {
        requireFew(std::int64_t{cells.rows.size()} * cells.columns.size());
        lines = QStringList(cells.rows.size(), QStringList(cells.columns.size(), lines[0]).join('\t'));
    }
    std::vector<Edit> edits;
    for (int row = 0; row < lines.size() && !text.isEmpty(); ++row) {
        const QStringList words = lines[row].split('\t');
        if (corner.row + row >= room().rows || corner.column + words.size() > room().columns)
            throw InputError("the pasted cells reach past the edge");
        for (int column = 0; column < words.size(); ++column) {
            const Cell cell{corner.row + row, corner.column + column};
            const auto value = pastedValue(words[column], {row, column});
            const auto old = valueAt(cell);
            if (!editable(cell.column) && value != old)
                throw InputError(std::format("the column \"{}\" cannot be changed",
                                             titleOf(cell.column, Qt::Horizontal).toStdString()));
            if (value != old &&
                (old || value != Complex(0))) // a spreadsheet writes zeros where nothing is stored
                edits.push_back(editAt(cell, value));
        }
    }
    view_.apply(edits);
}

} // namespace nonzero::ui
