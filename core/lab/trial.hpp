#pragma once

#include "core/lab/comparison.hpp"
#include "core/matrix/matrix.hpp"
#include "core/product/storage.hpp"

namespace nonzero {

/// A kernel with its own copy of the matrix.
template <class S>
struct Converted {
    Footprint footprint;
    std::function<void(const S* x, S* y)> multiply;

    static Converted of(const std::shared_ptr<Storage<S>>& storage) {
        return {storage->footprint(), [storage](const S* x, S* y) { storage->apply(x, y, {}); }};
    }
};

template <class S>
struct Entrant {
    std::string name; ///< unless its footprint has a better one
    Origin origin;
    std::function<Converted<S>()> convert; ///< throws Declined
    std::optional<ProductFormat> format = std::nullopt;
};

/// Checks kernels against a product on the host, and times them.
template <class S>
class Trial {
public:
    /// Blocked formats may use x and y this far past their ends.
    static constexpr Index overhang = 8;

    /// `slack` is the relative error that a kernel's entries may have.
    Trial(Device& device, const Matrix<S>& matrix, double slack);

    /// Leaves the figures that compare it with others at 0.
    KernelResult run(const Entrant<S>& entrant);

private:
    [[nodiscard]] bool isRight(const Converted<S>& kernel);

    Device& device_;
    Index entries_;
    Buffer<S> x_;
    Buffer<S> y_;
    Array<S> expected_;
    Array<double> tolerances_;
};

} // namespace nonzero
