#pragma once

#include "core/base/scalar.hpp"

#include <cstddef>

namespace nonzero {

struct Shape {
    Index rows = 0;
    Index columns = 0;

    [[nodiscard]] bool square() const { return rows == columns; }
    [[nodiscard]] Shape transposed() const { return {columns, rows}; }
    friend bool operator==(Shape, Shape) = default;
};

/// The indices from `begin` up to, but not including, `end`.
struct Range {
    Index begin = 0;
    Index end = 0;

    [[nodiscard]] Index size() const { return end - begin; }
    [[nodiscard]] bool contains(Index index) const { return begin <= index && index < end; }
    [[nodiscard]] bool meets(Range other) const { return begin < other.end && other.begin < end; }
    friend bool operator==(Range, Range) = default;
};

struct Block {
    Range rows;
    Range columns;

    [[nodiscard]] bool empty() const { return rows.size() <= 0 || columns.size() <= 0; }
    friend bool operator==(Block, Block) = default;
};

/// How many of the `count` ascending indices are less than `bound`.
NZ_SHARED inline Index countBelow(const Index* ascending, Index count, Index bound) {
    Index low = 0;
    while (low < count) {
        const Index middle = low + (count - low) / 2;
        if (ascending[middle] < bound)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/// The stored entries of one row, on the host or on a device. Columns ascend strictly.
template <class S>
struct Row {
    const Index* columns;
    const S* values; ///< null means all ones
    Index size;

    [[nodiscard]] NZ_SHARED S value(Index k) const { return values != nullptr ? values[k] : S{1}; }
    [[nodiscard]] NZ_SHARED Index lowerBound(Index column) const { return countBelow(columns, size, column); }

    /// The place of this column in the row, or -1.
    [[nodiscard]] NZ_SHARED Index find(Index column) const {
        const Index k = lowerBound(column);
        return k < size && columns[k] == column ? k : -1;
    }
    [[nodiscard]] NZ_SHARED S valueAt(Index column) const {
        const Index k = find(column);
        return k < 0 ? S{0} : value(k);
    }
};

} // namespace nonzero
