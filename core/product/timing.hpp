#pragma once

#include "core/device/device.hpp"

namespace nonzero {

/// The mean time of `count` runs of the work that `queue` queues.
double secondsEach(Device& device, const std::function<void()>& queue, int count);

/// A quick figure: after one run to warm up, the best of a few batches that take a fraction of a millisecond.
double secondsEach(Device& device, const std::function<void()>& queue);

/// A short kernel runs while the next is launched, so `secondsEach` misses the time to read its bytes. A
/// solve replays a graph, and does pay that.
double hiddenByLaunch(std::size_t bytes);

struct Spread {
    double low; ///< the first decile
    double median;
    double high;
};

/// A careful figure, from batches of about 2 ms; fewer of them for slow work.
Spread spreadOf(Device& device, const std::function<void()>& queue);

} // namespace nonzero
