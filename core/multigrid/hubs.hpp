#pragma once

#include "core/base/hash.hpp"
#include "core/multigrid/sparse_algebra.hpp"

// A hub, such as a ground node or a constraint on the mean, is coupled to so many unknowns that it may fill
// the coarse levels in. The hierarchy is then built without the couplings of a few hubs. That changes A in
// only two directions for each, which the Krylov method takes care of.

namespace nonzero::multigrid {

inline constexpr Index mostHubs = 100;

/// A hub whose neighbours lie together, such as an electrode, reaches few aggregates, and is better left in.
/// Up to this length, that is tried first.
inline constexpr Index longestAggregatedHub = 10 * longestProductRow;

NZ_SHARED inline bool isHub(const CsrView<double>& a, Index i) {
    return a.rowLength(i) > longestProductRow;
}

/// Tells one set of rows from another.
struct Hubs {
    Hash hash = 0;
    Index count = 0;

    bool operator==(const Hubs&) const = default;
    NZ_SHARED friend Hubs operator+(Hubs a, Hubs b) { return {a.hash + b.hash, a.count + b.count}; }
};

struct FindHubs {
    CsrView<double> a;
    NZ_SHARED Hubs operator()(Index i) const { return isHub(a, i) ? Hubs{stirred(0, i), 1} : Hubs{}; }
};

struct CountWithoutHubs {
    CsrView<double> a;
    Index* lengths;

    NZ_SHARED void operator()(Index i) const {
        const bool inside = i < a.shape.rows;
        Index length = inside && isHub(a, i) ? 1 : 0;
        if (inside && length == 0)
            for (Index k = a.rowOffsets[i]; k < a.rowOffsets[i + 1]; ++k)
                length += isHub(a, a.columns[k]) ? 0 : 1;
        lengths[i] = length;
    }
};

struct CopyWithoutHubs {
    CsrView<double> a;
    const Index* rowOffsets;
    Index* columns;
    double* values;

    /// In place of a zero on the diagonal: Σⱼ aᵢⱼ aⱼᵢ / aⱼⱼ, from a sample, with the sign of the aⱼⱼ.
    [[nodiscard]] NZ_SHARED double diagonalOf(Index hub) const {
        constexpr Index samples = 32;
        const Row<double> row = a.row(hub);
        if (const double own = row.valueAt(hub); own != 0)
            return own;
        const Index stride = row.size / samples;
        double sum = 0;
        for (Index k = 0; k < samples * stride; k += stride)
            if (const Index j = row.columns[k]; a.valueAt(j, j) != 0)
                sum += std::fabs(a.valueAt(j, hub)) / a.valueAt(j, j) * std::fabs(row.values[k]);
        return sum * stride;
    }

    NZ_SHARED void operator()(Index i) const {
        Index place = rowOffsets[i];
        if (isHub(a, i)) {
            columns[place] = i;
            values[place] = diagonalOf(i);
            return;
        }
        for (Index k = a.rowOffsets[i]; k < a.rowOffsets[i + 1]; ++k)
            if (!isHub(a, a.columns[k])) {
                columns[place] = a.columns[k];
                values[place++] = a.values[k];
            }
    }
};

/// None, if there are too many to leave out.
template <class Backend>
Hubs hubsOf(Backend& backend, CsrView<double> a, Index longestRow) {
    const Hubs found =
        longestRow > longestProductRow ? sumOnHost(backend, a.shape.rows, FindHubs{a}) : Hubs();
    return found.count <= mostHubs ? found : Hubs();
}

/// Makes `rest`, which has the shape of `a`, a copy in which hubs keep only their diagonal. Its arrays move
/// only if their size changes, so that a recorded cycle outlives an edit of values.
template <class Backend>
void copyWithoutHubs(Backend& backend, CsrView<double> a, DeviceCsr<double>& rest) {
    const Index n = a.shape.rows;
    backend.forEach(n + 1, CountWithoutHubs{a, rest.rowOffsets.data()});
    backend.scan(rest.rowOffsets.data(), n + 1);
    if (const Index entries = downloadedItem(backend, rest.rowOffsets.data() + n);
        entries != rest.view().entries) {
        rest.columns = Buffer<Index>(backend, entries);
        rest.values = Buffer<double>(backend, entries);
    }
    backend.forEach(n, CopyWithoutHubs{a, rest.rowOffsets.data(), rest.columns.data(), rest.values.data()});
}

} // namespace nonzero::multigrid
