#include "core/solve/attempt.hpp"

namespace nonzero {

Index Attempt::iterationLimit() const {
    return options.maxIterations.value_or(static_cast<Index>(std::clamp(10.0 * facts.shape.rows, 1e3, 1e9)));
}

double Attempt::excess(const Residual& r) const {
    if (!isFinite(r.relative + r.scaled))
        return HUGE_VAL;
    const double exactly = facts.shape.square() ? std::max(r.relative, r.scaled / scaledSlack) : r.relative;
    return std::min(exactly, r.strictNormal) / options.rtol;
}

void Attempt::begin(Method method, Preconditioning preconditioning, std::string approach) {
    report.method = method;
    report.preconditioning = preconditioning;
    report.approach = std::move(approach);
    observer.began(report.approach);
}

void Attempt::startFromZero() {
    system.forgetSolution();
    residual = system.measure();
}

bool Attempt::correct(bool trusted) {
    const double before = excess();
    const Residual after = system.measureCorrected();
    if (excess(after) < (trusted ? HUGE_VAL : before)) {
        system.acceptCorrected();
        residual = after;
    } else {
        residual = system.measure();
    }
    return excess() < before / 2;
}

void Attempt::conclude(Status failure, const std::string& cause) {
    // With heavy rows, rounding alone can fail the strict test.
    if (excess() <= 1 || (failure == Status::precisionLimit && residual.normal <= options.rtol)) {
        report.status =
            excess({residual.relative, residual.scaled}) <= 1 ? Status::solved : Status::leastSquares;
        return;
    }
    report.status = failure;
    if (failure != Status::cancelled)
        report.notes.push_back(cause);
}

void Attempt::refuse(const std::string& cause) {
    report.status = Status::unsuitable;
    report.notes.push_back(cause);
}

} // namespace nonzero
