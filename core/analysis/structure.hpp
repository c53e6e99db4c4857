#pragma once

#include "core/matrix/snapshot.hpp"

// The graph of a matrix. A stored zero is no edge of it.

namespace nonzero {

/// For each node of the graph of A + Aᵀ, the first node of its component. A is square.
Array<Index> componentsOf(const Snapshot& system, Progress& progress);

/// The coarse decomposition of Dulmage and Mendelsohn (1958). The lists ascend.
struct Matching {
    struct Part {
        std::vector<Index> rows;
        std::vector<Index> columns;
    };

    Index rank = 0;
    Part overdetermined; ///< these two are empty if the rank is full
    Part underdetermined;
};

/// For each row its column in a largest matching of all that is stored, zeros too; or -1. It runs on one
/// core, so it is the same every time.
std::vector<Index> matchedColumns(const Snapshot& system, Progress& progress);

Matching matchingOf(const Snapshot& system, Progress& progress);

} // namespace nonzero
