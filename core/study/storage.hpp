#pragma once

#include "core/matrix/snapshot.hpp"

// A few rows as three formats hold them.

namespace nonzero {

struct StorageExcerpt {
    struct Entry {
        Index position; ///< in CSR's arrays
        Index row;
        Index slot; ///< in its row
        Index column;
        Complex value;
    };

    Range rows;
    std::vector<Index> offsets; ///< of those rows, and one more
    std::vector<Entry> entries; ///< a run of CSR's arrays
};

/// Up to `mostRows` rows and `mostEntries` entries around a cell.
StorageExcerpt excerptAround(const Snapshot& system, Index row, Index column, Index mostRows,
                             Index mostEntries);

/// What y[row] += value · x[column] leaves when each entry has a thread of one warp, and x is all ones. The
/// threads all read y, and then all write it, so in each row only one addition counts; here, the last.
struct Collision {
    std::vector<Complex> right; ///< for each of the excerpt's rows
    std::vector<Complex> raced;
    Index lost = 0;
};

Collision collisionIn(const StorageExcerpt& excerpt);

} // namespace nonzero
