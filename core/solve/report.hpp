#pragma once

#include "core/base/progress.hpp"
#include "core/solve/options.hpp"

#include <span>
#include <vector>

namespace nonzero {

enum class Status : std::uint8_t {
    solved,
    leastSquares,
    precisionLimit,
    breakdown,
    stagnated,
    iterationLimit,
    singular,
    unsuitable,
    cancelled
};

inline constexpr std::array<Choice<Status>, 9> statuses{{
    {Status::solved, "solved", "Solved"},
    {Status::leastSquares, "least_squares", "Least-squares solution"},
    {Status::precisionLimit, "precision_limit", "At the limit of double precision"},
    {Status::breakdown, "breakdown", "Broke down"},
    {Status::stagnated, "stagnated", "Stagnated"},
    {Status::iterationLimit, "iteration_limit", "Reached the iteration limit"},
    {Status::singular, "singular", "Singular"},
    {Status::unsuitable, "unsuitable", "Unsuitable method"},
    {Status::cancelled, "cancelled", "Cancelled"},
}};

struct Report {
    Status status = Status::unsuitable;
    Method method = Method::automatic; ///< the last one tried
    Preconditioning preconditioning = Preconditioning::none;
    ProductFormat format = ProductFormat::csr;
    std::string approach;                ///< that method in words: "CG with Jacobi", "sparse LU"
    Index iterations = 0;                ///< of all methods tried
    double relativeResidual = 0;         ///< ‖b - A x‖ / ‖b‖, recomputed from the final x
    std::optional<double> backwardError; ///< ‖r‖ / ‖ |A| |x| + |b| ‖, at the limit of precision
    bool oneOfMany = false;              ///< the matrix was found singular, so other x do as well
    double setupSeconds = 0;
    double solveSeconds = 0;
    std::vector<std::string> notes; ///< sentences on what failed and why, and on what x is

    [[nodiscard]] bool succeeded() const {
        return status == Status::solved || status == Status::leastSquares;
    }
};

/// "CG with Jacobi, 187 iterations, relative residual 8.6e-09"
std::string describeOutcome(const Report& report);

/// The share, from 0 to 1, of the tolerance's digits that this relative residual has.
double digitsGained(double residual, double rtol);

/// Watches a solve, and may end it. It is called on the solving thread, about every 10 ms; cancelled() also
/// on others.
class SolveObserver {
public:
    SolveObserver() = default;
    SolveObserver(const SolveObserver&) = delete;
    SolveObserver& operator=(const SolveObserver&) = delete;
    virtual ~SolveObserver() = default;

    virtual void began(const std::string& /*approach*/) {}

    /// Relative residuals: the first one, then one for each iteration or direct correction.
    virtual void progressed(std::span<const double> /*residuals*/) {}

    virtual bool cancelled() { return false; }

    /// Whether a newer system waits. Iterations then end, unless they look like ending soon anyway.
    virtual bool superseded() { return false; }
};

/// Ends a solve when that progress is cancelled.
class Canceller : public SolveObserver {
public:
    explicit Canceller(const Progress& progress) : progress_(progress) {}
    bool cancelled() override { return progress_.cancelled(); }

private:
    const Progress& progress_;
};

} // namespace nonzero
