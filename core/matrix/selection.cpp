#include "core/matrix/selection.hpp"

#include "core/base/parallel.hpp"

namespace nonzero {

Matcher::Matcher(Block block, const Filter& filter, bool complexMatrix)
    : block_(block), filter_(filter), plain_(filter == Filter()) {
    if (!filter.condition.empty() && condition_.emplace(filter.condition, complexMatrix).givesComplex())
        throw InputError(
            "a condition cannot hold a comma; join its parts by && or ||, and write decimals with a point");
}

bool Matcher::mayTake(Block part) const {
    return (part.rows.meets(block_.rows) && part.columns.meets(block_.columns)) ||
           (filter_.mirrored() && part.rows.meets(block_.columns) && part.columns.meets(block_.rows));
}

Range Matcher::columnsIn(Index row) const {
    const bool itself = block_.rows.contains(row) && filter_.rows.contains(row);
    const bool image = filter_.mirrored() && block_.columns.contains(row) && filter_.columns.contains(row);
    if (itself && image)
        return {std::min(block_.rows.begin, block_.columns.begin),
                std::max(block_.rows.end, block_.columns.end)};
    if (image)
        return block_.rows;
    return itself ? block_.columns : Range{};
}

bool Matcher::takes(Index row, Index column, Complex value) {
    return block_.rows.contains(row) && block_.columns.contains(column) && filter_.rows.contains(row) &&
           filter_.columns.contains(column) &&
           (!condition_ || std::fabs((*condition_)(row, column, value).re) > 0);
}

/// Where both of a pair are taken, the one above the diagonal leads.
Matcher::Hit Matcher::hitOf(Index row, Index column, Complex value) {
    const bool itself = takes(row, column, value);
    // NOLINTNEXTLINE(readability-suspicious-call-argument): it is the mirror image
    if (filter_.mirrored() && (!itself || row > column) && takes(column, row, imageOf(value, filter_.mirror)))
        return Hit::image;
    return itself ? Hit::itself : Hit::none;
}

Found findEntries(const Snapshot& system, Block block, const Filter& filter, std::size_t most,
                  Progress& progress) {
    constexpr Index rowsPerTask = 8192;
    const auto search = [&](std::size_t task, const auto& note) {
        Matcher matcher(block, filter, system.complex());
        const Index first = block.rows.begin + static_cast<Index>(task) * rowsPerTask;
        system.visitRows([&](const auto& matrix) {
            for (Index i = first; i < block.rows.end && i - first < rowsPerTask; ++i) {
                const auto row = matrix.row(i);
                matcher.forEntries(i, row, [&](Index k, Matcher::Hit) { note(Cell{i, row.columns[k]}); });
            }
        });
    };
    std::vector<std::int64_t> counts(groupsOf(block.rows.size(), rowsPerTask));
    parallelFor(
        counts.size(), 1,
        [&](std::size_t task) {
            std::int64_t count = 0;
            search(task, [&](Cell) { ++count; });
            counts[task] = count;
        },
        progress, "Searching");
    Found found;
    for (std::size_t task = 0; task < counts.size(); ++task) {
        found.count += counts[task];
        if (counts[task] > 0 && found.first.size() < most)
            search(task, [&](Cell cell) { found.first.push_back(cell); });
        progress.check();
    }
    found.first.resize(std::min(most, found.first.size()));
    return found;
}

} // namespace nonzero
