#pragma once

#include "core/findings/finding.hpp"

// The rules, one kind of fault to a file of rules/, and the words that they share.

namespace nonzero::rules {

using Verdict = std::optional<Finding>;
using Indices = std::vector<Index>;

Verdict emptyRows(const Evidence& evidence);
Verdict emptyColumns(const Evidence& evidence);
Verdict floatingParts(const Evidence& evidence);
Verdict overdeterminedPart(const Evidence& evidence);
Verdict underdeterminedPart(const Evidence& evidence);
Verdict nearNullVector(const Evidence& evidence);
Verdict badScaling(const Evidence& evidence);
Verdict brokenSymmetry(const Evidence& evidence);
Verdict zeroDiagonals(const Evidence& evidence);
Verdict disconnection(const Evidence& evidence);

template <class Test>
Indices those(Index count, Test test) {
    Indices found;
    for (Index i = 0; i < count; ++i)
        if (test(i))
            found.push_back(i);
    return found;
}

/// "row 7", "rows 7 and 9", or "1,200 rows (7, 9, 12, …)"
std::string named(const Evidence& evidence, const Indices& indices, const std::string& noun);

/// With a capital and a full stop.
std::string sentence(std::string words);

Filter inRows(const Evidence& evidence, const Indices& rows);
Filter inColumns(const Evidence& evidence, const Indices& columns);

} // namespace nonzero::rules
