#include "core/findings/estimates.hpp"

#include "core/analysis/eigenvalues.hpp"
#include "core/analysis/vectors.hpp"
#include "core/base/hash.hpp"
#include "core/base/memory.hpp"
#include "core/matrix/builder.hpp"
#include "core/matrix/edit.hpp"
#include "core/solve/direct.hpp"

namespace nonzero {
namespace {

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
    host::scale(v, 1 / host::norm(v));
    return v;
}

/// Lanczos' method. Lost orthogonality only repeats Ritz values, so it keeps no basis. Unless `bothEnds`,
/// only the end of larger magnitude has to settle.
template <class S>
Extremes extremesOf(const Apply<S>& apply, Index size, bool bothEnds, Progress& progress) {
    constexpr std::size_t mostSteps = 1000;
    Array<S> v = randomUnit<S>(size);
    Array<S> before(size, S{0});
    std::vector<double> alphas;
    std::vector<double> betas;
    Extremes last;
    for (std::size_t look = 8; !last.settled && alphas.size() < mostSteps;) {
        progress.report("Estimating", static_cast<double>(alphas.size()) / mostSteps);
        Array<S> w = apply(v);
        host::combine(1, w, S{betas.empty() ? 0 : -betas.back()}, before);
        host::combine(1, w, S{-alphas.emplace_back(realPart(host::dot(v, w)))}, v);
        const double beta = betas.emplace_back(host::norm(w));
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
        host::scale(w, 1 / beta);
        before = std::exchange(v, std::move(w));
    }
    return last;
}

/// Null if they would take too long.
std::unique_ptr<Factors> factorsOf(const Snapshot& system, Progress& progress) try {
    constexpr double mostEntries = 2e8;
    const bool square = system.shape().square();
    if (square ? guessFactorEntries(system) > mostEntries : system.entries() > 1'000'000)
        return nullptr;
    progress.report("Factorising", 0);
    Canceller canceller(progress);
    return factoriseAside(factorisers()[square ? 1 : 2], std::make_shared<const Snapshot>(system.source()),
                          nullptr, canceller);
} catch (const FactorsTooLarge&) {
    return nullptr;
}

/// With a few units of rounding on its diagonal, so that an exactly singular matrix has factors too.
Snapshot nudged(const Snapshot& system, double size) {
    std::vector<Edit> edits;
    edits.reserve(system.shape().rows);
    for (Index i = 0; i < system.shape().rows; ++i)
        edits.push_back(Edit::ofCell(Verb::add, i, i, size * (1 + uniformAt(6, i))));
    AnyMatrix matrix = system.matrix();
    applyEdits(matrix, edits);
    return Snapshot(std::move(matrix));
}

/// Works with A / unit, so that no square overflows. For a Hermitian A the operator is A itself, and else the
/// smaller of AᴴA and AAᴴ.
template <class S>
class Estimator {
public:
    Estimator(const Snapshot& system, const Facts& facts, Progress& progress)
        : a_(system), hermitian_(facts.hermitian()), unit_(facts.rows.largest), progress_(progress),
          size_(std::min(facts.shape.rows, facts.shape.columns)),
          adjoint_(hermitian_ ? system : adjointOf(system)) {
        requireMemory(6 * sizeof(S) * std::max(facts.shape.rows, facts.shape.columns), "the estimates");
        if (facts.shape.rows < facts.shape.columns)
            std::swap(a_, adjoint_);
    }

