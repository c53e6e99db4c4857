#pragma once

#include "core/analysis/ordering.hpp"

// The factors of a square matrix under an ordering, without pivoting. They have the pattern of the Cholesky
// factor of A + Aᵀ: exactly, if A's pattern is symmetric, and else at most. All throw InputError.

namespace nonzero {

/// The entries of L, with its diagonal. It takes about as long as a pass over A.
std::int64_t factorEntries(const Snapshot& system, const Ordering& ordering,
                           Progress& progress = Progress::unwatched());

/// The pattern of L + Lᵀ, in the matrix's own indices.
Snapshot filledPattern(const Snapshot& system, const Ordering& ordering,
                       Progress& progress = Progress::unwatched());

struct FillCount {
    Order order;
    std::int64_t entries;
};

/// Under each ordering that is meant to save fill, and the natural one.
std::vector<FillCount> fillUnderEachOrder(const Snapshot& system, Progress& progress = Progress::unwatched());

} // namespace nonzero
