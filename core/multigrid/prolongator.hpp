#pragma once

#include "core/multigrid/aggregation.hpp"
#include "core/multigrid/sparse_algebra.hpp"

// Smoothed aggregation: Vaněk, Mandel and Brezina (1996).

namespace nonzero::multigrid {

/// A row of S = I - ω L⁻¹ F. F is A with the couplings that do not matter moved to the diagonal, and L holds
/// the 1-norms of its rows, so that the spectrum of L⁻¹ F ends by 1. S keeps A's offsets; what is moved
/// becomes a zero.
struct WriteSmoother : Couplings {
    Lanes lanes;
    float omega;
    Index* columns;
    float* values;

    NZ_SHARED void operator()(Index item) const {
        const Index i = lanes.rowOf(item);
        const Range entries = lanes.entriesOf(a, item);
        float diagonal = 0;
        float others = 0;
        for (Index k = entries.begin; k < entries.end; k += lanes.count()) {
            const bool kept = matters(i, k);
            others += kept ? a.values[k] : 0;
            diagonal += kept ? 0 : a.values[k];
        }
        diagonal = lanes.sum(diagonal);
        others = lanes.sum(others);
        const float factor = others < 0 ? omega / (larger(diagonal, -others) - others) : 0;
        for (Index k = entries.begin; k < entries.end; k += lanes.count()) {
            const bool kept = matters(i, k);
            columns[k] = kept ? a.columns[k] : i;
            values[k] = a.columns[k] == i ? 1 - factor * diagonal : -factor * (kept ? a.values[k] : 0);
        }
    }
};

/// P = S T. It has no columns if smoothing alone suffices.
template <class Backend>
DeviceCsr<float> prolongatorOf(Backend& backend, CsrView<float> a, bool finest, Record* record) {
    const Buffer<float> strongest(backend, a.shape.rows);
    // Over a quarter, which is what the corners of a stretched bilinear element weigh.
    const Couplings couplings{a, finest ? 0.3F : 0.15F, strongest.data()};
    backend.forEach(a.shape.rows, FindStrongest{couplings});
    DeviceCsr<float> tentative = aggregate(backend, couplings, record);
    if (tentative.shape.columns == 0)
        return tentative;
    const Buffer<Index> columns(backend, a.entries);
    const Buffer<float> values(backend, a.entries);
    const Lanes lanes = Lanes::suiting(a, Backend::mostLanes, 2);
    backend.forEach(lanes.items(a.shape.rows),
                    WriteSmoother{couplings, lanes, finest ? 1.5F : 1.9F, columns.data(), values.data()});
    return SparseAlgebra<Backend>::product(
        backend, {a.shape, a.entries, a.rowOffsets, columns.data(), values.data()}, tentative.view());
}

} // namespace nonzero::multigrid
