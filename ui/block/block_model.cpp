#include "ui/block/block_model.hpp"

#include "ui/theme/theme.hpp"

namespace nonzero::ui {
namespace {

/// At most `longestSide` of the range, from `start` on as far as possible.
Range cut(Range range, Index start) {
    const Index size = std::min(range.size(), BlockModel::longestSide);
    const Index begin = std::clamp(start, range.begin, range.end - size);
    return {begin, begin + size};
}

/// The place of a stored cell of the block, from a bounded number of rows and entries: those at its top, and
/// where the diagonal enters it. Else its corner.
Cell findEntry(const View& view, Block block) {
    constexpr Index searchedRows = 2000;
    constexpr Index searchedEntries = 100'000;
    return view.document().snapshot()->visitRows([&](const auto& matrix) -> Cell {
        for (const Index first :
             {block.rows.begin, std::clamp(block.columns.begin, block.rows.begin, block.rows.end - 1)})
            for (Index place = first, left = searchedEntries;
                 place < block.rows.end && place - first < searchedRows && left > 0; ++place) {
                const auto row = matrix.row(view.ordering().rows.indexAt(place));
                const bool natural = view.ordering().natural();
                const Index from = natural ? row.lowerBound(block.columns.begin) : 0;
                const Index count = std::min(row.size - from, natural ? 1 : left);
                left -= count;
                for (const Index j : std::span(row.columns + from, count))
                    if (const Index column = view.ordering().columns.placeOf(j);
                        block.columns.contains(column))
                        return {place, column};
            }
        return {block.rows.begin, block.columns.begin};
    });
}

} // namespace

BlockModel::BlockModel(View& view, QObject* parent) : SheetModel(view, parent) {
    connect(&view, &View::selectionChanged, this, &BlockModel::followSelection);
    connect(&document(), &Document::indexBaseChanged, this, &BlockModel::followSelection);
    connect(&document(), &Document::changed, this, &BlockModel::refresh);
    followSelection();
}

void BlockModel::followSelection() {
    if (!document().snapshot())
        return;
    const Block selection = view().selection();
    const auto [row, column] = findEntry(view(), selection);
    const Block next{cut(selection.rows, row), cut(selection.columns, column)};
    reset({next.rows.size(), next.columns.size()}, [&] {
        shown_ = next;
        condition_ =
            view().condition().empty() ? nullptr : std::make_unique<Formula>(view().condition(), false);
    });
}

QModelIndex BlockModel::firstEntry() const {
    const auto [row, column] = findEntry(view(), shown_);
    return index(row - shown_.rows.begin, column - shown_.columns.begin);
}

std::optional<Complex> BlockModel::valueAt(Cell cell) const {
    const auto [row, column] = entryAt(cell);
    return document().snapshot()->entry(row, column);
}

QVariant BlockModel::backgroundAt(Cell cell) const {
    const auto [row, column] = entryAt(cell);
    if (document().edited(row, column))
        return colours().edited;
    return row == column ? blend(colours().paper, colours().accent, 0.08) : QVariant();
}

QString BlockModel::titleOf(int section, Qt::Orientation orientation) const {
    return QString::number(
        (orientation == Qt::Vertical ? entryAt({section, 0}).row : entryAt({0, section}).column) +
        document().indexBase());
}

Shape BlockModel::room() const {
    return {view().everything().rows.end - shown_.rows.begin,
            view().everything().columns.end - shown_.columns.begin};
}

bool BlockModel::dimmedAt(Cell cell) const {
    const auto [row, column] = entryAt(cell);
    const auto value = condition_ ? valueAt(cell) : std::nullopt;
    return value && (*condition_)(row, column, *value).re == 0;
}

Target BlockModel::targetOf(Block cells) const {
    const auto within = [](Range part, Range whole) {
        return Range{whole.begin + part.begin, whole.begin + part.end};
    };
    return targetIn(view(), {within(cells.rows, shown_.rows), within(cells.columns, shown_.columns)});
}

Target targetIn(const View& view, Block places) {
    const Cell corner = view.cellAt(places.rows.begin, places.columns.begin);
    const Index base = view.document().indexBase();
    QString description =
        places.rows.size() == 1 && places.columns.size() == 1
            ? BlockModel::tr("the cell (%1, %2)").arg(corner.row + base).arg(corner.column + base)
            : BlockModel::tr("the stored entries in %L1 × %L2 cells")
                  .arg(places.rows.size())
                  .arg(places.columns.size());
    if (!view.condition().empty())
        description += BlockModel::tr(", where ") + QString::fromStdString(view.condition());
    return {description, corner, [&view, places](const Edit& operation) {
                Edit edit = view.editOfPart(places, operation.verb, operation.operand);
                edit.text = operation.text;
                return std::vector{edit};
            }};
}

} // namespace nonzero::ui
