#pragma once

#include "core/base/array.hpp"
#include "core/base/progress.hpp"
#include "core/matrix/page_table.hpp"
#include "core/matrix/row.hpp"

#include <functional>
#include <variant>

namespace nonzero {

/// The CSR pattern of a run of whole rows, with offsets from 0.
struct PatternPage {
    Array<Index> rowOffsets;
    Array<Index> columns;
    Range reach; ///< holds all of the columns, so that an edit of others can pass the page by

    PatternPage(Array<Index> offsets, Array<Index> entries);
};

/// Where a matrix is cut into pages. It is chosen once, and shared by all that is edited from that matrix.
struct Paging {
    static constexpr Index rowsPerHint = 64;

    std::vector<Index> firstRow; ///< of each page, then the number of rows
    std::vector<Index> hints;    ///< the page of every 64th row

    [[nodiscard]] std::size_t pageOf(Index row) const {
        auto page = static_cast<std::size_t>(hints[row / rowsPerHint]);
        while (firstRow[page + 1] <= row)
            ++page;
        return page;
    }
};

/// How many of these rows make the next page; at least one.
Index cutPage(std::span<const Index> rowLengths);

/// One page of a matrix, for reading.
template <class S>
struct Page {
    Range rows;
    Index firstEntry; ///< its position in the whole CSR
    const PatternPage* pattern;
    const S* values; ///< null means all ones

    [[nodiscard]] Index entries() const { return pattern->rowOffsets.back(); }
    [[nodiscard]] Index offsetOf(Index row) const { return pattern->rowOffsets[row - rows.begin]; }
    [[nodiscard]] S value(Index k) const { return values != nullptr ? values[k] : S{1}; }
    [[nodiscard]] Array<S> copyOfValues() const {
        return values != nullptr ? Array<S>(values, values + entries()) : Array<S>(entries(), S{1});
    }
    [[nodiscard]] Row<S> row(Index index) const {
        const Index begin = offsetOf(index);
        return {pattern->columns.data() + begin, values != nullptr ? values + begin : nullptr,
                offsetOf(index + 1) - begin};
    }
};

/// A CSR matrix in copy-on-write pages of about 2,000 entries. A copy shares every page, and a change
/// to it replaces only the pages that it touches. Pages that hold only ones need store no values.
template <class S>
class Matrix {
public:
    using Scalar = S;
    using ValuePage = std::shared_ptr<const Array<S>>;

    /// Writes a row's columns, ascending, and its values; `values` is null for a matrix of ones.
    using RowWriter = std::function<void(Index row, Index* columns, S* values)>;

    /// Calls `write` for every row, from several threads. Throws InputError past 2^31 - 1 entries.
    Matrix(Shape shape, std::span<const Index> rowLengths, bool valued, const RowWriter& write,
           Progress& progress = Progress::unwatched());

    struct NewPage {
        std::shared_ptr<const PatternPage> pattern;
        ValuePage values; ///< null means all ones
    };

    /// From pages that cover the rows in order; cutPage says where each should end.
    Matrix(Shape shape, std::span<const NewPage> pages);

    /// The same pages with another scalar type.
    template <class From>
    explicit Matrix(const Matrix<From>& other);

    [[nodiscard]] Shape shape() const { return shape_; }
    [[nodiscard]] Index entries() const { return firstEntry_->back(); }
    [[nodiscard]] const Paging& paging() const { return *paging_; }
    [[nodiscard]] std::size_t pageCount() const { return paging_->firstRow.size() - 1; }
    [[nodiscard]] Page<S> page(std::size_t index) const {
        const auto* values = values_[index];
        return {{paging_->firstRow[index], paging_->firstRow[index + 1]},
                (*firstEntry_)[index],
                patterns_[index],
                values != nullptr ? values->data() : nullptr};
    }
    [[nodiscard]] Row<S> row(Index index) const { return page(paging_->pageOf(index)).row(index); }

    [[nodiscard]] S valueAt(Index i, Index j) const { return row(i).valueAt(j); }

    /// The position of a row's first entry in the whole CSR; the number of entries for one row past the last.
    [[nodiscard]] Index rowOffset(Index row) const;

    /// The page that holds this position of the whole CSR.
    [[nodiscard]] std::size_t pageOfEntry(Index entry) const {
        return std::ranges::upper_bound(*firstEntry_, entry) - firstEntry_->begin() - 1;
    }

    /// Whether any page stores values.
    [[nodiscard]] bool valued() const;

    /// Whether every entry is 1, stored or not.
    [[nodiscard]] bool allOnes() const;

    /// The pages that differ from those of a matrix with the same paging.
    [[nodiscard]] std::vector<std::size_t> unsharedPages(const Matrix& other) const;

    // Parts of the three plain CSR arrays, from index `first` on.
    void copyRowOffsets(std::size_t first, std::span<Index> to) const;
    void copyColumns(std::size_t first, std::span<Index> to) const;
    void copyValues(std::size_t first, std::span<S> to) const;

    /// Replaces page first + k by pages[k]. A null pattern or null values stay as they are, but a new pattern
    /// needs new values. Throws InputError past 2^31 - 1 entries.
    void replacePages(std::size_t first, std::span<const NewPage> pages);

private:
    template <class>
    friend class Matrix;

    template <class Copy>
    void forEntries(std::size_t first, std::size_t count, Copy copy) const;

    Shape shape_;
    std::shared_ptr<const Paging> paging_;
    std::shared_ptr<const std::vector<Index>> firstEntry_; ///< of each page, then the number of entries
    PageTable<PatternPage> patterns_;
    PageTable<Array<S>> values_;
};

using AnyMatrix = std::variant<Matrix<double>, Matrix<Complex>>;

/// Throws InputError if `count` of `what` ("rows", "entries") is past the limit of 32-bit indices.
Index checkedCount(std::int64_t count, const char* what);

} // namespace nonzero
