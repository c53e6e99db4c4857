#include "core/base/units.hpp"
#include "core/findings/rules.hpp"

#include <format>

namespace nonzero::rules {

Verdict disconnection(const Evidence& evidence) {
    const auto n = static_cast<Index>(evidence.components.size());
    std::vector<Index> sizes(n);
    for (const Index root : evidence.components)
        ++sizes[root];
    const auto count = std::ranges::count_if(sizes, [](Index size) { return size > 1; });
    if (count < 2) // an unknown that is pinned, and so stands alone, is no fault
        return {};
    const auto largest = std::ranges::max_element(sizes) - sizes.begin();
    const Indices rest = those(
        n, [&](Index i) { return evidence.components[i] != largest && sizes[evidence.components[i]] > 1; });
    Finding finding{"components", false,
                    sentence(std::format(
                        "the coupled unknowns fall into {} separate components; outside the largest lie {}",
                        formatCount(count), named(evidence, rest, "row"))),
                    inRows(evidence, rest)};
    finding.harmless = true;
    return finding;
}

} // namespace nonzero::rules
