#pragma once

#include "core/analysis/facts.hpp"

namespace nonzero {

/// A plain reason why no x can bring ‖r‖ down to rtol·‖b‖, as a clause; empty if none is found. It looks for
/// a row of zeros, and for a floating system whose sources do not balance.
std::string whyInconsistent(const Snapshot& system, const Facts& facts, double rtol);

} // namespace nonzero
