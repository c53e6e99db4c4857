#include "core/solve/direct.hpp"

#include "core/base/memory.hpp"
#include "core/solve/allocation_guard.hpp"

#include <future>
#include <thread>

namespace nonzero {
namespace {

constexpr std::array<Factoriser, 3> table{{
    {"sparse Cholesky (CHOLMOD)", false,
     [](const Facts& facts) { return facts.hermitian() && facts.positiveDiagonal(); }, factoriseCholesky},
    {"sparse LU", true, [](const Facts& facts) { return facts.shape.square(); }, factoriseLu},
    {"QR", true, [](const Facts&) { return true; }, factoriseQr},
}};

} // namespace

std::span<const Factoriser> factorisers() {
    return table;
}

std::unique_ptr<Factors> factoriseAside(const Factoriser& factoriser, SnapshotPointer system,
                                        std::unique_ptr<Factors> earlier, SolveObserver& observer) {
    std::packaged_task task([&factoriser, system = std::move(system),
                             earlier = std::move(earlier)](std::stop_token token) mutable {
        guardAllocations(std::move(token));
        const double entryBytes = (system->complex() ? 16.0 : 8.0) * (factoriser.pivots ? 2 : 1);
        if (!earlier && guessFactorEntries(*system) * entryBytes > static_cast<double>(availableMemory()))
            throw FactorsTooLarge();
        return factoriser.factorise(*system, std::move(earlier));
    });
    auto factors = task.get_future();
    std::jthread thread(std::move(task));
    while (factors.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready)
        if (observer.cancelled()) {
            thread.request_stop();
            thread.detach();
            throw Cancelled();
        }
    return factors.get();
}

} // namespace nonzero
