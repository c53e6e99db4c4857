#pragma once

#include "core/base/scalar.hpp"

#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace nonzero {

struct DeviceDescription {
    bool gpu = false;
    std::string name;
    std::size_t memory = 0; ///< in all, or the budget if that is less

    [[nodiscard]] const char* kind() const { return gpu ? "gpu" : "cpu"; }
};

/// Long set-ups call this now and then, from any thread. It throws Cancelled to end them.
using Checkpoint = std::function<void()>;

inline constexpr std::size_t noBudget = std::numeric_limits<std::size_t>::max();

/// Copies from pinned memory into a few slots on the device, while kernels run.
class Conveyor {
public:
    static constexpr int slotCount = 3;

    Conveyor() = default;
    Conveyor(const Conveyor&) = delete;
    Conveyor& operator=(const Conveyor&) = delete;
    virtual ~Conveyor() = default;

    /// The copy waits only for the work that was queued before the slot's last vacate(), or before the
    /// conveyor was made. Work that is queued after it waits for the copy.
    virtual void send(int slot, void* to, const void* pinned, std::size_t bytes) = 0;
    virtual void vacate(int slot) = 0;
};

/// Holds device memory that it can do without.
class Evictable {
public:
    Evictable() = default;
    Evictable(const Evictable&) = delete;
    Evictable& operator=(const Evictable&) = delete;
    virtual ~Evictable() = default;

    /// Releases some, or returns false.
    virtual bool evict() = 0;
};

/// The half of a backend that needs no templates: memory, copies and recording. Work is queued in order, and
/// may run later than the call that queued it. Failures throw DeviceError. One thread uses a device at a
/// time.
///
/// A backend derives from this, and adds forEach and reduce (see kernel.hpp), triangularSolver, compile, and
/// what core/product asks of it.
class Device {
public:
    /// The most that one call of stage() gives.
    static constexpr std::size_t stagingSize = 8 << 20;

    explicit Device(std::size_t budget) : budget_(budget) {}
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    [[nodiscard]] virtual DeviceDescription describe() const = 0;
    [[nodiscard]] std::size_t bytesInUse() const { return inUse_; }

    [[nodiscard]] std::size_t peakBytes() const { return peak_; }

    /// That can be allocated without evicting.
    [[nodiscard]] std::size_t bytesLeft() const { return std::max(reach(), inUse_) - inUse_; }

    /// Whether its memory is all of the host's, so that nothing is gained by streaming.
    [[nodiscard]] virtual bool isHost() const { return false; }

    /// Evicts as much as it takes, or throws OutOfDeviceMemory.
    void* allocate(std::size_t bytes);
    void release(void* memory, std::size_t bytes) noexcept;

    /// For tests: the memory refuses the allocation that comes after so many more. Returns how many were left
    /// of the last such count, which is negative if that refusal has happened.
    std::int64_t refuseAfter(std::int64_t allocations) { return std::exchange(untilRefusal_, allocations); }

    void enlist(Evictable& holder) { evictables_.push_back(&holder); }
    void delist(Evictable& holder) { std::erase(evictables_, &holder); }

    /// Host memory that stays, for copyIn and conveyors. Freeing it waits for the device.
    virtual std::shared_ptr<std::byte> pin(std::size_t bytes) = 0;
    virtual std::unique_ptr<Conveyor> conveyor() = 0;

    /// Released memory may be kept for the next allocation. This gives it back to the system.
    virtual void returnUnused() {}

    /// Host memory that copies and kernels can reach. Queue the work that uses it before staging again.
    virtual std::byte* stage(std::size_t bytes) = 0;

    virtual void copyIn(void* to, const std::byte* staged, std::size_t bytes) = 0;
    /// `runs` packed runs of `width` bytes, to places `pitch` bytes apart.
    virtual void copyInStrided(void* to, std::size_t pitch, const std::byte* staged, std::size_t width,
                               std::size_t runs) = 0;
    virtual void copyOut(std::byte* staged, const void* from, std::size_t bytes) = 0;

    /// Replaces each of `count` numbers by the sum of those before it.
    virtual void scan(Index* numbers, Index count) = 0;

    /// Waits for all queued work.
    virtual void synchronize() = 0;

    /// Captures, without running them, the kernels that `queueWork` queues, and returns a call that queues
    /// them all again. `queueWork` may not allocate, stage or wait.
    virtual std::function<void()> record(const std::function<void()>& queueWork) = 0;

    /// While `work` runs, its kernels are interrupted by whatever `checkpoint` throws.
    void interruptibly(const Checkpoint& checkpoint, const std::function<void()>& work);

    /// Calls that checkpoint, if there is one.
    void checkIn() const {
        if (checkpoint_ != nullptr)
            (*checkpoint_)();
    }

protected:
    [[nodiscard]] bool interruptible() const { return checkpoint_ != nullptr; }
    [[nodiscard]] std::size_t budget() const { return budget_; }

    /// The most that can be in use, as far as is known.
    [[nodiscard]] virtual std::size_t reach() const { return describe().memory; }

    /// What an allocation of this size really takes.
    [[nodiscard]] virtual std::size_t costOf(std::size_t bytes) const { return bytes; }

    /// Null if there is not enough.
    virtual void* obtain(std::size_t bytes) = 0;
    virtual void giveBack(void* memory) noexcept = 0;

private:
    std::size_t budget_;
    std::size_t inUse_ = 0;
    std::size_t peak_ = 0;
    std::int64_t untilRefusal_ = -1;
    std::vector<Evictable*> evictables_;
    const Checkpoint* checkpoint_ = nullptr;
};

} // namespace nonzero
