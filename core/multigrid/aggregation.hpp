#pragma once

#include "core/device/lanes.hpp"
#include "core/engine/device_csr.hpp"
#include "core/multigrid/record.hpp"

// Groups unknowns around roots that lie at least three strong links apart: the parallel MIS-2 aggregation of
// Bell, Dalton and Olson, "Exposing Fine-Grained Parallelism in Algebraic Multigrid Methods" (2012).

namespace nonzero::multigrid {

/// A coupling is -aᵢⱼ, for j ≠ i. It matters to row i if it is at least θ times the row's strongest, and it
/// is a link if it matters to both rows.
struct Couplings {
    CsrView<float> a;
    float theta;
    float* strongest; ///< of each row; 0 if the diagonal all but solves the row

    [[nodiscard]] NZ_SHARED bool matters(Index i, Index k) const {
        return a.columns[k] != i && strongest[i] > 0 && -a.values[k] >= theta * strongest[i];
    }
};

struct FindStrongest : Couplings {
    NZ_SHARED void operator()(Index i) const {
        float diagonal = 0;
        float most = 0;
        float all = 0;
        for (Index k = a.rowOffsets[i], end = a.rowOffsets[i + 1]; k < end; ++k)
            if (const float value = a.values[k]; a.columns[k] == i) {
                diagonal = value;
            } else {
                most = larger(most, -value);
                all += std::fabs(value);
            }
        strongest[i] = all > 0.2F * diagonal ? most : 0;
    }
};

/// Keys order the nodes: roots, then the undecided by a scrambled number that no two share, then the rest.
struct Graph {
    static constexpr unsigned undecided = 1U << 30;
    static constexpr unsigned root = 1U << 31;

    Couplings couplings;
    Index* links; ///< at the start of each row's entries
    Index* linkCounts;
    unsigned* keys;
    unsigned* nearest; ///< the highest key within one link

    [[nodiscard]] NZ_SHARED unsigned highestAround(const unsigned* of, Index i) const {
        unsigned highest = of[i];
        const Index* const own = links + couplings.a.rowOffsets[i];
        for (Index k = 0, count = linkCounts[i]; k < count; ++k)
            highest = larger(highest, of[own[k]]);
        return highest;
    }
};

struct FindLinks : Graph {
    Lanes lanes;

    [[nodiscard]] NZ_SHARED bool isLink(Index i, Index k) const {
        if (!couplings.matters(i, k))
            return false;
        const float other = couplings.strongest[couplings.a.columns[k]];
        return other > 0 && -couplings.a.values[k] >= couplings.theta * other;
    }

    NZ_SHARED void operator()(Index item) const {
        const CsrView<float>& a = couplings.a;
        const Index i = lanes.rowOf(item);
        const Range entries = lanes.entriesOf(a, item);
        Index count = 0;
        for (Index k = entries.begin; k < entries.end; k += lanes.count())
            count += isLink(i, k) ? 1 : 0;
        Index place = entries.begin - lanes.laneOf(item) + lanes.before(count);
        count = lanes.sum(count);
        for (Index k = entries.begin; k < entries.end; k += lanes.count())
            if (isLink(i, k))
                links[place++] = a.columns[k];
        if (i >= a.shape.rows || lanes.laneOf(item) > 0)
            return;
        linkCounts[i] = count;
        auto scrambled = static_cast<unsigned>(i); // each step permutes the numbers below 2³⁰
        for (int round = 0; round < 3; ++round) {
            scrambled = scrambled * 0x2C1B3C6DU % undecided;
            scrambled ^= scrambled >> 15;
        }
        keys[i] = count > 0 ? undecided | scrambled : 0;
        nearest[i] = undecided;
    }
};

struct LookAround : Graph {
    NZ_SHARED void operator()(Index i) const {
        if (nearest[i] != 0 && nearest[i] != root)
            nearest[i] = highestAround(keys, i);
    }
};

/// Counts the nodes that are still undecided.
struct Decide : Graph {
    NZ_SHARED Index operator()(Index i) const {
        const unsigned key = keys[i];
        if ((key & undecided) == 0)
            return 0;
        const unsigned highest = highestAround(nearest, i);
        if (highest != key && highest != root)
            return 1;
        keys[i] = highest == key ? root : 0;
        return 0;
    }
};

inline constexpr Index noRoot = -1;

struct MarkRoots : Graph {
    Index* roots;
    NZ_SHARED void operator()(Index i) const { roots[i] = keys[i] == root ? i : noRoot; }
};

/// A node without a root takes that of its most strongly coupled neighbour. The first time only links count;
/// the last time, a node that finds none becomes a root itself.
struct Join : Couplings {
    const Index* before;
    Index* after;
    bool first;
    bool last;

