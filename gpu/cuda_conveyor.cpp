#include "gpu/cuda_device.hpp"

namespace nonzero {
namespace {

constexpr const char* doing = "streaming";

/// A second stream, tied to the device's own by two events for each slot.
class CudaConveyor final : public Conveyor {
public:
    explicit CudaConveyor(cudaStream_t computing)
        : computing_(computing),
          copying_(created<decltype(copying_)>(doing, cudaStreamCreateWithFlags, cudaStreamNonBlocking)) {
        for (int slot = 0; slot < slotCount; ++slot) {
            filled_[slot] = created<Event>(doing, cudaEventCreateWithFlags, cudaEventDisableTiming);
            vacated_[slot] = created<Event>(doing, cudaEventCreateWithFlags, cudaEventDisableTiming);
            CudaConveyor::vacate(slot);
        }
    }

    void send(int slot, void* to, const void* pinned, std::size_t bytes) override {
        check(cudaStreamWaitEvent(copying_.get(), vacated_[slot].get()), doing);
        check(cudaMemcpyAsync(to, pinned, bytes, cudaMemcpyHostToDevice, copying_.get()), doing);
        check(cudaEventRecord(filled_[slot].get(), copying_.get()), doing);
        check(cudaStreamWaitEvent(computing_, filled_[slot].get()), doing);
    }

    void vacate(int slot) override { check(cudaEventRecord(vacated_[slot].get(), computing_), doing); }

private:
    using Event = Owned<cudaEvent_t, cudaEventDestroy>;

    cudaStream_t computing_;
    Owned<cudaStream_t, cudaStreamDestroy> copying_;
    std::array<Event, slotCount> filled_;
    std::array<Event, slotCount> vacated_;
};

} // namespace

std::unique_ptr<Conveyor> CudaDevice::conveyor() {
    return std::make_unique<CudaConveyor>(stream());
}

} // namespace nonzero
