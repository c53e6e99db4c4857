#include "core/engine/devices.hpp"

#include "core/cpu/cpu_engine.hpp"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

namespace nonzero {
namespace {

/// Beside the program or library that holds this code. $ORIGIN will not do: under a sanitizer or a profiler
/// that wraps dlopen, it is the wrapper's folder.
std::filesystem::path gpuLibrary() {
    Dl_info symbol{};
    void* map = nullptr;
    const bool found = dladdr1(reinterpret_cast<void*>(&gpuLibrary), &symbol, &map, RTLD_DL_LINKMAP) != 0;
    const std::string_view holder = found ? static_cast<link_map*>(map)->l_name : "";
    std::error_code ignored; // dlopen will say so
    return std::filesystem::weakly_canonical(holder.empty() ? "/proc/self/exe" : holder, ignored)
        .replace_filename("libnonzero-gpu.so");
}

/// Libraries stay loaded, since the code of engines and of exceptions is in them.
std::unique_ptr<Engine> startGpuEngine(std::size_t budget) {
    if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) // far quicker than loading cuSPARSE to find out
        throw DeviceError("no NVIDIA driver is installed");
    void* const library = dlopen(gpuLibrary().c_str(), RTLD_NOW);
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
