#pragma once

#include "core/base/hash.hpp"
#include "core/base/memory.hpp"
#include "core/base/units.hpp"
#include "core/engine/stored_matrix.hpp"
#include "core/lab/comparison.hpp"
#include "core/product/timing.hpp"

namespace nonzero {

/// Times each way to send an edit, for sizes up to the whole matrix. Edits go to a spare array.
template <class Backend, class S>
void timeUpdates(Backend& backend, const StoredMatrix<Backend, S>& a, const Announce& announce,
                 Comparison& found) {
    constexpr std::size_t mostSingleCopies = 1 << 14;
    const auto entries = static_cast<std::size_t>(a.host().entries());
    if (entries == 0 || entries * sizeof(S) > backend.bytesLeft() / 2 ||
        !fitsInMemory(entries * (sizeof(S) + sizeof(Index))))
        return;
    const Buffer<S> spare(backend, entries);
    const auto time = [&](const std::function<void()>& send) {
        std::array<double, 5> times{};
        std::ranges::generate(times, [&] { return secondsEach(backend, send, 1); });
        std::ranges::sort(times);
        return times[2];
    };
    const double whole = time([&] { uploadValues(backend, spare, a.host()); });

    found.updates = {{"a copy for each entry", {}},
                     {"one copy, if contiguous", {}},
                     {"strided copy, if evenly spaced", {}},
                     {"scatter kernel", {}},
                     {"whole copy", {}}};
    for (std::size_t size = 1; size < 4 * entries; size *= 4) {
        const std::size_t count = std::min(size, entries);
        announce("sending " + formatCount(static_cast<std::int64_t>(count), "entry", "entries"),
                 0.8 + 0.2 * static_cast<double>(count) / static_cast<double>(entries));
        Patch<S> patch{Array<Index>(count), Array<S>(count)};
        parallelFor(count, 1 << 16, [&](std::size_t k) {
            patch.positions[k] = static_cast<Index>(k * entries / count + stirred(0, k) % (entries / count));
            patch.values[k] = 1;
        });
        const auto timeRoute = [&](RoutePlan plan) {
            return time([&] { sendPatch(backend, patch, plan, spare.data()); });
        };
        found.editSizes.push_back(static_cast<double>(count));
        if (count <= mostSingleCopies)
            found.updates[0].seconds.push_back(time([&] {
                for (std::size_t k = 0; k < count; ++k)
                    upload(backend, spare.data() + patch.positions[k], &patch.values[k], 1);
            }));
        found.updates[3].seconds.push_back(timeRoute({Route::scatter}));
        found.updates[4].seconds.push_back(whole);
        patch.positions[0] = 0;
        found.updates[1].seconds.push_back(timeRoute({Route::contiguous}));
        if (constexpr std::size_t width = 4; 2 * count <= entries) {
            const std::size_t run = std::min(width, count);
            parallelFor(count, 1 << 16,
                        [&](std::size_t k) { patch.positions[k] = static_cast<Index>(k / run * run + k); });
            found.updates[2].seconds.push_back(timeRoute({Route::strided, run, 2 * run}));
        }
    }
    found.crossover = crossing(found.editSizes, found.updates[3].seconds, whole);
}

} // namespace nonzero
