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
        static constexpr std::int8_t allDigits = 16;

        std::int16_t exponent;       ///< to base 2, of its largest magnitude
        std::int8_t cancelledDigits; ///< in the sum of its entries
        bool positiveSum : 1;
        bool empty : 1;
        bool zeroDiagonal : 1;
    };

    static constexpr std::size_t mostCells = 2000;

    Array<Row> rows;
    Array<std::uint8_t> usedColumns;
    Histogram lengths;
    Histogram magnitudes;
    std::int64_t storedZeros = 0;
    std::int64_t unmirrored = 0;         ///< stored entries whose mirror image is not
    Mirror symmetry = Mirror::conjugate; ///< the kind that fewer pairs of cells break
    std::vector<Cell> asymmetricCells; ///< one of each such pair, ascending; none if there are over mostCells
};

Census censusOf(const Snapshot& system, Progress& progress);

} // namespace nonzero
