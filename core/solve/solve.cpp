#include "core/solve/solve.hpp"

#include "core/analysis/consistency.hpp"
#include "core/base/stopwatch.hpp"
#include "core/solve/attempt.hpp"
#include "core/solve/strategy.hpp"

#include <format>

namespace nonzero {
namespace {

/// A least-squares x must be the shortest, so it starts from zero; so does one that is of no use.
void chooseStart(Attempt& attempt) {
    attempt.residual = attempt.system.measure();
    if (attempt.leastSquares() || !(attempt.residual.relative * attempt.options.rtol < 1))
        attempt.startFromZero();
    else if (attempt.excess() > 1 && attempt.residual.relative != 1 && attempt.system.extrapolate())
        attempt.correct(false);
    attempt.observer.progressed({&attempt.residual.relative, 1});
}

/// Whether x is as good as rounding lets any method make it. Of a small matrix, factors can say more.
bool atRoundingLevel(Attempt& attempt) {
    constexpr double rounding = 4 * std::numeric_limits<double>::epsilon();
    return attempt.facts.shape.rows >= easilyFactorised && attempt.residual.relative < Attempt::largePart &&
           attempt.residual.relative > attempt.options.rtol && attempt.system.backwardError() < rounding;
}

/// Whether the way in which one candidate failed rules out another. No method does much better on a Hermitian
/// matrix than CG or MINRES with the same preconditioner.
bool rulesOut(const Recipe& failed, Stop stop, Status status, const Recipe& other) {
    if (status == Status::iterationLimit || status == Status::precisionLimit)
        return true;
    if (stop == Stop::indefinite)
        return other.method == Method::cg;
    return other.preconditioning == failed.preconditioning &&
           (status == Status::unsuitable || (status == Status::stagnated && failed.hermitian()));
}

/// Where QR is cheap, it is left to give the x that comes closest.
bool provedInconsistent(Attempt& attempt) {
    if (attempt.leastSquares())
        return false;
    const Snapshot& system = *attempt.system.snapshot();
    const std::string proof = whyInconsistent(system, attempt.facts, attempt.options.rtol);
    if (proof.empty() || (attempt.facts.shape.rows < easilyFactorised &&
                          (!attempt.facts.resident || qrIsCheap(system, false))))
        return false;
    if (attempt.residual.relative > 1)
        attempt.startFromZero();
    attempt.conclude(Status::singular, "The matrix is singular, and no x matches this b: " + proof + ".");
    attempt.report.notes.emplace_back("The direct method would look for the x that comes closest.");
    return true;
}

/// Where LSMR only saves the time of QR, it must come near QR's accuracy, or leave the system to it.
Stop iterateInPlaceOfQr(Attempt& attempt, const Recipe& recipe) {
    SolveOptions strict = attempt.options;
    strict.rtol = std::min(1e-4 * strict.rtol, 1e-12);
    Attempt trial{attempt.system, strict, attempt.observer, attempt.facts, attempt.residual, attempt.report};
    const Stop stop = iterate(trial, recipe, false);
    attempt.residual = trial.residual;
    attempt.report = trial.report;
    attempt.lightRowsFail = trial.lightRowsFail;
    return stop;
}

/// Returns the place of the last that was tried.
std::size_t tryInTurn(Attempt& attempt, std::span<const Recipe> candidates) {
    std::vector<Recipe> left(candidates.begin(), candidates.end());
    Recipe recipe{};
    while (!left.empty() && !attempt.finished()) {
        recipe = left.front();
        const bool automatic = attempt.options.method == Method::automatic;
        const Stop stop = automatic && attempt.leastSquares() && smallForQr(attempt.facts)
                              ? iterateInPlaceOfQr(attempt, recipe)
                              : iterate(attempt, recipe, !automatic && left.size() == 1);
        if (!attempt.finished() && recipe == candidates.front() && provedInconsistent(attempt))
            break;
        std::erase_if(left, [&](const Recipe& other) {
            return other == recipe || rulesOut(recipe, stop, attempt.report.status, other);
        });
    }
    return std::ranges::find(candidates, recipe) - candidates.begin();
}

void tryCandidates(Attempt& attempt) {
    const SolveOptions& options = attempt.options;
    const Precedent::Situation situation{options,
                                         candidatesFor(*attempt.system.snapshot(), attempt.facts, options),
                                         attempt.facts.diagonallyDominant()};
    const std::span candidates = situation.candidates;
    const Recipe first =
        candidates.empty() ? Recipe{Method::direct, Preconditioning::none, 0} : candidates.front();
    if (const std::string objection = objectionTo(first, attempt.facts, options); !objection.empty()) {
        attempt.begin(first.method, Preconditioning::none, rowOf(methods, first.method).title);
        return attempt.refuse(objection);
    }

    const Index rows = attempt.facts.shape.rows;
    // With nearly all rows empty, no x would come near.
    const bool hollow = rows - attempt.facts.rows.emptyRows <= RowSummary::fewOf(rows);
    if (hollow && options.method == Method::automatic && attempt.excess() > 1) {
        attempt.begin(first.method, Preconditioning::none, rowOf(methods, first.method).title);
        if (provedInconsistent(attempt))
            return;
    }

    Precedent& precedent = attempt.system.experience().precedent;
    const std::size_t start = precedent.startIn(situation);
    std::size_t last = start + tryInTurn(attempt, candidates.subspan(start));
    if (attempt.report.status == Status::singular)
        return;
    if (!attempt.finished() && start < candidates.size() && atRoundingLevel(attempt)) {
        attempt.report.status = Status::precisionLimit;
        return;
    }
    const bool mayFactorise = options.method == Method::automatic || options.method == Method::direct;
    if (!attempt.finished() && mayFactorise && solveDirectly(attempt))
        last = candidates.size();
    else if (!attempt.finished())
        last = tryInTurn(attempt, candidates.first(start));
    if (attempt.report.succeeded())
        precedent.noteSuccess(situation, last);
}

/// An x that passes only by its heavy rows is no answer to stop at.
void pursueLightRows(Attempt& attempt) {
    const auto failing = [&] { return attempt.lightRowsFail && attempt.report.succeeded(); };
    const auto interrupted = [&] { return attempt.observer.cancelled() || attempt.observer.superseded(); };
    if (attempt.options.method == Method::automatic) {
        if (failing() && !interrupted() && attempt.facts.resident)
            improveByQr(attempt);
        if (failing() && !interrupted())
            iterate(attempt, {Method::lsmr, Preconditioning::none, attempt.options.restart}, true);
    }
    if (failing() && interrupted())
        attempt.report.status = Status::cancelled;
}

void addNotes(Attempt& attempt) {
    Report& report = attempt.report;
    if (report.succeeded() && !attempt.leastSquares() && attempt.facts.rows.unbalancedRows == 0 &&
        !std::exchange(report.oneOfMany, true))
        report.notes.emplace_back(
            "Every row sums to zero, so the matrix is singular: this x is one of many.");
    if (report.succeeded() && attempt.lightRowsFail)
        report.notes.push_back(std::format("A few heavy rows make up most of b. With all rows scaled alike, "
                                           "the relative residual is {:.1e}.",
                                           attempt.residual.scaled));
    constexpr Index manyForMultigrid = 100;
    const bool elastic = attempt.facts.hermitian() && attempt.facts.rows.zeroDiagonals == 0 &&
                         attempt.facts.rows.likeSignedRows > attempt.facts.shape.rows / 2;
    if (elastic && report.preconditioning == Preconditioning::amg && report.iterations > manyForMultigrid &&
        !attempt.system.snapshot()->nodes().coordinates)
        report.notes.emplace_back(
            "If this is elasticity, the nodes' coordinates would make multigrid far faster.");
    if (report.status == Status::precisionLimit) {
        report.backwardError = attempt.system.backwardError();
        report.notes.push_back(std::format("This x is the best that was found; its backward error is {:.1e}.",
                                           *report.backwardError));
    }
    if (const ProductFormat wanted = attempt.options.format;
        wanted != ProductFormat::automatic && report.format != wanted)
        report.notes.push_back(
            std::format("The format {} can no longer hold the matrix, so products ran in {}.",
                        rowOf(productFormats, wanted).name, rowOf(productFormats, report.format).name));
}

} // namespace

Report solve(ResidentSystem& system, const SolveOptions& options, SolveObserver& observer) {
    const Stopwatch sinceStart;
    Attempt attempt{system, options, observer, system.prepare(options.damping), {}, {}};
    Report& report = attempt.report;
    system.prepareProducts(options.format, expectedProducts(attempt.facts, options));
    report.setupSeconds = sinceStart.seconds();

    chooseStart(attempt);
    tryCandidates(attempt);
    pursueLightRows(attempt);
    system.countProducts(report.iterations * (report.method == Method::bicgstab ? 2 : 1) + 2, report);
    addNotes(attempt);
    report.relativeResidual = attempt.residual.relative;
    report.solveSeconds = sinceStart.seconds() - report.setupSeconds;
    return report;
}

} // namespace nonzero
