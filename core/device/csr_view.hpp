#pragma once

#include "core/matrix/row.hpp"

namespace nonzero {

/// The three plain CSR arrays, in device memory.
template <class S>
struct CsrView {
    Shape shape;
    Index entries;
    const Index* rowOffsets;
    const Index* columns;
    const S* values; ///< null means all ones

    [[nodiscard]] NZ_SHARED Index rowLength(Index i) const { return rowOffsets[i + 1] - rowOffsets[i]; }
    [[nodiscard]] NZ_SHARED S value(Index k) const { return values != nullptr ? values[k] : S{1}; }
    [[nodiscard]] std::size_t bytes() const {
        return entries * ((values != nullptr ? sizeof(S) : 0) + sizeof(Index)) +
               (shape.rows + std::size_t{1}) * sizeof(Index);
    }
    [[nodiscard]] NZ_SHARED Row<S> between(Index begin, Index end) const {
        return {columns + begin, values != nullptr ? values + begin : nullptr, end - begin};
    }
    [[nodiscard]] NZ_SHARED Row<S> row(Index i) const { return between(rowOffsets[i], rowOffsets[i + 1]); }
    [[nodiscard]] NZ_SHARED S valueAt(Index i, Index j) const { return row(i).valueAt(j); }
};

} // namespace nonzero
