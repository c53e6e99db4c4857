#pragma once

#include "core/product/tiles.hpp"

#include <cstdint>

// The columns are cut into windows, each so narrow that its part of x fits in a GPU's shared memory. The
// entries of one row in one window are a segment. A window has one for every row between the first and the
// last that cross it, and a blank one that fills its last tile. All of them are the rows of one panel, and
// Backend::sumTiles(layout, operands) sums that as it does any other.

namespace nonzero::windows {

using Code = std::uint16_t;

template <class S>
struct Layout {
    Index width; ///< of a window
    Index windows;
    Index* firstRows;     ///< of each window
    Index* firstSegments; ///< of each window, then their number
    Index* firstTiles;    ///< likewise
    Range* crossed;       ///< the windows of each row, from its first entry's to its last's
    panels::Panel<S, Code> panel;

    /// The window that holds an item, by firstSegments or firstTiles.
    [[nodiscard]] NZ_SHARED Index windowOf(Index item, const Index* firsts) const {
        return countBelow(firsts + 1, windows, item + 1);
    }
};

/// Exactly `Width` vectors, column after column, and a sum for each segment.
template <class S, int Width>
struct Operands {
    using Sum = panels::Bundle<S, Width>;
    const S* x;
    Index columns;
    Sum* sums;
    Sum* carries; ///< of each tile

    [[nodiscard]] NZ_SHARED Sum at(std::size_t column) const { return Sum::across(x, column, columns); }

    NZ_SHARED void put(Index segment, const Sum& sum, bool adds) const {
        if (!adds)
            sums[segment] = sum;
        else
            for (int k = 0; k < Width; ++k)
                addWithoutWaiting(&sums[segment][k], sum[k]);
    }
};

/// Reads x where it lies, which suits a CPU.
template <class S, int Width>
struct SumTile : Layout<S> {
    Operands<S, Width> operands;

    void operator()(Index tile) const {
        Operands<S, Width> own = operands;
        own.x += this->windowOf(tile, this->firstTiles) * this->width;
        panels::SumTile<S, Operands<S, Width>, Code>{this->panel, own}(tile);
    }
};

template <class S, int Width>
struct SumRow : Layout<S> {
    const panels::Bundle<S, Width>* sums;
    S* y;
    std::size_t rows;

    NZ_SHARED void operator()(Index i) const {
        const Range own = this->crossed[i];
        panels::Bundle<S, Width> sum{};
        for (Index window = own.begin; window < own.end; ++window) {
            const auto part = sums[this->firstSegments[window] + (i - this->firstRows[window])];
            sum = sum + part;
        }
        NZ_UNROLL
        for (int k = 0; k < Width; ++k)
            y[i + k * rows] = sum[k];
    }
};

} // namespace nonzero::windows
