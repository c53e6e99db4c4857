#include "core/findings/census.hpp"

#include "core/analysis/row_summary.hpp"
#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"

#include <bit>
#include <mutex>

namespace nonzero {
namespace {

constexpr int lowestDecade = -324;

struct Tally {
    std::array<std::int64_t, 33> lengths{};
    std::array<std::int64_t, 634> decades{};
    std::int64_t storedZeros = 0;
    std::int64_t unmirrored = 0;
    std::int64_t asymmetric = 0;
    std::vector<Cell> cells;
    double low = 1; ///< the decade that was last hit saves most logarithms
    double high = 0;
    std::size_t last = 0;

    void count(double size) {
        if (size == 0) {
            ++storedZeros;
            return;
        }
        if (!(low <= size && size < high)) {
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
        asymmetric += other.asymmetric;
        if (cells.size() <= Census::mostCells)
            cells.insert(cells.end(), other.cells.begin(), other.cells.end());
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
    const bool counts = !image || cell.column >= cell.row; // each pair once
    if (counts && magnitude(value - conjugate(image.value_or(S{0}))) > RowSummary::rounding * rowScale &&
        ++tally.asymmetric <= static_cast<std::int64_t>(Census::mostCells))
        tally.cells.push_back(cell);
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
        sum += row.value(k);
        total += size;
        largest = std::max(largest, size);
        if (const std::atomic_ref used(census.usedColumns[row.columns[k]]);
            size > 0 && used.load(std::memory_order_relaxed) == 0)
            used.store(1, std::memory_order_relaxed);
    }
    for (Index k = 0; square && k < row.size; ++k)
        compareWithImage(a, {i, row.columns[k]}, row.value(k), largest, tally);
    ++tally.lengths[std::bit_width(static_cast<unsigned>(row.size))];
    census.rows[i] = {static_cast<std::int16_t>(largest > 0 ? std::min(std::ilogb(largest), 1024) : 0),
                      largest == 0, square && magnitude(row.valueAt(i)) == 0,
                      magnitude(sum) <= 1e-14 * total};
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
    census.asymmetric = total.asymmetric;
    if (total.asymmetric <= static_cast<std::int64_t>(Census::mostCells))
        census.asymmetricCells = std::move(total.cells);
    std::ranges::sort(census.asymmetricCells);
    return census;
}

} // namespace nonzero
