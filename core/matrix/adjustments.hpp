#pragma once

#include "core/matrix/edit.hpp"

// The edits that change b.

namespace nonzero {

/// What pins and equilibration have done to b, so that it can be done again for another b or another value.
/// All of it is in the scale that the rows had before.
struct Adjustments {
    using Column = std::vector<std::pair<Index, Complex>>;

    struct Pin {
        Index unknown;
        Complex value;
        Complex diagonal;
        std::shared_ptr<const Column> couplings; ///< that it took out of A; no zeros
    };

    PagedVector given; ///< b before them
    std::vector<Pin> pins;
    std::shared_ptr<const Array<double>> divisors; ///< of each row; null means all ones

    [[nodiscard]] double divisorOf(Index row) const { return divisors ? (*divisors)[row] : 1; }
};

/// For a run of pins, which costs one pass over the pages of A that reach their columns. Each unknown's
/// column moves to b, and its equation becomes aₖₖxₖ = aₖₖ·value. Its couplings stay as stored zeros. If it
/// is pinned already, its neighbours get the new value in place of the old.
Snapshot withPins(const Snapshot& system, std::span<const Edit> edits, Progress& progress);

/// Divides each row, with its b, by a power of two. That changes no digit, so x stays exactly as it is.
Snapshot equilibrated(const Snapshot& system, Progress& progress);

/// As though `b` had been chosen before any pin or equilibration.
Snapshot withGivenB(const Snapshot& system, RightHandSide b);

/// For a run of setB edits.
Snapshot withBSet(const Snapshot& system, std::span<const Edit> edits);

} // namespace nonzero
