#pragma once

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

    struct Names {
        std::string method;
        std::string preconditioner;
    };

    /// Of those that were used last, as PETSc names them.
    [[nodiscard]] Names types() const;
    /// The same, with Nonzero's names where it has any.
    [[nodiscard]] Names names() const;

private:
    struct Plan {
        Method method;
        Preconditioning preconditioning;
    };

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
