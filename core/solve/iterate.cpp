#include "core/base/stopwatch.hpp"
#include "core/base/units.hpp"
#include "core/solve/attempt.hpp"
#include "core/solve/strategy.hpp"

#include <format>

namespace nonzero {
namespace {

/// The reduction of ‖r‖ to ask for. The `certain` one is enough even if all of r lies in the weakest row.
double targetFor(const Attempt& attempt, bool certain) {
    const Residual& residual = attempt.residual;
    const double scaledGoal = Attempt::scaledSlack * attempt.options.rtol;
    double target = attempt.options.rtol / residual.relative;
    if (certain && !attempt.leastSquares() && residual.scaled > scaledGoal)
        target = std::min(target, scaledGoal / residual.scaledBound);
    return certain ? std::clamp(target / 4, 1e-100, 0.25) : target;
}

/// A heavy equation makes up most of ‖b‖, so a rectangular system can pass while the others do not hold. LSMR
/// then goes on, for as long as it gains, until they do.
void satisfyLightRows(Attempt& attempt, Driver& driver, Index patience) {
    constexpr double heavy = 10; // ‖A‖_F over what it would be with entries of the usual size
    const Residual& residual = attempt.residual;
    const double goal = std::max(attempt.options.rtol, 1e-10);
    if (residual.relative > attempt.options.rtol || residual.scaled <= goal ||
        residual.strictNormal < heavy * residual.normal)
        return;
    Index& done = attempt.report.iterations;
    attempt.lightRowsFail = true;
    const Index steps = attempt.iterationLimit() - done;
    if (steps <= 0)
        return;
    const double target = std::clamp(goal / residual.scaledBound / 4, 1e-100, 0.25);
    const Run run = driver.run({target, steps, patience, residual.relative}, attempt.observer);
    done += run.iterations;
    const Residual after = attempt.system.measureCorrected();
    if (attempt.excess(after) <= 1 && after.scaled < residual.scaled)
        attempt.system.acceptCorrected();
    attempt.residual = attempt.system.measure();
    attempt.lightRowsFail = run.stop != Stop::converged && residual.scaled > goal;
}

/// Nothing if an old preconditioner has had its chance, and should make way for a new one.
std::optional<Stop> setUpAndIterate(Attempt& attempt, const Recipe& recipe, Index patience) {
    Upkeep& upkeep = attempt.system.experience().upkeep;
    const Stopwatch settingUp;
    const auto [driver, built, exact] = attempt.system.setUp(recipe, [&] {
        if (attempt.observer.cancelled())
            throw Cancelled();
    });
    attempt.report.setupSeconds += settingUp.seconds();
    if (built)
        upkeep.noteBuilt(settingUp.seconds());

    const Stopwatch iterating;
    const Index before = attempt.report.iterations;
    const Index most = attempt.iterationLimit();
    const double digits = std::log10(std::max(attempt.excess(), 1.0));
    const Index limit = exact ? most : before + std::min(most - before, upkeep.allowance(digits));
    const Stop stop = correctWhileItHelps(attempt, driver, recipe.method, limit, patience);
    if (!attempt.facts.shape.square() && stop != Stop::cancelled)
        satisfyLightRows(attempt, driver, patience);
    upkeep.noteRun(exact, attempt.report.iterations - before, digits - std::log10(attempt.excess()),
                   iterating.seconds());
    const bool over =
        exact || attempt.excess() <= 1 || stop == Stop::cancelled || attempt.report.iterations >= most;
    return over ? std::optional(stop) : std::nullopt;
}

std::pair<Status, const char*> meaningOf(Stop stop) {
    switch (stop) {
    case Stop::limit:
        return {Status::iterationLimit, "reached the limit"};
    case Stop::breakdown:
        return {Status::breakdown, "broke down"};
    case Stop::indefinite:
        return {Status::breakdown, "found the matrix not to be definite"};
    case Stop::inconsistent:
        return {Status::singular, "found the matrix singular, and no x to match this b,"};
    case Stop::diverged:
        return {Status::breakdown, "diverged"};
    case Stop::stagnated:
        return {Status::stagnated, "stagnated"};
    case Stop::cancelled:
        return {Status::cancelled, ""};
    case Stop::running:
    case Stop::converged:
        break;
    }
    return {Status::precisionLimit, "could not lower the true residual further"};
}

} // namespace

Stop correctWhileItHelps(Attempt& attempt, Driver& driver, Method method, Index limit, Index patience) {
    Report& report = attempt.report;
    Stop stop = Stop::limit;
    for (bool certain = attempt.residual.relative <= attempt.options.rtol;
         attempt.excess() > 1 && report.iterations < limit; certain = true) {
        const Run run = driver.run(
            {targetFor(attempt, certain), limit - report.iterations, patience, attempt.residual.relative},
            attempt.observer);
        report.iterations += run.iterations;
        stop = run.stop;
        // The first pass aims at ‖r‖ alone. CG lowers the error at every step, whatever the residual does.
        const bool firstGoalMet = stop == Stop::converged && !certain;
        const bool interrupted = stop == Stop::limit || stop == Stop::cancelled;
        const bool helped = attempt.correct(
            firstGoalMet || (interrupted && (method == Method::cg || method == Method::lsmr)));
        if (interrupted || stop == Stop::indefinite || stop == Stop::inconsistent || stop == Stop::diverged ||
            !(helped || firstGoalMet))
            break;
        stop = Stop::limit;
    }
    return stop;
}

Stop iterate(Attempt& attempt, const Recipe& recipe, bool lastResort) {
    attempt.begin(recipe.method, isSplitting(recipe.method) ? Preconditioning::none : recipe.preconditioning,
                  describeRecipe(recipe));
    const Index before = attempt.report.iterations;
    std::optional<Stop> stop;
    try {
        const Index patience =
            patienceFor(recipe, attempt.facts, attempt.system.snapshot()->entries(), lastResort);
        for (bool renew = attempt.system.experience().upkeep.overdue(); !stop; renew = true) {
            if (renew)
                attempt.system.dropPreconditioner();
            stop = setUpAndIterate(attempt, recipe, patience);
        }
    } catch (const Unsuitable& reason) {
        attempt.refuse(
            std::format("{} does not suit this matrix: {}.", describePreconditioner(recipe), reason.what()));
        return Stop::breakdown;
    } catch (const Cancelled&) {
        stop = Stop::cancelled;
    }
    auto [status, what] = meaningOf(*stop);
    if (*stop == Stop::breakdown && recipe.method == Method::minres &&
        recipe.preconditioning == Preconditioning::amg)
        what = "found the preconditioner not to be definite";
    attempt.conclude(status,
                     std::format("{} {} after {}.", attempt.report.approach, what,
                                 formatCount(attempt.report.iterations - before, "iteration", "iterations")));
    return *stop;
}

} // namespace nonzero
