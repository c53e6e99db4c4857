#include "core/solve/sparse_qr.hpp"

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
        SparseQr& first = wide ? ofAdjoint_ : ofMatrix_;
        cholmod_sparse& tall = wide ? *adjoint_ : *matrix_;
        const Index fullRank = std::min(shape.rows, shape.columns);
        // SPQR does not pivot, so a dependent column can leave a pivot far above rounding level.
        const double doubtful = 1e-9 * cholmod_l_norm_sparse(&tall, 1, cholmod_.common());
        doubtful_ = first.renew(tall, doubtful) < fullRank;
        deficient_ = doubtful_ && first.renew(tall, SPQR_DEFAULT_TOL) < fullRank;
        if (!deficient_)
            return (wide ? ofMatrix_ : ofAdjoint_).reset();
        const double tolerance = shape.square() ? SPQR_DEFAULT_TOL : doubtful;
        ofMatrix_.renew(*matrix_, tolerance);
        ofAdjoint_.renew(*adjoint_, tolerance);
    }

    [[nodiscard]] bool doubtful() const { return doubtful_; }
    [[nodiscard]] Conditioning conditioning() const override {
        return deficient_ ? Conditioning::rankGuessed : Conditioning::regular;
    }

    Dense solve(const Dense& b) override {
        const auto y = cholmod_.vectorOf(b);
        if (ofMatrix_) {
            const auto x = ofMatrix_.overR(*ofMatrix_.timesQAdjoint(*y));
            if (!ofAdjoint_)
                return toDense(*x);
            std::array one{1.0, 0.0};
            std::array zero{0.0, 0.0};
            cholmod_l_sdmult(matrix_.get(), 0, one.data(), zero.data(), x.get(), y.get(), cholmod_.common());
        }
        return toDense(*ofAdjoint_.timesQ(*ofAdjoint_.overRAdjoint(*y)));
    }

private:
    Cholmod cholmod_;
    Cholmod::Sparse adjoint_;
    Cholmod::Sparse matrix_;
    SparseQr ofMatrix_{cholmod_};
    SparseQr ofAdjoint_{cholmod_};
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
    return operationsOfQr(cholmod, *cholmod.columnsOf(system, !wide), {}) <= affordable;
} catch (const FactorsTooLarge&) {
    return false;
}

std::unique_ptr<Factors> factoriseQr(const Snapshot& system, std::unique_ptr<Factors> earlier) {
    constexpr double mostDenseWork = 2e9;
    const auto [rows, columns] = system.shape();
    const bool dense = rows != columns && hasRowsToSetAside(system);
    if (auto bordered = dense ? factoriseBordered(system) : nullptr)
        return bordered;
    auto factors = factorised<Qr>(system, std::move(earlier));
    if (!factors->doubtful() || rows == columns)
        return factors;
    if (auto scaled =
            dense ? nullptr : factoriseBordered(system)) // heavy columns make the rest look dependent
        return scaled;
    if (1.0 * rows * columns * std::max(std::min(rows, columns), 100) <= mostDenseWork)
        return factoriseDensely(system);
    return factors;
}

} // namespace nonzero
