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

    // As PETSc names those that were used last.
    [[nodiscard]] std::string method() const;
    [[nodiscard]] std::string preconditioner() const;

private:
    struct Plan {
        Method method;
        Preconditioning preconditioning;
    };

    [[nodiscard]] std::vector<Plan> plans() const;
    void setUp(Plan plan, Report& report);
    void iterate(Index most, Report& report);
    double measure(Vec x, Report& report);

    const SpreadSystem& system_;
    SolveOptions options_;
    Owned<Vec> x_;
    Owned<Vec> r_;
    Owned<KSP> krylov_;
    Plan plan_{};
    Index freshIterations_ = 0; ///< with the preconditioner when it was new
};

} // namespace nonzero::mpi
