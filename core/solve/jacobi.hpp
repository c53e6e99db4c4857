#pragma once

#include "core/solve/entry_sums.hpp"
#include "core/solve/preconditioner.hpp"

namespace nonzero {

/// M = diag(A). Where the diagonal cannot be inverted, the row's largest magnitude stands in.
template <class Backend, class S>
class Jacobi final : public Preconditioner<S> {
public:
    struct Invert {
        const double* rowScales;
        S* inverse;

        NZ_SHARED void operator()(Index i) const {
            const S exact = S{1} / inverse[i];
            inverse[i] = isFinite(exact) ? exact : S{1 / rowScales[i]};
        }
    };

    Jacobi(Backend& backend, Index rows, EntrySums<S>& sums, const double* rowScales)
        : backend_(backend), sums_(sums), rowScales_(rowScales), inverse_(backend, rows) {
        invert();
    }

    bool follow(const RowSummary& /*rows*/, const Edits& /*edits*/) override {
        invert();
        return true;
    }
    [[nodiscard]] Pointwise<S> pointwise() const override { return {inverse_.data()}; }

private:
    void invert() {
        sums_.copyDiagonal(inverse_.data());
        backend_.forEach(static_cast<Index>(inverse_.size()), Invert{rowScales_, inverse_.data()});
    }

    Backend& backend_;
    EntrySums<S>& sums_;
    const double* rowScales_;
    Buffer<S> inverse_;
};

} // namespace nonzero
