#include "core/findings/rules.hpp"

#include "core/base/units.hpp"

#include <format>

namespace nonzero {
namespace rules {

std::string named(const Evidence& evidence, const Indices& indices, const std::string& noun) {
    const auto shown = [&](std::size_t n) { return std::to_string(indices[n] + evidence.base); };
    if (indices.size() <= 2)
        return indices.size() == 1 ? noun + " " + shown(0)
                                   : std::format("{}s {} and {}", noun, shown(0), shown(1));
    return std::format("{} {}s ({}, {}, {}{})", formatCount(std::ssize(indices)), noun, shown(0), shown(1),
                       shown(2), indices.size() > 3 ? ", …" : "");
}

std::string sentence(std::string words) {
    words[0] = static_cast<char>(std::toupper(words[0]));
    return words + ".";
}

Filter inRows(const Evidence& evidence, const Indices& rows) {
    return {IndexList(rows, evidence.facts.shape.rows)};
}

Filter inColumns(const Evidence& evidence, const Indices& columns) {
    return {{}, IndexList(columns, evidence.facts.shape.columns)};
}

} // namespace rules

std::vector<Finding> findingsFrom(const Evidence& evidence) {
    using namespace rules;
    std::vector<Finding> findings;
    for (const auto rule : {emptyRows, emptyColumns, floatingParts, overdeterminedPart, underdeterminedPart,
                            nearNullVector, badScaling, brokenSymmetry, zeroDiagonals, disconnection}) {
        const bool explained =
            rule == nearNullVector && std::ranges::any_of(findings, [](const Finding& found) {
                return found.singular || found.nullVector;
            });
        if (Verdict found = explained ? std::nullopt : rule(evidence))
            findings.push_back(std::move(*found));
    }
    return findings;
}

} // namespace nonzero
