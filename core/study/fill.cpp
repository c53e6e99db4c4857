#include "core/study/fill.hpp"

#include "core/base/units.hpp"
#include "core/matrix/builder.hpp"
#include "core/solve/suitesparse.hpp"

#include <numeric>

namespace nonzero {
namespace {

constexpr std::size_t batchSize = 1 << 16;

void add(std::vector<Triplets<double>>& batches, Index row, Index column) {
    if (batches.empty() || batches.back().rows.size() == batchSize)
        batches.emplace_back();
    batches.back().rows.push_back(row);
    batches.back().columns.push_back(column);
}

/// The lower triangle of the pattern of A + Aᵀ, by places.
Snapshot lowerPattern(const Snapshot& system, const Ordering& ordering, Progress& progress) {
    if (!system.shape().square())
        throw InputError("only a square matrix has such factors");
    std::vector<Triplets<double>> batches;
    system.visitRows([&](const auto& a) {
        for (Index i = 0; i < a.shape().rows; ++i) {
            progress.check();
            add(batches, i, i);
            for (const auto row = a.row(i); const Index j : std::span(row.columns, row.size))
                add(batches, std::max(ordering.rows.placeOf(i), ordering.columns.placeOf(j)),
                    std::min(ordering.rows.placeOf(i), ordering.columns.placeOf(j)));
        }
    });
    return Snapshot(buildMatrix(system.shape(), std::move(batches), progress, Duplicates::first));
}

struct Tree {
    std::vector<std::int64_t> parents; ///< of elimination
    std::int64_t entries;
};

Tree treeOf(const Snapshot& lower) try {
    Cholmod cholmod;
    const Cholmod::Sparse upper = cholmod.adjointOf(lower);
    upper->stype = 1;
    const std::size_t n = upper->nrow;
    std::vector<std::int64_t> parents(n);
    std::vector<std::int64_t> postorder(n);
    std::vector<std::int64_t> counts(n);
    std::vector<std::int64_t> scratch(2 * n);
    if (cholmod_l_analyze_ordering(upper.get(), CHOLMOD_NATURAL, nullptr, nullptr, 0, parents.data(),
                                   postorder.data(), counts.data(), scratch.data(), scratch.data() + n,
                                   cholmod.common()) == 0)
        throw FactorsTooLarge();
    return {parents, std::accumulate(counts.begin(), counts.end(), std::int64_t{0})};
} catch (const FactorsTooLarge&) {
    throw InputError("counting the fill does not fit in memory");
}

} // namespace

std::int64_t factorEntries(const Snapshot& system, const Ordering& ordering, Progress& progress) {
    return treeOf(lowerPattern(system, ordering, progress)).entries;
}

/// Row i of L is what the entries of A's row reach on their way up the tree to i (Liu, 1990).
Snapshot filledPattern(const Snapshot& system, const Ordering& ordering, Progress& progress) {
    constexpr std::int64_t mostEntries = 40'000'000;
    const Snapshot lower = lowerPattern(system, ordering, progress);
    const Tree tree = treeOf(lower);
    if (tree.entries > mostEntries)
        throw InputError("the factor would have " + formatCount(tree.entries) + " entries, and at most " +
                         formatCount(mostEntries) + " are drawn");
    const Index n = system.shape().rows;
    std::vector<Triplets<double>> batches;
    std::vector<Index> reachedBy(n, -1);
    for (Index i = 0; i < n; ++i) {
        progress.report("Filling", 1.0 * i / n);
        reachedBy[i] = i;
        add(batches, ordering.rows.indexAt(i), ordering.columns.indexAt(i));
        for (const auto row = std::get<Matrix<double>>(lower.matrix()).row(i);
             Index j : std::span(row.columns, row.size))
            for (; std::exchange(reachedBy[j], i) != i; j = static_cast<Index>(tree.parents[j])) {
                add(batches, ordering.rows.indexAt(i), ordering.columns.indexAt(j));
                add(batches, ordering.rows.indexAt(j), ordering.columns.indexAt(i));
            }
    }
    return Snapshot(buildMatrix(system.shape(), std::move(batches), progress));
}

std::vector<FillCount> fillUnderEachOrder(const Snapshot& system, Progress& progress) {
    std::vector<FillCount> counts;
    for (const Order order : {Order::natural, Order::rcm, Order::amd, Order::metis})
        counts.push_back({order, factorEntries(system, *orderingOf(system, order, progress), progress)});
    return counts;
}

} // namespace nonzero
