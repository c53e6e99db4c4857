#include "core/matrix/paged_vector.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"

#include <utility>

namespace nonzero {
namespace {

template <class S>
void convert(const Dense& from, std::size_t first, std::span<S> to) {
    std::visit(
        [&](const auto& values) {
            std::ranges::transform(std::span(values).subspan(first, to.size()), to.begin(),
                                   [](auto value) { return scalarCast<S>(value); });
        },
        from.values);
}

Dense partOf(const PagedVector& vector, Range part) {
    const auto copied = [&]<class S>(Array<S> values) {
        vector.copyTo<S>(part.begin, values);
        return Dense::column(std::move(values));
    };
    return vector.complex() ? copied(Array<Complex>(part.size())) : copied(Array<double>(part.size()));
}

std::size_t pagesFor(Index count) {
    return groupsOf(count, PagedVector::pageSize);
}

Range rowsOf(std::size_t page, Index size) {
    const auto first = static_cast<Index>(page) * PagedVector::pageSize;
    return {first, first + std::min(PagedVector::pageSize, size - first)};
}

} // namespace

template <class S>
void PagedVector::copyTo(std::size_t first, std::span<S> to) const {
    parallelRanges(to.size(), std::size_t{16} * pageSize, [&](std::size_t begin, std::size_t end) {
        while (begin < end) {
            const std::size_t i = first + begin;
            const auto piece = to.subspan(begin, std::min(end - begin, pageSize - i % pageSize));
            if (const Dense* const page = pageAt(i / pageSize))
                convert(*page, i % pageSize, piece);
            else if (given_)
                convert(*given_, i, piece);
            else
                std::ranges::fill(piece, S{1});
            begin += piece.size();
        }
    });
}

template void PagedVector::copyTo(std::size_t, std::span<double>) const;
template void PagedVector::copyTo(std::size_t, std::span<Complex>) const;

Dense PagedVector::whole(Index size) const {
    requireMemory(size * (complex_ ? sizeof(Complex) : sizeof(double)), "b");
    return partOf(*this, {0, size});
}

std::vector<Range> PagedVector::unshared(const PagedVector& other, Index size) const {
    if (given_ != other.given_)
        return {{0, size}};
    const PageTable<Dense> none(pagesFor(size));
    std::vector<Range> runs;
    for (const std::size_t page :
         (size_ > 0 ? pages_ : none).unshared(other.size_ > 0 ? other.pages_ : none)) {
        const Range rows = rowsOf(page, size);
        if (!runs.empty() && runs.back().end == rows.begin)
            runs.back().end = rows.end;
        else
            runs.push_back(rows);
    }
    return runs;
}

Complex PagedVector::Draft::operator[](Index i) const {
    const auto page = pages_.find(i / pageSize);
    return page != pages_.end() ? page->second[i % pageSize] : before_[i];
}

void PagedVector::Draft::set(Index i, Complex value) {
    auto page = !pages_.empty() && pages_.rbegin()->first == i / pageSize ? std::prev(pages_.end())
                                                                          : pages_.find(i / pageSize);
    if (page == pages_.end())
        page = pages_.emplace(i / pageSize, partOf(before_, rowsOf(i / pageSize, size_))).first;
    Dense& values = page->second;
    if (value.im != 0 && !values.complex()) {
        Array<Complex> widened(values.shape.rows);
        convert<Complex>(values, 0, widened);
        values.values = std::move(widened);
    }
    std::visit([&]<class S>(Array<S>& typed) { typed[i % pageSize] = scalarCast<S>(value); }, values.values);
}

PagedVector PagedVector::Draft::finished() && {
    PagedVector after = std::move(before_);
    if (pages_.empty())
        return after;
    if (std::exchange(after.size_, size_) == 0)
        after.pages_ = PageTable<Dense>(pagesFor(size_));
    const Index first = pages_.begin()->first;
    std::vector<PageTable<Dense>::Page> pages(pages_.rbegin()->first + 1 - first);
    for (auto& [page, values] : pages_) {
        after.complex_ = after.complex_ || values.complex();
        pages[page - first] = std::make_shared<const Dense>(std::move(values));
    }
    after.pages_.replace(first, pages);
    return after;
}

} // namespace nonzero
