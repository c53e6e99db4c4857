#include "core/base/units.hpp"
#include "core/findings/finding.hpp"

#include <format>

namespace nonzero {
namespace {

using Verdict = std::optional<Finding>;
using Indices = std::vector<Index>;

constexpr std::size_t mostCellEdits = 100'000;
constexpr std::size_t mostPins = 50; // each costs a pass over the matrix

template <class Test>
Indices those(Index count, Test test) {
    Indices found;
    for (Index i = 0; i < count; ++i)
        if (test(i))
            found.push_back(i);
    return found;
}

/// "row 7", "rows 7 and 9", or "1,200 rows (7, 9, 12, …)"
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

Indices emptyRowsOf(const Evidence& evidence) {
    return those(evidence.facts.shape.rows, [&](Index i) { return evidence.census.rows[i].empty; });
}

Indices emptyColumnsOf(const Evidence& evidence) {
    return those(evidence.facts.shape.columns, [&](Index j) { return evidence.census.usedColumns[j] == 0; });
}

Finding withUnitDiagonal(Finding finding, const Indices& indices) {
    if (finding.singular && indices.size() <= mostCellEdits) {
        finding.remedyTitle = "Put 1 on the diagonal";
        for (const Index i : indices)
            finding.remedy.push_back(Edit::ofCell(Verb::set, i, i, 1));
    }
    return finding;
}

Verdict emptyRows(const Evidence& evidence) {
    const Indices rows = emptyRowsOf(evidence);
    if (rows.empty())
        return {};
    const bool square = evidence.facts.shape.square();
    return withUnitDiagonal(
        {"empty_rows", square,
         sentence(std::format("{} {} all zeros{}", named(evidence, rows, "row"),
                              rows.size() == 1 ? "is" : "are", square ? ", so the matrix is singular" : "")),
         inRows(evidence, rows)},
        rows);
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
    return withUnitDiagonal(std::move(finding), columns);
}

Verdict floatingParts(const Evidence& evidence) {
    const auto n = static_cast<Index>(evidence.components.size());
    std::vector<bool> held(n);
    std::vector<bool> coupled(n);
    for (Index i = 0; i < n; ++i) {
        held[evidence.components[i]] = held[evidence.components[i]] || !evidence.census.rows[i].balanced;
        coupled[evidence.components[i]] = coupled[evidence.components[i]] || !evidence.census.rows[i].empty;
    }
    const auto floats = [&](Index root) { return coupled[root] && !held[root]; };
    const Indices roots = those(n, floats);
    if (roots.empty())
        return {};
    const Indices rows = those(n, [&](Index i) { return floats(evidence.components[i]); });
    const std::string where = std::ssize(rows) == n && roots.size() == 1
                                  ? "every row sums to zero"
                                  : std::format("{} sum to zero throughout {}", named(evidence, rows, "row"),
                                                formatCount(std::ssize(roots), "component", "components"));
    Finding finding{
        "floating", true,
        sentence(where +
                 ", so x is free to shift by a constant there: a boundary condition or a ground is missing"),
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
    if (evidence.facts.shape.square()) { // it would weigh a least-squares problem differently
        finding.remedyTitle = "Equilibrate the rows";
        finding.remedy = {Edit::ofText(Verb::equilibrate, "")};
    }
    return finding;
}

Verdict nearNullVector(const Evidence& evidence) {
    if (!evidence.estimates || !evidence.estimates->nearNull)
        return {};
    const Estimates& estimates = *evidence.estimates;
    const Dense& vector = *estimates.nearNull;
    const Indices unknowns = those(vector.shape.rows, [&](Index j) { return magnitude(vector[j]) >= 0.1; });
    return Finding{"near_null",
                   estimates.singular,
                   sentence(std::format("the matrix is {}: it takes a vector that lies mostly on {} to {}",
                                        estimates.singular ? "singular to rounding" : "nearly singular",
                                        named(evidence, unknowns, "unknown"),
                                        estimates.singular ? "zero" : "almost zero")),
                   inColumns(evidence, unknowns),
                   "",
                   {},
                   estimates.nearNull};
}

Verdict zeroDiagonals(const Evidence& evidence) {
    const auto& all = evidence.census.rows;
    const Indices rows =
        those(evidence.facts.shape.rows, [&](Index i) { return all[i].zeroDiagonal && !all[i].empty; });
    if (rows.empty())
        return {};
    return Finding{"zero_diagonal", false,
                   sentence("the diagonal is zero or missing in " + named(evidence, rows, "row") +
                            ", which rules out CG and weakens Jacobi and ILU"),
                   inRows(evidence, rows)};
}

/// Only where the matrix was surely meant to be symmetric.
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
                                               formatCount(std::ssize(cells)), first))};
    std::vector<Range> lines;
    finding.remedyTitle = "Symmetrise";
    for (const auto [i, j] : cells) {
        lines.insert(lines.end(), {{i, i + 1}, {j, j + 1}});
        const Complex mean = evidence.system.entry(i, j).value_or(0) / 2 +
                             conjugate(evidence.system.entry(j, i).value_or(0)) / 2;
        finding.remedy.push_back(Edit::ofCell(Verb::set, i, j, mean));
        finding.remedy.push_back(Edit::ofCell(Verb::set, j, i, mean.im != 0 ? conjugate(mean) : mean));
    }
    const bool offDiagonal = std::ranges::all_of(cells, [](Cell cell) { return cell.row != cell.column; });
    finding.entries = {IndexList(lines), IndexList(lines), offDiagonal ? "i != j" : ""};
    return finding;
}

Verdict disconnection(const Evidence& evidence) {
    const auto n = static_cast<Index>(evidence.components.size());
    std::vector<Index> sizes(n);
    for (const Index root : evidence.components)
        ++sizes[root];
    const auto count = n - std::ranges::count(sizes, 0);
    if (count < 2 || count == n) // a diagonal matrix is no fault
        return {};
    const auto largest = std::ranges::max_element(sizes) - sizes.begin();
    const Indices rest = those(n, [&](Index i) { return evidence.components[i] != largest; });
    return Finding{"components", false,
                   sentence(std::format(
                       "the unknowns fall into {} components that nothing couples; outside the largest {} {}",
                       formatCount(count), rest.size() == 1 ? "lies" : "lie", named(evidence, rest, "row"))),
                   inRows(evidence, rest)};
}

constexpr std::array rules{emptyRows,           emptyColumns,   floatingParts, overdeterminedPart,
                           underdeterminedPart, nearNullVector, badScaling,    brokenSymmetry,
                           zeroDiagonals,       disconnection};

} // namespace

std::vector<Finding> findingsFrom(const Evidence& evidence) {
    std::vector<Finding> findings;
    for (const auto rule : rules) {
        const bool explained = rule == nearNullVector && std::ranges::any_of(findings, &Finding::singular);
        if (Verdict found = explained ? std::nullopt : rule(evidence))
            findings.push_back(std::move(*found));
    }
    return findings;
}

} // namespace nonzero
