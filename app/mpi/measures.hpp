#pragma once

#include "app/mpi/spread_system.hpp"

// Questions about a system and an x, which all ranks ask at once.

namespace nonzero::mpi {

bool isSymmetric(const SpreadSystem& system);
bool hasZeroOnDiagonal(const SpreadSystem& system);

struct Residual {
    double relative;
    double excess; ///< by what factor it misses "solved"
};

/// Leaves b - A x in r.
Residual measure(const SpreadSystem& system, Vec x, Vec r, double rtol);

/// ‖r‖ / ‖ |A| |x| + |b| ‖
double backwardError(const SpreadSystem& system, Vec x, Vec r);

} // namespace nonzero::mpi
