#pragma once

#include "core/engine/device_csr.hpp"
#include "core/solve/preconditioner.hpp"

namespace nonzero {

/// L and U on the pattern of a square A and its diagonal, in one CSR. L's unit diagonal is left out.
template <class S>
struct IncompleteFactors {
    Array<Index> rowOffsets;
    Array<Index> columns;
    Array<S> values;
};

/// ILU(0), on the host. With `definite`, for a Hermitian A, it is IC(0) in the form L |D| Lᴴ. A pivot that
/// vanishes is replaced by its row's largest magnitude; if the factors overflow, or lose a definite matrix's
/// sign, the diagonal is raised until they do not (Manteuffel, 1980). Throws Unsuitable.
template <class S>
IncompleteFactors<S> factoriseIncompletely(const Matrix<S>& a, const RowSummary& rows, bool definite,
                                           const Device& waiting);

/// The factors of SOR's M: the diagonal over ω, plus the lower triangle. No diagonal entry may be zero.
template <class S>
IncompleteFactors<S> sweepFactors(const Matrix<S>& a, double omega) {
    IncompleteFactors<S> factors{{0}, {}, {}};
    Array<S> pivots(a.shape().rows);
    for (Index i = 0; i < a.shape().rows; ++i) {
        const Row<S> row = a.row(i);
        pivots[i] = row.valueAt(i) / omega;
        for (Index k = 0; k < row.size && row.columns[k] <= i; ++k) {
            const Index j = factors.columns.emplace_back(row.columns[k]);
            factors.values.push_back(j < i ? row.value(k) / pivots[j] : pivots[i]);
        }
        factors.rowOffsets.push_back(static_cast<Index>(factors.values.size()));
    }
    return factors;
}

/// M = L U, which is kept as it is when A is edited.
template <class S>
class Incomplete final : public Preconditioner<S> {
public:
    template <class Backend>
    Incomplete(Backend& backend, const IncompleteFactors<S>& factors, Shape shape)
        : lu_(backend, shape, factors.values.size()) {
        upload(backend, lu_.rowOffsets.data(), factors.rowOffsets.data(), factors.rowOffsets.size());
        upload(backend, lu_.columns.data(), factors.columns.data(), factors.columns.size());
        upload(backend, lu_.values.data(), factors.values.data(), factors.values.size());
        solve_ = backend.triangularSolver(lu_.view());
    }

    bool follow(const RowSummary& /*rows*/, const Edits& edits) override {
        exact_ = false;
        return !edits.many;
    }
    [[nodiscard]] bool exact() const override { return exact_; }
    [[nodiscard]] bool hasRest() const override { return true; }
    void applyRest(S* z) override { solve_(z); }

private:
    DeviceCsr<S> lu_;
    std::function<void(S*)> solve_;
    bool exact_ = true;
};

} // namespace nonzero
