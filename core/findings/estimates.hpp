#pragma once

#include "core/analysis/facts.hpp"

namespace nonzero {

struct Estimates {
    double lowest = 0; ///< eigenvalue of a Hermitian matrix, and else singular value
    double highest = 0;
    double condition = 0; ///< in the 2-norm
    bool settled = false; ///< if not, the true condition number is larger
    bool singular = false;
    bool indefinite = false;
    std::shared_ptr<const Dense>
        nearNull; ///< if the condition is over 10¹⁰, and not by scaling alone; at most 1
};

/// By Lanczos' method on the matrix and, if factors are cheap enough, on its inverse. It is not all zeros.
Estimates estimate(const Snapshot& system, const Facts& facts, Progress& progress);

} // namespace nonzero