    Estimates run() {
        constexpr double rounding = 1e-15;
        std::optional<Extremes> inverse = ofInverse();
        const bool exactlySingular = inverse && !isFinite(inverse->high);
        const Extremes direct = extremesOf<S>(
            [&](const Array<S>& v) { return hermitian_ ? times(a_, v) : times(adjoint_, times(a_, v)); },
            size_, !inverse || hermitian_, progress_);
        const auto magnitudeOf = [&](double value) {
            return hermitian_ ? value : std::sqrt(std::max(value, 0.0));
        };
        const double largest = magnitudeOf(direct.reach());
        Estimates found{magnitudeOf(direct.low),
                        magnitudeOf(direct.high),
                        0,
                        inverse || direct.settled,
                        false,
                        hermitian_ && std::min(-direct.low, direct.high) > 100 * rounding * largest,
                        nullptr};
        double least = std::min(std::fabs(found.lowest), std::fabs(found.highest));
        if (inverse) {
            least = 1 / magnitudeOf(inverse->reach());
            found.singular = least < rounding * largest && (exactlySingular || !regular_);
            found.indefinite =
                found.indefinite || (hermitian_ && !found.singular &&
                                     std::min(-inverse->low, inverse->high) > 1e-8 * inverse->reach());
            if (!found.indefinite) // the end near zero is known better now
                found.highest > -found.lowest ? found.lowest = least : found.highest = -least;
        }
        found.settled = found.settled && (inverse || !found.indefinite);
        found.condition = largest / least;
        if (inverse && a_.shape().square() && found.condition > 1e10)
            found.nearNull = nearNullVector(exactlySingular);
        found.lowest *= unit_;
        found.highest *= unit_;
        return found;
    }

private:
    static Snapshot adjointOf(const Snapshot& system) {
        return Snapshot(AnyMatrix(nonzero::adjointOf(std::get<Matrix<S>>(system.matrix()))));
    }

    [[nodiscard]] Array<S> times(const Snapshot& a, const Array<S>& v) const {
        Array<S> product = host::product(a, v);
        host::scale(product, 1 / unit_);
        return product;
    }

    [[nodiscard]] Array<S> solved(Array<S> v) const {
        for (Factors* const factors : {adjointFactors_.get(), factors_.get()})
            if (factors != nullptr) {
                host::scale(v, unit_);
                v = host::valuesOf<S>(factors->solve(Dense::column(std::move(v))));
            }
        return v;
    }

    bool factorise() {
        factors_ = factorsOf(a_, progress_);
        if (factors_ && !hermitian_)
            adjointFactors_ = factorsOf(adjoint_, progress_);
        return factors_ && (hermitian_ || adjointFactors_);
    }

    /// Infinite if the factors show that there is no inverse.
    std::optional<Extremes> ofInverse() {
        if (!factorise())
            return std::nullopt;
        regular_ = factors_->conditioning() == Conditioning::regular;
        if (!regular_ && !a_.shape().square()) // QR has dropped the small singular values
            return Extremes{0, HUGE_VAL, true};
        return extremesOf<S>([&](const Array<S>& v) { return solved(v); }, size_, false, progress_);
    }

    /// By inverse iteration.
    std::shared_ptr<const Dense> nearNullVector(bool exactlySingular) {
        if (exactlySingular) {
            a_ = nudged(a_, 1e-13 * unit_);
            adjoint_ = hermitian_ ? a_ : adjointOf(a_);
            if (!factorise())
                return nullptr;
        }
        Array<S> v = randomUnit<S>(size_);
        for (int step = 0; step < 3; ++step) {
            v = solved(std::move(v));
            const S peak = std::ranges::max(v, {}, [](S value) { return magnitude(value); });
            host::combine(0, v, S{1} / peak, v);
        }
        Dense vector = Dense::column(std::move(v));
        return vector.finite() ? std::make_shared<const Dense>(std::move(vector)) : nullptr;
    }

    Snapshot a_; ///< at least as tall as wide
    bool hermitian_;
    double unit_;
    Progress& progress_;
    Index size_;
    Snapshot adjoint_;
    bool regular_ = true; ///< by the pivots, which scaling does not mislead
    std::unique_ptr<Factors> factors_;
    std::unique_ptr<Factors> adjointFactors_;
};

} // namespace

Estimates estimate(const Snapshot& system, const Facts& facts, Progress& progress) {
    return system.complex() ? Estimator<Complex>(system, facts, progress).run()
                            : Estimator<double>(system.stored(), facts, progress).run();
}

} // namespace nonzero
