#pragma once

#include "core/solve/entry_sums.hpp"
#include "core/solve/resident_system.hpp"

namespace nonzero {

namespace gauge {

/// Two sums of squares, or with Largest, two maxima.
template <bool Largest>
struct Pair {
    double plain = 0;
    double scaled = 0;

    NZ_SHARED friend Pair operator+(const Pair& a, const Pair& b) {
        if constexpr (Largest)
            return {std::fmax(a.plain, b.plain), std::fmax(a.scaled, b.scaled)};
        else
            return {a.plain + b.plain, a.scaled + b.scaled};
    }
};

/// max |bᵢ| and max |Dᵢᵢ bᵢ|
template <class S>
struct FindLargest {
    const S* b;
    const double* rowScales;

    NZ_SHARED Pair<true> operator()(Index i) const {
        return {magnitude(b[i]), magnitude(b[i]) / rowScales[i]};
    }
};

/// ‖v‖² and ‖D v‖², each in its unit, so that squares neither overflow nor vanish.
template <class S>
struct SumSquares {
    const S* v;
    const double* rowScales; ///< null means D = I
    Pair<true> units;

    NZ_SHARED Pair<false> operator()(Index i) const {
        const double plain = squaredMagnitude(v[i] / units.plain);
        return {plain, rowScales != nullptr ? squaredMagnitude(v[i] / rowScales[i] / units.scaled) : plain};
    }
};

template <class S>
struct Divide {
    S* v;
    double first;
    double second;

    NZ_SHARED void operator()(Index i) const { v[i] = v[i] / first / second; }
};

/// v = v - λ²x, with x in the units of the residual. Sums the squares of λx.
template <class S>
struct Damp {
    S* v;
    const S* x;
    Sizes sizes;

    NZ_SHARED double operator()(Index j) const {
        const S below = sizes.damping * sizes.perResidual(x[j]);
        v[j] -= sizes.damping * below;
        return squaredMagnitude(below);
    }
};

} // namespace gauge

/// Measures residuals as the definition of "solved" asks, for entries anywhere in the range of a double.
template <class Backend, class S>
class ResidualGauge {
public:
    ResidualGauge(Backend& backend, Operator<S>& a, EntrySums<S>& sums, const S* b)
        : backend_(backend), a_(a), sums_(sums), b_(b), rowScales_(backend, a.shape().rows) {}

    /// Follows A and b.
    Facts refresh() {
        rows_ = sums_.summarise(rowScales());
        units_ = sumOnHost(backend_, a_.shape().rows, gauge::FindLargest<S>{b_, rowScales()});
        if (units_.plain == 0)
            units_ = {1, 1};
        bNorms_ = norms(b_);
        sizes_.unit = units_.plain;
        frobenius_.reset();
        return {a_.shape(), isComplex<S>, rows_, a_.csr().has_value()};
    }

    /// Comes after refresh(), and before measuring.
    void aim(double damping) {
        sizes_.damping = damping;
        sizes_.leastSquares = damping > 0 || !a_.shape().square();
        if (sizes_.leastSquares)
            measureMatrix();
    }

    void measureMatrix() {
        if (!frobenius_) {
            const auto [squares, logarithms, count] = sums_.measure(rows_.rowScale());
            frobenius_ = std::sqrt(squares);
            usualNorm_ = count > 0 ? std::exp(logarithms / count) * std::sqrt(count) : 0;
        }
        sizes_.matrix = std::hypot(*frobenius_ * rows_.rowScale(), sizes_.damping);
        const double lead = sizes_.matrix / std::hypot(usualNorm_, sizes_.damping);
        sizes_.strictness = lead > 1 ? lead : 1;
    }

    [[nodiscard]] double* rowScales() const { return rowScales_.data(); }

    /// Leaves r / ‖r‖ in r.
    Residual measure(const S* x, S* r) {
        a_.residual(x, b_, r);
        const auto rNorms = norms(r);
        sizes_.norm = rNorms.plain;
        sizes_.relative = rNorms.plain / bNorms_.plain;
        if (rNorms.plain == 0 && rNorms.scaled == 0)
            return {};
        backend_.forEach(a_.shape().rows, gauge::Divide<S>{r, units_.plain, rNorms.plain});
        const double normal = sizes_.leastSquares ? normalOf(x, r) : HUGE_VAL;
        return {sizes_.relative, rNorms.scaled / bNorms_.scaled,
                rNorms.plain / bNorms_.scaled * (units_.plain / rows_.weakestRow / units_.scaled), normal,
                normal * sizes_.strictness};
    }

    /// At the last measure().
    [[nodiscard]] const Sizes& sizes() const { return sizes_; }

    /// ‖r‖ / ‖ |A| |x| + |b| ‖, for the x that was last measured.
    double backwardError(const S* x) { return sizes_.norm / std::sqrt(sums_.sumTerms(x, b_, units_.plain)); }

private:
    double normalOf(const S* x, const S* r) {
        const Index n = a_.shape().columns;
        const Buffer<S> normal(backend_, n);
        a_.applyAdjoint(r, normal.data());
        const double below =
            sizes_.damping > 0 ? sumOnHost(backend_, n, gauge::Damp<S>{normal.data(), x, sizes_}) : 0;
        const double unit = std::max(rows_.rowScale(), sizes_.damping);
        const double size = plainNorm(normal.data(), n, unit);
        return size == 0
                   ? 0
                   : size /
                         std::hypot(frobenius_.value() * (rows_.rowScale() / unit), sizes_.damping / unit) /
                         std::sqrt(1 + below);
    }

    gauge::Pair<false> norms(const S* v) {
        const auto squares =
            sumOnHost(backend_, a_.shape().rows, gauge::SumSquares<S>{v, rowScales(), units_});
        return {std::sqrt(squares.plain), std::sqrt(squares.scaled)};
    }

    double plainNorm(const S* v, Index size, double unit) {
        return std::sqrt(sumOnHost(backend_, size, gauge::SumSquares<S>{v, nullptr, {unit, unit}}).plain);
    }

    Backend& backend_;
    Operator<S>& a_;
    EntrySums<S>& sums_;
    const S* b_;
    Buffer<double> rowScales_; ///< 1 / Dᵢᵢ
    RowSummary rows_;
    gauge::Pair<true> units_;
    gauge::Pair<false> bNorms_;
    std::optional<double> frobenius_; ///< in units of the largest entry
    double usualNorm_ = 0;            ///< ‖A‖_F, if every entry had the geometric mean of their magnitudes
    Sizes sizes_;
};

} // namespace nonzero
