#include "core/findings/rules.hpp"

#include <format>

namespace nonzero::rules {
namespace {

constexpr std::size_t mostCellEdits = 100'000;

Indices emptyRowsOf(const Evidence& evidence) {
    return those(evidence.facts.shape.rows, [&](Index i) { return evidence.census.rows[i].empty; });
}

Indices emptyColumnsOf(const Evidence& evidence) {
    return those(evidence.facts.shape.columns, [&](Index j) { return evidence.census.usedColumns[j] == 0; });
}

/// A 1 for each of these empty lines: where it meets an empty line `across` it, or else on the diagonal.
Finding withOnes(Finding finding, const Indices& lines, const Indices& across, bool columns) {
    if (!finding.singular || lines.size() > mostCellEdits)
        return finding;
    Indices spare;
    std::ranges::set_difference(across, lines, std::back_inserter(spare));
    std::size_t used = 0;
    for (const Index line : lines) {
        const Index other =
            used == spare.size() || std::ranges::binary_search(across, line) ? line : spare[used++];
        finding.remedy.push_back(Edit::ofCell(Verb::set, columns ? other : line, columns ? line : other, 1));
    }
    finding.remedyTitle = used > 0 ? "Put 1 where empty lines cross" : "Put 1 on the diagonal";
    return finding;
}

} // namespace

Verdict emptyRows(const Evidence& evidence) {
    const Indices rows = emptyRowsOf(evidence);
    if (rows.empty())
        return {};
    const bool square = evidence.facts.shape.square();
    return withOnes(
        {"empty_rows", square,
         sentence(std::format("{} {} all zeros{}", named(evidence, rows, "row"),
                              rows.size() == 1 ? "is" : "are", square ? ", so the matrix is singular" : "")),
         inRows(evidence, rows)},
        rows, emptyColumnsOf(evidence), false);
}

Verdict emptyColumns(const Evidence& evidence) {
    const Indices columns = emptyColumnsOf(evidence);
    if (columns.empty())
        return {};
    Finding finding{"empty_columns", evidence.facts.shape.square(),
                    sentence(std::format(
                        "{} {} in no equation, so nothing determines {}", named(evidence, columns, "unknown"),
                        columns.size() == 1 ? "appears" : "appear", columns.size() == 1 ? "it" : "them")),
                    inColumns(evidence, columns)};
    return withOnes(std::move(finding), columns, emptyRowsOf(evidence), true);
}

} // namespace nonzero::rules
