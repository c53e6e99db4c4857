#pragma once

#include "core/findings/finding.hpp"

namespace nonzero {

/// All that is known of a matrix without solving it.
struct Examination {
    Facts facts;
    Histogram lengths;
    Histogram magnitudes;
    std::int64_t storedZeros = 0;
    bool symmetricPattern = false;
    Index structuralRank = 0;
    std::optional<Index> components; ///< if it is square
    std::optional<Estimates> estimates;
    std::vector<Finding> findings;

    /// "positive definite", "indefinite", and so on, and whether that is proved; empty if it is not known.
    [[nodiscard]] std::pair<std::string, bool> definiteness() const;
};

/// A few passes over the matrix. Estimates cost far more, so a large matrix gets them only if they are
/// `wanted`.
Examination examine(const Snapshot& system, bool wanted = false, Index base = 1,
                    Progress& progress = Progress::unwatched());

/// What describeFacts does not say.
std::vector<FactLine> describeExamination(const Examination& examination);

/// "4–7", "1e-3"
std::string lengthsLabel(int exponent);
std::string magnitudesLabel(int exponent);

} // namespace nonzero
