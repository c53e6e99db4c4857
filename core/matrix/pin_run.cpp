#include "core/matrix/pin_run.hpp"

#include "core/base/parallel.hpp"

#include <mutex>

namespace nonzero {

PinRun::PinRun(std::span<const Edit> edits) : hull_(edits[0].block.rows) {
    for (const Edit& edit : edits)
        hull_ = {std::min(hull_.begin, edit.block.rows.begin), std::max(hull_.end, edit.block.rows.end)};
    turns_.assign(hull_.size(), -1);
    for (const Edit& edit : edits) {
        Index& turn = turns_[edit.block.rows.begin - hull_.begin];
        if (turn < 0) {
            turn = static_cast<Index>(pins.size());
            pins.push_back({edit.block.rows.begin, 0, 0, nullptr});
        }
        pins[turn].value = edit.operand;
    }
}

std::vector<Adjustments::Column> PinRun::columnsIn(const AnyMatrix& matrix, Progress& progress) const {
    std::vector<Adjustments::Column> columns(pins.size());
    std::mutex appending;
    const auto search = [&]<class S>(const Page<S>& page) {
        if (!page.pattern->reach.meets(hull_))
            return;
        for (Index i = page.rows.begin; i < page.rows.end; ++i) {
            const Row<S> row = page.row(i);
            for (Index k = row.lowerBound(hull_.begin); k < row.size && row.columns[k] < hull_.end; ++k)
                if (const Index turn = turnOf(row.columns[k]); turn >= 0 && turnOf(i) < 0) {
                    const std::scoped_lock lock(appending);
                    columns[turn].emplace_back(i, row.value(k));
                }
        }
    };
    std::visit(
        [&](const auto& a) {
            parallelFor(a.pageCount(), 32, [&](std::size_t k) { search(a.page(k)); }, progress, "Editing");
        },
        matrix);
    return columns;
}

std::vector<Edit> PinRun::clearing(Range all) const {
    std::vector<Range> runs;
    std::vector<Edit> edits(2);
    for (const auto& pin : pins) {
        runs.push_back({pin.unknown, pin.unknown + 1});
        edits.push_back(Edit::ofCell(Verb::set, pin.unknown, pin.unknown, pin.diagonal));
    }
    const IndexList unknowns(std::move(runs));
    edits[0] = {Verb::set, {all, hull_}, 0, false, {.columns = unknowns}};
    edits[1] = {Verb::set, {hull_, all}, 0, false, {.rows = unknowns}};
    return edits;
}

} // namespace nonzero
