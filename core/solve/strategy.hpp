#pragma once

#include "core/analysis/facts.hpp"
#include "core/solve/options.hpp"

// What to try on a system, and for how long.

namespace nonzero {

/// Below this many rows, Cholesky and LU are seldom much work.
inline constexpr Index easilyFactorised = 20'000;

/// Whether even dense factors would be within reach.
bool smallForQr(const Facts& facts);

/// The iterative methods to try, the most promising first. With a method given, they differ only in their
/// preconditioner.
std::vector<Recipe> candidatesFor(const Snapshot& system, const Facts& facts, const SolveOptions& options);

/// Why this method cannot solve such a system, as a sentence; empty if it can.
std::string objectionTo(const Recipe& recipe, const Facts& facts, const SolveOptions& options);

/// "IC(0)"
std::string describePreconditioner(const Recipe& recipe);

/// "GMRES(30) with Jacobi"
std::string describeRecipe(const Recipe& recipe);

/// Iterations in which the residual must halve.
Index patienceFor(const Recipe& recipe, const Facts& facts, Index entries, bool lastResort);

/// A guess at the products of a first solve.
double expectedProducts(const Facts& facts, const SolveOptions& options);

} // namespace nonzero
