#include "core/rank/ranking.hpp"

#include "core/base/numbers.hpp"
#include "core/base/parallel.hpp"
#include "core/base/units.hpp"

#include <format>
#include <numeric>

namespace nonzero {

double parseRankDamping(std::string_view text) {
    const double damping = parseReal(text);
    if (damping < 0 || damping > 0.9999) // power iteration may need 20 / (1 - damping) steps
        throw InputError("PageRank's damping must be from 0 to 0.9999, not " + quote(text));
    return damping;
}

std::string describeRanking(const Report& report) {
    return std::format("{}, {}, error below {:.1e}", report.approach,
                       formatCount(report.iterations, "product", "products"), report.relativeResidual);
}

void requireGraph(const Snapshot& graph) {
    if (!graph.shape().square())
        throw InputError(std::format("PageRank needs a square matrix, and this one is {} × {}",
                                     formatCount(graph.shape().rows), formatCount(graph.shape().columns)));
    if (graph.complex())
        throw InputError("PageRank needs real weights, and these are complex");
}

Array<double> outflowsOf(const Snapshot& graph, std::span<const Index> nodes) {
    const auto& links = std::get<Matrix<double>>(graph.matrix());
    Array<double> outflows(nodes.size());
    parallelFor(nodes.size(), 1 << 12, [&](std::size_t n) {
        const Row<double> row = links.row(nodes[n]);
        double sum = row.values != nullptr ? 0 : row.size;
        for (Index k = 0; row.values != nullptr && k < row.size; ++k) {
            if (row.values[k] < 0)
                throw InputError(
                    std::format("PageRank needs weights that are not negative, and entry ({}, {}) is {}",
                                nodes[n] + 1, row.columns[k] + 1, row.values[k]));
            sum += row.values[k];
        }
        constexpr double largest = 1e250; // so that a rank divided by it is still a normal number
        if (sum > largest || (sum > 0 && sum < 1 / largest))
            throw InputError(
                std::format("the weights in row {} sum to {}, outside 1e-250 to 1e250", nodes[n] + 1, sum));
        outflows[n] = sum > 0 ? sum : -1;
    });
    return outflows;
}

PagedVector personalisationOf(const Snapshot& graph) {
    return graph.rightHandSide().name == ownRightHandSide ? PagedVector() : graph.rightHandSide().values;
}

Index countIsolated(const Snapshot& graph) {
    return graph.visitRows([](const auto& a) {
        std::vector<bool> isolated(a.shape().rows);
        for (Index i = 0; i < a.shape().rows; ++i)
            isolated[i] = a.rowOffset(i) == a.rowOffset(i + 1);
        const bool any = std::ranges::any_of(isolated, std::identity());
        for (Index i = 0; any && i < a.shape().rows; ++i)
            for (const auto row = a.row(i); const Index j : std::span(row.columns, row.size))
                isolated[j] = false;
        return static_cast<Index>(std::count(isolated.begin(), isolated.end(), true));
    });
}

Array<double> jumpsOf(const PagedVector& b) {
    Array<double> jumps = std::get<Array<double>>(b.whole(b.shape().rows).values);
    const auto [lowest, highest] = std::ranges::minmax(jumps);
    if (lowest < 0)
        throw InputError(std::format("PageRank's personalisation cannot be negative, and value {} is {}",
                                     std::ranges::find(jumps, lowest) - jumps.begin() + 1, lowest));
    if (highest == 0)
        throw InputError("PageRank's personalisation is all zeros");
    for (double& jump : jumps)
        jump /= highest;
    normalise(jumps);
    return jumps;
}

void normalise(Array<double>& ranks) {
    constexpr std::size_t piece = 1 << 14;
    std::vector<double> sums(groupsOf(ranks.size(), piece));
    parallelRanges(ranks.size(), piece, [&](std::size_t begin, std::size_t end) {
        sums[begin / piece] = static_cast<double>(
            std::accumulate(ranks.data() + begin, ranks.data() + end, 0.0L)); // equal ranks all round one way
    });
    const double sum = std::accumulate(sums.begin(), sums.end(), 0.0);
    parallelRanges(ranks.size(), piece, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            ranks[i] /= sum;
    });
}

} // namespace nonzero
