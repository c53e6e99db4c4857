#pragma once

#include "core/matrix/selection.hpp"

#include <array>

namespace nonzero {

/// Counts by an exponent: of 2 for the rows' lengths, with empty rows at -1, and of 10 for magnitudes.
struct Histogram {
    int first = 0;
    std::vector<std::int64_t> counts;
};

/// What one pass tells of each row and column. A stored zero counts as no entry, but in lengths and in the
/// pattern.
struct Census {
    struct Row {
        std::int16_t exponent; ///< to base 2, of its largest magnitude
        bool empty : 1;
        bool zeroDiagonal : 1;
        bool balanced : 1; ///< it sums to zero, to rounding
    };

    static constexpr std::size_t mostCells = 2000;

    Array<Row> rows;
    Array<std::uint8_t> usedColumns;
    Histogram lengths;
    Histogram magnitudes;
    std::int64_t storedZeros = 0;
    std::int64_t unmirrored = 0;       ///< stored entries whose mirror image is not
    std::int64_t asymmetric = 0;       ///< pairs of cells that are not each other's conjugate
    std::vector<Cell> asymmetricCells; ///< one of each pair, ascending; none if there are over mostCells
};

Census censusOf(const Snapshot& system, Progress& progress);

} // namespace nonzero
