#pragma once

#include "core/engine/engine.hpp"

namespace nonzero {

/// With a budget it behaves like a card of that size.
std::unique_ptr<Engine> makeCpuEngine(std::size_t budget = noBudget);

/// For tests: see CpuBackend.
std::unique_ptr<Engine> makeStrictCpuEngine(std::size_t budget = noBudget);

} // namespace nonzero
