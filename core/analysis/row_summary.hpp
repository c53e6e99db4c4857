#pragma once

#include "core/matrix/row.hpp"

namespace nonzero {

/// What rows say about a matrix. Summaries add up, so the host and any device compute them with the same
/// code.
struct RowSummary {
    static constexpr double rounding = 1e-13; ///< a share of a row that is not told from 0

    double largest = 0;           ///< max |aᵢⱼ|
    double smallest = HUGE_VAL;   ///< min |aᵢⱼ| among those that are not zero
    double weakestRow = HUGE_VAL; ///< min over rows of rowScale()
    Index bandwidth = 0;          ///< max |i - j|
    Index longestRow = 0;
    Index emptyRows = 0;
    Index positiveDiagonals = 0; ///< by real part
    Index negativeDiagonals = 0;
    Index zeroDiagonals = 0;   ///< zero or not stored
    Index asymmetricRows = 0;  ///< with some aᵢⱼ that is not conj(aⱼᵢ) to rounding
    Index undominatedRows = 0; ///< whose couplings outweigh the diagonal
    Index unbalancedRows = 0;  ///< whose entries do not sum to zero, to rounding
    Index coupledRows = 0;     ///< whose couplings weigh over 0.9 of the diagonal
    Index likeSignedRows = 0;  ///< with a coupling of the diagonal's own sign

    /// 1/Dᵢᵢ of the scaled residual test, for the summary of one row.
    [[nodiscard]] NZ_SHARED double rowScale() const { return largest > 0 ? largest : 1; }

    /// So many odd rows, as an edit makes them, do not change the kind of a matrix.
    static Index fewOf(Index rows) { return rows / 10; }

    [[nodiscard]] bool mostlyOneSigned(Index rows) const {
        return rows - larger(positiveDiagonals, negativeDiagonals) <= fewOf(rows);
    }

    NZ_SHARED friend RowSummary operator+(const RowSummary& a, const RowSummary& b) {
        return {larger(a.largest, b.largest),
                smaller(a.smallest, b.smallest),
                smaller(a.weakestRow, b.weakestRow),
                larger(a.bandwidth, b.bandwidth),
                larger(a.longestRow, b.longestRow),
                a.emptyRows + b.emptyRows,
                a.positiveDiagonals + b.positiveDiagonals,
                a.negativeDiagonals + b.negativeDiagonals,
                a.zeroDiagonals + b.zeroDiagonals,
                a.asymmetricRows + b.asymmetricRows,
                a.undominatedRows + b.undominatedRows,
                a.unbalancedRows + b.unbalancedRows,
                a.coupledRows + b.coupledRows,
                a.likeSignedRows + b.likeSignedRows};
    }
};

/// `matrix` has row(i) and valueAt(i, j). For one that is not square, the diagonal and symmetry mean nothing.
template <class AnyCsr>
NZ_SHARED RowSummary summariseRow(const AnyCsr& matrix, bool square, Index i) {
    constexpr double rounding = RowSummary::rounding;
    const auto row = matrix.row(i);
    const auto diagonal = row.valueAt(i);
    RowSummary summary;
    double couplings = 0;
    double asymmetry = 0;
    auto sum = diagonal;
    for (Index k = 0; k < row.size; ++k) {
        const Index j = row.columns[k];
        const auto value = row.value(k);
        const double size = magnitude(value);
        if (size > summary.largest)
            summary.largest = size;
        if (size > 0 && size < summary.smallest)
            summary.smallest = size;
        if (square) {
            const double gap = magnitude(value - conjugate(matrix.valueAt(j, i)));
            asymmetry = gap > asymmetry ? gap : asymmetry;
        }
        if (j != i) {
            couplings += size;
            sum += value;
            if (realPart(value) * realPart(diagonal) > 0)
                summary.likeSignedRows = 1;
        }
    }
    if (row.size > 0) {
        const Index left = i - row.columns[0];
        const Index right = row.columns[row.size - 1] - i;
        summary.bandwidth = left > right ? left : right;
    }
    summary.weakestRow = summary.rowScale();
    summary.longestRow = row.size;
    summary.emptyRows = row.size == 0 ? 1 : 0;
    summary.positiveDiagonals = realPart(diagonal) > 0 ? 1 : 0;
    summary.negativeDiagonals = realPart(diagonal) < 0 ? 1 : 0;
    summary.zeroDiagonals = magnitude(diagonal) == 0 ? 1 : 0;
    summary.asymmetricRows = asymmetry > rounding * summary.largest ? 1 : 0;
    summary.undominatedRows = couplings > (1 + rounding) * magnitude(diagonal) ? 1 : 0;
    summary.unbalancedRows = magnitude(sum) > 1e-15 * couplings ? 1 : 0;
    summary.coupledRows = couplings > 0.9 * magnitude(diagonal) ? 1 : 0;
    return summary;
}

} // namespace nonzero
