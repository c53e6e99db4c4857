#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace nonzero {

/// A fixed number of immutable pages. It has two levels, so that copying a table, replacing a page and
/// finding where two tables differ each cost a few hundred pointers at 70 million entries.
template <class T>
class PageTable {
public:
    using Page = std::shared_ptr<const T>;

    PageTable() = default;
    explicit PageTable(std::size_t size)
        : shelves_((size + shelfSize - 1) / shelfSize, std::make_shared<const Shelf>()) {}

    /// Null for a page that was never given.
    const T* operator[](std::size_t page) const {
        return (*shelves_[page / shelfSize])[page % shelfSize].get();
    }

    /// Puts pages[k] at first + k, except where it is null.
    void replace(std::size_t first, std::span<const Page> pages) {
        std::shared_ptr<Shelf> copy;
        for (std::size_t k = 0; k < pages.size(); ++k) {
            if (!pages[k])
                continue;
            auto& shelf = shelves_[(first + k) / shelfSize];
            if (shelf != copy)
                shelf = copy = std::make_shared<Shelf>(*shelf);
            (*copy)[(first + k) % shelfSize] = pages[k];
        }
    }

    /// The pages, ascending, that are not shared with a table of the same size.
    [[nodiscard]] std::vector<std::size_t> unshared(const PageTable& other) const {
        std::vector<std::size_t> pages;
        for (std::size_t shelf = 0; shelf < shelves_.size(); ++shelf)
            if (shelves_[shelf] != other.shelves_[shelf])
                for (std::size_t page = shelf * shelfSize; page < (shelf + 1) * shelfSize; ++page)
                    if ((*this)[page] != other[page])
                        pages.push_back(page);
        return pages;
    }

    friend bool operator==(const PageTable&, const PageTable&) = default;

private:
    static constexpr std::size_t shelfSize = 128;
    using Shelf = std::array<Page, shelfSize>;
    std::vector<std::shared_ptr<const Shelf>> shelves_;
};

} // namespace nonzero
