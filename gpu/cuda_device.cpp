#include "gpu/cuda_device.hpp"

#include "core/base/heap.hpp"

#include <format>

namespace nonzero {
namespace {

/// cuSPARSE needs a workspace at its first product, and a graph that allocates cannot be replayed.
struct AllocatesWhileRecording : std::exception {};

} // namespace

CudaDevice::CudaDevice(std::size_t budget) : Device(budget) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, 0), "looking for a GPU");
    description_ = {true, &properties.name[0], std::min(properties.totalGlobalMem, budget)};
    constexpr int oldestCapability = 75;
    capability_ = 10 * properties.major + properties.minor;
    if (capability_ < oldestCapability)
        throw DeviceError(std::format("{} has compute capability {}.{}, and 7.5 is needed", description_.name,
                                      properties.major, properties.minor));
    multiprocessors_ = properties.multiProcessorCount;
    cacheBytes_ =
        static_cast<std::size_t>(properties.l2CacheSize) / 2; // each half of the chip keeps its own copy
    windowBytes_ = properties.sharedMemPerMultiprocessor * 27 / 64; // the rest is the L1 cache

    cudaMemPoolProps pooling{};
    pooling.allocType = cudaMemAllocationTypePinned;
    pooling.location = {cudaMemLocationTypeDevice, 0};
    pool_ = created<decltype(pool_)>("creating a memory pool", cudaMemPoolCreate, &pooling);
    std::uint64_t kept = std::numeric_limits<std::uint64_t>::max();
    check(cudaMemPoolSetAttribute(pool_.get(), cudaMemPoolAttrReleaseThreshold, &kept),
          "creating a memory pool");

    stream_ =
        created<decltype(stream_)>("creating a stream", cudaStreamCreateWithFlags, cudaStreamNonBlocking);
    cusparse_ = created<decltype(cusparse_)>("starting", cusparseCreate);
    check(cusparseSetStream(cusparse(), stream()), "starting");
    for (Half& half : halves_) {
        half.memory =
            created<decltype(half.memory)>("pinning memory", cudaHostAlloc, stagingSize, cudaHostAllocMapped);
        half.consumed = created<decltype(half.consumed)>("creating an event", cudaEventCreateWithFlags,
                                                         cudaEventDisableTiming);
    }
    measureReach();
}

void CudaDevice::measureReach() {
    constexpr std::size_t margin = 64 << 20; // for kernels, which CUDA loads at their first launch
    std::size_t free = 0;
    std::size_t total = 0;
    std::uint64_t pooled = 0;
    check(cudaMemGetInfo(&free, &total), "measuring the memory");
    check(cudaMemPoolGetAttribute(pool_.get(), cudaMemPoolAttrReservedMemCurrent, &pooled),
          "measuring the memory");
    reach_ = std::min(budget(), std::max(free + (pools() ? pooled : bytesInUse()), margin) - margin);
}

std::size_t CudaDevice::costOf(std::size_t bytes) const {
    constexpr std::size_t page = 2 << 20; // smaller allocations share pages
    return pools() || bytes <= page / 2 ? bytes : groupsOf(bytes, page) * page;
}

void* CudaDevice::obtain(std::size_t bytes) {
    cudaStreamCaptureStatus capture{};
    check(cudaStreamIsCapturing(stream(), &capture), "allocating");
    if (capture != cudaStreamCaptureStatusNone)
        throw AllocatesWhileRecording();
    if (bytes > bytesLeft())
        measureReach(); // another program may have made room
    if (bytes > bytesLeft())
        return nullptr;
    void* memory = nullptr;
    const cudaError_t status =
        pools() ? cudaMallocFromPoolAsync(&memory, bytes, pool_.get(), stream()) : cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        measureReach();
        return nullptr;
    }
    check(status, "allocating");
    return memory;
}

/// A fault shows at the next check.
void CudaDevice::giveBack(void* memory) noexcept {
    if (pools()) {
        cudaFreeAsync(memory, stream());
    } else {
        cudaStreamSynchronize(stream());
        cudaFree(memory);
    }
}

void CudaDevice::returnUnused() {
    synchronize();
    check(cudaMemPoolTrimTo(pool_.get(), 0), "freeing memory");
    measureReach();
}

/// Huge pages that all cores have touched are pinned far faster than cudaHostAlloc gets its own.
std::shared_ptr<std::byte> CudaDevice::pin(std::size_t bytes) {
    constexpr std::size_t page = 4096; // two pinned ranges may not share one
    const std::shared_ptr<void> owner(freshMemory(bytes + 2 * page), std::free);
    void* memory = owner.get();
    std::size_t room = bytes + 2 * page;
    if (memory == nullptr || std::align(page, bytes, memory, room) == nullptr)
        throw std::bad_alloc();
    check(cudaHostRegister(memory, groupsOf(bytes, page) * page, cudaHostRegisterDefault), "pinning memory");
    return {static_cast<std::byte*>(memory), [this, owner](std::byte* pinned) {
                cudaStreamSynchronize(stream());
                cudaHostUnregister(pinned);
            }};
}

std::byte* CudaDevice::stage(std::size_t bytes) {
    constexpr std::size_t alignment = 256;
    if (staged_ + bytes > stagingSize) {
        check(cudaEventRecord(halves_[half_].consumed.get(), stream()), "staging");
        half_ = 1 - half_;
        staged_ = 0;
        check(cudaEventSynchronize(halves_[half_].consumed.get()), "staging");
    }
    std::byte* const memory = static_cast<std::byte*>(halves_[half_].memory.get()) + staged_;
    staged_ += (bytes + alignment - 1) / alignment * alignment;
    return memory;
}

void CudaDevice::copyIn(void* to, const std::byte* staged, std::size_t bytes) {
    check(cudaMemcpyAsync(to, staged, bytes, cudaMemcpyHostToDevice, stream()), "copying to the GPU");
}

void CudaDevice::copyInStrided(void* to, std::size_t pitch, const std::byte* staged, std::size_t width,
                               std::size_t runs) {
    check(cudaMemcpy2DAsync(to, pitch, staged, width, width, runs, cudaMemcpyHostToDevice, stream()),
          "copying to the GPU");
}

void CudaDevice::copyOut(std::byte* staged, const void* from, std::size_t bytes) {
    check(cudaMemcpyAsync(staged, from, bytes, cudaMemcpyDeviceToHost, stream()), "copying from the GPU");
}

void CudaDevice::synchronize() {
    check(cudaStreamSynchronize(stream()), "computing");
    staged_ = 0;
}

std::function<void()> CudaDevice::record(const std::function<void()>& queueWork) {
    using Graph = Owned<cudaGraph_t, cudaGraphDestroy>;
    check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeThreadLocal), "recording");
    const auto abandon = [&] {
        cudaGraph_t unfinished = nullptr;
        cudaStreamEndCapture(stream(), &unfinished);
        const Graph dropped(unfinished);
    };
    try {
        queueWork();
    } catch (const AllocatesWhileRecording&) {
        abandon();
        return queueWork;
    } catch (...) {
        abandon();
        throw;
    }
    const auto graph =
        created<Graph>("recording", [&](cudaGraph_t* made) { return cudaStreamEndCapture(stream(), made); });
    const std::shared_ptr executable = created<Owned<cudaGraphExec_t, cudaGraphExecDestroy>>(
        "recording", cudaGraphInstantiateWithFlags, graph.get(), 0ULL);
    return [this, executable] { check(cudaGraphLaunch(executable.get(), stream()), "replaying"); };
}

} // namespace nonzero
