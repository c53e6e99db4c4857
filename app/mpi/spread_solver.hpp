#pragma once

#include "app/cli/commands.hpp"
#include "app/mpi/measures.hpp"
#include "core/io/cluster_export.hpp"

#include <nlohmann/json.hpp>

namespace nonzero::mpi {

inline constexpr Index trialIterations = 500; ///< of a plan that another follows
inline constexpr Index lastIterations = 10'000;

inline constexpr auto preconditionerTypes =
    std::to_array<std::pair<Preconditioning, const char*>>({{Preconditioning::none, PCNONE},
                                                            {Preconditioning::jacobi, PCJACOBI},
                                                            {Preconditioning::ilu, PCBJACOBI},
                                                            {Preconditioning::amg, PCGAMG}});

template <class Types, class Id>
const char* typeIn(const Types& types, Id id) {
    return std::ranges::find(types, id, &Types::value_type::first)->second;
}

/// Nonzero's name for one of PETSc's types, if it has one.
template <class Types, class Table>
std::string nameIn(const Types& types, const Table& table, const std::string& type) {
    const auto row = std::ranges::find(types, type, &Types::value_type::second);
    return row != types.end() ? rowOf(table, row->first).name : type;
}

inline bool failedBy(PC preconditioner, PCFailedReason reason) {
    return onAnyRank(resultOf<PCFailedReason>(PCGetFailedReason, preconditioner) == reason);
}

/// The user's -mat_mumps options are read later, and overrule these.
inline void configureMumps(PC factorisation, int sparePercent) {
    constexpr int workspaceControl = 14;
    constexpr int nullPivotControl = 24;
    if (resultOf<MatSolverType>(PCFactorGetMatSolverType, factorisation) != std::string_view(MATSOLVERMUMPS))
        return;
    check(PCFactorSetUpMatSolverType(factorisation));
    Mat factors = resultOf<Mat>(PCFactorGetMatrix, factorisation);
    check(MatMumpsSetIcntl(factors, workspaceControl, sparePercent));
    check(MatMumpsSetIcntl(factors, nullPivotControl, 1)); // for consistent singular systems
}

inline bool given(const char* option) {
    return resultOf<PetscBool>(PetscOptionsHasName, nullptr, nullptr, option) != PETSC_FALSE;
}

/// PETSc's solvers under Nonzero's definition of "solved". It keeps x and the preconditioner between solves.
class SpreadSolver {
public:
    /// Throws InputError for a method that PETSc is not asked for.
    SpreadSolver(const SpreadSystem& system, const SolveOptions& options)
        : system_(system), options_(options), x_(system.newVector()), r_(system.newVector()) {
        if (options.method != Method::automatic && !runsOnCluster(options.method))
            throw InputError(
                std::format("--method {} is not offered here, but -ksp_type takes any of PETSc's",
                            rowOf(methods, options.method).name));
        check(VecZeroEntries(x_.get()));
    }

    Report solve() {
        const Stopwatch watch;
        const bool wasReady = krylov_ && objectionTo(plan_).empty();
        symmetric_ = isSymmetric(system_);
        zeroOnDiagonal_ = hasZeroOnDiagonal(system_);
        Report report;
        report.relativeResidual = measure(system_, x_.get(), r_.get(), options_.rtol).relative;
        if (!(report.relativeResidual < 1)) {
            check(VecZeroEntries(x_.get()));
            report.relativeResidual = 1;
        }
        if (wasReady && objectionTo(plan_).empty())
            tryKeptPreconditioner(report);
        if (!report.succeeded())
            tryPlans(report);
        report.approach = approach();
        report.solveSeconds = watch.seconds() - report.setupSeconds;
        return report;
    }

    /// On rank 0; empty on the others.
    [[nodiscard]] Dense solution() const {
        VecScatter route = nullptr;
        const auto whole = made<Vec>(VecScatterCreateToZero, x_.get(), &route);
        const Owned<VecScatter> owner(route);
        check(VecScatterBegin(route, x_.get(), whole.get(), INSERT_VALUES, SCATTER_FORWARD));
        check(VecScatterEnd(route, x_.get(), whole.get(), INSERT_VALUES, SCATTER_FORWARD));
        Array<double> x;
        withValues(whole.get(), [&](std::span<double> values) { x.assign(values.begin(), values.end()); });
        return Dense::column(std::move(x));
    }

