#pragma once

#include "core/device/device.hpp"

namespace nonzero {

/// The mean time of `count` runs of the work that `queue` queues.
double secondsEach(Device& device, const std::function<void()>& queue, int count);

/// A quick figure: after one run to warm up, the best of a few batches that take a fraction of a millisecond.
double secondsEach(Device& device, const std::function<void()>& queue);

/// What sets a product's cost in a solve apart from its time alone.
struct Contender {
    std::size_t bytes;
    bool launchesMore; ///< than its rivals
    bool fusesEpilogue;
};

/// The figure by which formats are ranked, in seconds. `best` is the lowest so far.
double costInSolve(Device& device, const std::function<void()>& queue, Contender contender, double best);

struct Spread {
    double low; ///< the first decile
    double median;
    double high;
};

/// A careful figure, from batches of about 2 ms; fewer of them for slow work.
Spread spreadOf(Device& device, const std::function<void()>& queue);

} // namespace nonzero
