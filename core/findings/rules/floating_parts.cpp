#include "core/base/units.hpp"
#include "core/findings/rules.hpp"

#include <format>

namespace nonzero::rules {
namespace {

constexpr std::size_t mostPins = 100'000; // each is a line of the history
constexpr int exactDigits = 14;

/// A component's row sums. A file with six digits leaves sums of both signs, where a weak leak to the ground,
/// which is no fault, has one.
struct Part {
    std::int8_t digits = Census::Row::allDigits;
    bool coupled : 1 = false;
    bool above : 1 = false;
    bool below : 1 = false;

    void add(Census::Row row) {
        digits = std::min(digits, row.cancelledDigits);
        coupled = coupled || !row.empty;
        above = above || (row.cancelledDigits < exactDigits && row.positiveSum);
        below = below || (row.cancelledDigits < exactDigits && !row.positiveSum);
    }
    [[nodiscard]] bool floats() const { return coupled && digits >= (above && below ? 5 : 10); }
};

} // namespace

Verdict floatingParts(const Evidence& evidence) {
    const auto n = static_cast<Index>(evidence.components.size());
    std::vector<Part> parts(n);
    for (Index i = 0; i < n; ++i)
        parts[evidence.components[i]].add(evidence.census.rows[i]);
    const Indices roots = those(n, [&](Index root) { return parts[root].floats(); });
    if (roots.empty())
        return {};
    const Indices rows = those(n, [&](Index i) { return parts[evidence.components[i]].floats(); });
    const bool exactly =
        std::ranges::any_of(roots, [&](Index root) { return parts[root].digits >= exactDigits; });
    const auto digitsOf = [&](Index root) { return +parts[root].digits; };
    const std::string zero =
        exactly ? "zero" : std::format("zero, to {} digits", digitsOf(std::ranges::min(roots, {}, digitsOf)));
    const std::string where = std::ssize(rows) == n && roots.size() == 1
                                  ? "every row sums to " + zero
                                  : std::format("{} sum to {} throughout {}", named(evidence, rows, "row"),
                                                exactly ? zero : zero + ",",
                                                formatCount(std::ssize(roots), "component", "components"));
    Finding finding{
        "floating", exactly,
        sentence(std::format(
            "{}, so x is {}free to shift by a constant there: a boundary condition or a ground is missing",
            where, exactly ? "" : "all but ")),
        inRows(evidence, rows)};
    Array<double> shift(n, 0.0);
    for (const Index i : rows)
        shift[i] = 1;
    finding.nullVector = std::make_shared<const Dense>(Dense::column(std::move(shift)));
    if (roots.size() <= mostPins) {
        finding.remedyTitle =
            roots.size() == 1 ? "Pin " + named(evidence, roots, "unknown") : "Pin one unknown in each";
        for (const Index root : roots)
            finding.remedy.push_back(Edit::ofCell(Verb::pin, root, root, 0));
    }
    return finding;
}

} // namespace nonzero::rules