    /// Of the method and the preconditioner that were used last: PETSc's, and Nonzero's where it has any.
    [[nodiscard]] cli::Json names() const {
        const std::string applied = methodType() == KSPPREONLY ? PCNONE : preconditionerType();
        return {{"method", nameIn(clusterMethods, methods, methodType())},
                {"preconditioner", nameIn(preconditionerTypes, preconditionings, applied)},
                {"ksp_type", methodType()},
                {"pc_type", preconditionerType()}};
    }

private:
    struct Plan {
        Method method;
        Preconditioning preconditioning;
    };

    [[nodiscard]] PC preconditioner() const { return resultOf<PC>(KSPGetPC, krylov_.get()); }
    [[nodiscard]] std::string methodType() const { return resultOf<KSPType>(KSPGetType, krylov_.get()); }
    [[nodiscard]] std::string preconditionerType() const {
        return resultOf<PCType>(PCGetType, preconditioner());
    }
    [[nodiscard]] std::string approach() const {
        return std::format("PETSc's {} with {}", methodType(), preconditionerType());
    }

    [[nodiscard]] std::vector<Plan> plans() const {
        const Plan direct{Method::direct, Preconditioning::none};
        const bool anyKind = options_.preconditioning == Preconditioning::automatic;
        const Preconditioning best = zeroOnDiagonal_ ? Preconditioning::jacobi : Preconditioning::amg;
        const Preconditioning kind = anyKind ? best : options_.preconditioning;
        if (options_.method != Method::automatic)
            return {options_.method == Method::direct ? direct : Plan{options_.method, kind}};
        std::vector<Plan> all{{Method::gmres, kind}};
        if (given("-ksp_type"))
            return all;
        if (symmetric_ && !zeroOnDiagonal_)
            all.insert(all.begin(), {Method::cg, kind});
        if (!anyKind || given("-pc_type"))
            return all;
        if (!zeroOnDiagonal_)
            all.push_back({Method::gmres, Preconditioning::ilu});
        all.push_back(direct);
        return all;
    }

    /// Empty if there is none. PETSc would fail on some ranks alone, which ends the run.
    [[nodiscard]] std::string objectionTo(Plan plan) const {
        const bool factorises =
            plan.preconditioning == Preconditioning::amg || plan.preconditioning == Preconditioning::ilu;
        if (zeroOnDiagonal_ && factorises && !given("-pc_type"))
            return std::format("{} does not suit this matrix: its diagonal has a zero.",
                               rowOf(preconditionings, plan.preconditioning).title);
        if (!symmetric_ && (plan.method == Method::cg || plan.method == Method::minres) &&
            !given("-ksp_type"))
            return std::format("{} does not suit this matrix: it is not symmetric.",
                               rowOf(methods, plan.method).title);
        return "";
    }

    void createKrylov(Plan plan) {
        plan_ = plan;
        krylov_.reset();
        krylov_ = made<KSP>(KSPCreate, PETSC_COMM_WORLD);
        KSP krylov = krylov_.get();
        check(KSPSetOperators(krylov, system_.a(), system_.a()));
        check(KSPSetType(krylov, typeIn(clusterMethods, plan.method)));
        check(KSPGMRESSetRestart(krylov, options_.restart));
        check(KSPSetTolerances(krylov, PETSC_DEFAULT, 0, PETSC_DEFAULT, PETSC_DEFAULT));
        check(PCSetType(preconditioner(), plan.method == Method::direct
                                              ? PCLU
                                              : typeIn(preconditionerTypes, plan.preconditioning)));
        if (plan.method == Method::direct) // PETSc's own LU does not pivot
            check(PCFactorSetMatSolverType(preconditioner(), MATSOLVERMUMPS));
        check(KSPSetFromOptions(krylov));
        if (const std::string type = methodType(); (type == KSPCG || type == KSPGMRES || type == KSPBCGS) &&
                                                   !given("-ksp_pc_side") && !given("-ksp_norm_type"))
            check(KSPSetNormType(krylov, KSP_NORM_UNPRECONDITIONED));
    }

    void setUp(Plan plan, Report& report) {
        const Stopwatch watch;
        // Pivoting may take more room than MUMPS foresees, and it does not ask for more by itself.
        for (const int sparePercent : {50, 400, 3200}) {
            createKrylov(plan);
            if (!objectionTo(plan).empty())
                break;
            const bool mumps = plan.method == Method::direct && preconditionerType() == PCLU;
            if (mumps)
                configureMumps(preconditioner(), sparePercent);
            check(KSPSetUp(krylov_.get()));
            check(KSPSetUpOnBlocks(krylov_.get()));
            check(KSPSetReusePreconditioner(krylov_.get(), PETSC_TRUE));
            if (!mumps || !failedBy(preconditioner(), PC_FACTOR_OUTMEMORY))
                break;
        }
        report.setupSeconds += watch.seconds();
    }

