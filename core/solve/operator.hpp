#pragma once

#include "core/device/csr_view.hpp"
#include "core/product/epilogue.hpp"

#include <optional>

namespace nonzero {

/// All that a method knows of A. Pointers are to device memory, and the calls only queue work.
template <class S>
class Operator {
public:
    Operator() = default;
    Operator(const Operator&) = delete;
    Operator& operator=(const Operator&) = delete;
    virtual ~Operator() = default;

    [[nodiscard]] virtual Shape shape() const = 0;

    /// The entries, for preconditioners, if the device stores them.
    [[nodiscard]] virtual std::optional<CsrView<S>> csr() const { return std::nullopt; }

    /// y = A x, and then the epilogue
    virtual void applyThen(const S* x, S* y, const Epilogue<S>& epilogue) = 0;

    /// y = Aᴴ x. The first call after an edit may set something up, so it cannot be recorded.
    virtual void applyAdjoint(const S* x, S* y) = 0;

    void apply(const S* x, S* y) { applyThen(x, y, {}); }
    void applyDot(const S* x, S* y, const S* w, Dots<S>* dots) { applyThen(x, y, DotEpilogue<S>{w, dots}); }
    void residual(const S* x, const S* b, S* r) { applyThen(x, r, RelaxEpilogue<S>{r, b}); }
};

} // namespace nonzero
