#pragma once

#include "core/device/csr_view.hpp"
#include "core/device/intrinsics.hpp"

#include <algorithm>
#include <bit>

namespace nonzero {

/// Shares each row among a few neighbouring items, so that a GPU's warp reads neighbouring entries. The last
/// items may get a row that does not exist; they must still take part in sums.
struct Lanes {
    Index bits = 0;

    /// `most` is a power of two.
    static Lanes all(Index most) { return {std::countr_zero(static_cast<unsigned>(most))}; }

    /// About `each` entries for each lane.
    template <class S>
    static Lanes suiting(const CsrView<S>& a, Index most, Index each = 4) {
        const auto wanted = static_cast<unsigned>(std::clamp((a.entries / a.shape.rows + 2) / each, 1, most));
        return {static_cast<Index>(std::bit_width(wanted)) - 1};
    }

    /// A product takes at least as long as its longest row, which decides if the matrix is too small to fill
    /// the device, or that row is huge.
    template <class S>
    static Lanes forProduct(const CsrView<S>& a, Index longestRow, Index most) {
        constexpr Index fewItems = 1 << 15;
        constexpr Index hugeRow = 1 << 12;
        const Index mostItems = longestRow < hugeRow ? fewItems : 1 << 28;
        Lanes lanes = suiting(a, most);
        while (lanes.count() < most && 4 * lanes.count() < longestRow &&
               a.shape.rows <= mostItems / 2 / lanes.count())
            ++lanes.bits;
        return lanes;
    }

    [[nodiscard]] NZ_SHARED Index count() const { return 1 << bits; }
    [[nodiscard]] NZ_SHARED Index rowOf(Index item) const { return item >> bits; }
    [[nodiscard]] NZ_SHARED Index laneOf(Index item) const { return item & (count() - 1); }

    /// The item's entries are begin, begin + count(), and so on; none, if its row does not exist.
    template <class S>
    [[nodiscard]] NZ_SHARED Range entriesOf(const CsrView<S>& a, Index item) const {
        const Index i = rowOf(item);
        return i < a.shape.rows ? Range{a.rowOffsets[i] + laneOf(item), a.rowOffsets[i + 1]} : Range{};
    }
    [[nodiscard]] Index items(Index rows) const {
        return bits == 0 ? rows : groupsOf(rows << bits, warpWidth) * warpWidth;
    }

    template <class Number>
    [[nodiscard]] NZ_SHARED Number sum(Number part) const {
        return sumOverLanes(part, count());
    }

    /// The sum over the row's lanes before this one.
    [[nodiscard]] NZ_SHARED Index before(Index part) const { return sumOverEarlierLanes(part, count()); }
};

} // namespace nonzero
