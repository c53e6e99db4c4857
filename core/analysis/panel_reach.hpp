#pragma once

#include "core/analysis/ordering.hpp"

namespace nonzero {

/// A matrix in some order, cut into panels with equal numbers of entries.
struct PanelReach {
    std::vector<Index> edges; ///< the first place of each panel, then the number of places
    double share = 0;         ///< of x that a panel reads, on average
};

/// The panels are of rows or, with `transposed`, of columns.
PanelReach reachOfPanels(const Snapshot& system, const Ordering& ordering, Index panels, bool transposed,
                         Progress& progress = Progress::unwatched());

} // namespace nonzero
