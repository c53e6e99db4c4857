#include "core/cpu/cpu_engine.hpp"

#include "core/cpu/cpu_backend.hpp"
#include "core/engine/backend_engine.hpp"

namespace nonzero {

std::unique_ptr<Engine> makeCpuEngine(std::size_t budget) {
    return std::make_unique<BackendEngine<CpuBackend>>(CpuBackend::Mode::fast, budget);
}

std::unique_ptr<Engine> makeStrictCpuEngine(std::size_t budget) {
    return std::make_unique<BackendEngine<CpuBackend>>(CpuBackend::Mode::strict, budget);
}

} // namespace nonzero
