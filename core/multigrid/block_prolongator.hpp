#pragma once

#include "core/device/lanes.hpp"
#include "core/multigrid/aggregation.hpp"
#include "core/multigrid/modes.hpp"
#include "core/multigrid/sparse_algebra.hpp"

// Smoothed aggregation with several unknowns to a node. Whole nodes are aggregated, and each aggregate gets
// an orthonormal basis of the modes on it: Vaněk, Mandel and Brezina (1996), section 5.

namespace nonzero::multigrid {

/// Row i of the matrix that sums each node's unknowns.
struct WriteNodeOf {
    Index blockSize;
    Index* rowOffsets;
    Index* columns;
    float* values;

    NZ_SHARED void operator()(Index i) const {
        if (i == 0)
            rowOffsets[0] = 0;
        rowOffsets[i + 1] = i + 1;
        columns[i] = i / blockSize;
        values[i] = 1;
    }
};

/// |aᵢⱼ| within a node, and -|aᵢⱼ| between nodes. A mode vanishes on an unknown that a boundary condition
/// fixes.
struct WriteSizes {
    CsrView<float> a;
    Lanes lanes;
    Index blockSize;
    Index count;
    float* sizes;
    double* modes;

    NZ_SHARED void operator()(Index item) const {
        const Index i = lanes.rowOf(item);
        const Range entries = lanes.entriesOf(a, item);
        float lead = 0; // of the diagonal over the rest
        for (Index k = entries.begin; k < entries.end; k += lanes.count()) {
            const float size = std::fabs(a.values[k]);
            sizes[k] = a.columns[k] / blockSize == i / blockSize ? size : -size;
            lead += a.columns[k] == i ? 1e-3F * size : -size;
        }
        if (lanes.sum(lead) > 0 && lanes.laneOf(item) == 0)
            for (Index m = 0; m < count; ++m)
                modes[static_cast<std::size_t>(i) * count + m] = 0;
    }
};

struct Bases {
    Index blockSize;
    Index count;
    const double* modes;
    double* triangles; ///< R of each aggregate's B = Q R, row after row: the next level's modes

    [[nodiscard]] NZ_SHARED const double* modesAt(Index unknown) const {
        return modes + static_cast<std::size_t>(unknown) * count;
    }
    [[nodiscard]] NZ_SHARED double* triangleOf(Index aggregate) const {
        return triangles + static_cast<std::size_t>(aggregate) * count * count;
    }
};

/// One entry of BᵀB.
struct CorrelateModes : Bases {
    CsrView<float> members;

    NZ_SHARED void operator()(Index item) const {
        const Index row = item / count % count;
        const Index column = item % count;
        const Row<float> nodes = members.row(item / count / count);
        double sum = 0;
        for (Index k = 0; row <= column && k < nodes.size * blockSize; ++k) {
            const double* const own = modesAt(nodes.columns[k / blockSize] * blockSize + k % blockSize);
            sum += own[row] * own[column];
        }
        triangles[item] = sum;
    }
};

/// RᵀR = BᵀB. A mode that depends on the earlier ones, as a rotation does about a line of nodes, gets a row
/// of zeros.
struct FactoriseModes : Bases {
    NZ_SHARED void operator()(Index aggregate) const {
        constexpr double dependent = 1e-12;
        double* const r = triangleOf(aggregate);
        for (Index m = 0; m < count; ++m) {
            const double square = r[m * count + m];
            for (Index earlier = 0; earlier < m; ++earlier)
                for (Index k = m; k < count; ++k)
                    r[m * count + k] -= r[earlier * count + m] * r[earlier * count + k];
            const double factor = r[m * count + m] > dependent * square ? 1 / std::sqrt(r[m * count + m]) : 0;
            for (Index k = m; k < count; ++k)
                r[m * count + k] *= factor;
        }
    }
};

struct CountModes {
    CsrView<float> aggregates;
    Index blockSize;
    Index count;
    Index* lengths;

    NZ_SHARED void operator()(Index i) const { lengths[i] = aggregates.rowLength(i / blockSize) * count; }
};

/// A row of Q = B R⁻¹.
struct WriteBasis : Bases {
    CsrView<float> aggregates;
    const Index* rowOffsets;
    Index* columns;
    float* values;

