#include "core/matrix/difference.hpp"

#include "core/base/parallel.hpp"

#include <bit>
#include <cstring>
#include <numeric>

namespace nonzero {
namespace {

/// Unlike ==, this tells -0 from 0.
bool sameBits(double a, double b) {
    return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

bool sameBits(Complex a, Complex b) {
    return sameBits(a.re, b.re) && sameBits(a.im, b.im);
}

/// Calls changed(k) for each entry of `after` that is new or has a new value, and notes in `pattern`, unless
/// that is null, the entries that come and go.
template <class S, class Changed>
void comparePages(const Page<S>& before, const Page<S>& after, PatternChange* pattern, Changed changed) {
    const auto& oldColumns = before.pattern->columns;
    const auto& newColumns = after.pattern->columns;
    Index old = 0;
    Index k = 0;
    for (Index row = after.rows.begin; row < after.rows.end; ++row) {
        const Index oldEnd = before.offsetOf(row + 1);
        const Index end = after.offsetOf(row + 1);
        while (old < oldEnd || k < end) {
            if (k == end || (old < oldEnd && oldColumns[old] < newColumns[k])) {
                if (pattern != nullptr) {
                    pattern->removedAt.push_back(before.firstEntry + old);
                    pattern->removedRows.push_back(row);
                }
                ++old;
            } else if (old == oldEnd || newColumns[k] < oldColumns[old]) {
                if (pattern != nullptr) {
                    pattern->insertedAt.push_back(after.firstEntry + k);
                    pattern->insertedRows.push_back(row);
                    pattern->insertedColumns.push_back(newColumns[k]);
                }
                changed(k++);
            } else {
                if (!sameBits(before.value(old++), after.value(k)))
                    changed(k);
                ++k;
            }
        }
    }
}

/// A bit for each entry of a page, which is set if the entry is new or has a new value.
class Marks {
public:
    Marks() = default;

    template <class S>
    Marks(const Page<S>& before, const Page<S>& after) : words_(groupsOf(after.entries(), wordBits)) {
        if (before.pattern != after.pattern) {
            comparePages(before, after, nullptr,
                         [&](Index k) { words_[k / wordBits] |= Word{1} << k % wordBits; });
            return;
        }
        const bool valued = before.values != nullptr && after.values != nullptr;
        for (Index first = 0, end = after.entries(); first < end; first += wordBits) {
            const Index count = std::min(wordBits, end - first);
            if (valued && std::memcmp(before.values + first, after.values + first, count * sizeof(S)) == 0)
                continue;
            Word word = 0;
            for (Index k = 0; k < count; ++k)
                word |= Word{!sameBits(before.value(first + k), after.value(first + k))} << k;
            words_[first / wordBits] = word;
        }
    }

    [[nodiscard]] std::size_t count() const {
        return std::transform_reduce(words_.begin(), words_.end(), std::size_t{0}, std::plus(),
                                     std::popcount<Word>);
    }

    /// In ascending order.
    template <class Visit>
    void forEach(Visit visit) const {
        for (std::size_t w = 0; w < words_.size(); ++w)
            for (Word left = words_[w]; left != 0; left &= left - 1)
                visit(static_cast<Index>(w) * wordBits + std::countr_zero(left));
    }

private:
    using Word = std::uint64_t;
    static constexpr Index wordBits = 64;

    std::vector<Word> words_;
};

} // namespace

template <class S>
Difference<S> difference(const Matrix<S>& before, const Matrix<S>& after, std::size_t longestPatch) {
    constexpr std::size_t pagesPerTask = 32;
    const auto pages = after.unsharedPages(before);
    Difference<S> result;
    for (const std::size_t page : pages)
        if (before.page(page).pattern != after.page(page).pattern)
            comparePages(before.page(page), after.page(page), &result.pattern, [](Index) {});

    std::vector<Marks> marks(pages.size());
    std::vector<std::size_t> offsets(pages.size() + 1);
    parallelFor(pages.size(), pagesPerTask, [&](std::size_t p) {
        marks[p] = {before.page(pages[p]), after.page(pages[p])};
        offsets[p + 1] = marks[p].count();
    });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    result.changedValues = offsets.back();
    if (result.changedValues > longestPatch)
        return result;

    result.rows.resize(result.changedValues);
    result.patch = {Array<Index>(result.changedValues), Array<S>(result.changedValues)};
    parallelFor(pages.size(), pagesPerTask, [&](std::size_t p) {
        const auto page = after.page(pages[p]);
        std::size_t place = offsets[p];
        Index row = page.rows.begin;
        std::exchange(marks[p], {}).forEach([&](Index k) {
            while (page.offsetOf(row + 1) <= k)
                ++row;
            result.rows[place] = row;
            result.patch.positions[place] = page.firstEntry + k;
            result.patch.values[place++] = page.value(k);
        });
    });
    return result;
}

template <class S>
std::optional<std::vector<ChangedCell<S>>> changedCells(const Matrix<S>& before, const Matrix<S>& after,
                                                        std::size_t most) {
    const Difference<S> change = difference(before, after, most);
    const PatternChange& pattern = change.pattern;
    if (change.changedValues + pattern.removedAt.size() > most)
        return std::nullopt;
    const auto columnAt = [](const Matrix<S>& a, Index row, Index position) {
        return a.row(row).columns[position - a.rowOffset(row)];
    };
    std::vector<ChangedCell<S>> cells;
    cells.reserve(change.rows.size() + pattern.removedAt.size());
    for (std::size_t k = 0; k < change.rows.size(); ++k)
        cells.push_back({change.rows[k], columnAt(after, change.rows[k], change.patch.positions[k]),
                         change.patch.values[k]});
    for (std::size_t k = 0; k < pattern.removedAt.size(); ++k)
        cells.push_back({pattern.removedRows[k],
                         columnAt(before, pattern.removedRows[k], pattern.removedAt[k]), std::nullopt});
    return cells;
}

template Difference<float> difference(const Matrix<float>&, const Matrix<float>&, std::size_t);
template Difference<double> difference(const Matrix<double>&, const Matrix<double>&, std::size_t);
template Difference<Complex> difference(const Matrix<Complex>&, const Matrix<Complex>&, std::size_t);
template std::optional<std::vector<ChangedCell<float>>> changedCells(const Matrix<float>&,
                                                                     const Matrix<float>&, std::size_t);
template std::optional<std::vector<ChangedCell<double>>> changedCells(const Matrix<double>&,
                                                                      const Matrix<double>&, std::size_t);
template std::optional<std::vector<ChangedCell<Complex>>> changedCells(const Matrix<Complex>&,
                                                                       const Matrix<Complex>&, std::size_t);

} // namespace nonzero
