#pragma once

#include "core/matrix/snapshot.hpp"

namespace nonzero {

struct MultigridLevel {
    SnapshotPointer matrix; ///< scaled by a power of two, and rounded to float
    std::vector<Index>
        aggregateOf; ///< for each of the finest unknowns, the node of this level that holds it, or -1
};

/// The hierarchy that a solve with AMG builds, from the finest. It is built anew, on the CPU. Throws
/// InputError.
std::vector<MultigridLevel> multigridLevels(const Snapshot& system,
                                            Progress& progress = Progress::unwatched());

} // namespace nonzero