    NZ_SHARED void operator()(Index i) const {
        const Row<float> node = aggregates.row(i / blockSize);
        if (node.size == 0)
            return;
        const double* const r = triangleOf(node.columns[0]);
        Few<double, Modes::most> q;
        for (Index m = 0; m < count; ++m) {
            double rest = modesAt(i)[m];
            for (Index earlier = 0; earlier < m; ++earlier)
                rest -= q[earlier] * r[earlier * count + m];
            q[m] = r[m * count + m] > 0 ? rest / r[m * count + m] : 0;
            columns[rowOffsets[i] + m] = node.columns[0] * count + m;
            values[rowOffsets[i] + m] = static_cast<float>(q[m]);
        }
    }
};

/// S = I - ω W A, on A's pattern.
struct WriteBlockSmoother {
    CsrView<float> a;
    Lanes lanes;
    const float* weights;
    float omega;
    float* values;

    NZ_SHARED void operator()(Index item) const {
        const Index i = lanes.rowOf(item);
        const Range entries = lanes.entriesOf(a, item);
        for (Index k = entries.begin; k < entries.end; k += lanes.count())
            values[k] = (a.columns[k] == i ? 1.0F : 0.0F) - omega * weights[i] * a.values[k];
    }
};

/// P = S Q, where the spectrum of gain·W A ends by 1. `modes` become those of the next level. P has no
/// columns if smoothing alone suffices.
template <class Backend>
DeviceCsr<float> blockProlongatorOf(Backend& backend, CsrView<float> a, const float* weights, float gain,
                                    Modes& modes, Record* record) {
    using Algebra = SparseAlgebra<Backend>;
    const Index n = a.shape.rows;
    const Index block = modes.blockSize;
    const Index count = modes.count;
    const Lanes lanes = Lanes::suiting(a, Backend::mostLanes);
    const Buffer<float> values(backend, a.entries);
    const CsrView<float> onPattern{a.shape, a.entries, a.rowOffsets, a.columns, values.data()};

    const DeviceCsr<float> nodeOf(backend, {n, n / block}, n);
    backend.forEach(
        n, WriteNodeOf{block, nodeOf.rowOffsets.data(), nodeOf.columns.data(), nodeOf.values.data()});
    backend.forEach(lanes.items(n), WriteSizes{a, lanes, block, count, values.data(), modes.values.data()});
    const DeviceCsr<float> nodal = Algebra::product(
        backend,
        Algebra::product(backend, Algebra::transpose(backend, nodeOf.view()).view(), onPattern).view(),
        nodeOf.view());
    const Buffer<float> strongest(backend, n / block);
    const Couplings couplings{nodal.view(), 0.25F, strongest.data()};
    backend.forEach(n / block, FindStrongest{couplings});
    DeviceCsr<float> aggregates = aggregate(backend, couplings, record);
    const Index groups = aggregates.shape.columns;
    if (groups == 0)
        return aggregates;

    requireSparse(static_cast<double>(n) * count * count / block);
    Buffer<double> triangles(backend, groups * count * count);
    const Bases bases{block, count, modes.values.data(), triangles.data()};
    backend.forEach(groups * count * count,
                    CorrelateModes{bases, Algebra::transpose(backend, aggregates.view()).view()}, 256);
    backend.forEach(groups, FactoriseModes{bases});
    auto lengths = filled(backend, n + 1, Index{0});
    backend.forEach(n, CountModes{aggregates.view(), block, count, lengths.data()});
    const DeviceCsr<float> q(backend, {n, groups * count}, std::move(lengths));
    backend.forEach(
        n, WriteBasis{bases, aggregates.view(), q.rowOffsets.data(), q.columns.data(), q.values.data()});
    modes = {count, count, std::move(triangles)};

    backend.forEach(lanes.items(n), WriteBlockSmoother{a, lanes, weights, 1.7F * gain, values.data()});
    return Algebra::product(backend, onPattern, q.view());
}

} // namespace nonzero::multigrid