    /// Corrects x from the true residual while that helps. x never gets worse.
    void iterate(Index most, Report& report) {
        const auto trial = system_.newVector();
        const auto residualOf = [&](Vec x) { return measure(system_, x, r_.get(), options_.rtol); };
        const Index end = report.iterations +
                          std::min(most, options_.maxIterations.value_or(std::numeric_limits<Index>::max()) -
                                             report.iterations);
        Residual residual = residualOf(x_.get());
        auto reason = KSP_CONVERGED_RTOL;
        for (bool helped = true; residual.excess > 1 && helped && reason > 0 && report.iterations < end;) {
            check(KSPSetTolerances(krylov_.get(), std::clamp(0.9 / residual.excess, 1e-15, 0.5),
                                   PETSC_DEFAULT, PETSC_DEFAULT, end - report.iterations));
            check(KSPSolve(krylov_.get(), r_.get(), trial.get()));
            reason = resultOf<KSPConvergedReason>(KSPGetConvergedReason, krylov_.get());
            report.iterations += static_cast<Index>(resultOf<PetscInt>(KSPGetIterationNumber, krylov_.get()));
            check(VecAXPY(trial.get(), 1, x_.get()));
            const Residual now = residualOf(trial.get());
            helped = now.excess < 0.7 * residual.excess;
            if (now.excess < residual.excess)
                check(VecCopy(trial.get(), x_.get()));
            residual = now.excess < residual.excess ? now : residualOf(x_.get());
        }
        report.relativeResidual = residual.relative;
        report.backwardError.reset();
        report.status = residual.excess <= 1 ? Status::solved : Status::iterationLimit;
        if (report.succeeded())
            return;
        report.notes.push_back(approach() +
                               (report.iterations >= end ? " reached its limit." : explain(reason, report)));
    }

    /// Sets the status of a failure, and returns the end of a sentence on it.
    std::string explain(KSPConvergedReason reason, Report& report) const {
        const bool zeroPivot = failedBy(preconditioner(), PC_FACTOR_STRUCT_ZEROPIVOT) ||
                               failedBy(preconditioner(), PC_FACTOR_NUMERIC_ZEROPIVOT);
        if (reason > 0 && report.relativeResidual < Attempt::largePart) {
            report.status = Status::precisionLimit;
            report.backwardError = backwardError(system_, x_.get(), r_.get());
        } else if (preconditionerType() == PCLU && (reason > 0 || zeroPivot)) {
            report.status = Status::singular;
            return " found the matrix singular, or very nearly so.";
        } else {
            report.status = reason > 0 ? Status::stagnated : Status::breakdown;
        }
        return reason > 0 ? " could not lower the true residual further."
                          : std::format(" ended with {}.",
                                        resultOf<const char*>(KSPGetConvergedReasonString, krylov_.get()));
    }

    /// A new preconditioner costs about as much as a few solves.
    void tryKeptPreconditioner(Report& report) {
        check(KSPSetOperators(krylov_.get(), system_.a(), system_.a()));
        iterate(3 * freshIterations_ + 10, report);
        if (!report.succeeded())
            report.notes = {"The preconditioner was built anew."};
    }

    void tryPlans(Report& report) {
        const std::vector<Plan> all = plans();
        for (const Plan& plan : all) {
            setUp(plan, report);
            if (const std::string objection = objectionTo(plan); !objection.empty()) {
                report.status = Status::unsuitable;
                report.notes.push_back(objection);
                return;
            }
            const Index before = report.iterations;
            iterate(&plan != &all.back() ? trialIterations : options_.maxIterations.value_or(lastIterations),
                    report);
            freshIterations_ = report.iterations - before;
            if (report.succeeded() || report.iterations == options_.maxIterations)
                return;
        }
    }

    const SpreadSystem& system_;
    SolveOptions options_;
    Owned<Vec> x_;
    Owned<Vec> r_;
    Owned<KSP> krylov_;
    Plan plan_{};
    bool symmetric_ = false;
    bool zeroOnDiagonal_ = false;
    Index freshIterations_ = 0; ///< with the preconditioner when it was new
};

} // namespace nonzero::mpi