    NZ_SHARED void operator()(Index i) const {
        Index found = before[i];
        if (found == noRoot && strongest[i] > 0) {
            float best = 0;
            for (Index k = a.rowOffsets[i], end = a.rowOffsets[i + 1]; k < end; ++k)
                if (const Index j = a.columns[k]; -a.values[k] > best && matters(i, k) &&
                                                  before[j] != noRoot &&
                                                  (!first || -a.values[k] >= theta * strongest[j])) {
                    best = -a.values[k];
                    found = before[j];
                }
            found = found == noRoot && last ? i : found;
        }
        after[i] = found;
    }
};

struct CountMembers {
    const Index* roots;
    Index* isRoot;
    Index* isMember;

    NZ_SHARED void operator()(Index i) const {
        isRoot[i] = roots[i] == i ? 1 : 0;
        isMember[i] = roots[i] != noRoot ? 1 : 0;
    }
};

struct WriteMembers {
    const Index* roots;
    const Index* numbers; ///< of each root's aggregate
    const Index* rowOffsets;
    Index* columns;
    float* values;

    NZ_SHARED void operator()(Index i) const {
        if (roots[i] == noRoot)
            return;
        columns[rowOffsets[i]] = numbers[roots[i]];
        values[rowOffsets[i]] = 1;
    }
};

/// The tentative prolongator: a 1 where a node belongs to an aggregate. It may have no columns.
template <class Backend>
DeviceCsr<float> aggregate(Backend& backend, const Couplings& couplings, Record* record) {
    const Index n = couplings.a.shape.rows;
    const Buffer<Index> roots(backend, n);
    const Buffer<Index> others(backend, n);
    {
        const Buffer<Index> links(backend, couplings.a.entries);
        const Buffer<unsigned> keys(backend, n);
        const Buffer<unsigned> nearest(backend, n);
        const Graph graph{couplings, links.data(), roots.data(), keys.data(), nearest.data()};
        const Lanes lanes = Lanes::suiting(couplings.a, Backend::mostLanes);
        backend.forEach(lanes.items(n), FindLinks{graph, lanes});
        for (Index left = n; left > 0; left = sumOnHost(backend, n, Decide{graph}))
            backend.forEach(n, LookAround{graph});
        backend.forEach(n, MarkRoots{graph, others.data()});
    }
    backend.forEach(n, Join{couplings, others.data(), roots.data(), true, false});
    backend.forEach(n, Join{couplings, roots.data(), others.data(), false, false});
    backend.forEach(n, Join{couplings, others.data(), roots.data(), false, true});

    const auto numbers = filled(backend, n + 1, Index{0});
    auto lengths = filled(backend, n + 1, Index{0});
    backend.forEach(n, CountMembers{roots.data(), numbers.data(), lengths.data()});
    backend.scan(numbers.data(), n + 1);
    DeviceCsr<float> tentative(backend, {n, downloadedItem(backend, numbers.data() + n)}, std::move(lengths));
    backend.forEach(n, WriteMembers{roots.data(), numbers.data(), tentative.rowOffsets.data(),
                                    tentative.columns.data(), tentative.values.data()});
    if (record != nullptr)
        record->levels.back().aggregates = downloaded(backend, tentative.view());
    return tentative;
}

} // namespace nonzero::multigrid
