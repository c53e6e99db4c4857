#include "core/device/device.hpp"

#include "core/base/error.hpp"
#include "core/base/units.hpp"

#include <algorithm>
#include <format>

namespace nonzero {

void* Device::allocate(std::size_t bytes) {
    checkIn();
    if (bytes == 0)
        return nullptr;
    const bool refused = untilRefusal_-- == 0;
    const auto take = [&] { return !refused && costOf(bytes) <= budget_ - inUse_ ? obtain(bytes) : nullptr; };
    void* memory = take();
    while (memory == nullptr && std::ranges::any_of(evictables_, &Evictable::evict))
        memory = take();
    if (memory == nullptr) {
        const auto device = describe();
        throw OutOfDeviceMemory(
            std::format("{} is out of memory: {} more are needed, and Nonzero already uses {} of its {}",
                        device.name, formatBytes(bytes), formatBytes(inUse_), formatBytes(device.memory)));
    }
    inUse_ += costOf(bytes);
    peak_ = std::max(peak_, inUse_);
    return memory;
}

void Device::release(void* memory, std::size_t bytes) noexcept {
    giveBack(memory);
    inUse_ -= costOf(bytes);
}

void Device::interruptibly(const Checkpoint& checkpoint, const std::function<void()>& work) {
    const auto stop = [](Device* device) { device->checkpoint_ = nullptr; };
    const std::unique_ptr<Device, decltype(stop)> untilReturn(this, stop);
    checkpoint_ = &checkpoint;
    work();
}

} // namespace nonzero
