#pragma once

#include "core/base/stopwatch.hpp"
#include "core/engine/devices.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace nonzero {

using EngineFactory = std::function<StartedEngine(const DeviceOptions&)>;

struct DeviceStatus {
    DeviceDescription device;
    std::string whyNoGpu;
    std::size_t bytesInUse = 0;
    bool outgrown = false; ///< the GPU was left just now, for want of memory
};

/// A solve, as far as it has come.
struct SolveProgress {
    std::uint64_t ticket = 0; ///< of the request
    std::string activity;
    Stopwatch sinceStart;
    std::vector<double> residuals;
};

struct Answer {
    std::uint64_t ticket = 0;
    SnapshotPointer system;
    Transfer transfer;
    Report report;
    std::vector<double> residuals;
    std::shared_ptr<const Dense> x; ///< null if the solve gave way to a newer request
    bool ranked = false;            ///< x holds PageRank
    Residency residency;
};

/// The thread that owns the device. Its mailbox holds one request: a newer one replaces it, which merges the
/// edits between them, since the engine sends whatever differs from what it has.
class Worker {
public:
    /// All are called on the worker's thread.
    struct Listener {
        std::function<void(DeviceStatus)> deviceChanged;
        std::function<void(Transfer)> transferred;
        std::function<void(ProductTiming)> multiplied;
        std::function<void(Answer)> answered;
        /// After a device's fault the engine is dropped, and the next request starts another.
        std::function<void(std::uint64_t ticket, std::string message, bool gpuFault)> failed;
        std::function<void(std::string activity)> comparing = nullptr;
        /// Without a comparison, `failure` says why.
        std::function<void(std::optional<Comparison>, std::string failure)> compared = nullptr;
    };

    struct Request {
        SnapshotPointer system;
        SolveOptions options;
        DeviceOptions device;
        bool fromZero = false;
        std::optional<double> rankDamping =
            std::nullopt; ///< asks for PageRank, to the options' rtol, in place of a solve
    };

    Worker(EngineFactory factory, Listener listener);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker();

    /// Returns at once, with the request's ticket. The newest request is always answered, or fails.
    std::uint64_t submit(Request request);

    /// Runs the kernel lab once all requests are answered. Another request, or cancel(), ends it.
    void compareKernels();

    /// Ends the solves of all requests so far, as "cancelled".
    void cancel();

    [[nodiscard]] SolveProgress progress() const;

private:
    class Observer;

    void serve(const std::stop_token& stop);
    void answer(std::uint64_t ticket, const Request& request);
    void answerSomewhere(std::uint64_t ticket, const Request& request);
    void compare();
    void dropEngine(std::uint64_t ticket, const DeviceOptions& options, const std::exception& error);
    void ensureEngine(const Request& request);
    void setActivity(std::string activity);
    void announceDevice(bool outgrown = false) const;

    EngineFactory factory_;
    Listener listener_;

    // Used on the worker's thread only.
    StartedEngine started_;
    DeviceOptions startedWith_;
    std::optional<Request> outgrown_; ///< the one for which even the vectors did not fit on the GPU

    mutable std::mutex mutex_;
    std::condition_variable_any mailArrived_;
    std::optional<Request> mailbox_;
    bool comparisonWanted_ = false;
    std::atomic<bool> comparisonCancelled_ = false;
    SnapshotPointer newest_;
    SolveProgress progress_;
    std::atomic<std::uint64_t> lastTicket_ = 0;
    std::atomic<std::uint64_t> cancelledUpTo_ = 0;
    std::jthread thread_;
};

} // namespace nonzero
