#include "core/matrix/matrix.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/base/units.hpp"

#include <format>
#include <limits>
#include <numeric>

namespace nonzero {
namespace {

/// Entries plus rows. An edit copies 16 kB a page, and the bookkeeping stays near 1%.
constexpr std::int64_t pageWeight = 2048;
constexpr std::size_t pagesPerTask = 32;
constexpr std::size_t entriesPerTask = 16 << 10;

template <class S>
std::vector<typename Matrix<S>::NewPage> writePages(std::span<const Index> rowLengths, bool valued,
                                                    const typename Matrix<S>::RowWriter& write,
                                                    Progress& progress) {
    const Index entries = checkedCount(
        std::reduce(rowLengths.begin(), rowLengths.end(), std::int64_t{0}, std::plus<std::int64_t>()),
        "entries");
    requireMemory(entries * (sizeof(Index) + (valued ? sizeof(S) : 0)) + rowLengths.size_bytes(),
                  "the matrix");
    std::vector<Index> firstRow{0};
    while (firstRow.back() < std::ssize(rowLengths))
        firstRow.push_back(firstRow.back() + cutPage(rowLengths.subspan(firstRow.back())));

    std::vector<typename Matrix<S>::NewPage> pages(firstRow.size() - 1);
    const auto writePage = [&](std::size_t page) {
        const Range rows{firstRow[page], firstRow[page + 1]};
        Array<Index> offsets(rows.size() + 1);
        offsets[0] = 0;
        const auto lengths = rowLengths.subspan(rows.begin, rows.size());
        std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
        Array<Index> columns(offsets.back());
        Array<S> values(valued ? columns.size() : 0);
        for (Index k = 0; k < rows.size(); ++k)
            if (lengths[k] > 0)
                write(rows.begin + k, &columns[offsets[k]], valued ? &values[offsets[k]] : nullptr);
        pages[page] = {std::make_shared<const PatternPage>(std::move(offsets), std::move(columns)),
                       valued ? std::make_shared<const Array<S>>(std::move(values)) : nullptr};
    };
    parallelFor(pages.size(), pagesPerTask, writePage, progress, "Building");
    return pages;
}

} // namespace

Index checkedCount(std::int64_t count, const char* what) {
    constexpr Index limit = std::numeric_limits<Index>::max() - 1;
    if (count > limit)
        throw InputError(
            std::format("{} {} are past the limit of {}", formatCount(count), what, formatCount(limit)));
    return static_cast<Index>(count);
}

PatternPage::PatternPage(Array<Index> offsets, Array<Index> entries)
    : rowOffsets(std::move(offsets)), columns(std::move(entries)) {
    Index least = std::numeric_limits<Index>::max();
    Index most = -1;
    for (const Index column : columns) {
        least = std::min(least, column);
        most = std::max(most, column);
    }
    reach = {std::min(least, most + 1), most + 1};
}

Index cutPage(std::span<const Index> rowLengths) {
    std::size_t rows = 1;
    for (std::int64_t weight = std::int64_t{rowLengths[0]} + 1;
         rows < rowLengths.size() && weight + rowLengths[rows] < pageWeight; ++rows)
        weight += rowLengths[rows] + 1;
    return static_cast<Index>(rows);
}

template <class S>
Matrix<S>::Matrix(Shape shape, std::span<const Index> rowLengths, bool valued, const RowWriter& write,
                  Progress& progress)
    : Matrix(shape, writePages<S>(rowLengths.first(shape.rows), valued, write, progress)) {}

template <class S>
Matrix<S>::Matrix(Shape shape, std::span<const NewPage> pages)
    : shape_(shape), patterns_(pages.size()), values_(pages.size()) {
    Paging paging{{0}, {}};
    std::vector<Index> firstEntry{0};
    std::vector<std::shared_ptr<const PatternPage>> patterns;
    std::vector<ValuePage> values;
    for (const NewPage& page : pages) {
        const std::size_t end = paging.firstRow.back() + page.pattern->rowOffsets.size() - 1;
        paging.hints.resize((end + Paging::rowsPerHint - 1) / Paging::rowsPerHint,
                            static_cast<Index>(patterns.size()));
        paging.firstRow.push_back(static_cast<Index>(end));
        firstEntry.push_back(checkedCount(firstEntry.back() + std::ssize(page.pattern->columns), "entries"));
        patterns.push_back(page.pattern);
        values.push_back(page.values);
    }
    paging_ = std::make_shared<const Paging>(std::move(paging));
    firstEntry_ = std::make_shared<const std::vector<Index>>(std::move(firstEntry));
    patterns_.replace(0, patterns);
    values_.replace(0, values);
}

template <class S>
template <class From>
Matrix<S>::Matrix(const Matrix<From>& other)
    : shape_(other.shape_), paging_(other.paging_), firstEntry_(other.firstEntry_),
      patterns_(other.patterns_), values_(pageCount()) {
    requireMemory(entries() * sizeof(S), "converting the values");
    std::vector<ValuePage> values(pageCount());
    parallelFor(pageCount(), pagesPerTask, [&](std::size_t page) {
        if (const auto* from = other.values_[page]) {
            Array<S> converted(from->size());
            std::ranges::transform(*from, converted.begin(), scalarCast<S, From>);
            values[page] = std::make_shared<const Array<S>>(std::move(converted));
        }
    });
    values_.replace(0, values);
}

template <class S>
Index Matrix<S>::rowOffset(Index row) const {
    if (row == shape_.rows)
        return entries();
    const auto holder = page(paging_->pageOf(row));
    return holder.firstEntry + holder.offsetOf(row);
}

template <class S>
bool Matrix<S>::valued() const {
    for (std::size_t page = 0; page < pageCount(); ++page)
        if (values_[page] != nullptr)
            return true;
    return false;
}

template <class S>
bool Matrix<S>::allOnes() const {
    for (std::size_t page = 0; page < pageCount(); ++page)
        if (values_[page] != nullptr && !std::ranges::all_of(*values_[page], isOne<S>))
            return false;
    return true;
}

template <class S>
std::vector<std::size_t> Matrix<S>::unsharedPages(const Matrix& other) const {
    return values_.unshared(other.values_); // a new pattern page always comes with new values
}

template <class S>
void Matrix<S>::copyRowOffsets(std::size_t first, std::span<Index> to) const {
    parallelRanges(to.size(), entriesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t k = begin; k < end; ++k)
            to[k] = rowOffset(static_cast<Index>(first + k));
    });
}

