#include "core/matrix/page_edits.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"

#include <cstring>
#include <format>

namespace nonzero {
namespace {

constexpr std::size_t pagesPerTask = 32;

template <class S>
S checked(S value, Index row, Index column) {
    if (!isFinite(value))
        throw InputError(std::format("entry ({}, {}) would {}", row + 1, column + 1,
                                     std::isinf(magnitude(value)) ? "overflow" : "not be a number"));
    return value;
}

template <class S>
S combined(Verb verb, S old, S operand) {
    if (verb == Verb::set)
        return operand;
    return verb == Verb::add ? old + operand : old * operand;
}

/// Null if they are those of the page.
template <class S>
Matrix<S>::ValuePage unlessSame(const Page<S>& page, Array<S> values) {
    if (values.empty())
        return nullptr;
    const bool same = page.values != nullptr
                          ? std::memcmp(static_cast<const void*>(page.values), values.data(),
                                        values.size() * sizeof(S)) == 0
                          : std::ranges::all_of(values, [](S value) { return value == S{1}; });
    return same ? nullptr : std::make_shared<const Array<S>>(std::move(values));
}

/// A page that is written anew, row by row.
template <class S>
class Rewrite {
public:
    void push(Index column, S value) {
        columns_.push_back(column);
        values_.push_back(value);
    }
    void keep(const Row<S>& row, Index& next, Index end) {
        for (; next < end; ++next)
            push(row.columns[next], row.value(next));
    }
    void endRow() { offsets_.push_back(static_cast<Index>(values_.size())); }

    /// What has not changed is left null.
    Matrix<S>::NewPage inPlaceOf(const Page<S>& page) {
        if (columns_ == page.pattern->columns && offsets_ == page.pattern->rowOffsets)
            return {nullptr, unlessSame(page, std::move(values_))};
        return {std::make_shared<const PatternPage>(std::move(offsets_), std::move(columns_)),
                std::make_shared<const Array<S>>(std::move(values_))};
    }

private:
    Array<Index> offsets_{0};
    Array<Index> columns_;
    Array<S> values_;
};

/// Applies a block's edit to pages, on one thread.
template <class S>
class PageEditor {
public:
    explicit PageEditor(const Edit& edit)
        : edit_(edit), matcher_(edit.block, edit.filter, isComplex<S>),
          operand_(scalarCast<S>(edit.operand)) {
        if (edit.verb == Verb::formula)
            formula_.emplace(edit.text, isComplex<S>);
    }

    Matrix<S>::NewPage operator()(const Page<S>& page) {
        if (!matcher_.mayTake({page.rows, page.pattern->reach}))
            return {};
        if (edit_.verb == Verb::remove)
            return removeFrom(page);
        Array<S> values;
        for (Index i = page.rows.begin; i < page.rows.end; ++i)
            editRow(page, i, values);
        return {nullptr, unlessSame(page, std::move(values))};
    }

private:
    Matrix<S>::NewPage removeFrom(const Page<S>& page) {
        Rewrite<S> rewrite;
        for (Index i = page.rows.begin; i < page.rows.end; ++i) {
            const Row<S> row = page.row(i);
            Index next = 0;
            matcher_.forEntries(i, row, [&](Index k, Matcher::Hit) {
                rewrite.keep(row, next, k);
                ++next;
            });
            rewrite.keep(row, next, row.size);
            rewrite.endRow();
        }
        return rewrite.inPlaceOf(page);
    }

    S changed(Index row, Index column, S old) {
        if (formula_)
            return scalarCast<S>((*formula_)(row, column, old));
        const bool spared = edit_.verb == (row == column ? Verb::scaleCouplings : Verb::scaleDiagonal);
        return spared ? old : combined(edit_.verb, old, operand_);
    }

    /// `values` stays empty until the page's first entry is taken.
    void editRow(const Page<S>& page, Index i, Array<S>& values) {
        const Row<S> row = page.row(i);
        const Index first = page.offsetOf(i);
        S lost{0};
        matcher_.forEntries(i, row, [&](Index k, Matcher::Hit hit) {
            if (values.empty())
                values = page.copyOfValues();
            const Index j = row.columns[k];
            const S old = row.value(k);
            values[first + k] =
                checked(hit == Matcher::Hit::itself
                            ? changed(i, j, old)
                            : imageOf(changed(j, i, imageOf(old, edit_.filter.mirror)), edit_.filter.mirror),
                        i, j);
            lost += old - values[first + k];
        });
        if (edit_.verb != Verb::scaleCouplings || lost == S{0})
            return;
        const Index diagonal = row.find(i);
        if (diagonal < 0)
            throw InputError(std::format("row {} has no diagonal entry with which to keep its sum", i + 1));
        values[first + diagonal] = checked(values[first + diagonal] + lost, i, i);
    }

