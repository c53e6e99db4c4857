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

/// What some of a row's entries add to its summary.
template <class S>
struct RowPart {
    double largest = 0;
    double smallest = HUGE_VAL;
    double asymmetry = 0;
    double couplings = 0;
    S sum = 0;
    bool likeSigned = false;

    NZ_SHARED friend RowPart operator+(const RowPart& a, const RowPart& b) {
        return {larger(a.largest, b.largest),
                smaller(a.smallest, b.smallest),
                larger(a.asymmetry, b.asymmetry),
                a.couplings + b.couplings,
                a.sum + b.sum,
                a.likeSigned || b.likeSigned};
    }
};

/// `matrix` has valueAt(i, j), and `row` is its i-th. For one that is not square, the diagonal and symmetry
/// mean nothing.
template <class AnyCsr, class AnyRow>
NZ_SHARED auto partOfRow(const AnyCsr& matrix, bool square, Index i, const AnyRow& row, Range entries) {
    auto diagonal = row.valueAt(i);
    RowPart<decltype(diagonal)> part;
    if (entries.begin == 0 && entries.end > 0)
        part.sum = diagonal;
    for (Index k = entries.begin; k < entries.end; ++k) {
        const Index j = row.columns[k];
        const auto value = row.value(k);
        const double size = magnitude(value);
        if (size > part.largest)
            part.largest = size;
        if (size > 0 && size < part.smallest)
            part.smallest = size;
        if (square) {
            const double gap = magnitude(value - conjugate(matrix.valueAt(j, i)));
            part.asymmetry = gap > part.asymmetry ? gap : part.asymmetry;
        }
        if (j != i) {
            part.couplings += size;
            part.sum += value;
            if (realPart(value) * realPart(diagonal) > 0)
                part.likeSigned = true;
        }
    }
    return part;
}

/// From the part that is all of the row.
template <class AnyRow, class S>
NZ_SHARED RowSummary summaryOf(Index i, const AnyRow& row, const RowPart<S>& all) {
    constexpr double rounding = RowSummary::rounding;
    const S diagonal = row.valueAt(i);
    RowSummary summary{all.largest, all.smallest};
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
    summary.asymmetricRows = all.asymmetry > rounding * summary.largest ? 1 : 0;
    summary.undominatedRows = all.couplings > (1 + rounding) * magnitude(diagonal) ? 1 : 0;
    summary.unbalancedRows = magnitude(all.sum) > 1e-15 * all.couplings ? 1 : 0;
    summary.coupledRows = all.couplings > 0.9 * magnitude(diagonal) ? 1 : 0;
    summary.likeSignedRows = all.likeSigned ? 1 : 0;
    return summary;
}

template <class AnyCsr>
NZ_SHARED RowSummary summariseRow(const AnyCsr& matrix, bool square, Index i) {
    const auto row = matrix.row(i);
    return summaryOf(i, row, partOfRow(matrix, square, i, row, {0, row.size}));
}

} // namespace nonzero
