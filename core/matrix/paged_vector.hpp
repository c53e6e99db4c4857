#pragma once

#include "core/matrix/dense.hpp"
#include "core/matrix/page_table.hpp"

#include <map>

namespace nonzero {

/// A vector as it was given, under copy-on-write pages where it has been changed since. A copy shares all of
/// it, and a change costs the pages that it touches.
class PagedVector {
public:
    static constexpr Index pageSize = 1024;

    class Draft;

    /// All ones, at any length.
    PagedVector() = default;

    /// Null means all ones.
    PagedVector(std::shared_ptr<const Dense> given) // NOLINT(google-explicit-constructor): the same values
        : given_(std::move(given)), complex_(given_ && given_->complex()) {}

    /// Whether it has any values of its own, and so is not simply all ones.
    explicit operator bool() const { return given_ || size_ > 0; }

    /// Only for one that has values.
    [[nodiscard]] Shape shape() const { return given_ ? given_->shape : Shape{size_, 1}; }
    [[nodiscard]] bool complex() const { return complex_; }

    [[nodiscard]] Complex operator[](Index i) const {
        if (const Dense* const page = pageAt(i / pageSize))
            return (*page)[i % pageSize];
        return given_ ? (*given_)[i] : Complex(1);
    }

    /// The values from `first` on.
    template <class S>
    void copyTo(std::size_t first, std::span<S> to) const;

    [[nodiscard]] Dense whole(Index size) const;

    /// Ascending runs, outside which both have the same values.
    [[nodiscard]] std::vector<Range> unshared(const PagedVector& other, Index size) const;

    /// Whether they share everything; equal values are not enough.
    friend bool operator==(const PagedVector& a, const PagedVector& b) {
        return a.given_ == b.given_ && a.pages_ == b.pages_;
    }

private:
    [[nodiscard]] const Dense* pageAt(std::size_t page) const { return size_ > 0 ? pages_[page] : nullptr; }

    std::shared_ptr<const Dense> given_;
    PageTable<Dense> pages_;
    Index size_ = 0; ///< 0 while there are no pages
    bool complex_ = false;
};

/// Gathers changes to a vector.
class PagedVector::Draft {
public:
    Draft(PagedVector before, Index size) : before_(std::move(before)), size_(size) {}

    [[nodiscard]] Complex operator[](Index i) const;
    void set(Index i, Complex value);

    [[nodiscard]] PagedVector finished() &&;

private:
    PagedVector before_;
    Index size_;
    std::map<Index, Dense> pages_;
};

} // namespace nonzero
