#include "core/cpu/cpu_backend.hpp"

#include "core/base/heap.hpp"
#include "core/base/units.hpp"

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <format>
#include <utility>

namespace nonzero {
namespace {

/// Bytes of all ones are NaN as a number, and -1 as an index.
constexpr int poison = 0xFF;

class ImmediateConveyor final : public Conveyor {
public:
    void send(int /*slot*/, void* to, const void* pinned, std::size_t bytes) override {
        copyBytes(to, pinned, bytes);
    }
    void vacate(int /*slot*/) override {}
};

} // namespace

CpuBackend::CpuBackend(Mode mode, std::size_t budget)
    : Device(budget), mode_(mode), staging_(stagingSize / sizeof(Complex)) {}

DeviceDescription CpuBackend::describe() const {
    const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    return {false,
            mode_ == Mode::strict
                ? "strict CPU"
                : std::format("CPU (OpenMP, {})", formatCount(threadCount(), "thread", "threads")),
            std::min(installed, budget())};
}

std::size_t CpuBackend::cacheBytes() const {
    constexpr long usual = 8 << 20;
    return mode_ == Mode::strict ? 256 : std::max(usual, sysconf(_SC_LEVEL3_CACHE_SIZE)) / 2;
}

Index CpuBackend::blockCount(Index count, Index grain) const {
    return mode_ == Mode::strict ? count : groupsOf(count, grain);
}

void CpuBackend::forBlocks(Index count, Index grain, const std::function<void(Range, Index)>& run) {
    if (mode_ == Mode::strict) {
        std::vector<Index> order(count);
        std::iota(order.begin(), order.end(), 0);
        std::ranges::shuffle(order, shuffler_);
        for (const Index i : order)
            run({i, i + 1}, i);
        return;
    }
    const Index blocks = blockCount(count, grain);
    const auto runNumber = [&](Index block) {
        run({block * grain, block * grain + std::min(grain, count - block * grain)}, block);
    };
    if (interruptible())
        return parallelFor(blocks, 2, [&](std::size_t block) {
            checkIn();
            runNumber(static_cast<Index>(block));
        });
#pragma omp parallel for schedule(static) if (blocks > 2)
    for (Index block = 0; block < blocks; ++block)
        runNumber(block);
}

void CpuBackend::refuseWhileRecording(const char* what) const {
    if (recording_ != nullptr)
        throw std::logic_error(std::string(what) + " while recording");
}

void* CpuBackend::obtain(std::size_t bytes) {
    refuseWhileRecording("allocating");
    void* const memory = freshMemory(bytes);
    if (memory != nullptr && mode_ == Mode::strict)
        std::memset(memory, poison, bytes);
    return memory;
}

void CpuBackend::giveBack(void* memory) noexcept {
    std::free(memory);
}

std::shared_ptr<std::byte> CpuBackend::pin(std::size_t bytes) {
    std::shared_ptr<std::byte> memory(static_cast<std::byte*>(obtain(bytes)), std::free);
    if (!memory)
        throw std::bad_alloc();
    return memory;
}

std::unique_ptr<Conveyor> CpuBackend::conveyor() {
    refuseWhileRecording("streaming");
    return std::make_unique<ImmediateConveyor>();
}

std::byte* CpuBackend::stage(std::size_t bytes) {
    refuseWhileRecording("staging");
    if (bytes > stagingSize)
        throw std::logic_error("staging more than stagingSize");
    auto* const staged = reinterpret_cast<std::byte*>(staging_.data());
    if (mode_ == Mode::strict)
        std::memset(staged, poison, bytes);
    return staged;
}

void CpuBackend::copyIn(void* to, const std::byte* staged, std::size_t bytes) {
    copyBytes(to, staged, bytes);
}

void CpuBackend::copyInStrided(void* to, std::size_t pitch, const std::byte* staged, std::size_t width,
                               std::size_t runs) {
    for (std::size_t run = 0; run < runs; ++run)
        std::memcpy(static_cast<std::byte*>(to) + run * pitch, staged + run * width, width);
}

void CpuBackend::copyOut(std::byte* staged, const void* from, std::size_t bytes) {
    copyBytes(staged, from, bytes);
}

void CpuBackend::scan(Index* numbers, Index count) {
    refuseWhileRecording("scanning");
    constexpr std::size_t piece = 1 << 16;
    std::vector<std::int64_t> before(groupsOf<std::size_t>(count, piece));
    parallelRanges(count, piece, [&](std::size_t begin, std::size_t end) {
        before[begin / piece] = std::accumulate(numbers + begin, numbers + end, std::int64_t{0});
    });
    std::exclusive_scan(before.begin(), before.end(), before.begin(), std::int64_t{0});
    parallelRanges(count, piece, [&](std::size_t begin, std::size_t end) {
        std::int64_t sum = before[begin / piece];
        for (Index& number : std::span(numbers + begin, numbers + end))
            sum += std::exchange(number, static_cast<Index>(sum));
    });
}

void CpuBackend::synchronize() {
    refuseWhileRecording("waiting");
}

std::function<void()> CpuBackend::record(const std::function<void()>& queueWork) {
    if (mode_ == Mode::fast)
        return queueWork;
    std::vector<std::function<void()>> kernels;
    recording_ = &kernels;
    const auto stop = [](CpuBackend* backend) { backend->recording_ = nullptr; };
    const std::unique_ptr<CpuBackend, decltype(stop)> untilReturn(this, stop);
    queueWork();
    return [kernels] {
        for (const auto& kernel : kernels)
            kernel();
    };
}

} // namespace nonzero
