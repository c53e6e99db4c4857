#pragma once

#include "core/device/csr_view.hpp"
#include "core/device/device.hpp"
#include "core/formula/kernels.hpp"
#include "gpu/cuda_handles.hpp"

#include <array>

namespace nonzero {

/// The first GPU, with one stream.
class CudaDevice : public Device {
public:
    /// Throws DeviceError if there is none that can be used.
    explicit CudaDevice(std::size_t budget = noBudget);

    [[nodiscard]] DeviceDescription describe() const override { return description_; }
    std::shared_ptr<std::byte> pin(std::size_t bytes) override;
    std::unique_ptr<Conveyor> conveyor() override;
    std::byte* stage(std::size_t bytes) override;
    void copyIn(void* to, const std::byte* staged, std::size_t bytes) override;
    void copyInStrided(void* to, std::size_t pitch, const std::byte* staged, std::size_t width,
                       std::size_t runs) override;
    void copyOut(std::byte* staged, const void* from, std::size_t bytes) override;
    void scan(Index* numbers, Index count) override;
    void returnUnused() override;
    void synchronize() override;
    std::function<void()> record(const std::function<void()>& queueWork) override;

    /// Returns a call that queues z = U⁻¹L⁻¹z. `lu` holds both factors, and of their diagonals that of U.
    template <class S>
    std::function<void(S*)> triangularSolver(CsrView<S> lu);

    /// By NVRTC.
    std::unique_ptr<formula::Kernels> compile(const formula::Definition& definition);

    [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
    [[nodiscard]] cusparseHandle_t cusparse() const { return cusparse_.get(); }
    [[nodiscard]] int capability() const { return capability_; } ///< 90 for 9.0
    [[nodiscard]] int multiprocessors() const { return multiprocessors_; }

    /// How much of x can stay in the cache while all of the device reads it at random.
    [[nodiscard]] std::size_t cacheBytes() const { return cacheBytes_; }

    /// The shared memory that each of two blocks on a multiprocessor can fill with a window of x.
    [[nodiscard]] std::size_t windowBytes() const { return windowBytes_; }

protected:
    [[nodiscard]] std::size_t reach() const override { return reach_; }
    [[nodiscard]] std::size_t costOf(std::size_t bytes) const override;
    void* obtain(std::size_t bytes) override;
    void giveBack(void* memory) noexcept override;

private:
    /// Staging fills one half of the pinned memory while the device reads the other.
    struct Half {
        Owned<void*, cudaFreeHost> memory;
        Owned<cudaEvent_t, cudaEventDestroy> consumed;
    };

    /// A pool is far faster, but holds more than is asked of it.
    [[nodiscard]] bool pools() const { return budget() == noBudget; }
    void measureReach();

    DeviceDescription description_;
    std::size_t reach_ = 0;
    int capability_ = 0;
    int multiprocessors_ = 0;
    std::size_t cacheBytes_ = 0;
    std::size_t windowBytes_ = 0;
    Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
    Owned<cudaStream_t, cudaStreamDestroy> stream_;
    Owned<cusparseHandle_t, cusparseDestroy> cusparse_;
    std::array<Half, 2> halves_;
    std::size_t half_ = 0;
    std::size_t staged_ = 0; ///< bytes of that half in use
};

} // namespace nonzero
