#include "core/base/stopwatch.hpp"
#include "core/base/units.hpp"
#include "core/solve/attempt.hpp"

#include <format>

namespace nonzero {
namespace {

/// A, with λI below it.
Snapshot dampedSystem(const Snapshot& system, double damping) {
    return system.visit([&]<class S>(const Matrix<S>& a) {
        const Shape shape = a.shape();
        const Index rows = checkedCount(std::int64_t{shape.rows} + shape.columns, "rows");
        Array<Index> lengths(rows, 1);
        for (Index i = 0; i < shape.rows; ++i)
            lengths[i] = a.row(i).size;
        const auto write = [&](Index i, Index* columns, S* values) {
            const Index below = i - shape.rows;
            const S lambda = damping;
            const Row<S> row = below < 0 ? a.row(i) : Row<S>{&below, &lambda, 1};
            for (Index k = 0; k < row.size; ++k) {
                columns[k] = row.columns[k];
                values[k] = row.value(k);
            }
        };
        return Snapshot(Matrix<S>({rows, shape.columns}, lengths, true, write));
    });
}

/// With damping, -λx goes on below it, for the rows of λI.
Dense residualFor(const Attempt& attempt) {
    Dense r = attempt.system.unitResidual();
    const auto append = [&, sizes = attempt.system.sizes()]<class S>(Array<S>& values) {
        const Dense x = attempt.system.solution();
        for (const S value : std::get<Array<S>>(x.values))
            values.push_back(-sizes.damping * sizes.perResidual(value));
        r.shape.rows += x.shape.rows;
    };
    if (attempt.options.damping > 0)
        std::visit(append, r.values);
    return r;
}

/// Whether x is the exact answer to a system that differs from this one only by rounding.
bool isBackwardStable(const Attempt& attempt) {
    constexpr double rounding = 1e-12;
    return attempt.residual.normal <= attempt.options.rtol || attempt.system.backwardError() < rounding;
}

/// Solves from zero, so that x does not depend on what came before, and refines while that helps. If the
/// matrix is singular, or the factors unstable, and that ends worse than the x there was, that one stays.
void refine(Attempt& attempt, Factors& factors) {
    const double before = attempt.excess();
    const Dense kept = attempt.system.solution();
    attempt.startFromZero();
    for (bool first = true, helped = true; helped && attempt.excess() > 1 && !attempt.observer.cancelled();
         first = false) {
        const Stopwatch solving;
        attempt.system.setCorrection(factors.solve(residualFor(attempt)));
        constexpr double allDigits = 16;
        attempt.system.experience().factorsUpkeep.noteRun(true, 1, allDigits, solving.seconds());
        helped = attempt.correct(first) || first;
        attempt.observer.progressed({&attempt.residual.relative, 1});
    }
    const bool unique = attempt.leastSquares() || factors.conditioning() == Conditioning::regular;
    const bool trusted = unique && isBackwardStable(attempt);
    if (attempt.excess() > std::max(1.0, before) && !trusted) {
        attempt.system.setSolution(kept);
        attempt.residual = attempt.system.measure();
    }
    if (attempt.observer.cancelled())
        throw Cancelled();
}

/// By GMRES on the factors of the matrix before the edit, for as long as that is faster than new ones.
bool solveWithEarlierFactors(Attempt& attempt) {
    const KeptFactors& kept = attempt.system.experience().factors;
    Upkeep& upkeep = attempt.system.experience().factorsUpkeep;
    if (!kept.factors || kept.fits(*attempt.system.snapshot()) || attempt.leastSquares() ||
        kept.factors->conditioning() != Conditioning::regular || upkeep.overdue())
        return false;
    attempt.begin(Method::direct, Preconditioning::none,
                  std::format("GMRES on the kept {}", kept.factoriser->title));
    const Stopwatch iterating;
    const Index before = attempt.report.iterations;
    const double digits = std::log10(std::max(attempt.excess(), 1.0));
    const Index steps = std::min(upkeep.allowance(digits), attempt.iterationLimit() - before);
    const Recipe recipe{Method::gmres, Preconditioning::factors, attempt.options.restart};
    correctWhileItHelps(attempt, attempt.system.setUp(recipe, [] {}).driver, Method::gmres, before + steps,
                        recipe.restart);
    upkeep.noteRun(false, attempt.report.iterations - before, digits, iterating.seconds());
    return attempt.excess() <= 1;
}

/// Null if the matrix has no such factors. Those that are kept lend their analysis.
Factors* factorise(Attempt& attempt, const Factoriser& factoriser) {
    Experience& experience = attempt.system.experience();
    KeptFactors& kept = experience.factors;
    SnapshotPointer system = attempt.system.snapshot();
    if (attempt.options.damping > 0)
        system = std::make_shared<const Snapshot>(dampedSystem(*system, attempt.options.damping));
    if (kept.factoriser != &factoriser || !kept.fits(*system)) {
        const Stopwatch settingUp;
        auto earlier = std::exchange(kept, {}).factors;
        kept = {factoriseAside(factoriser, system, std::move(earlier), attempt.observer), &factoriser,
                system};
        attempt.report.setupSeconds += settingUp.seconds();
        experience.factorsUpkeep.noteBuilt(settingUp.seconds());
    }
    return kept.factors.get();
}

bool onlyRoundingIsLeft(const Attempt& attempt, const Factoriser& factoriser) {
    return factoriser.pivots || attempt.residual.relative < Attempt::largePart;
}

void conclude(Attempt& attempt, bool nearlySingular) {
    if (nearlySingular && !attempt.leastSquares() &&
        (attempt.residual.relative > Attempt::largePart || !isBackwardStable(attempt)))
        attempt.conclude(Status::singular, "The matrix is singular, and no x matches this b.");
    else
        attempt.conclude(Status::precisionLimit,
                         "The matrix is too ill-conditioned for this tolerance in double precision.");
    attempt.report.oneOfMany = nearlySingular && attempt.report.succeeded();
    if (attempt.report.oneOfMany)
        attempt.report.notes.emplace_back(
            attempt.leastSquares()
                ? "The matrix lacks full rank, or very nearly: this x is the shortest, and one of many."
                : "The matrix is singular or very nearly so: this x is one of many.");
}

} // namespace

bool solveDirectly(Attempt& attempt) try {
    const Report before = attempt.report;
    if (solveWithEarlierFactors(attempt)) {
        conclude(attempt, false);
        return true;
    }
    // A matrix that had no Cholesky factor is unlikely to have one after an edit, and LU's analysis would be
    // lost.
    const Factoriser* const last = attempt.system.experience().factors.factoriser;
    bool factorised = false;
    bool nearlySingular = false;
    for (const Factoriser& factoriser : attempt.leastSquares() ? factorisers().last(1) : factorisers()) {
        if (!factoriser.suits(attempt.facts) || (!factoriser.pivots && last != nullptr && last->pivots))
            continue;
        attempt.begin(Method::direct, Preconditioning::none, factoriser.title);
        try {
            Factors* const factors = factorise(attempt, factoriser);
            if (factors == nullptr)
                continue;
            factorised = true;
            nearlySingular = nearlySingular || factors->conditioning() != Conditioning::regular;
            // LSMR finds the shortest x without having to know the rank.
            if (factors->conditioning() == Conditioning::rankGuessed && attempt.leastSquares() &&
                before.method != Method::lsmr) {
                attempt.startFromZero();
                iterate(attempt, {Method::lsmr, Preconditioning::none, 0}, false);
                if (attempt.finished())
                    return true;
                attempt.begin(Method::direct, Preconditioning::none, factoriser.title);
            }
            refine(attempt, *factors);
            if (attempt.excess() <= 1 || (!nearlySingular && onlyRoundingIsLeft(attempt, factoriser)))
                break;
        } catch (const FactorsTooLarge&) {
            attempt.report.notes.push_back(
                std::format("The factors of {} would not fit in memory.", factoriser.title));
            if (factorised)
                break;
            if (!before.approach.empty())
                attempt.begin(before.method, before.preconditioning, before.approach);
            return false;
        }
    }
    conclude(attempt, nearlySingular);
    return true;
} catch (const Cancelled&) {
    attempt.conclude(Status::cancelled, "");
    return true;
}

void improveByQr(Attempt& attempt) {
    static constexpr Factoriser affordableQr{
        "QR", true, nullptr,
        [](const Snapshot& system, std::unique_ptr<Factors>) { return factoriseBordered(system, 1e12); }};
    const Dense kept = attempt.system.solution();
    const Report before = attempt.report;
    const auto succeeds = [&] {
        try {
            attempt.begin(Method::direct, Preconditioning::none, affordableQr.title);
            Factors* const factors = factorise(attempt, affordableQr);
            if (factors != nullptr)
                refine(attempt, *factors);
            return factors != nullptr && attempt.excess() <= 1;
        } catch (const FactorsTooLarge&) {
            return false;
        } catch (const Cancelled&) {
            return false;
        }
    };
    attempt.lightRowsFail = !succeeds();
    if (!attempt.lightRowsFail)
        return conclude(attempt, false);
    attempt.system.setSolution(kept);
    attempt.residual = attempt.system.measure();
    attempt.report = before;
}

} // namespace nonzero
