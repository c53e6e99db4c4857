#include "core/findings/rules.hpp"

#include <format>

namespace nonzero::rules {

/// Rows 2²⁷ or more from the median, which is about 10⁸.
Verdict badScaling(const Evidence& evidence) {
    const auto& rows = evidence.census.rows;
    std::vector<std::int16_t> exponents;
    for (const Census::Row& row : rows)
        if (!row.empty)
            exponents.push_back(row.exponent);
    if (exponents.empty())
        return {};
    const auto middle = exponents.begin() + std::ssize(exponents) / 2;
    std::ranges::nth_element(exponents, middle);
    const auto distance = [&, usual = *middle](Index i) {
        return rows[i].empty ? 0 : std::abs(rows[i].exponent - usual);
    };
    const Indices odd = those(evidence.facts.shape.rows, [&](Index i) { return distance(i) >= 27; });
    if (odd.empty())
        return {};
    Finding finding{"bad_scaling", false,
                    sentence(std::format("{} {} badly scaled, by up to 1e{:.0f} from the median row",
                                         named(evidence, odd, "row"), odd.size() == 1 ? "is" : "are",
                                         std::log10(2.0) * distance(std::ranges::max(odd, {}, distance)))),
                    inRows(evidence, odd)};
    if (evidence.facts.hermitian()) { // scaling the rows would cost the symmetry, and with it CG
        finding.sentence.insert(finding.sentence.size() - 1, ", which a preconditioner evens out");
    } else if (evidence.facts.shape.square()) { // it would weigh a least-squares problem differently
        finding.remedyTitle = "Equilibrate the rows";
        finding.remedy = {Edit::ofText(Verb::equilibrate, "")};
    }
    return finding;
}

} // namespace nonzero::rules
