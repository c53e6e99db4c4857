#pragma once

#include "core/matrix/matrix.hpp"

#include <optional>

namespace nonzero {

/// Entries that come or go, in CSR order.
struct PatternChange {
    std::vector<Index> insertedAt; ///< positions in the later matrix
    std::vector<Index> insertedRows;
    std::vector<Index> insertedColumns;
    std::vector<Index> removedAt; ///< positions in the earlier matrix
    std::vector<Index> removedRows;

    [[nodiscard]] bool empty() const { return insertedAt.empty() && removedAt.empty(); }
};

/// New values, at ascending positions of the later matrix. Inserted entries are among them.
template <class S>
struct Patch {
    Array<Index> positions;
    Array<S> values;
};

template <class S>
struct Difference {
    PatternChange pattern;
    std::size_t changedValues = 0;
    Patch<S> patch;    ///< left empty if it would be longer than was asked for
    Array<Index> rows; ///< of the patch's entries
};

/// What turns `before` into `after`, bit for bit. Both must have the same paging. Only pages that they do
/// not share are read, so this costs the size of the edits, undos and redos that lie between them.
template <class S>
Difference<S> difference(const Matrix<S>& before, const Matrix<S>& after, std::size_t longestPatch);

template <class S>
struct ChangedCell {
    Index row;
    Index column;
    std::optional<S> value; ///< nothing if the entry is gone
};

/// The same by cells, in no order; nothing if there are more than `most`.
template <class S>
std::optional<std::vector<ChangedCell<S>>> changedCells(const Matrix<S>& before, const Matrix<S>& after,
                                                        std::size_t most);

} // namespace nonzero
