#include "core/base/units.hpp"
#include "core/findings/rules.hpp"

#include <format>
#include <map>

namespace nonzero::rules {
namespace {

/// The first pairs, as many as a formula holds.
Filter filterOf(std::span<const Cell> cells) {
    constexpr std::size_t mostPairs = 100;
    std::vector<Range> lines;
    std::string condition;
    for (const auto [i, j] : cells.first(std::min(cells.size(), mostPairs))) {
        lines.insert(lines.end(), {{i, i + 1}, {j, j + 1}});
        condition += std::format("{0}i+j == {1} && abs(i-j) == {2}", condition.empty() ? "" : " || ",
                                 std::int64_t{i} + j + 2, std::abs(i - j));
    }
    return {IndexList(lines), IndexList(lines), condition};
}

/// Whether some line has most of its couplings among them. It was then scaled or replaced, as for a boundary
/// condition, and a mean would change the equations.
bool isSystematic(std::span<const Cell> cells, const Evidence& evidence) {
    std::map<Index, Index> counts;
    for (const auto [i, j] : cells) {
        ++counts[i];
        counts[j] += i != j ? 1 : 0;
    }
    return std::ranges::any_of(counts, [&](auto line) {
        return line.second > 1 &&
               2 * line.second >= evidence.system.entriesInRows({line.first, line.first + 1});
    });
}

} // namespace

/// Only where the matrix was surely meant to be symmetric, or Hermitian.
Verdict brokenSymmetry(const Evidence& evidence) {
    const std::vector<Cell>& cells = evidence.census.asymmetricCells;
    if (cells.empty() || std::ssize(cells) > evidence.system.entries() / 50 + 1 ||
        evidence.system.entries() < 8)
        return {};
    const std::string first =
        std::format("({}, {})", cells[0].row + evidence.base, cells[0].column + evidence.base);
    Finding finding{"asymmetry", false,
                    cells.size() == 1
                        ? sentence("only entry " + first + " breaks the symmetry")
                        : sentence(std::format("only {} pairs of entries break the symmetry, the first at {}",
                                               formatCount(std::ssize(cells)), first)),
                    filterOf(cells)};
    const Mirror mirror = evidence.census.symmetry;
    bool slight = true;
    for (const auto [i, j] : cells) {
        const Complex own = evidence.system.entry(i, j).value_or(0);
        const Complex mean = own / 2 + imageOf(evidence.system.entry(j, i).value_or(0), mirror) / 2;
        slight = slight && magnitude(own - mean) <= 0.01 * magnitude(mean);
        finding.remedy.push_back(Edit::ofCell(Verb::set, i, j, mean));
    }
    if (slight || !isSystematic(cells, evidence)) {
        finding.remedyTitle = "Symmetrise";
        finding.remedy = keptSymmetric(finding.remedy, mirror);
    } else {
        finding.remedy.clear();
    }
    return finding;
}

} // namespace nonzero::rules
