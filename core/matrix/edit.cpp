#include "core/matrix/edit.hpp"

#include "core/matrix/adjustments.hpp"
#include "core/matrix/page_edits.hpp"

#include <format>

namespace nonzero {
namespace {

bool takesSingleCells(const Edit& edit) {
    return edit.verb == Verb::stamp ||
           (edit.creates && (edit.verb <= Verb::scale || edit.verb == Verb::remove) &&
            edit.filter == Filter());
}

/// A conductance between two nodes, as a circuit simulator enters it.
std::array<Edit, 4> cellsOfStamp(const Edit& stamp) {
    const Index i = stamp.block.rows.begin;
    const Index j = stamp.block.columns.begin;
    if (i == j)
        throw InputError("a conductance needs two different nodes");
    return {Edit::ofCell(Verb::add, i, i, stamp.operand), Edit::ofCell(Verb::add, j, j, stamp.operand),
            Edit::ofCell(Verb::add, i, j, -stamp.operand), Edit::ofCell(Verb::add, j, i, -stamp.operand)};
}

template <class S>
void applyToCells(Matrix<S>& matrix, std::span<const Edit> edits, Progress& progress) {
    if (std::ranges::count(edits, Verb::stamp, &Edit::verb) == 0)
        return editCells(matrix, edits, progress);
    std::vector<Edit> cells;
    for (const Edit& edit : edits)
        if (edit.verb == Verb::stamp)
            std::ranges::move(cellsOfStamp(edit), std::back_inserter(cells));
        else
            cells.push_back(edit);
    editCells<S>(matrix, cells, progress);
}

template <class S>
void applyOne(Matrix<S>& matrix, const Edit& edit, Progress& progress) {
    if (edit.creates && edit.filter == Filter())
        editCells<S>(matrix, {&edit, 1}, progress);
    editBlock(matrix, edit, progress);
}

} // namespace

void requireInside(Block block, Shape shape) {
    if (block.empty())
        throw InputError("the range is empty");
    if (block.rows.begin < 0 || block.rows.end > shape.rows)
        throw InputError(std::format("row {} is outside 1:{}",
                                     block.rows.begin < 0 ? block.rows.begin + 1 : block.rows.end,
                                     shape.rows));
    if (block.columns.begin < 0 || block.columns.end > shape.columns)
        throw InputError(std::format("column {} is outside 1:{}",
                                     block.columns.begin < 0 ? block.columns.begin + 1 : block.columns.end,
                                     shape.columns));
}

void requireFitting(const Edit& edit, Shape shape) {
    if (!shape.square() && (edit.filter.mirrored() || edit.verb == Verb::pin || edit.verb == Verb::stamp))
        throw InputError(std::format("{} needs a square matrix",
                                     edit.filter.mirrored() ? "mirroring" : rowOf(verbs, edit.verb).name));
    requireInside(edit.block, shape);
}

void applyEdits(AnyMatrix& matrix, std::span<const Edit> edits, Progress& progress) {
    while (!edits.empty()) {
        const auto cells =
            static_cast<std::size_t>(std::ranges::find_if_not(edits, takesSingleCells) - edits.begin());
        const auto now = edits.first(std::max<std::size_t>(cells, 1));
        for (const Edit& edit : now) {
            if (!edit.changesOnlyA())
                throw std::logic_error("this edit needs the whole system");
            requireFitting(edit, std::visit([](const auto& a) { return a.shape(); }, matrix));
            const bool complex = std::holds_alternative<Matrix<Complex>>(matrix);
            const bool makesComplex = edit.verb == Verb::formula ? Formula(edit.text, complex).givesComplex()
                                                                 : edit.operand.im != 0;
            if (makesComplex)
                makeComplex(matrix);
        }
        std::visit(
            [&]<class S>(Matrix<S>& typed) {
                cells > 0 ? applyToCells(typed, now, progress) : applyOne(typed, now[0], progress);
            },
            matrix);
        edits = edits.subspan(now.size());
    }
}

AnyMatrix editableMatrix(const Snapshot& system) {
    if (system.formula())
        throw InputError("a formula's entries cannot be edited one by one; first \"store\" it as a matrix");
    return system.matrix();
}

Snapshot edited(const Snapshot& snapshot, const Edit& edit, Progress& progress) {
    requireFitting(edit, snapshot.shape());
    if (edit.verb == Verb::pin)
        return withPins(snapshot, {&edit, 1}, progress);
    if (edit.verb == Verb::setB)
        return withBSet(snapshot, {&edit, 1});
    if (edit.verb == Verb::equilibrate)
        return equilibrated(snapshot, progress);
    if (edit.verb == Verb::flatten)
        return snapshot.with(RightHandSide{snapshot.rightHandSide().name, snapshot.rightHandSide().values});
    if (edit.verb == Verb::store)
        return snapshot.stored();
    if (edit.verb == Verb::parameter) {
        if (!snapshot.formula())
            throw InputError("only a formula has parameters, and this matrix is stored");
        const ComputedPointer next = snapshot.formula()->with(edit.text, edit.operand.re, progress);
        const bool movesB =
            snapshot.rightHandSide().name == ownRightHandSide && next->definition().shapesB(edit.text);
        return movesB ? snapshot.with(next).with(RightHandSide{ownRightHandSide, next->rightHandSide()})
                      : snapshot.with(next);
    }
    AnyMatrix matrix = editableMatrix(snapshot);
    applyEdit(matrix, edit, progress);
    return snapshot.with(std::move(matrix));
}

std::vector<Edit> keptSymmetric(std::span<const Edit> edits, Mirror mirror) {
    std::vector<Edit> all;
    for (const Edit& edit : edits) {
        all.push_back(edit);
        const auto [rows, columns] = edit.block;
        const bool ownImage =
            rows == columns && edit.filter.rows == edit.filter.columns &&
            (edit.creates || (edit.operand.im == 0 && edit.text.empty() && edit.filter.condition.empty()));
        if (mirror == Mirror::none || edit.verb >= Verb::stamp || edit.verb == Verb::scaleDiagonal ||
            ownImage)
            continue;
        if (edit.creates)
            all.push_back(Edit::ofCell(edit.verb, columns.begin, rows.begin,
                                       edit.operand.im != 0 ? imageOf(edit.operand, mirror) : edit.operand));
        else
            all.back().filter.mirror = mirror;
    }
    return all;
}

} // namespace nonzero
