#pragma once

#include "app/cli/terminal.hpp"

// How one solve is reported.

namespace nonzero::cli {

/// `machine` has "device_name", and whatever else is to stand in the JSON.
void printOutcome(const Arguments& arguments, const Json& machine, const std::string& rightHandSide,
                  const Transfer& transfer, const Report& report);

} // namespace nonzero::cli
