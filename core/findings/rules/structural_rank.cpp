#include "core/base/units.hpp"
#include "core/findings/rules.hpp"

#include <format>

namespace nonzero::rules {

/// Said only where empty rows or columns do not say it all.
Verdict overdeterminedPart(const Evidence& evidence) {
    const auto& [rows, columns] = evidence.matching.overdetermined;
    if (columns.empty())
        return {};
    return Finding{
        "overdetermined", evidence.facts.shape.square(),
        sentence(std::format("the structural rank is {} of {}: {} hold only {}",
                             formatCount(evidence.matching.rank),
                             formatCount(std::min(evidence.facts.shape.rows, evidence.facts.shape.columns)),
                             named(evidence, rows, "row"), named(evidence, columns, "unknown"))),
        inRows(evidence, rows)};
}

Verdict underdeterminedPart(const Evidence& evidence) {
    const auto& [rows, columns] = evidence.matching.underdetermined;
    if (rows.empty())
        return {};
    return Finding{"underdetermined", evidence.facts.shape.square(),
                   sentence(std::format("{} appear only in {}, too few to determine them",
                                        named(evidence, columns, "unknown"), named(evidence, rows, "row"))),
                   inColumns(evidence, columns)};
}

} // namespace nonzero::rules
