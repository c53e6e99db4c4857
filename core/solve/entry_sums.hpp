#pragma once

#include "core/analysis/row_summary.hpp"
#include "core/device/kernel.hpp"
#include "core/matrix/snapshot.hpp"

// What a solve needs of A's entries besides products. Each kernel reads a row of anything that has rows, so
// it runs on the device or, if the entries are not there, on the host. Those that go through a row can
// also take it in parts, as long_rows.hpp asks.

namespace nonzero {

/// Of the entries' magnitudes.
struct Magnitudes {
    double squares = 0;    ///< in some unit
    double logarithms = 0; ///< of those that are not zero
    double count = 0;      ///< of these

    NZ_SHARED friend Magnitudes operator+(const Magnitudes& a, const Magnitudes& b) {
        return {a.squares + b.squares, a.logarithms + b.logarithms, a.count + b.count};
    }
};

namespace sums {

inline constexpr Index anyLength = std::numeric_limits<Index>::max();

template <class Rows>
struct Summarise {
    Rows a;
    bool square;
    double* rowScales;

    NZ_SHARED RowSummary operator()(Index i) const { return noted(i, summariseRow(a, square, i)); }

    [[nodiscard]] NZ_SHARED auto part(Index i, Range entries) const {
        return partOfRow(a, square, i, a.row(i), entries);
    }
    template <class S>
    [[nodiscard]] NZ_SHARED RowSummary whole(Index i, const RowPart<S>& all) const {
        return noted(i, summaryOf(i, a.row(i), all));
    }
    [[nodiscard]] NZ_SHARED RowSummary noted(Index i, const RowSummary& summary) const {
        rowScales[i] = summary.rowScale();
        return summary;
    }
};

template <class Rows, class S>
struct CopyDiagonal {
    Rows a;
    S* to;

    NZ_SHARED void operator()(Index i) const { to[i] = a.valueAt(i, i); }
};

template <class Rows>
struct Measure {
    Rows a;
    double unit;

    NZ_SHARED Magnitudes operator()(Index i) const { return part(i, {0, anyLength}); }

    [[nodiscard]] NZ_SHARED static Magnitudes whole(Index /*i*/, const Magnitudes& all) { return all; }
    [[nodiscard]] NZ_SHARED Magnitudes part(Index i, Range entries) const {
        const auto row = a.row(i);
        Magnitudes sum;
        for (Index k = entries.begin; k < smaller(entries.end, row.size); ++k)
            if (const double size = magnitude(row.value(k)); size > 0)
                sum = sum + Magnitudes{squaredMagnitude(size / unit), std::log(size), 1};
        return sum;
    }
};

/// Sums the squares of |A| |x| + |b|.
template <class Rows, class S>
struct Terms {
    Rows a;
    const S* x;
    const S* b;
    double unit;

    NZ_SHARED double operator()(Index i) const { return whole(i, part(i, {0, anyLength})); }

    [[nodiscard]] NZ_SHARED double whole(Index i, double terms) const {
        return squaredMagnitude(magnitude(b[i]) / unit + terms);
    }
    [[nodiscard]] NZ_SHARED double part(Index i, Range entries) const {
        const auto row = a.row(i);
        double terms = 0;
        for (Index k = entries.begin; k < smaller(entries.end, row.size); ++k)
            terms += magnitude(row.value(k) * x[row.columns[k]]) / unit;
        return terms;
    }
};

} // namespace sums

/// Those kernels over all rows. Pointers are to device memory.
template <class S>
class EntrySums {
public:
    EntrySums() = default;
    EntrySums(const EntrySums&) = delete;
    EntrySums& operator=(const EntrySums&) = delete;
    virtual ~EntrySums() = default;

    virtual RowSummary summarise(double* rowScales) = 0;
    virtual void copyDiagonal(S* to) = 0;
    virtual Magnitudes measure(double unit) = 0;
    virtual double sumTerms(const S* x, const S* b, double unit) = 0;
};

/// `system` is wherever its owner keeps the present snapshot.
template <class S>
std::unique_ptr<EntrySums<S>> sumsOnHost(Device& device, const SnapshotPointer& system);

} // namespace nonzero
