#include "core/solve/driver.hpp"

#include "core/base/stopwatch.hpp"

namespace nonzero {
namespace {

constexpr double batchSeconds = 0.01;
constexpr Index shortestBundle = 8;
constexpr Index longestBundle = 64; ///< GMRES has period² / 2 kernels; beyond this, recording does not pay

/// A solve that newer edits wait for gets this long to show its rate, and may then need this much more.
constexpr double trialSeconds = 0.05;
constexpr double tolerableSeconds = 0.1;

/// Follows the best residual so far.
class Trend {
public:
    void add(double norm) {
        ++iterations_;
        best_ = std::min(best_, norm);
        if (best_ <= milestone_ / 2) {
            milestone_ = best_;
            milestoneAt_ = iterations_;
        }
    }
    [[nodiscard]] Index iterations() const { return iterations_; }
    [[nodiscard]] Index sinceHalving() const { return iterations_ - milestoneAt_; }

    /// At the mean rate so far.
    [[nodiscard]] double iterationsTo(double target) const {
        return best_ < 1 ? iterations_ * std::log(target / best_) / std::log(best_) : HUGE_VAL;
    }

private:
    Index iterations_ = 0;
    double best_ = 1;
    double milestone_ = 1;
    Index milestoneAt_ = 0;
};

Run runOf(const Monitor& monitor) {
    return {monitor.stop, monitor.iterations,
            monitor.iterations > 0 ? monitor.history[(monitor.iterations - 1) % Monitor::historySize]
                                   : HUGE_VAL};
}

} // namespace

Driver::Driver(Device& device, Monitor* monitor, std::unique_ptr<IterativeMethod> method, Steps steps)
    : device_(device), monitor_(monitor), method_(std::move(method)),
      bundle_(steps == Steps::waiting
                  ? 1
                  : groupsOf(steps == Steps::brief ? shortestBundle : 1, method_->period()) *
                        method_->period()),
      records_(steps != Steps::waiting && bundle_ <= longestBundle) {}

Index Driver::queue(Index steps) {
    const Index period = method_->period();
    const Index lead = (period - phase_) % period;
    if (steps > lead + bundle_)
        steps -= (steps - lead) % bundle_;
    for (Index left = steps; left > 0;) {
        if (phase_ != 0 || left < bundle_ || !records_) {
            method_->step(phase_);
            phase_ = (phase_ + 1) % period;
            --left;
            continue;
        }
        if (!replay_)
            replay_ = device_.record([this, period] {
                for (Index step = 0; step < bundle_; ++step)
                    method_->step(step % period);
            });
        replay_();
        left -= bundle_;
    }
    return steps;
}

void Driver::start(const Goal& goal) {
    const Monitor monitor{goal.target, goal.limit, 0, Stop::running, {}};
    upload(device_, monitor_, &monitor, 1);
    method_->start();
    phase_ = 0;
}

Run Driver::step(const std::function<void()>& keep, const std::function<void()>& look) {
    queue(1);
    keep();
    method_->finish();
    look();
    method_->resume();
    return runOf(downloadedItem(device_, monitor_));
}

Run Driver::run(const Goal& goal, SolveObserver& observer) {
    const Stopwatch sinceStart;
    start(goal);
    Monitor monitor{};
    Trend trend;
    std::vector<double> residuals;
    for (Index batch = 1; monitor.running();) {
        const Stopwatch sinceQueueing;
        batch = queue(batch);
        download(device_, &monitor, monitor_, 1);
        const double stepSeconds = sinceQueueing.seconds() / batch;

        residuals.clear();
        while (trend.iterations() < monitor.iterations) {
            const double norm = monitor.history[trend.iterations() % Monitor::historySize];
            trend.add(norm / goal.first);
            residuals.push_back(goal.scale * norm);
        }
        observer.progressed(residuals);
        if (!monitor.running())
            break;

        const double remaining =
            std::min<double>(trend.iterationsTo(goal.target / goal.first), goal.limit - monitor.iterations);
        const bool inTheWay =
            sinceStart.seconds() > trialSeconds && remaining * stepSeconds > tolerableSeconds;
        if (observer.cancelled() || (inTheWay && observer.superseded()))
            monitor.stop = Stop::cancelled;
        else if (trend.sinceHalving() > goal.patience)
            monitor.stop = Stop::stagnated;

        // Products past the end are wasted, and convergence often speeds up, so aim well short of it.
        const double shortOfEnd =
            std::max<double>(remaining / 2, std::min<double>(bundle_, batchSeconds / 50 / stepSeconds));
        const double doubling = std::max<double>(bundle_, trend.iterations());
        batch = static_cast<Index>(std::clamp<double>(
            std::min({shortOfEnd, doubling, batchSeconds / stepSeconds}), 1, Monitor::historySize));
    }
    method_->finish();
    return runOf(monitor);
}

} // namespace nonzero
