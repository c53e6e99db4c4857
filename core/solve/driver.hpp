#pragma once

#include "core/solve/method.hpp"
#include "core/solve/report.hpp"

namespace nonzero {

struct Goal {
    double target;    ///< for the residual's norm
    Index limit;      ///< iterations
    Index patience;   ///< iterations in which the best residual must halve
    double scale;     ///< turns the method's residuals into the observer's
    double first = 1; ///< the norm at the start
};

struct Run {
    Stop stop;
    Index iterations;
    double residual; ///< the last
};

/// Brief steps are recorded several at a time, lengthy ones singly, and those that wait for the host not at
/// all.
enum class Steps : std::uint8_t { brief, lengthy, waiting };

/// Runs any method in batches that grow from one step to about 10 ms, replaying recorded steps. Between
/// batches it reads the monitor, and judges stagnation and cancelling.
class Driver {
public:
    /// `monitor` is the one on the device that the method writes.
    Driver(Device& device, Monitor* monitor, std::unique_ptr<IterativeMethod> method,
           Steps steps = Steps::brief);

    Run run(const Goal& goal, SolveObserver& observer);

    /// For watching: start() and then step() as often as wanted. `look` is called while d is up to date, and
    /// must leave d as `keep`, which comes just before, found it.
    void start(const Goal& goal);
    Run step(const std::function<void()>& keep, const std::function<void()>& look);

    /// For when the memory that steps use has moved.
    void forgetRecording() { replay_ = nullptr; }

private:
    /// Queues about `steps` steps, and returns how many.
    Index queue(Index steps);

    Device& device_;
    Monitor* monitor_;
    std::unique_ptr<IterativeMethod> method_;
    Index bundle_; ///< steps in the recording: a whole number of periods
    bool records_;
    std::function<void()> replay_;
    Index phase_ = 0;
};

} // namespace nonzero