/// Calls copy(page, offset in the page, offset from `first`, count) for each piece of a run of entries.
template <class S>
template <class Copy>
void Matrix<S>::forEntries(std::size_t first, std::size_t count, Copy copy) const {
    parallelRanges(count, entriesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = pageOfEntry(static_cast<Index>(first + begin)); begin < end; ++index) {
            const auto piece = page(index);
            const std::size_t offset = first + begin - piece.firstEntry;
            const std::size_t size = std::min(end - begin, piece.entries() - offset);
            copy(piece, offset, begin, size);
            begin += size;
        }
    });
}

template <class S>
void Matrix<S>::copyColumns(std::size_t first, std::span<Index> to) const {
    forEntries(first, to.size(),
               [&](const Page<S>& from, std::size_t offset, std::size_t place, std::size_t size) {
                   std::copy_n(from.pattern->columns.data() + offset, size, to.data() + place);
               });
}

template <class S>
void Matrix<S>::copyValues(std::size_t first, std::span<S> to) const {
    forEntries(first, to.size(),
               [&](const Page<S>& from, std::size_t offset, std::size_t place, std::size_t size) {
                   if (from.values != nullptr)
                       std::copy_n(from.values + offset, size, to.data() + place);
                   else
                       std::fill_n(to.data() + place, size, S{1});
               });
}

template <class S>
void Matrix<S>::replacePages(std::size_t first, std::span<const NewPage> pages) {
    std::vector<std::shared_ptr<const PatternPage>> patterns(pages.size());
    std::vector<ValuePage> values(pages.size());
    std::ranges::transform(pages, patterns.begin(), &NewPage::pattern);
    std::ranges::transform(pages, values.begin(), &NewPage::values);
    if (std::ranges::any_of(patterns, [](const auto& pattern) { return pattern != nullptr; })) {
        auto firstEntry = *firstEntry_;
        std::int64_t grown = 0;
        for (std::size_t index = first; index < pageCount(); ++index) {
            if (index - first < patterns.size() && patterns[index - first])
                grown += std::ssize(patterns[index - first]->columns) - page(index).entries();
            firstEntry[index + 1] = checkedCount(firstEntry[index + 1] + grown, "entries");
        }
        firstEntry_ = std::make_shared<const std::vector<Index>>(std::move(firstEntry));
        patterns_.replace(first, patterns);
    }
    values_.replace(first, values);
}

template class Matrix<float>;
template class Matrix<double>;
template class Matrix<Complex>;
template Matrix<float>::Matrix(const Matrix<double>&);
template Matrix<Complex>::Matrix(const Matrix<double>&);
template Matrix<double>::Matrix(const Matrix<float>&);

} // namespace nonzero
