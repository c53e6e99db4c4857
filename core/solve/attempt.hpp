#pragma once

#include "core/solve/resident_system.hpp"

namespace nonzero {

/// One solve under way: how good x is, and what there is to report. Methods take turns on it.
struct Attempt {
    /// How much looser the test on ‖D r‖ is than the one on ‖r‖.
    static constexpr double scaledSlack = 100;

    /// Rounding alone leaves a smaller part of b than this; an inconsistent system leaves a larger one.
    static constexpr double largePart = 1e-4;

    ResidentSystem& system;
    const SolveOptions& options;
    SolveObserver& observer;
    Facts facts;
    Residual residual;
    Report report;
    bool lightRowsFail = false; ///< x passes only since heavy rows make up most of ‖b‖

    [[nodiscard]] bool leastSquares() const { return !facts.shape.square() || options.damping > 0; }
    [[nodiscard]] bool finished() const { return report.succeeded() || report.status == Status::cancelled; }
    [[nodiscard]] Index iterationLimit() const;

    /// By what factor a residual misses the definition of "solved".
    [[nodiscard]] double excess(const Residual& r) const;
    [[nodiscard]] double excess() const { return excess(residual); }

    void begin(Method method, Preconditioning preconditioning, std::string approach);
    void startFromZero();

    /// Takes the correction if it lowers the excess, or if it is `trusted` and finite. Returns whether
    /// it helped enough to be worth another.
    bool correct(bool trusted);

    /// Sets the status: success if the residual allows it, and else `failure`, with its sentence.
    void conclude(Status failure, const std::string& cause);

    /// Ends the turn of a method that cannot begin.
    void refuse(const std::string& cause);
};

/// Gives an iterative method its turn, and returns why it ended.
Stop iterate(Attempt& attempt, const Recipe& recipe, bool lastResort);

/// Runs the method, and again from the true residual while that helps, until the report counts `limit`
/// iterations.
Stop correctWhileItHelps(Attempt& attempt, Driver& driver, Method method, Index limit, Index patience);

/// Gives factorisations their turn. Returns false, and leaves the status, if none fits in memory.
bool solveDirectly(Attempt& attempt);

/// For an x that passes while light rows fail. All stays as it is unless QR is affordable and sure of its x.
void improveByQr(Attempt& attempt);

} // namespace nonzero
