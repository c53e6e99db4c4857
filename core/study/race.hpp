#pragma once

#include "core/engine/engine.hpp"

namespace nonzero {

/// One method's run from zero.
struct Lap {
    Report report;
    std::vector<double> residuals;
    std::vector<double> seconds; ///< since it began to set up, at each residual
};

/// Runs each method that suits the system, for at most `secondsEach`, with the tolerance of `options`. It
/// leaves the engine's x at zero.
std::vector<Lap> raceMethods(Engine& engine, const SnapshotPointer& system, const SolveOptions& options,
                             Progress& progress = Progress::unwatched(), double secondsEach = 3);

} // namespace nonzero
