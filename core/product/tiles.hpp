#pragma once

#include "core/device/kernel.hpp"
#include "core/matrix/row.hpp"

#include <array>
#include <utility>

// One panel of columns, as a stream of entries in row order that is cut into equal tiles, whatever the rows'
// lengths. Backend::sumTiles(panel, operands) puts the sum of each row that ends in a tile, as far as the row
// lies in that tile, and leaves the rest of the tile in `carries`. Backend::addCarries(panel, operands) then
// adds those to their rows.

namespace nonzero::panels {

inline constexpr Index entriesPerLane = 8;
inline constexpr Index tileSize = entriesPerLane * warpWidth;

/// A code is a column, and whether the entry ends its row. A row with no entry in the panel gets a blank one.
template <class Code>
inline constexpr unsigned endsRow = 1U << (8 * sizeof(Code) - 1);
template <class Code>
inline constexpr unsigned blank = endsRow<Code> - 1;

/// Each lane of a warp takes eight entries in a row. One access fetches eight codes of two bytes.
template <class Code>
inline constexpr bool inOrder = sizeof(Code) == 2;

/// Where a tile's k-th entry lies. With longer codes, a lane reads each of its own beside its neighbours'.
template <class Code>
NZ_SHARED constexpr Index placeInTile(Index k) {
    return inOrder<Code> ? k : k % entriesPerLane * warpWidth + k / entriesPerLane;
}

template <class S, class Code = unsigned>
struct Panel {
    Index tiles;
    Index rows;
    Code* codes;
    S* values;        ///< null means all ones
    Index* firstRows; ///< of each tile, then the number of rows
    bool adds;        ///< to y, which the first panel sets

    /// The row that a tile's carry belongs to; `rows` for the last tile, which has none.
    [[nodiscard]] NZ_SHARED Index carriedRow(Index tile) const { return firstRows[tile + 1]; }

    /// Whether the tile's carry is the first of its row.
    [[nodiscard]] NZ_SHARED bool beginsCarry(Index tile) const {
        const Index row = carriedRow(tile);
        return row != rows && (tile == 0 || firstRows[tile] != row);
    }
};

/// Vectors that one pass over the matrix multiplies.
inline constexpr int bundleWidth = 4;

/// One row of up to `Width` vectors.
template <class S, int Width>
struct alignas(Width * sizeof(S) <= 8 ? Width * sizeof(S) : 16) Bundle : Few<S, Width> {
    /// From `count` vectors that start `stride` apart.
    NZ_SHARED static Bundle across(const S* x, std::size_t row, std::size_t stride, Index count = Width) {
        Bundle bundle{};
        NZ_UNROLL
        for (int k = 0; k < Width; ++k)
            if (k == 0 || k < count)
                bundle[k] = x[row + k * stride];
        return bundle;
    }

    NZ_SHARED friend Bundle operator+(Bundle a, const Bundle& b) {
        NZ_UNROLL
        for (int k = 0; k < Width; ++k)
            a[k] += b[k];
        return a;
    }
    NZ_SHARED friend Bundle operator*(S factor, Bundle a) {
        NZ_UNROLL
        for (int k = 0; k < Width; ++k)
            a[k] = factor * a[k];
        return a;
    }
};

/// x and y, column after column; or with `Interleaved`, x as Bundles, so that one access fetches a row.
template <class S, int Width, bool Interleaved>
struct Operands {
    using Sum = Bundle<S, Width>;
    const S* x;
    S* y;
    Sum* carries; ///< of each tile
    Shape shape;
    Index vectors;
    Index firstColumn = 0; ///< of an interleaved x

    [[nodiscard]] NZ_SHARED bool has(int k) const { return k == 0 || k < vectors; }

    [[nodiscard]] NZ_SHARED Sum at(std::size_t column) const {
        if constexpr (Interleaved)
            return reinterpret_cast<const Sum*>(x)[column - firstColumn];
        return Sum::across(x, column, shape.columns, vectors);
    }

    NZ_SHARED void put(std::size_t row, const Sum& sum, bool adds) const {
        NZ_UNROLL
        for (int k = 0; k < Width; ++k) {
            S* const to = y + row + k * static_cast<std::size_t>(shape.rows);
            if (has(k) && adds)
                addWithoutWaiting(to, sum[k]);
            else if (has(k))
                *to = sum[k];
        }
    }
};

/// A whole tile in one item, which suits a CPU.
template <class S, class Vectors, class Code = unsigned>
struct SumTile {
    Panel<S, Code> panel;
    Vectors operands;

    void operator()(Index tile) const {
        const std::size_t first = static_cast<std::size_t>(tile) * tileSize;
        // With no branch on the rows' ends among the reads of x, many of them are in flight.
        std::array<typename Vectors::Sum, tileSize> terms;
        for (Index place = 0; place < tileSize; ++place) {
            const unsigned column = panel.codes[first + place] & blank<Code>;
            terms[place] = column != blank<Code> ? operands.at(column) : typename Vectors::Sum{};
        }
        if (panel.values != nullptr)
            for (Index place = 0; place < tileSize; ++place)
                terms[place] = panel.values[first + place] * terms[place];
        Index row = panel.firstRows[tile];
        typename Vectors::Sum sum{};
        for (Index lane = 0; lane < warpWidth; ++lane)
            for (Index k = 0; k < entriesPerLane; ++k) {
                const Index place = placeInTile<Code>(lane * entriesPerLane + k);
                sum = sum + terms[place];
                if ((panel.codes[first + place] & endsRow<Code>) != 0)
                    operands.put(row++, std::exchange(sum, {}), panel.adds);
            }
        operands.carries[tile] = sum;
    }
};

/// A row's carries in one item, which suits a CPU.
template <class S, class Vectors, class Code = unsigned>
struct AddCarries {
    Panel<S, Code> panel;
    Vectors operands;

    void operator()(Index tile) const {
        if (!panel.beginsCarry(tile))
            return;
        const Index row = panel.carriedRow(tile);
        auto sum = operands.carries[tile];
        while (panel.carriedRow(++tile) == row)
            sum = sum + operands.carries[tile];
        operands.put(row, sum, true);
    }
};

} // namespace nonzero::panels
