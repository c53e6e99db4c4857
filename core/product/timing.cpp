#include "core/product/timing.hpp"

#include "core/base/stopwatch.hpp"

#include <algorithm>
#include <vector>

namespace nonzero {

double secondsEach(Device& device, const std::function<void()>& queue, int count) {
    device.synchronize();
    const Stopwatch stopwatch;
    for (int run = 0; run < count; ++run)
        queue();
    device.synchronize();
    return stopwatch.seconds() / count;
}

double secondsEach(Device& device, const std::function<void()>& queue) {
    queue();
    const double once = secondsEach(device, queue, 1);
    const auto runs = static_cast<int>(std::clamp(4e-4 / once, 1.0, 30.0));
    const int batches = groupsOf(runs, 10); // one interruption of the host must not decide
    double best = once;
    for (int batch = 0; batch < batches; ++batch)
        best = std::min(best, secondsEach(device, queue, runs / batches));
    return best;
}

double costInSolve(Device& device, const std::function<void()>& queue, Contender contender, double best) {
    // A short kernel reads its bytes while the next is launched. A solve replays a graph, and pays for them.
    constexpr double bytesPerSecond = 1e12;
    const double hidden = std::min(static_cast<double>(contender.bytes) / bytesPerSecond, 1.5e-6);
    double seconds = secondsEach(device, queue) + hidden;

    // A time this short is mostly the host's, which may halve its speed for a millisecond. So a loser is
    // timed again, and more launches must win clearly.
    constexpr double noisy = 25e-6;
    if (seconds < noisy && seconds >= best)
        seconds = std::min(seconds, secondsEach(device, queue) + hidden);
    if (seconds < noisy && contender.launchesMore)
        seconds *= 2;
    return contender.fusesEpilogue ? 0.98 * seconds : seconds;
}

Spread spreadOf(Device& device, const std::function<void()>& queue) {
    const double once = secondsEach(device, queue, 1);
    const auto batch = static_cast<int>(std::clamp(2e-3 / once, 1.0, 100.0));
    std::vector<double> times(static_cast<std::size_t>(std::clamp(0.1 / once, 3.0, 21.0)));
    std::ranges::generate(times, [&] { return secondsEach(device, queue, batch); });
    std::ranges::sort(times);
    return {times[times.size() / 10], times[times.size() / 2], times[times.size() - 1 - times.size() / 10]};
}

} // namespace nonzero
