#include "core/solve/allocation_guard.hpp"
#include "core/solve/suitesparse.hpp"

#include <SuiteSparseQR_C.h>

namespace nonzero {
namespace {

/// The least-squares solution of least norm. QR of A gives a least-squares x, and QR of Aᴴ the shortest x for
/// a b in A's range. With full rank one of them is enough; without, the second follows the first.
class Qr final : public Factors {
public:
    void factorise(const Snapshot& system) {
        if (!replaceMatrix(adjoint_, cholmod_.adjointOf(system))) {
            ofMatrix_.reset();
            ofAdjoint_.reset();
        }
        matrix_ = cholmod_.adjointOf(*adjoint_);
        const Shape shape = system.shape();
        const bool wide = shape.columns > shape.rows;
        Factorisation& first = wide ? ofAdjoint_ : ofMatrix_;
        cholmod_sparse& tall = wide ? *adjoint_ : *matrix_;
        const Index fullRank = std::min(shape.rows, shape.columns);
        // SPQR does not pivot, so a dependent column can leave a pivot far above rounding level.
        const double doubtful = 1e-9 * cholmod_l_norm_sparse(&tall, 1, cholmod_.common());
        doubtful_ = renew(first, tall, doubtful) < fullRank;
        deficient_ = doubtful_ && renew(first, tall, SPQR_DEFAULT_TOL) < fullRank;
        if (!deficient_)
            return (wide ? ofMatrix_ : ofAdjoint_).reset();
        const double tolerance = shape.square() ? SPQR_DEFAULT_TOL : doubtful;
        renew(ofMatrix_, *matrix_, tolerance);
        renew(ofAdjoint_, *adjoint_, tolerance);
    }

    [[nodiscard]] bool doubtful() const { return doubtful_; }
    [[nodiscard]] Conditioning conditioning() const override {
        return deficient_ ? Conditioning::rankGuessed : Conditioning::regular;
    }

    Dense solve(const Dense& b) override {
        cholmod_common* const common = cholmod_.common();
        auto y = cholmod_.vectorOf(b);
        if (ofMatrix_) {
            const auto rotated = own(SuiteSparseQR_C_qmult(SPQR_QTX, ofMatrix_.get(), y.get(), common));
            const auto x =
                own(SuiteSparseQR_C_solve(SPQR_RETX_EQUALS_B, ofMatrix_.get(), rotated.get(), common));
            if (!ofAdjoint_)
                return toDense(*x);
            std::array one{1.0, 0.0};
            std::array zero{0.0, 0.0};
            cholmod_l_sdmult(matrix_.get(), 0, one.data(), zero.data(), x.get(), y.get(), common);
        }
        const auto rotated =
            own(SuiteSparseQR_C_solve(SPQR_RTX_EQUALS_ETB, ofAdjoint_.get(), y.get(), common));
        return toDense(*own(SuiteSparseQR_C_qmult(SPQR_QX, ofAdjoint_.get(), rotated.get(), common)));
    }

private:
    using Factorisation =
        std::unique_ptr<SuiteSparseQR_C_factorization,
                        Cholmod::Release<SuiteSparseQR_C_factorization, SuiteSparseQR_C_free>>;

    /// Returns the number of columns whose pivot is above the tolerance.
    std::int64_t renew(Factorisation& factors, cholmod_sparse& matrix, double tolerance) {
        constexpr int rankEstimate = 4;
        constexpr int detectingRank = 1;
        if (!factors) {
            const Analysing analysing(matrix.nzmax);
            factors = cholmod_.own<Factorisation>(
                SuiteSparseQR_C_symbolic(SPQR_ORDERING_DEFAULT, detectingRank, &matrix, cholmod_.common()));
        }
        if (SuiteSparseQR_C_numeric(tolerance, &matrix, factors.get(), cholmod_.common()) == 0)
            throw FactorsTooLarge();
        return cholmod_.common()->SPQR_istat[rankEstimate];
    }
    Cholmod::Vector own(cholmod_dense* vector) { return cholmod_.own<Cholmod::Vector>(vector); }

    Cholmod cholmod_;
    Cholmod::Sparse adjoint_;
    Cholmod::Sparse matrix_;
    Factorisation ofMatrix_;
    Factorisation ofAdjoint_;
    bool doubtful_ = false;
    bool deficient_ = false;
};

} // namespace

bool qrIsCheap(const Snapshot& system, bool damped) try {
    const double affordable = std::max(2e10, 1000.0 * system.entries());
    const auto [rows, columns] = system.shape();
    const bool wide = columns > rows && !damped;
    if (std::pow(wide ? rows : columns, 3) / 3 <= affordable)
        return true;
    Cholmod cholmod;
    cholmod_common& common = *cholmod.common();
    common.nmethods = 1;
    common.method[0].ordering = CHOLMOD_COLAMD;
    common.supernodal = CHOLMOD_SIMPLICIAL;
    Cholmod::Sparse flat = cholmod.adjointOf(system); // F, where R has the pattern of the factor of F Fᴴ
    if (wide)
        flat = cholmod.adjointOf(*flat);
    cholmod.own<Cholmod::Factor>(cholmod_l_analyze(flat.get(), &common));
    return common.fl <= affordable;
} catch (const FactorsTooLarge&) {
    return false;
}

std::unique_ptr<Factors> factoriseQr(const Snapshot& system, std::unique_ptr<Factors> earlier) {
    constexpr double mostDenseWork = 2e9;
    const auto [rows, columns] = system.shape();
    auto factors = factorised<Qr>(system, std::move(earlier));
    if (factors->doubtful() && rows != columns &&
        1.0 * rows * columns * std::max(std::min(rows, columns), 100) <= mostDenseWork)
        return factoriseDensely(system);
    return factors;
}

} // namespace nonzero
