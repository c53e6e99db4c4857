#pragma once

#include "core/device/lanes.hpp"
#include "core/multigrid/sparse_algebra.hpp"

// With P kept, an edit of a few rows of A reaches only a few rows of R A P. They are computed anew, not
// corrected, so that no rounding error of an earlier value stays.

namespace nonzero::multigrid {

/// Row i alone fills a block of R A P, whose sides are its lengths in P and in A P.
struct CountOverfilling {
    CsrView<float> p;
    CsrView<float> ap;
    double room;

    NZ_SHARED Index operator()(Index i) const {
        return static_cast<double>(p.rowLength(i)) * ap.rowLength(i) > room ? 1 : 0;
    }
};

/// R A P. Throws Unsuitable if it has over `room` entries, and if it can tell, before the costly product.
template <class Backend>
DeviceCsr<float> coarseMatrix(Backend& backend, CsrView<float> r, CsrView<float> a, CsrView<float> p,
                              double room) {
    using Algebra = SparseAlgebra<Backend>;
    const DeviceCsr<float> ap = Algebra::product(backend, a, p);
    if (sumOnHost(backend, a.shape.rows, CountOverfilling{p, ap.view(), room}) == 0)
        if (DeviceCsr<float> coarse = Algebra::product(backend, r, ap.view()); coarse.view().entries <= room)
            return coarse;
    throw Unsuitable("its coarse levels fill in");
}

struct ListedRows {
    CsrView<float> a;
    const Index* rows;
    Lanes lanes;
};

struct CountListed : ListedRows {
    Index* lengths;
    NZ_SHARED void operator()(Index k) const { lengths[k] = a.rowLength(rows[k]); }
};

struct CopyListed : ListedRows {
    const Index* rowOffsets;
    Index* columns;
    float* values;

    NZ_SHARED void operator()(Index item) const {
        const Row<float> row = a.row(rows[lanes.rowOf(item)]);
        const Index first = rowOffsets[lanes.rowOf(item)];
        for (Index k = lanes.laneOf(item); k < row.size; k += lanes.count()) {
            columns[first + k] = row.columns[k];
            values[first + k] = row.values[k];
        }
    }
};

/// A coupling that the pattern lacks, after an entry was inserted, is left out.
struct ReplaceListed : ListedRows {
    CsrView<float> fresh;
    float* values;

    NZ_SHARED void operator()(Index item) const {
        const Index i = rows[lanes.rowOf(item)];
        const Row<float> row = fresh.row(lanes.rowOf(item));
        for (Index k = a.rowOffsets[i] + lanes.laneOf(item); k < a.rowOffsets[i + 1]; k += lanes.count())
            values[k] = row.valueAt(a.columns[k]);
    }
};

template <class Backend>
DeviceCsr<float> rowsOf(Backend& backend, CsrView<float> a, const Buffer<Index>& rows) {
    const auto count = static_cast<Index>(rows.size());
    const ListedRows listed{a, rows.data(), Lanes::all(Backend::mostLanes)};
    auto lengths = filled(backend, count + 1, Index{0});
    backend.forEach(count, CountListed{listed, lengths.data()});
    DeviceCsr<float> some(backend, {count, a.shape.columns}, std::move(lengths));
    backend.forEach(count * listed.lanes.count(),
                    CopyListed{listed, some.rowOffsets.data(), some.columns.data(), some.values.data()});
    return some;
}

struct MarkColumns : ListedRows {
    Index* marks;

    NZ_SHARED void operator()(Index item) const {
        const Row<float> row = a.row(rows[lanes.rowOf(item)]);
        for (Index k = lanes.laneOf(item); k < row.size; k += lanes.count())
            claim(marks + row.columns[k], Index{0}, Index{1});
    }
};

struct ListMarked {
    const Index* numbers;
    Index* list;

    NZ_SHARED void operator()(Index j) const {
        if (numbers[j + 1] > numbers[j])
            list[numbers[j]] = j;
    }
};

struct Renumber {
    const Index* numbers;
    Index* columns;
    NZ_SHARED void operator()(Index k) const { columns[k] = numbers[columns[k]]; }
};

/// The columns that some rows have entries in.
struct Reach {
    Buffer<Index> columns;
    Buffer<Index> numbers; ///< each column's place among them
};

template <class Backend>
Reach reachOf(Backend& backend, CsrView<float> a, const Buffer<Index>& rows) {
    const Index width = a.shape.columns;
    const ListedRows listed{a, rows.data(), Lanes::all(Backend::mostLanes)};
    auto numbers = filled(backend, width + 1, Index{0});
    backend.forEach(static_cast<Index>(rows.size()) * listed.lanes.count(),
                    MarkColumns{listed, numbers.data()});
    backend.scan(numbers.data(), width + 1);
    Buffer<Index> columns(backend, downloadedItem(backend, numbers.data() + width));
    backend.forEach(width, ListMarked{numbers.data(), columns.data()});
    return {std::move(columns), std::move(numbers)};
}

/// Brings coarse = R A P up to date after an edit of these rows of A, and returns the rows that this changes.
template <class Backend>
Array<Index> followInCoarse(Backend& backend, CsrView<float> r, CsrView<float> a, CsrView<float> p,
                            const DeviceCsr<float>& coarse, std::span<const Index> edited) {
    using Algebra = SparseAlgebra<Backend>;
    const Buffer<Index> reached =
        reachOf(backend, p, uploaded(backend, edited.data(), edited.size())).columns;
    if (reached.size() == 0)
        return {};
    const Reach between = reachOf(backend, r, reached);
    DeviceCsr<float> left = rowsOf(backend, r, reached);
    backend.forEach(left.view().entries, Renumber{between.numbers.data(), left.columns.data()});
    left.shape.columns = static_cast<Index>(between.columns.size());
    const DeviceCsr<float> right = Algebra::product(backend, rowsOf(backend, a, between.columns).view(), p);
    const DeviceCsr<float> fresh = Algebra::product(backend, left.view(), right.view());
    const ListedRows listed{coarse.view(), reached.data(), Lanes::all(Backend::mostLanes)};
    backend.forEach(fresh.shape.rows * listed.lanes.count(),
                    ReplaceListed{listed, fresh.view(), coarse.values.data()}, 256);
    return downloaded(backend, reached);
}

} // namespace nonzero::multigrid