    const Edit& edit_;
    Matcher matcher_;
    S operand_;
    std::optional<Formula> formula_;
};

Cell cellOf(const Edit* edit) {
    return {edit->block.rows.begin, edit->block.columns.begin};
}

template <class S>
std::optional<S> afterEdit(std::optional<S> value, const Edit& edit) {
    if (edit.verb == Verb::remove)
        return std::nullopt;
    const S old = value.value_or(S{0});
    return edit.verb > Verb::scale ? old
                                   : checked(combined(edit.verb, old, scalarCast<S>(edit.operand)),
                                             edit.block.rows.begin, edit.block.columns.begin);
}

/// `edits` are those of this page, by their cells.
template <class S>
Matrix<S>::NewPage merged(const Page<S>& page, std::span<const Edit* const> edits) {
    Rewrite<S> rewrite;
    auto edit = edits.begin();
    for (Index i = page.rows.begin; i < page.rows.end; ++i) {
        const Row<S> row = page.row(i);
        Index next = 0;
        while (edit != edits.end() && cellOf(*edit).row == i) {
            const Cell cell = cellOf(*edit);
            rewrite.keep(row, next, row.lowerBound(cell.column));
            std::optional<S> value;
            if (next < row.size && row.columns[next] == cell.column)
                value = row.value(next++);
            for (; edit != edits.end() && cellOf(*edit) == cell; ++edit)
                value = afterEdit(value, **edit);
            if (value)
                rewrite.push(cell.column, *value);
        }
        rewrite.keep(row, next, row.size);
        rewrite.endRow();
    }
    return rewrite.inPlaceOf(page);
}

} // namespace

template <class S>
void editBlock(Matrix<S>& matrix, const Edit& edit, Progress& progress) {
    const auto [rows, columns] = edit.block;
    const Range reach = edit.filter.mirrored()
                            ? Range{std::min(rows.begin, columns.begin), std::max(rows.end, columns.end)}
                            : rows;
    requireMemory((matrix.rowOffset(reach.end) - matrix.rowOffset(reach.begin)) * sizeof(S), "this edit");
    const std::size_t first = matrix.paging().pageOf(reach.begin);
    std::vector<typename Matrix<S>::NewPage> pages(matrix.paging().pageOf(reach.end - 1) + 1 - first);
    parallelRanges(pages.size(), pagesPerTask, [&](std::size_t begin, std::size_t end) {
        progress.report("Editing", static_cast<double>(begin) / static_cast<double>(pages.size()));
        PageEditor<S> editor(edit);
        for (std::size_t k = begin; k < end; ++k)
            pages[k] = editor(matrix.page(first + k));
    });
    matrix.replacePages(first, pages);
}

template <class S>
void editCells(Matrix<S>& matrix, std::span<const Edit> edits, Progress& progress) {
    std::vector<const Edit*> sorted(edits.size());
    std::ranges::transform(edits, sorted.begin(), [](const Edit& edit) { return &edit; });
    std::ranges::stable_sort(sorted, {}, cellOf);
    const auto pageOf = [&](const Edit* edit) { return matrix.paging().pageOf(cellOf(edit).row); };
    const std::size_t first = pageOf(sorted.front());
    std::vector<typename Matrix<S>::NewPage> pages(pageOf(sorted.back()) + 1 - first);
    const auto rewrite = [&](std::size_t k) {
        if (const auto own = std::ranges::equal_range(sorted, first + k, {}, pageOf); !own.empty())
            pages[k] = merged(matrix.page(first + k), own);
    };
    parallelFor(pages.size(), edits.size() < 64 ? pages.size() : pagesPerTask, rewrite, progress, "Editing");
    matrix.replacePages(first, pages);
}

template void editBlock(Matrix<double>&, const Edit&, Progress&);
template void editBlock(Matrix<Complex>&, const Edit&, Progress&);
template void editCells(Matrix<double>&, std::span<const Edit>, Progress&);
template void editCells(Matrix<Complex>&, std::span<const Edit>, Progress&);

} // namespace nonzero
