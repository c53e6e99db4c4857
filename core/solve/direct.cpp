#include "core/solve/direct.hpp"

#include "core/base/memory.hpp"

#include <SuiteSparse_config.h>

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

thread_local std::stop_token abandoned;

bool mayAllocate(std::size_t bytes) {
    return !abandoned.stop_requested() && fitsInMemory(bytes);
}

/// SuiteSparse unwinds cleanly when an allocation fails. Refusing one therefore both ends an abandoned
/// factorisation and keeps a factor that is too large from getting the process killed.
void guardAllocations() {
    SuiteSparse_config_malloc_func_set(
        [](std::size_t bytes) { return mayAllocate(bytes) ? std::malloc(bytes) : nullptr; });
    SuiteSparse_config_calloc_func_set([](std::size_t count, std::size_t size) {
        return mayAllocate(count * size) ? std::calloc(count, size) : nullptr;
    });
    SuiteSparse_config_realloc_func_set(
        [](void* old, std::size_t bytes) { return mayAllocate(bytes) ? std::realloc(old, bytes) : nullptr; });
}

} // namespace

std::span<const Factoriser> factorisers() {
    return table;
}

std::unique_ptr<Factors> factoriseAside(const Factoriser& factoriser, SnapshotPointer system,
                                        std::unique_ptr<Factors> earlier, SolveObserver& observer) {
    static std::once_flag guarded;
    std::call_once(guarded, guardAllocations);

    std::packaged_task task([&factoriser, system = std::move(system),
                             earlier = std::move(earlier)](std::stop_token token) mutable {
        abandoned = std::move(token);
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
