#include "core/solve/allocation_guard.hpp"

#include "core/base/memory.hpp"
#include "core/solve/direct.hpp"

#include <SuiteSparse_config.h>

#include <atomic>
#include <mutex>
#include <thread>

namespace nonzero {
namespace {

constexpr std::size_t quickEntries = 100'000;
constexpr int mostAtOnce = 2;

thread_local std::stop_token abandoned;
std::atomic<int> largeAnalyses = 0;

bool mayAllocate(std::size_t bytes) {
    return !abandoned.stop_requested() && fitsInMemory(bytes);
}

void replaceAllocators() {
    SuiteSparse_config_malloc_func_set(
        [](std::size_t bytes) { return mayAllocate(bytes) ? std::malloc(bytes) : nullptr; });
    SuiteSparse_config_calloc_func_set([](std::size_t count, std::size_t size) {
        return mayAllocate(count * size) ? std::calloc(count, size) : nullptr;
    });
    SuiteSparse_config_realloc_func_set(
        [](void* old, std::size_t bytes) { return mayAllocate(bytes) ? std::realloc(old, bytes) : nullptr; });
}

bool takeTurn() {
    int running = largeAnalyses;
    return running < mostAtOnce && largeAnalyses.compare_exchange_strong(running, running + 1);
}

} // namespace

void guardAllocations(std::stop_token token) {
    static std::once_flag replaced;
    std::call_once(replaced, replaceAllocators);
    abandoned = std::move(token);
}

Analysing::Analysing(std::size_t entries) : large_(entries > quickEntries) {
    while (large_ && !takeTurn()) {
        if (abandoned.stop_requested())
            throw FactorsTooLarge();
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    heldBack_.swap(abandoned);
}

Analysing::~Analysing() {
    heldBack_.swap(abandoned);
    largeAnalyses -= large_ ? 1 : 0;
}

} // namespace nonzero
