#include "ui/block/vectors_model.hpp"

#include "core/matrix/adjustments.hpp"

namespace nonzero::ui {

VectorsModel::VectorsModel(View& view, const Solver& solver, QObject* parent)
    : SheetModel(view, parent), solver_(solver) {
    connect(&view, &View::selectionChanged, this, [this, &view] {
        const Range rows = view.selection().rows;
        reset({std::min(rows.size(), longestSide), columnOfPins + 1}, [&] { first_ = rows.begin; });
    });
    connect(&document(), &Document::changed, this, &VectorsModel::refresh);
    connect(&solver, &Solver::answered, this, &VectorsModel::refresh);
}

std::optional<Complex> VectorsModel::valueAt(Cell cell) const {
    const Index row = rowAt(cell.row);
    const Snapshot& system = *document().snapshot();
    if (editable(cell.column))
        return system.rightHandSide().values[row];
    if (cell.column == columnOfPins)
        return pinOf(row);
    const SolvedPointer& solved = solver_.solved();
    if (!solved || solved->answer.system.get() != &system || row >= system.shape().columns)
        return std::nullopt;
    return (*solved->answer.x)[row];
}

std::optional<Complex> VectorsModel::pinOf(Index unknown) const {
    const auto& done = document().snapshot()->rightHandSide().adjustments;
    if (!done)
        return std::nullopt;
    if (std::exchange(pinsOf_, done).lock() != done) {
        pins_.clear();
        for (const Adjustments::Pin& pin : done->pins)
            pins_[pin.unknown] = pin.value;
    }
    const auto found = pins_.find(unknown);
    return found != pins_.end() ? std::optional(found->second) : std::nullopt;
}

/// A pin whose equation has been edited since.
bool VectorsModel::dimmedAt(Cell cell) const {
    const Index row = rowAt(cell.row);
    const auto pin = cell.column == columnOfPins ? pinOf(row) : std::nullopt;
    const Snapshot& system = *document().snapshot();
    return pin && system.entry(row, row).value_or(0) * *pin != system.rightHandSide().values[row];
}

QString VectorsModel::titleOf(int section, Qt::Orientation orientation) const {
    if (orientation == Qt::Vertical)
        return QString::number(rowAt(section) + document().indexBase());
    return QStringList{"b", "x", tr("pinned to")}[section];
}

Edit VectorsModel::editAt(Cell cell, std::optional<Complex> value) const {
    return {Verb::setB, {{rowAt(cell.row), rowAt(cell.row) + 1}, {0, 1}}, value.value_or(0)};
}

Target VectorsModel::targetOf(Block cells) const {
    Edit edit = view().editOf(
        {{first_ + cells.rows.begin, first_ + cells.rows.end}, view().everything().columns}, Verb::setB);
    edit.block.columns = {0, 1};
    const auto edits = [edit, ofB = cells.columns.contains(columnOfB)](const Edit& operation) {
        if (!ofB || (operation.verb != Verb::set && operation.verb != Verb::remove))
            throw InputError("in this sheet, b can be set, and nothing else");
        std::vector all{edit};
        all[0].operand = operation.operand;
        return all;
    };
    return {tr("b, in %L1 of its rows").arg(cells.rows.size()),
            {rowAt(cells.rows.begin), rowAt(cells.rows.begin)},
            edits};
}

} // namespace nonzero::ui
