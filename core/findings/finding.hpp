#pragma once

#include "core/analysis/facts.hpp"
#include "core/analysis/structure.hpp"
#include "core/findings/census.hpp"
#include "core/findings/estimates.hpp"
#include "core/matrix/edit.hpp"

namespace nonzero {

// NOLINTBEGIN(readability-redundant-member-init): GCC wants them where a list leaves a member out
struct Finding {
    const char* name; ///< in JSON
    bool singular;    ///< it alone makes a square matrix singular
    std::string sentence;
    Filter entries = {}; ///< that are concerned
    std::string remedyTitle = {};
    std::vector<Edit> remedy = {};
    std::shared_ptr<const Dense> nullVector = nullptr;
    bool harmless = false; ///< it is never why a solve fails
};
// NOLINTEND(readability-redundant-member-init)

/// All that the rules for findings may look at.
struct Evidence {
    const Snapshot& system;
    const Facts& facts;
    const Census& census;
    std::span<const Index> components; ///< empty unless it is square
    const Matching& matching;
    const std::optional<Estimates>& estimates;
    Index base; ///< from which sentences count
};

/// The likeliest cause of a failed solve comes first.
std::vector<Finding> findingsFrom(const Evidence& evidence);

} // namespace nonzero
