#include "core/solve/suitesparse.hpp"

namespace nonzero {
namespace {

class Cholesky final : public Factors {
public:
    void factorise(const Snapshot& system) {
        cholmod_common* const common = cholmod_.common();
        common->final_ll = 1; // L D Lᴴ would go on through an indefinite matrix, without pivoting
        common->quick_return_if_not_posdef = 1;
        const bool analysed = replaceMatrix(matrix_, cholmod_.adjointOf(system));
        matrix_->stype = 1;
        if (!analysed) {
            factor_.reset();
            factor_ = cholmod_.analyse(*matrix_);
        }
        if (cholmod_l_factorize(matrix_.get(), factor_.get(), common) == 0 || common->status < CHOLMOD_OK)
            throw FactorsTooLarge();
        definite_ = factor_->minor == factor_->n &&
                    cholmod_l_rcond(factor_.get(), common) > pivotRatioFloor(system.shape().rows);
    }

    /// Tiny pivots could mean a singular matrix or only a badly scaled one; LU scales rows, and can tell.
    [[nodiscard]] bool clearlyDefinite() const { return definite_; }
    [[nodiscard]] Conditioning conditioning() const override { return Conditioning::regular; }

    Dense solve(const Dense& b) override {
        return toDense(*cholmod_.own<Cholmod::Vector>(
            cholmod_l_solve(CHOLMOD_A, factor_.get(), cholmod_.vectorOf(b).get(), cholmod_.common())));
    }

private:
    Cholmod cholmod_;
    Cholmod::Sparse matrix_;
    Cholmod::Factor factor_;
    bool definite_ = false;
};

} // namespace

std::unique_ptr<Factors> factoriseCholesky(const Snapshot& system, std::unique_ptr<Factors> earlier) {
    auto factors = factorised<Cholesky>(system, std::move(earlier));
    return factors->clearlyDefinite() ? std::move(factors) : nullptr;
}

} // namespace nonzero
