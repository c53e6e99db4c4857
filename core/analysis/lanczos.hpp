#pragma once

#include "core/analysis/eigenvalues.hpp"
#include "core/analysis/vectors.hpp"
#include "core/base/hash.hpp"

namespace nonzero::host {

template <class S>
using Apply = std::function<Array<S>(const Array<S>&)>;

struct Extremes {
    double low = 0;
    double high = 0;
    bool settled = false;

    [[nodiscard]] double reach() const { return std::max(-low, high); }
};

template <class S>
Array<S> randomUnit(Index size) {
    Array<S> v(size);
    for (Index i = 0; i < size; ++i)
        v[i] = uniformAt(5, i) - 0.4;
    scale(v, 1 / norm(v));
    return v;
}

/// The ends of the spectrum of a Hermitian A, or of M⁻¹A if there is a positive definite `inverseOfM`, by
/// Lanczos' method. Lost orthogonality only repeats Ritz values, so it keeps no basis. Unless `bothEnds`,
/// only the end of larger magnitude has to settle.
template <class S>
Extremes extremesOf(const Apply<S>& apply, Index size, bool bothEnds, Progress& progress,
                    const Apply<S>& inverseOfM = nullptr) {
    constexpr std::size_t mostSteps = 1000;
    Array<S> image;
    const auto normalise = [&](Array<S>& u) {
        if (inverseOfM)
            image = inverseOfM(u);
        const double length = std::sqrt(realPart(dot(u, inverseOfM ? image : u)));
        scale(u, 1 / length);
        scale(image, 1 / length);
        return length;
    };
    Array<S> v = randomUnit<S>(size);
    normalise(v);
    Array<S> before(size, S{0});
    std::vector<double> alphas;
    std::vector<double> betas;
    Extremes last;
    for (std::size_t look = 8; !last.settled && alphas.size() < mostSteps;) {
        progress.report("Estimating", static_cast<double>(alphas.size()) / mostSteps);
        const Array<S>& z = inverseOfM ? image : v;
        Array<S> w = apply(z);
        combine(1, w, S{betas.empty() ? 0 : -betas.back()}, before);
        combine(1, w, S{-alphas.emplace_back(realPart(dot(z, w)))}, v);
        const double beta = betas.emplace_back(normalise(w));
        if (!isFinite(beta))
            return {0, HUGE_VAL, true};
        const bool exhausted = beta <= 1e-15 * std::fabs(alphas.back());
        if (exhausted || alphas.size() == std::min(look, mostSteps)) {
            const std::vector<double> ritz = eigenvaluesOf(alphas, betas);
            Extremes now{ritz.front(), ritz.back()};
            const auto still = [&](double a, double b) {
                return std::fabs(a - b) <=
                       1e-3 * (bothEnds ? std::max(std::fabs(a), 1e-10 * now.reach()) : now.reach());
            };
            now.settled = exhausted || (still(now.low, last.low) && still(now.high, last.high));
            last = now;
            look += look / 2;
        }
        before = std::exchange(v, std::move(w));
    }
    return last;
}

} // namespace nonzero::host
