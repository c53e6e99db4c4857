#pragma once

#include "core/solve/suitesparse.hpp"

#include <SuiteSparseQR_C.h>

namespace nonzero {

/// SPQR's factors A = Q R, where R takes in the order of the columns. All throw FactorsTooLarge.
class SparseQr {
public:
    explicit SparseQr(Cholmod& cholmod) : cholmod_(cholmod) {}

    explicit operator bool() const { return factors_ != nullptr; }
    void reset() { factors_.reset(); }

    /// Keeps the analysis until reset(). Returns the number of columns whose pivot is above the tolerance.
    std::int64_t renew(cholmod_sparse& matrix, double tolerance);

    Cholmod::Vector timesQ(cholmod_dense& y) { return rotated(SPQR_QX, y); }
    Cholmod::Vector timesQAdjoint(cholmod_dense& y) { return rotated(SPQR_QTX, y); }
    Cholmod::Vector overR(cholmod_dense& y) { return solved(SPQR_RETX_EQUALS_B, y); }
    Cholmod::Vector overRAdjoint(cholmod_dense& y) { return solved(SPQR_RTX_EQUALS_ETB, y); }

private:
    using Factorisation =
        std::unique_ptr<SuiteSparseQR_C_factorization,
                        Cholmod::Release<SuiteSparseQR_C_factorization, SuiteSparseQR_C_free>>;

    Cholmod::Vector rotated(int way, cholmod_dense& y);
    Cholmod::Vector solved(int way, cholmod_dense& y);

    Cholmod& cholmod_;
    Factorisation factors_;
};

/// As the analysis foresees them. `flat` is the adjoint of the matrix, so R has the pattern of the factor of
/// F Fᴴ; the columns `aside` do not count.
double operationsOfQr(Cholmod& cholmod, cholmod_sparse& flat, std::span<const std::int64_t> aside);

} // namespace nonzero
