#include "core/engine/devices.hpp"

#include "core/cpu/cpu_engine.hpp"

#include <dlfcn.h>

namespace nonzero {
namespace {

/// Libraries stay loaded, since the code of engines and of exceptions is in them.
std::unique_ptr<Engine> startGpuEngine(std::size_t budget) {
    if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) // far quicker than loading cuSPARSE to find out
        throw DeviceError("no NVIDIA driver is installed");
    void* const library = dlopen("$ORIGIN/libnonzero-gpu.so", RTLD_NOW);
    void* const entry = library != nullptr ? dlsym(library, "nonzeroStartGpuEngine") : nullptr;
    if (entry == nullptr)
        throw DeviceError(std::string("the CUDA backend cannot be loaded: ") + dlerror());
    return std::unique_ptr<Engine>(reinterpret_cast<decltype(&nonzeroStartGpuEngine)>(entry)(budget));
}

} // namespace

StartedEngine startEngine(const DeviceOptions& options) {
    if (options.choice == DeviceChoice::cpu)
        return {makeCpuEngine(), ""};
    try {
        return {startGpuEngine(options.gpuBudget), ""};
    } catch (const DeviceError& error) {
        if (options.choice == DeviceChoice::gpu)
            throw DeviceError(std::string("no GPU can be used: ") + error.what());
        return {makeCpuEngine(), error.what()};
    }
}

} // namespace nonzero
