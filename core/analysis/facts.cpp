#include "core/analysis/facts.hpp"

#include "core/base/parallel.hpp"
#include "core/base/units.hpp"

#include <format>
#include <numeric>

namespace nonzero {
namespace {

std::string rowsOf(Index count) {
    return formatCount(count, "row", "rows");
}

std::string describeDiagonal(const Facts& facts) {
    if (facts.rows.zeroDiagonals > 0)
        return "zero in " + rowsOf(facts.rows.zeroDiagonals);
    if (facts.complex)
        return "no zeros";
    if (facts.positiveDiagonal())
        return "positive";
    return facts.negativeDiagonal() ? "negative" : "negative in " + rowsOf(facts.rows.negativeDiagonals);
}

} // namespace

Facts computeFacts(const Snapshot& system, Progress& progress) {
    const Shape shape = system.shape();
    const auto height = static_cast<std::size_t>(system.rowsPerTask());
    std::vector<RowSummary> bands(groupsOf<std::size_t>(shape.rows, height));
    system.visitRows([&](const auto& matrix) {
        const auto summariseBand = [&](std::size_t band) {
            RowSummary summary;
            for (std::size_t row = band * height;
                 row < std::min<std::size_t>((band + 1) * height, shape.rows); ++row)
                summary = summary + summariseRow(matrix, shape.square(), static_cast<Index>(row));
            bands[band] = summary;
        };
        parallelFor(bands.size(), 4, summariseBand, progress, "Analysing");
    });
    return {shape, system.complex(), std::accumulate(bands.begin(), bands.end(), RowSummary{})};
}

bool equalsTranspose(const Snapshot& system) {
    return system.visit([](const auto& a) {
        for (Index i = 0; i < a.shape().rows; ++i) {
            const auto row = a.row(i);
            for (Index k = 0; k < row.size; ++k)
                if (magnitude(row.value(k) - a.row(row.columns[k]).valueAt(i)) >
                    1e-13 * magnitude(row.value(k)))
                    return false;
        }
        return true;
    });
}

std::vector<FactLine> describeSize(const Snapshot& system) {
    return {{"Size", formatCount(system.shape().rows) + " × " + formatCount(system.shape().columns)},
            {"Entries", formatCount(system.entries()) + (system.complex() ? ", complex" : "") +
                            (system.formula() ? ", not stored" : "")}};
}

std::vector<FactLine> describeFacts(const Facts& facts) {
    const RowSummary& rows = facts.rows;
    std::vector<FactLine> lines{
        {"Magnitudes",
         rows.largest > 0 ? std::format("{:.3g} to {:.3g}", rows.smallest, rows.largest) : "all zero"},
        {"Longest row", formatCount(rows.longestRow)},
        {"Bandwidth", formatCount(rows.bandwidth)},
    };
    if (rows.emptyRows > 0)
        lines.push_back({"Empty rows", formatCount(rows.emptyRows)});
    if (facts.shape.square()) {
        lines.push_back({facts.complex ? "Hermitian" : "Symmetric",
                         facts.hermitian() ? "yes" : "not in " + rowsOf(rows.asymmetricRows)});
        lines.push_back({"Diagonal", describeDiagonal(facts)});
        lines.push_back(
            {"Dominant", facts.diagonallyDominant()
                             ? "yes"
                             : "not in " + rowsOf(std::max(rows.undominatedRows, rows.zeroDiagonals))});
    }
    return lines;
}

} // namespace nonzero
