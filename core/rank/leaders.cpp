#include "core/rank/leaders.hpp"

#include "core/base/numbers.hpp"

#include <format>
#include <numeric>
#include <queue>

namespace nonzero {
namespace {

using Ranks = std::span<const double>;

Ranks ranksOf(const Dense& ranks) {
    return std::get<Array<double>>(ranks.values);
}

/// By descending score, of those above `floor`; of equal ones, the first.
template <class Score>
std::vector<Index> highest(std::size_t nodes, Index count, double floor, Score score) {
    std::priority_queue<std::pair<double, Index>> kept; // the weakest on top
    for (std::size_t i = 0; i < nodes && count > 0; ++i) {
        if (score(i) <= floor)
            continue;
        kept.emplace(-score(i), static_cast<Index>(i));
        if (std::ssize(kept) > count) {
            kept.pop();
            floor = -kept.top().first;
        }
    }
    std::vector<Index> found(kept.size());
    for (; !kept.empty(); kept.pop())
        found[kept.size() - 1] = kept.top().second;
    return found;
}

std::vector<Index> placesOf(Ranks ranks, std::span<const Index> nodes) {
    const auto bar = [&](Index node) { return ranks[node] * (1 + 1e-6); };
    std::vector<double> bars(nodes.size());
    std::ranges::transform(nodes, bars.begin(), bar);
    std::ranges::sort(bars);
    std::vector<Index> above(bars.size() + 1); // at first, how many ranks clear just so many bars
    for (const double rank : ranks)
        if (!bars.empty() && rank > bars[0])
            ++above[std::ranges::lower_bound(bars, rank) - bars.begin()];
    std::partial_sum(above.rbegin(), above.rend(), above.rbegin());
    std::vector<Index> places(nodes.size());
    std::ranges::transform(nodes, places.begin(), [&](Index node) {
        return 1 + above[std::ranges::upper_bound(bars, bar(node)) - bars.begin()];
    });
    return places;
}

std::vector<Standing> standingsOf(Ranks ranks, Ranks before, std::span<const Index> nodes) {
    const auto places = placesOf(ranks, nodes);
    const auto placesBefore = before.data() == ranks.data() ? places : placesOf(before, nodes);
    std::vector<Standing> standings(nodes.size());
    for (std::size_t n = 0; n < nodes.size(); ++n)
        standings[n] = {nodes[n], ranks[nodes[n]], places[n], before[nodes[n]], placesBefore[n]};
    return standings;
}

} // namespace

std::vector<Standing> leadersOf(const Dense& ranks, const Dense& before, Index count) {
    const Ranks now = ranksOf(ranks);
    return standingsOf(now, ranksOf(before),
                       highest(now.size(), count, -1, [&](std::size_t i) { return now[i]; }));
}

std::vector<Standing> moversOf(const Dense& ranks, const Dense& before, Index count, double noise) {
    const Ranks now = ranksOf(ranks);
    const Ranks old = ranksOf(before);
    return standingsOf(now, old, highest(now.size(), count, noise, [&](std::size_t i) {
                           return std::fabs(now[i] - old[i]);
                       }));
}

std::string idOf(const Snapshot& graph, Index node, Index base) {
    return graph.labels() ? (*graph.labels())[node] : std::to_string(node + base);
}

Index nodeOf(const Snapshot& graph, const std::string& id, Index base) {
    const auto& labels = graph.labels();
    const std::int64_t node =
        labels ? std::ranges::find(*labels, id) - labels->begin() : toInteger(id).value_or(-1) - base;
    if (node < 0 || node >= graph.shape().rows)
        throw InputError(
            "the graph has no node " + quote(id) +
            (labels ? "" : std::format("; its ids are {} to {}", base, graph.shape().rows - 1 + base)));
    return static_cast<Index>(node);
}

} // namespace nonzero
