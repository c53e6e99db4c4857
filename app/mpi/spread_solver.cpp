#include "app/mpi/spread_solver.hpp"

#include "core/base/stopwatch.hpp"
#include "core/solve/attempt.hpp"

#include <format>

namespace nonzero::mpi {
namespace {

const char* typeOf(Method method) {
    constexpr std::array types{KSPGMRES, KSPCG, KSPMINRES, KSPBCGS, KSPGMRES, KSPLSQR, KSPPREONLY};
    return types.at(static_cast<std::size_t>(method));
}

const char* typeOf(Preconditioning kind) {
    constexpr std::array types{PCGAMG, PCNONE, PCJACOBI, PCBJACOBI, PCGAMG};
    return types.at(static_cast<std::size_t>(kind));
}

double normOf(Vec v) {
    return resultOf<double>(VecNorm, v, NORM_2);
}

/// By comparing A u with Aᵀu for a random u.
bool isSymmetric(Mat a, Vec like) {
    const auto u = made<Vec>(VecDuplicate, like);
    const auto image = made<Vec>(VecDuplicate, like);
    check(VecSetRandom(u.get(), nullptr));
    check(MatMultTranspose(a, u.get(), image.get()));
    const double size = normOf(image.get());
    check(VecScale(image.get(), -1));
    check(MatMultAdd(a, u.get(), image.get(), image.get()));
    return normOf(image.get()) <= 1e-12 * size;
}

} // namespace

SpreadSolver::SpreadSolver(const SpreadSystem& system, const SolveOptions& options)
    : system_(system), options_(options), x_(made<Vec>(VecDuplicate, system.b())),
      r_(made<Vec>(VecDuplicate, system.b())) {
    if (options.method > Method::direct || options.method == Method::lsmr)
        throw InputError(std::format("--method {} is not offered here, but -ksp_type takes any of PETSc's",
                                     rowOf(methods, options.method).name));
    check(VecZeroEntries(x_.get()));
}

std::vector<SpreadSolver::Plan> SpreadSolver::plans() const {
    const bool anyKind = options_.preconditioning == Preconditioning::automatic;
    const Preconditioning kind = anyKind ? Preconditioning::amg : options_.preconditioning;
    if (options_.method != Method::automatic)
        return {{options_.method, options_.method == Method::direct ? Preconditioning::none : kind}};
    const auto given = [](const char* name) {
        return resultOf<PetscBool>(PetscOptionsHasName, nullptr, nullptr, name);
    };
    std::vector<Plan> all{{Method::gmres, kind}};
    if (given("-ksp_type"))
        return all;
    if (isSymmetric(system_.a(), system_.b()))
        all.insert(all.begin(), {Method::cg, kind});
    if (anyKind && !given("-pc_type"))
        all.insert(all.end(),
                   {{Method::gmres, Preconditioning::ilu}, {Method::direct, Preconditioning::none}});
    return all;
}

void SpreadSolver::setUp(Plan plan, Report& report) {
    const Stopwatch watch;
    plan_ = plan;
    krylov_.reset();
    krylov_ = made<KSP>(KSPCreate, PETSC_COMM_WORLD);
    KSP krylov = krylov_.get();
    check(KSPSetOperators(krylov, system_.a(), system_.a()));
    check(KSPSetType(krylov, typeOf(plan.method)));
    check(KSPGMRESSetRestart(krylov, options_.restart));
    check(PCSetType(resultOf<PC>(KSPGetPC, krylov),
                    plan.method == Method::direct ? PCLU : typeOf(plan.preconditioning)));
    if (plan.method == Method::direct) // PETSc's own LU does not pivot
        check(PCFactorSetMatSolverType(resultOf<PC>(KSPGetPC, krylov), MATSOLVERMUMPS));
    check(KSPSetFromOptions(krylov));
    if (const std::string type = method(); type == KSPCG || type == KSPGMRES || type == KSPBCGS)
        check(KSPSetNormType(krylov, KSP_NORM_UNPRECONDITIONED));
    check(KSPSetUp(krylov));
    check(KSPSetUpOnBlocks(krylov));
    check(KSPSetReusePreconditioner(krylov, PETSC_TRUE));
    report.setupSeconds += watch.seconds();
}

/// Leaves b - A x in r, and returns by what factor it misses "solved".
double SpreadSolver::measure(Vec x, Report& report) {
    check(MatResidual(system_.a(), system_.b(), x, r_.get()));
    const auto scales = made<Vec>(VecDuplicate, x);
    const auto scaled = made<Vec>(VecDuplicate, x);
    check(MatGetRowMaxAbs(system_.a(), scales.get(), nullptr));
    withValues(scales.get(), [](std::span<double> largest) { std::ranges::replace(largest, 0.0, 1.0); });
    const auto scaledNorm = [&](Vec v) {
        check(VecPointwiseDivide(scaled.get(), v, scales.get()));
        return normOf(scaled.get());
    };
    const auto ratio = [](double part, double whole) { return part == 0 ? 0 : part / whole; };
    report.relativeResidual = ratio(normOf(r_.get()), normOf(system_.b()));
    const double rowwise = ratio(scaledNorm(r_.get()), scaledNorm(system_.b()));
    return isFinite(report.relativeResidual + rowwise)
               ? std::max(report.relativeResidual, rowwise / Attempt::scaledSlack) / options_.rtol
               : HUGE_VAL;
}

/// Corrects x from the true residual while that helps. x never gets worse.
void SpreadSolver::iterate(Index most, Report& report) {
    const auto trial = made<Vec>(VecDuplicate, x_.get());
    const Index end = report.iterations +
                      std::min(most, options_.maxIterations.value_or(std::numeric_limits<Index>::max()) -
                                         report.iterations);
    double excess = measure(x_.get(), report);
    auto reason = KSP_CONVERGED_RTOL;
    for (bool helped = true; excess > 1 && helped && reason > 0 && report.iterations < end;) {
        check(KSPSetTolerances(krylov_.get(), std::clamp(0.9 / excess, 1e-15, 0.5), 0, PETSC_DEFAULT,
                               end - report.iterations));
        check(KSPSolve(krylov_.get(), r_.get(), trial.get()));
        reason = resultOf<KSPConvergedReason>(KSPGetConvergedReason, krylov_.get());
        report.iterations += static_cast<Index>(resultOf<PetscInt>(KSPGetIterationNumber, krylov_.get()));
        check(VecAXPY(trial.get(), 1, x_.get()));
        const double now = measure(trial.get(), report);
        helped = now < 0.7 * excess;
        if (now < excess)
            check(VecCopy(trial.get(), x_.get()));
        excess = now < excess ? now : measure(x_.get(), report);
    }
    report.method = plan_.method;
    report.preconditioning = plan_.preconditioning;
    report.approach = std::format("PETSc's {} with {}", method(), preconditioner());
    report.status = reason > 0 ? Status::precisionLimit : Status::breakdown;
    if (excess <= 1 || report.iterations >= end)
        report.status = excess <= 1 ? Status::solved : Status::iterationLimit;
    if (!report.succeeded())
        report.notes.push_back(
            std::format("{} ended with {}.", report.approach,
                        resultOf<const char*>(KSPGetConvergedReasonString, krylov_.get())));
}

Report SpreadSolver::solve() {
    const Stopwatch watch;
    Report report;
    if (measure(x_.get(), report); !(report.relativeResidual < 1))
        check(VecZeroEntries(x_.get()));
    if (krylov_) { // a new preconditioner costs about as much as some solves
        check(KSPSetOperators(krylov_.get(), system_.a(), system_.a()));
        iterate(3 * freshIterations_ + 10, report);
        report.notes.assign(report.succeeded() ? 0 : 1, "The preconditioner was built anew.");
    }
    const std::vector<Plan> all = report.succeeded() ? std::vector<Plan>() : plans();
    for (std::size_t n = 0;
         n < all.size() && !report.succeeded() && (n == 0 || report.iterations != options_.maxIterations);
         ++n) {
        setUp(all[n], report);
        const Index before = report.iterations;
        iterate(n + 1 < all.size() ? 500 : options_.maxIterations.value_or(10'000), report);
        freshIterations_ = report.iterations - before;
    }
    report.solveSeconds = watch.seconds() - report.setupSeconds;
    return report;
}

Dense SpreadSolver::solution() const {
    VecScatter route = nullptr;
    const auto whole = made<Vec>(VecScatterCreateToZero, x_.get(), &route);
    const Owned<VecScatter> owner(route);
    check(VecScatterBegin(route, x_.get(), whole.get(), INSERT_VALUES, SCATTER_FORWARD));
    check(VecScatterEnd(route, x_.get(), whole.get(), INSERT_VALUES, SCATTER_FORWARD));
    Array<double> x;
    withValues(whole.get(), [&](std::span<double> values) { x.assign(values.begin(), values.end()); });
    return Dense::column(std::move(x));
}

std::string SpreadSolver::method() const {
    return resultOf<KSPType>(KSPGetType, krylov_.get());
}

std::string SpreadSolver::preconditioner() const {
    return resultOf<PCType>(PCGetType, resultOf<PC>(KSPGetPC, krylov_.get()));
}

} // namespace nonzero::mpi
