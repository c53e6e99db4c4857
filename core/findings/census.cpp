#include "core/findings/census.hpp"

#include "core/analysis/row_summary.hpp"
#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"

#include <bit>
#include <mutex>

namespace nonzero {
namespace {

constexpr int lowestDecade = -324;

/// Pairs of cells that break one kind of symmetry.
struct Breaks {
    std::size_t count = 0;
    std::vector<Cell> cells;

    void add(Cell cell) {
        if (++count <= Census::mostCells)
            cells.push_back(cell);
    }
    void add(const Breaks& other) {
        count += other.count;
        if (count <= Census::mostCells)
            cells.insert(cells.end(), other.cells.begin(), other.cells.end());
    }
};

struct Tally {
    std::array<std::int64_t, 33> lengths{};
    std::array<std::int64_t, 634> decades{};
    std::int64_t storedZeros = 0;
    std::int64_t unmirrored = 0;
    Breaks ofConjugates;
    Breaks ofEquals;
    double low = 1; ///< the decade that was last hit saves most logarithms
    double high = 0;
    std::size_t last = 0;

    void count(double size) {
        if (size == 0) {
            ++storedZeros;
            return;
        }
        if (size < low || size >= high) {
            const double decade = std::floor(std::log10(std::min(size, 1e308)));
            low = std::pow(10, decade);
            high = 10 * low;
            last = static_cast<std::size_t>(decade - lowestDecade);
        }
        ++decades[last];
    }

    void add(const Tally& other) {
        std::ranges::transform(lengths, other.lengths, lengths.begin(), std::plus());
        std::ranges::transform(decades, other.decades, decades.begin(), std::plus());
        storedZeros += other.storedZeros;
        unmirrored += other.unmirrored;
        ofConjugates.add(other.ofConjugates);
        ofEquals.add(other.ofEquals);
    }
};

template <class S>
std::optional<S> storedAt(const Matrix<S>& a, Index i, Index j) {
    const Row<S> row = a.row(i);
    const Index k = row.find(j);
    return k < 0 ? std::nullopt : std::optional(row.value(k));
}

std::optional<double> storedAt(const ComputedMatrix& a, Index i, Index j) {
    return a.entry(i, j);
}

template <class Rows, class S>
void compareWithImage(const Rows& a, Cell cell, S value, double rowScale, Tally& tally) {
    const std::optional<S> image = storedAt(a, cell.column, cell.row);
    tally.unmirrored += image ? 0 : 1;
    if (image && cell.column < cell.row) // each pair once
        return;
    if (magnitude(value - conjugate(image.value_or(S{0}))) > RowSummary::rounding * rowScale)
        tally.ofConjugates.add(cell);
    if (magnitude(value - image.value_or(S{0})) > RowSummary::rounding * rowScale)
        tally.ofEquals.add(cell);
}

std::int8_t digitsLost(double sum, double total) {
    std::int8_t digits = sum == 0 ? Census::Row::allDigits : std::int8_t{0};
    for (double share = sum / total; digits < Census::Row::allDigits && share <= 0.1; ++digits)
        share *= 10;
    return digits;
}

template <class Rows>
void visitRow(const Rows& a, Index i, Census& census, Tally& tally) {
    const bool square = a.shape().square();
    const auto row = a.row(i);
    typename Rows::Scalar sum = 0;
    double largest = 0;
    double total = 0;
    for (Index k = 0; k < row.size; ++k) {
        const double size = magnitude(row.value(k));
        tally.count(size);
        largest = std::max(largest, size);
        if (const std::atomic_ref used(census.usedColumns[row.columns[k]]);
            size > 0 && used.load(std::memory_order_relaxed) == 0)
            used.store(1, std::memory_order_relaxed);
    }
    const double shrink = largest > 1e280 ? 0x1p-64 : 1; // so that no sum overflows
    for (Index k = 0; square && k < row.size; ++k) {
        sum += shrink * row.value(k);
        total += shrink * magnitude(row.value(k));
        compareWithImage(a, {i, row.columns[k]}, row.value(k), largest, tally);
    }
    ++tally.lengths[std::bit_width(static_cast<unsigned>(row.size))];
    census.rows[i] = {static_cast<std::int16_t>(largest > 0 ? std::min(std::ilogb(largest), 1024) : 0),
                      digitsLost(magnitude(sum), total), realPart(sum) > 0, largest == 0,
                      square && magnitude(row.valueAt(i)) == 0};
}

Histogram trimmed(std::span<const std::int64_t> counts, int first) {
    for (; !counts.empty() && counts.front() == 0; ++first)
        counts = counts.subspan(1);
    while (!counts.empty() && counts.back() == 0)
        counts = counts.first(counts.size() - 1);
    return {first, {counts.begin(), counts.end()}};
}

} // namespace

Census censusOf(const Snapshot& system, Progress& progress) {
    const Shape shape = system.shape();
    requireMemory((std::size_t{1} * shape.rows + shape.columns) * 16, "examining the matrix");
    Census census;
    census.rows.resize(shape.rows);
    census.usedColumns.resize(shape.columns, 0);
    Tally total;
    std::mutex mutex;
    system.visitRows([&](const auto& a) {
        parallelRanges(shape.rows, 8 * static_cast<std::size_t>(system.rowsPerTask()),
                       [&](std::size_t begin, std::size_t end) {
                           progress.report("Examining", static_cast<double>(begin) / shape.rows);
                           Tally tally;
                           for (std::size_t i = begin; i < end; ++i)
                               visitRow(a, static_cast<Index>(i), census, tally);
                           const std::scoped_lock lock(mutex);
                           total.add(tally);
                       });
    });
    census.lengths = trimmed(total.lengths, -1);
    census.magnitudes = trimmed(total.decades, lowestDecade);
    census.storedZeros = total.storedZeros;
    census.unmirrored = total.unmirrored;
    census.symmetry = total.ofEquals.count < total.ofConjugates.count ? Mirror::equal : Mirror::conjugate;
    if (Breaks& fewer = census.symmetry == Mirror::equal ? total.ofEquals : total.ofConjugates;
        fewer.count <= Census::mostCells)
        census.asymmetricCells = std::move(fewer.cells);
    std::ranges::sort(census.asymmetricCells);
    return census;
}

} // namespace nonzero
