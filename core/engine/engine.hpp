#pragma once

#include "core/device/device.hpp"
#include "core/engine/residency.hpp"
#include "core/lab/comparison.hpp"
#include "core/rank/ranking.hpp"

namespace nonzero {

class ResidentSystem;

struct ProductOptions {
    bool transpose = false;
    bool singlePrecision = false;
    ProductFormat format = ProductFormat::automatic;
};

struct ProductTiming {
    ProductFormat format = ProductFormat::csr;
    std::string kernel;
    double seconds = 0;    ///< for all the vectors
    std::size_t bytes = 0; ///< of A in that format, and of x and y, each counted once

    [[nodiscard]] double gigabytesPerSecond() const { return static_cast<double>(bytes) / seconds / 1e9; }
};

/// "446 µs, 2,341 GB/s (cuSPARSE CSR)"
std::string describeTiming(const ProductTiming& timing);

struct Product {
    Dense y;
    ProductTiming timing;
    double choosingSeconds = 0; ///< and packing
};

/// Keeps one system on one device, and computes with it. One thread uses it at a time. After a DeviceError
/// from update(), it holds no system.
class Engine {
public:
    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    [[nodiscard]] virtual Device& device() = 0;

    /// Of the system, or of the graph that was last ranked.
    [[nodiscard]] virtual Residency residency() const = 0;

    /// PageRank. It needs no update(), and drops the system. If the graph is related to the last one, only
    /// what differs is sent, and it starts from the last ranks. Throws InputError, or Cancelled while it sets
    /// up.
    virtual Ranking rank(SnapshotPointer graph, const RankOptions& options, SolveObserver& observer) = 0;

    /// Makes this the system. If it is related to the last one, only what differs is sent, and x is kept.
    /// It must come before any of the calls below.
    virtual Transfer update(SnapshotPointer system) = 0;

    /// Starts from the present x.
    virtual Report solve(const SolveOptions& options, SolveObserver& observer) = 0;
    virtual Dense solution() = 0;
    virtual void setSolution(const Dense& x) = 0;

    /// And the ranks. It may come first.
    virtual void forgetSolution() = 0;

    /// Complex vectors need a complex system. Throws InputError if the product overflows.
    virtual Product multiply(const Dense& vectors, const ProductOptions& options) = 0;
    virtual ProductTiming timeProduct() = 0;

    /// The kernel lab. It leaves the system, its format and x as they are.
    virtual Comparison compareKernels(const Announce& announce) = 0;

    /// For following a method step by step. It lasts until the next update().
    virtual ResidentSystem& resident() = 0;

    /// A as the device holds it, if it is resident.
    virtual AnyMatrix readBack() = 0;
};

} // namespace nonzero
