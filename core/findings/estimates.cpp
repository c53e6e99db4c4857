#include "core/findings/estimates.hpp"

#include "core/analysis/lanczos.hpp"
#include "core/base/memory.hpp"
#include "core/matrix/builder.hpp"
#include "core/matrix/edit.hpp"
#include "core/solve/direct.hpp"

namespace nonzero {
namespace {

using host::Extremes;
using host::extremesOf;

/// A factor of e entries in n columns takes at least e²/n multiplications.
bool cheapToFactorise(const Snapshot& system) {
    if (!system.shape().square())
        return system.entries() <= 1'000'000 && qrIsCheap(system, false);
    const double entries = guessFactorEntries(system);
    return entries <= 2e8 && entries * entries / system.shape().rows <= 5e9;
}

/// Null if there are none, or they do not fit.
std::unique_ptr<Factors> factorsOf(const Snapshot& system, const Factoriser& factoriser,
                                   Progress& progress) try {
    progress.report("Factorising", 0);
    Canceller canceller(progress);
    return factoriseAside(factoriser, std::make_shared<const Snapshot>(system.source()), nullptr, canceller);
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
        : a_(system), hermitian_(facts.hermitian()), unit_(std::clamp(facts.rows.largest, 1e-300, 1e300)),
          progress_(progress), size_(std::min(facts.shape.rows, facts.shape.columns)),
          adjoint_(hermitian_ ? system : adjointOf(system)), definite_(factorisers()[0].suits(facts)) {
        requireMemory(6 * sizeof(S) * std::max(facts.shape.rows, facts.shape.columns), "the estimates");
        if (facts.shape.rows < facts.shape.columns)
            std::swap(a_, adjoint_);
    }

    Estimates run() {
        constexpr double rounding = 1e-15;
        std::optional<Extremes> inverse = ofInverse();
        const bool exactlySingular = inverse && !isFinite(inverse->high);
        const Extremes direct = ofOperator(!inverse || (hermitian_ && !definite_));
        const double largest = magnitudeOf(direct.reach());
        const auto seen = [&](double end) { return std::fabs(end) > 100 * rounding * largest ? end : 0; };
        Estimates found{magnitudeOf(direct.low),
                        magnitudeOf(direct.high),
                        0,
                        inverse || direct.settled,
                        false,
                        hermitian_ && seen(direct.low) < 0 && seen(direct.high) > 0,
                        nullptr};
        double least = std::min(std::fabs(found.lowest), std::fabs(found.highest));
        if (inverse) {
            least = 1 / magnitudeOf(inverse->reach());
            found.singular = least < rounding * largest && (exactlySingular || !regular_);
            if (a_.shape().square() && largest / least > 1e10)
                found.nearNull = nearNullVector(exactlySingular);
            const double noise =
                (found.nearNull ? 1e-2 : 1e-8) * inverse->reach(); // of solves with these factors
            const bool twoSided =
                hermitian_ && !found.singular && std::min(-inverse->low, inverse->high) > noise;
            if (twoSided) { // an end that is lost in the other's rounding lies at least this far out
                found.lowest = std::min(seen(direct.low), 1 / inverse->low);
                found.highest = std::max(seen(direct.high), 1 / inverse->high);
            } else if (!found.indefinite) { // the end near zero is known better now
                const double nearest = !hermitian_ || inverse->high >= -inverse->low ? least : -least;
                (found.highest > -found.lowest ? found.lowest : found.highest) = nearest;
            }
            found.indefinite = found.indefinite || twoSided;
        }
        found.settled = found.settled && (inverse || !found.indefinite);
        found.condition = largest / least;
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

    [[nodiscard]] Extremes ofOperator(bool bothEnds) const {
        return extremesOf<S>(
            [&](const Array<S>& v) { return hermitian_ ? times(a_, v) : times(adjoint_, times(a_, v)); },
            size_, bothEnds, progress_);
    }

    /// A's eigenvalue or singular value, from the operator's eigenvalue.
    [[nodiscard]] double magnitudeOf(double value) const {
        return hermitian_ ? value : std::sqrt(std::max(value, 0.0));
    }

    [[nodiscard]] Array<S> solved(Array<S> v) const {
        // NOLINTNEXTLINE(misc-const-correctness)
        for (Factors* const factors : std::array{adjointFactors_.get(), factors_.get()})
            if (factors != nullptr) {
                host::scale(v, unit_);
                v = host::valuesOf<S>(factors->solve(Dense::column(std::move(v))));
            }
        return v;
    }

    bool factorise() {
        const Factoriser& pivoting = factorisers()[a_.shape().square() ? 1 : 2];
        factors_ = factorsOf(a_, pivoting, progress_);
        if (factors_ && !hermitian_)
            adjointFactors_ = factorsOf(adjoint_, pivoting, progress_);
        return factors_ && (hermitian_ || adjointFactors_);
    }

    /// Infinite if the factors show that there is no inverse.
    std::optional<Extremes> ofInverse() {
        if (!cheapToFactorise(a_))
            return std::nullopt;
        if (definite_)
            factors_ = factorsOf(a_, factorisers()[0], progress_);
        definite_ = factors_ != nullptr;
        if (!definite_ && !factorise())
            return std::nullopt;
        regular_ = factors_->conditioning() == Conditioning::regular;
        if (!regular_ && !a_.shape().square()) // QR has dropped the small singular values
            return Extremes{0, HUGE_VAL, true};
        return extremesOf<S>([&](const Array<S>& v) { return solved(v); }, size_, false, progress_);
    }

    /// Whether A v is small because its terms cancel, and not merely because some rows or columns are small.
    [[nodiscard]] bool cancels(const Array<S>& v) const {
        const auto& a = std::get<Matrix<S>>(a_.matrix());
        double sums = 0;
        double terms = 0;
        for (Index i = 0; i < size_; ++i) {
            const Row<S> row = a.row(i);
            double largest = 1e-300;
            for (Index k = 0; k < row.size; ++k)
                largest = std::max(largest, magnitude(row.value(k)));
            S sum = 0;
            for (Index k = 0; k < row.size; ++k) {
                const S term = row.value(k) / largest * v[row.columns[k]];
                sum += term;
                terms += magnitude(term);
            }
            sums += magnitude(sum);
        }
        return sums <= 1e-8 * terms;
    }

    /// By inverse iteration.
    std::shared_ptr<const Dense> nearNullVector(bool exactlySingular) {
        if (exactlySingular) {
            a_ = nudged(a_, 1e-13 * unit_);
            adjoint_ = hermitian_ ? a_ : adjointOf(a_);
            if (!factorise())
                return nullptr;
        }
        Array<S> v = host::randomUnit<S>(size_);
        for (int step = 0; step < 3; ++step) {
            v = solved(std::move(v));
            const S peak = std::ranges::max(v, {}, [](S value) { return magnitude(value); });
            host::combine(0, v, S{1} / peak, v);
        }
        if (!exactlySingular && !cancels(v))
            return nullptr;
        Dense vector = Dense::column(std::move(v));
        return vector.finite() ? std::make_shared<const Dense>(std::move(vector)) : nullptr;
    }

    Snapshot a_; ///< at least as tall as wide
    bool hermitian_;
    double unit_;
    Progress& progress_;
    Index size_;
    Snapshot adjoint_;
    bool definite_;       ///< until Cholesky's factorisation says otherwise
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
