#pragma once

#include "core/analysis/eigenvalues.hpp"
#include "core/analysis/vectors.hpp"

namespace nonzero {

/// The Ritz values of A M⁻¹ on the Krylov space of b, by Arnoldi's method. Under the inner product uᴴM⁻¹v
/// that is the Lanczos process behind CG and MINRES, and under the plain one it is that of GMRES.
template <class S>
class RitzValues {
public:
    using Precondition = std::function<Array<S>(const Array<S>&)>;

    RitzValues(const Snapshot& system, Precondition precondition, bool hermitian, Array<S> b)
        : system_(system), precondition_(std::move(precondition)), hermitian_(hermitian),
          mostSteps_(std::min<std::size_t>({100, b.size(), 20'000'000 / b.size()})) {
        append(std::move(b));
    }

    /// After one more step, as long as there is room and the space grows.
    const std::vector<Complex>& advance() {
        const std::size_t k = columns_.size();
        if (k >= mostSteps_ || k == basis_.size())
            return values_;
        Array<S> w = host::product(system_, images_[k]);
        std::vector<Complex>& column = columns_.emplace_back(k + 2, Complex(0));
        for (int pass = 0; pass < 2; ++pass) // twice is enough
            for (std::size_t j = 0; j <= k; ++j) {
                const S part = sign_ * host::dot(hermitian_ ? images_[j] : basis_[j], w);
                host::combine(1, w, -part, basis_[j]);
                column[j] += part;
            }
        column[k + 1] = append(std::move(w), 1e-10 * magnitude(column[k]));
        std::vector<Complex> hessenberg((k + 1) * (k + 1), Complex(0));
        for (std::size_t j = 0; j <= k; ++j)
            std::copy_n(columns_[j].begin(), std::min(j + 2, k + 1), &hessenberg[j * (k + 1)]);
        return values_ = eigenvaluesOf(hessenberg, static_cast<Index>(k + 1), hermitian_);
    }

private:
    /// Returns its length, and keeps it only if that is over `floor`.
    double append(Array<S> v, double floor = 0) {
        Array<S> image = precondition_(v);
        const double square = realPart(host::dot(v, hermitian_ ? image : v));
        if (basis_.empty())
            sign_ = square < 0 ? -1 : 1;
        const double length = std::sqrt(sign_ * square);
        if (!(length > floor))
            return 0;
        host::scale(basis_.emplace_back(std::move(v)), 1 / length);
        host::scale(images_.emplace_back(std::move(image)), 1 / length);
        return length;
    }

    const Snapshot& system_;
    Precondition precondition_;
    bool hermitian_;
    std::size_t mostSteps_;
    double sign_ = 1; ///< of M
    std::vector<Array<S>> basis_;
    std::vector<Array<S>> images_; ///< under M⁻¹
    std::vector<std::vector<Complex>> columns_;
    std::vector<Complex> values_;
};

} // namespace nonzero
