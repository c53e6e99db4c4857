#include "core/findings/rules.hpp"

#include <format>

namespace nonzero::rules {

Verdict nearNullVector(const Evidence& evidence) {
    if (!evidence.estimates || !evidence.estimates->nearNull)
        return {};
    const Estimates& estimates = *evidence.estimates;
    const Dense& vector = *estimates.nearNull;
    const Indices unknowns = those(vector.shape.rows, [&](Index j) { return magnitude(vector[j]) >= 0.1; });
    return Finding{"near_null",
                   estimates.singular,
                   sentence(std::format("the matrix is {}: it takes a vector that lies mostly on {} to {}",
                                        estimates.singular ? "singular to rounding" : "nearly singular",
                                        named(evidence, unknowns, "unknown"),
                                        estimates.singular ? "zero" : "almost zero")),
                   inColumns(evidence, unknowns),
                   "",
                   {},
                   estimates.nearNull};
}

} // namespace nonzero::rules
