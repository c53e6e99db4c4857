#pragma once

#include "core/base/hash.hpp"
#include "core/device/csr_view.hpp"
#include "core/device/kernel.hpp"
#include "core/product/format.hpp"

namespace nonzero {

/// What decides which formats are worth building. All but the longest row is estimated from samples.
struct Survey {
    Index longestRow = 0;
    Index usualLongestRow = 0;   ///< that only one row in 100 exceeds
    Index usualReach = 0;        ///< the median of a row's last column less the row, and at least 0
    double repeatedPatterns = 0; ///< share of rows whose columns, less the row, are those of another
    double repeatedRows = 0;     ///< and whose values are too
    double ones = 0;             ///< share of entries that are 1
    double scattered = 0;        ///< share of entries far from the line from corner to corner

    [[nodiscard]] bool banded() const { return scattered < 0.05; }
};

/// A longer row holds up a product that gives each row to a thread, or a few.
Index longestBalancedRow(Index entries);

/// The formats to time beside plain CSR: of each list, the first that can hold the matrix.
std::vector<std::vector<ProductFormat>> shortlist(const Survey& survey, Index entries, Index vectors,
                                                  Index lanes);

namespace survey {

inline constexpr Index samples = 1024;

/// One row and one entry.
struct Sample {
    std::uint64_t pattern;
    std::uint64_t values;
    Index length;
    Index reach;
    bool one;
    bool scattered;
};

Survey summarise(std::span<const Sample> found, Index longestRow);

template <class S>
struct Take {
    CsrView<S> a;
    Index count;
    Sample* to;

    /// One from each of `count` equal parts, so that none comes twice.
    [[nodiscard]] NZ_SHARED Index pick(Index k, Index among) const {
        const std::int64_t begin = std::int64_t{k} * among / count;
        const std::int64_t end = (k + std::int64_t{1}) * among / count;
        return static_cast<Index>(
            begin + static_cast<std::int64_t>(uniformAt(0, k) * static_cast<double>(end - begin)));
    }

    NZ_SHARED void operator()(Index k) const {
        constexpr Index longestRead = 128;
        constexpr double far = 1 << 19;
        const Index i = pick(k, a.shape.rows);
        const Row<S> row = a.row(i);
        Sample sample{0,     0,    row.size, row.size > 0 ? larger(row.columns[row.size - 1] - i, 0) : 0,
                      false, false};
        for (Index j = 0; j < smaller(row.size, longestRead); ++j) {
            sample.pattern = stirred(sample.pattern, row.columns[j] - i);
            sample.values = stirred(sample.values ^ sample.pattern, bitsOf(realPart(row.value(j))));
        }
        if (a.entries > 0) {
            const Index entry = pick(k, a.entries);
            const double depth = countBelow(a.rowOffsets, a.shape.rows, entry + 1);
            sample.one = magnitude(a.value(entry) - S{1}) == 0;
            sample.scattered = std::fabs(a.columns[entry] - depth / a.shape.rows * a.shape.columns) > far;
        }
        to[k] = sample;
    }
};

struct RowLength {
    const Index* rowOffsets;
    NZ_SHARED Largest operator()(Index i) const { return {rowOffsets[i + 1] - rowOffsets[i]}; }
};

template <class S>
struct CountOtherThanOne {
    const S* values;
    NZ_SHARED Index operator()(Index k) const { return values[k] == 1 ? 0 : 1; }
};

} // namespace survey

template <class Backend, class S>
Survey surveyOf(Backend& backend, CsrView<S> a) {
    const Index longestRow = sumOnHost(backend, a.shape.rows, survey::RowLength{a.rowOffsets}).value;
    const Index count = std::min(survey::samples, a.shape.rows);
    const auto found = stage<survey::Sample>(backend, count);
    backend.forEach(count, survey::Take<S>{a, count, found.data()});
    backend.synchronize();
    return survey::summarise(found, longestRow);
}

/// Whether any entry is other than 1.
template <class Backend, class S>
bool needsValues(Backend& backend, CsrView<S> a, const Survey& survey) {
    return a.values != nullptr &&
           (survey.ones < 1 || sumOnHost(backend, a.entries, survey::CountOtherThanOne<S>{a.values}) > 0);
}

} // namespace nonzero
