#pragma once

#include "core/device/kernel.hpp"
#include "core/engine/transfer.hpp"
#include "core/matrix/difference.hpp"

namespace nonzero {

/// Reads staged host memory directly, which saves a copy and its latency.
template <class S>
struct Scatter {
    const Index* positions;
    const S* from;
    S* to;

    NZ_SHARED void operator()(Index k) const { to[positions[k]] = from[k]; }
};

/// Queues the patch's way into `values`, and returns the bytes that travel.
template <class Backend, class S>
std::size_t sendPatch(Backend& backend, const Patch<S>& patch, RoutePlan plan, S* values) {
    const std::size_t total = patch.values.size();
    if (plan.route == Route::contiguous) {
        upload(backend, values + patch.positions[0], patch.values.data(), total);
    } else if (plan.route == Route::strided) {
        const std::size_t runBytes = plan.width * sizeof(S);
        inPieces(total / plan.width, runBytes, [&](std::size_t first, std::size_t runs) {
            std::byte* const staged = backend.stage(runs * runBytes);
            copyBytes(staged, &patch.values[first * plan.width], runs * runBytes);
            backend.copyInStrided(values + patch.positions[first * plan.width], plan.pitch * sizeof(S),
                                  staged, runBytes, runs);
        });
    } else if (plan.route == Route::scatter) {
        constexpr std::size_t entryBytes = sizeof(S) + sizeof(Index);
        constexpr std::size_t grain = 4096;
        constexpr std::size_t worthThreads = 6 * grain;
        inPieces(total, entryBytes, [&](std::size_t first, std::size_t count) {
            auto* const stagedValues = reinterpret_cast<S*>(backend.stage(count * entryBytes));
            auto* const stagedPositions = reinterpret_cast<Index*>(stagedValues + count);
            // Waking the threads takes longer than the copy, so they wake once for both arrays.
            parallelRanges(
                count, count < worthThreads ? worthThreads : grain, [&](std::size_t begin, std::size_t end) {
                    std::copy_n(&patch.values[first + begin], end - begin, stagedValues + begin);
                    std::copy_n(&patch.positions[first + begin], end - begin, stagedPositions + begin);
                });
            backend.forEach(static_cast<Index>(count), Scatter<S>{stagedPositions, stagedValues, values});
        });
        return total * entryBytes;
    }
    return total * sizeof(S);
}

} // namespace nonzero
