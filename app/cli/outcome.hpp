#pragma once

#include "app/cli/terminal.hpp"

// How one solve is reported.

namespace nonzero::cli {

Json jsonOf(const Report& report, const Transfer& transfer, const std::string& rightHandSide);
void printOutcome(const Report& report, const Transfer& transfer);

} // namespace nonzero::cli
