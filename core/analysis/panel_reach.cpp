#include "core/analysis/panel_reach.hpp"

#include "core/base/parallel.hpp"

#include <numeric>

namespace nonzero {
namespace {

/// `lengths` are by place. An empty line weighs like one entry, as it does in a stream.
std::vector<Index> edgesOf(std::span<const Index> lengths, Index panels) {
    const auto weight = [](Index length) { return std::int64_t{std::max(length, 1)}; };
    const std::int64_t total =
        std::transform_reduce(lengths.begin(), lengths.end(), std::int64_t{0}, std::plus(), weight);
    std::vector<Index> edges;
    std::int64_t sum = 0;
    for (Index place = 0; place < std::ssize(lengths); ++place) {
        sum += weight(lengths[place]);
        edges.resize(groupsOf(sum * panels, total), place);
    }
    edges.push_back(static_cast<Index>(lengths.size()));
    return edges;
}

template <class Rows>
PanelReach reachOfRows(const Rows& a, const Permutation& order, Index panels, Progress& progress) {
    std::vector<Index> lengths(a.shape().rows);
    for (Index i = 0; i < a.shape().rows; ++i)
        lengths[order.placeOf(i)] = a.row(i).size;
    const std::vector<Index> edges = edgesOf(lengths, panels);
    std::atomic<std::int64_t> read = 0;
    const auto count = [&](std::size_t panel) {
        std::vector<bool> seen(a.shape().columns);
        for (Index place = edges[panel]; place < std::max(edges[panel] + 1, edges[panel + 1]); ++place)
            for (const auto row = a.row(order.indexAt(place));
                 const Index j : std::span(row.columns, row.size))
                seen[j] = true;
        read += std::count(seen.begin(), seen.end(), true);
    };
    parallelFor(panels, 1, count, progress, "Measuring the panels");
    return {edges, static_cast<double>(read) / panels / a.shape().columns};
}

template <class Rows>
PanelReach reachOfColumns(const Rows& a, const Permutation& order, Index panels, const Progress& progress) {
    const auto forEntries = [&](auto visit) {
        for (Index i = 0; i < a.shape().rows; ++i) {
            progress.check();
            for (const auto row = a.row(i); const Index j : std::span(row.columns, row.size))
                visit(i, order.placeOf(j));
        }
    };
    std::vector<Index> lengths(a.shape().columns);
    forEntries([&](Index, Index place) { ++lengths[place]; });
    const std::vector<Index> edges = edgesOf(lengths, panels);
    std::vector<Index> panelAt = std::move(lengths);
    for (Index panel = 0; panel < panels; ++panel)
        std::fill(panelAt.begin() + edges[panel], panelAt.begin() + edges[panel + 1], panel);
    std::vector<Index> lastReader(panels, -1);
    std::int64_t read = 0;
    forEntries(
        [&](Index i, Index place) { read += std::exchange(lastReader[panelAt[place]], i) != i ? 1 : 0; });
    return {edges, static_cast<double>(read) / panels / a.shape().rows};
}

} // namespace

PanelReach reachOfPanels(const Snapshot& system, const Ordering& ordering, Index panels, bool transposed,
                         Progress& progress) {
    return system.visitRows([&](const auto& a) {
        return transposed ? reachOfColumns(a, ordering.columns, panels, progress)
                          : reachOfRows(a, ordering.rows, panels, progress);
    });
}

} // namespace nonzero
