#pragma once

#include "core/product/tiles.hpp"

// The columns are cut into windows, each so narrow that its part of x fits in a GPU's shared memory. The
// entries of one row in one window are a segment, and a window has one for every row between the first and
// the last that cross it. Backend::sumSegments(layout, operands) puts the sum of every segment.

namespace nonzero::windows {

inline constexpr int chunkSize = 8;
inline constexpr Index blank = 0xFFFF; ///< pads a segment's last chunk

/// Columns within the window, as many as one access fetches.
struct alignas(2 * chunkSize) Chunk : Few<std::uint16_t, chunkSize> {};

template <class S>
using Operands = panels::Operands<S, panels::bundleWidth, false>;

template <class S>
struct Layout {
    Index width; ///< of a window
    Index windows;
    Index* firstRows;     ///< of each window
    Index* firstSegments; ///< of each window, then their number
    Range* crossed;       ///< the windows of each row, from its first entry's to its last's
    Index* offsets;       ///< of each segment, in chunks, then their number
    Chunk* chunks;
    S* values; ///< null means all ones

    [[nodiscard]] NZ_SHARED Index windowOf(Index segment) const {
        return countBelow(firstSegments + 1, windows, segment + 1);
    }

    /// The operands' x begins with the segment's window, and their y has a row for each segment.
    NZ_SHARED void sumSegment(Index segment, const Operands<S>& operands) const {
        typename Operands<S>::Sum sum{};
        const Index end = offsets[segment + 1];
        for (Index next = offsets[segment]; next < end; ++next) {
            const Chunk chunk = chunks[next];
            NZ_UNROLL
            for (int k = 0; k < chunkSize; ++k)
                if (chunk[k] != blank)
                    sum = sum + (values != nullptr ? values[std::size_t{chunkSize} * next + k] : S{1}) *
                                    operands.at(chunk[k]);
        }
        operands.put(segment, sum, false);
    }
};

/// Reads x where it lies, which suits a CPU.
template <class S>
struct SumWindow : Layout<S> {
    Operands<S> operands;

    void operator()(Index window) const {
        Operands<S> own = operands;
        own.x += window * this->width;
        for (Index segment = this->firstSegments[window]; segment < this->firstSegments[window + 1];
             ++segment)
            this->sumSegment(segment, own);
    }
};

/// The operands' x holds the sums of the segments.
template <class S>
struct SumRow : Layout<S> {
    Operands<S> operands;

    NZ_SHARED void operator()(Index i) const {
        const Range own = this->crossed[i];
        typename Operands<S>::Sum sum{};
        for (Index window = own.begin; window < own.end; ++window)
            sum = sum + operands.at(this->firstSegments[window] + (i - this->firstRows[window]));
        operands.put(i, sum, false);
    }
};

} // namespace nonzero::windows
