#include "core/findings/examination.hpp"

#include "core/base/units.hpp"

#include <format>

namespace nonzero {
namespace {

bool isSmall(const Snapshot& system) {
    return std::max(system.shape().rows, system.shape().columns) <= 5000 && system.entries() <= 200'000;
}

} // namespace

/// By Gershgorin, a dominant diagonal of one sign keeps the spectrum on its side of zero.
std::pair<std::string, bool> Examination::definiteness() const {
    if (!facts.hermitian())
        return {"", false};
    const RowSummary& rows = facts.rows;
    if ((rows.positiveDiagonals > 0 && rows.negativeDiagonals > 0) ||
        findNamed(findings, "zero_diagonal") != nullptr)
        return {"indefinite", true};
    const std::string side = rows.negativeDiagonals > 0 ? "negative " : "positive ";
    const bool singular = std::ranges::any_of(findings, &Finding::singular);
    if (!singular && findNamed(findings, "floating") != nullptr && rows.undominatedRows == 0)
        return {side + "definite or semidefinite", true};
    if (rows.undominatedRows == 0 && (singular || rows.likeSignedRows == 0))
        return {side + (singular ? "semidefinite" : "definite"), true};
    if (!estimates)
        return {rows.undominatedRows == 0 ? side + "definite or semidefinite" : "", true};
    if (estimates->indefinite)
        return {"indefinite", false};
    return {side + (singular ? "semidefinite" : "definite"), false};
}

Examination examine(const Snapshot& system, bool wanted, Index base, Progress& progress) {
    Examination found;
    found.facts = computeFacts(system, progress);
    const Census census = censusOf(system, progress);
    const bool square = system.shape().square();
    const Array<Index> components = square ? componentsOf(system, progress) : Array<Index>();
    const Matching matching = matchingOf(system, progress);
    if (found.facts.rows.largest > 0 && (wanted || isSmall(system)))
        found.estimates = estimate(system, found.facts, progress);
    found.findings = findingsFrom({system, found.facts, census, components, matching, found.estimates, base});
    found.lengths = census.lengths;
    found.magnitudes = census.magnitudes;
    found.storedZeros = census.storedZeros;
    found.symmetricPattern = square && census.unmirrored == 0;
    found.structuralRank = matching.rank;
    if (square) {
        Index roots = 0;
        for (Index i = 0; i < system.shape().rows; ++i)
            roots += components[i] == i ? 1 : 0;
        found.components = roots;
    }
    return found;
}

std::vector<FactLine> describeExamination(const Examination& examination) {
    const Shape shape = examination.facts.shape;
    const bool full = examination.structuralRank == std::min(shape.rows, shape.columns);
    std::vector<FactLine> lines{{"Structural rank", full ? "full" : formatCount(examination.structuralRank)}};
    if (examination.storedZeros > 0)
        lines.push_back({"Stored zeros", formatCount(examination.storedZeros)});
    if (const auto components = examination.components)
        lines.insert(lines.end(),
                     {{"Components", formatCount(*components)},
                      {"Pattern", examination.symmetricPattern ? "symmetric" : "not symmetric"}});
    if (const auto [words, proved] = examination.definiteness(); !words.empty())
        lines.push_back({"Definiteness", words + (proved ? "" : " (estimate)")});
    if (const auto& estimates = examination.estimates) {
        const bool hermitian = examination.facts.hermitian();
        lines.push_back({hermitian ? "Eigenvalues" : "Singular values",
                         std::format("{:.3g} to {:.3g} (estimate)", estimates->lowest, estimates->highest)});
        const char* const form = estimates->settled ? "{:.2g} (estimate)" : "over {:.2g} (estimate)";
        lines.push_back({"Condition", estimates->singular
                                          ? "infinite, to rounding"
                                          : std::vformat(form, std::make_format_args(estimates->condition))});
    }
    return lines;
}

std::string lengthsLabel(int exponent) {
    if (exponent <= 0)
        return std::to_string(exponent + 1);
    return std::format("{}–{}", formatCount(std::int64_t{1} << exponent),
                       formatCount((std::int64_t{2} << exponent) - 1));
}

std::string magnitudesLabel(int exponent) {
    return std::abs(exponent) <= 2 ? std::format("{}", std::pow(10.0, exponent))
                                   : std::format("1e{}", exponent);
}

} // namespace nonzero
