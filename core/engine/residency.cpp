#include "core/engine/residency.hpp"

#include "core/base/units.hpp"

#include <format>

namespace nonzero {

std::string describeResidency(const Residency& residency) {
    const char* const title = rowOf(holdings, residency.holding).title;
    return residency.panels.empty()
               ? title
               : std::format("{}, with {} of {} on the device", title,
                             formatCount(residency.residentPanels()),
                             formatCount(std::ssize(residency.panels), "panel", "panels"));
}

} // namespace nonzero
