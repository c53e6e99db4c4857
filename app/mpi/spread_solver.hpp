#pragma once

#include "app/cli/commands.hpp"
#include "app/mpi/spread_system.hpp"
#include "core/solve/report.hpp"

namespace nonzero::mpi {

/// PETSc's solvers under Nonzero's definition of "solved". It keeps x and the preconditioner between solves.
class SpreadSolver {
public:
    /// Throws InputError for a method that PETSc is not asked for.
    SpreadSolver(const SpreadSystem& system, const SolveOptions& options);

    Report solve();

    /// On rank 0; empty on the others.
    [[nodiscard]] Dense solution() const;

    /// Of the method and the preconditioner that were used last: PETSc's, and Nonzero's where it has any.
    [[nodiscard]] cli::Json names() const;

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
    [[nodiscard]] std::vector<Plan> plans() const;
    [[nodiscard]] std::string objectionTo(Plan plan) const;
    [[nodiscard]] std::string approach() const;
    void createKrylov(Plan plan);
    void setUp(Plan plan, Report& report);
    void iterate(Index most, Report& report);
    std::string explain(KSPConvergedReason reason, Report& report) const;
    void tryKeptPreconditioner(Report& report);
    void tryPlans(Report& report);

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
