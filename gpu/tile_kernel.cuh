#pragma once

#include "core/product/tiles.hpp"
#include "gpu/kernels.cuh"

// A warp sums one tile of a panel: each lane its eight entries, with a segmented scan over the lanes for rows
// that span them. The order of the additions is fixed.

namespace nonzero::panels {

template <class Sum>
__device__ Sum fromLowerLane(const Sum& sum, unsigned distance) {
    auto words = Words<Sum>::of(sum);
#pragma unroll
    for (unsigned& word : words.word)
        word = __shfl_up_sync(~0U, word, distance);
    return words.sum();
}

/// A lane's eight codes, or its eight values.
template <class Code, class T>
__device__ Few<T, entriesPerLane> partOfLane(const T* all, Index tile, unsigned lane) {
    const T* const own =
        all + static_cast<std::size_t>(tile) * tileSize + placeInTile<Code>(lane * entriesPerLane);
    Few<T, entriesPerLane> part;
    if constexpr (inOrder<Code>) {
        Few<uint4, sizeof part / sizeof(uint4)> words;
#pragma unroll
        for (unsigned k = 0; k < sizeof part / sizeof(uint4); ++k)
            words[k] = readOnce(reinterpret_cast<const uint4*>(own) + k);
        memcpy(&part, &words, sizeof part);
    } else {
#pragma unroll
        for (int k = 0; k < entriesPerLane; ++k)
            part[k] = readOnce(own + placeInTile<Code>(k));
    }
    return part;
}

/// What a lane needs before it can read x. A kernel may fetch it early.
template <class Code>
struct TileHead {
    Index firstRow;
    Few<Code, entriesPerLane> codes;
};

template <class S, class Code>
__device__ TileHead<Code> headOf(const Panel<S, Code>& panel, Index tile, unsigned lane) {
    return {panel.firstRows[tile], partOfLane<Code>(panel.codes, tile, lane)};
}

/// The operands must give 0 for a blank column.
template <class S, class Code, class Vectors>
__device__ void sumTileInWarp(const Panel<S, Code>& panel, const Vectors& operands, Index tile, unsigned lane,
                              const TileHead<Code>& head) {
    using Sum = Vectors::Sum;
    Index row = head.firstRow;
    Few<Sum, entriesPerLane> terms;
    unsigned ends = 0;
#pragma unroll
    for (int k = 0; k < entriesPerLane; ++k) {
        terms[k] = operands.at(head.codes[k] & blank<Code>);
        ends |= head.codes[k] / endsRow<Code> << k;
    }
    if (panel.values != nullptr) {
        const auto values = partOfLane<Code>(panel.values, tile, lane);
#pragma unroll
        for (int k = 0; k < entriesPerLane; ++k)
            terms[k] = values[k] * terms[k];
    }

    const unsigned lowerLanes = (1U << lane) - 1;
#pragma unroll
    for (int bit = 0; bit < 4; ++bit) // adds up the lower lanes' counts of ends, a binary digit at a time
        row += __popc(__ballot_sync(~0U, __popc(ends) >> bit & 1) & lowerLanes) << bit;

    Sum tail{}; // of the row that goes on in the next lane
#pragma unroll
    for (int k = 0; k < entriesPerLane; ++k)
        if (ends >> k == 0)
            tail = tail + terms[k];
    const unsigned rowBeginsIn = 31 - __clz((__ballot_sync(~0U, ends) & (2 * lowerLanes + 1)) | 1);
#pragma unroll
    for (unsigned distance = 1; distance < warpWidth; distance *= 2) {
        const Sum lower = fromLowerLane(tail, distance);
        if (lane >= rowBeginsIn + distance)
            tail = lower + tail;
    }
    if (lane == warpWidth - 1)
        operands.carries[tile] = tail;

    Sum sum = fromLowerLane(tail, 1);
    if (lane == 0)
        sum = {};
#pragma unroll
    for (int k = 0; k < entriesPerLane; ++k) {
        sum = sum + terms[k];
        if ((ends >> k & 1) != 0) {
            operands.put(row++, sum, panel.adds);
            sum = {};
        }
    }
}

/// Holds back the sums of a tile's first rows, so that the warp can write them side by side: the L2 cache
/// takes as long over one scattered value as over a whole sector.
template <class Vectors>
struct Staging : Vectors {
    using Sum = Vectors::Sum;
    static constexpr Index capacity = 512 / sizeof(Sum);
    Sum* held;
    Index firstRow;

    [[nodiscard]] __device__ Sum at(unsigned column) const {
        return column != blank<unsigned> ? Vectors::at(column) : Sum{};
    }

    __device__ void put(Index row, const Sum& sum, bool adds) const {
        if (row - firstRow < capacity)
            held[row - firstRow] = sum;
        else
            Vectors::put(row, sum, adds);
    }

    __device__ void release(Index rows, unsigned lane, bool adds) const {
        __syncwarp();
        for (auto k = static_cast<Index>(lane); k < smaller(rows, capacity); k += warpWidth)
            Vectors::put(firstRow + k, held[k], adds);
        __syncwarp();
    }
};

/// A block takes neighbouring tiles, which are likely to read the same part of x from its L1 cache.
template <int Threads, class S, class Vectors>
__global__ void __launch_bounds__(Threads)
    sumTilesKernel(Panel<S> panel, Vectors operands, Index tilesPerBlock) {
    constexpr Index warps = Threads / warpWidth;
    __shared__ Few<Few<typename Vectors::Sum, Staging<Vectors>::capacity>, warps> held;
    awaitEarlierKernels();
    const auto warp = static_cast<Index>(threadIdx.x / warpWidth);
    const unsigned lane = threadIdx.x % warpWidth;
    const Index first = static_cast<Index>(blockIdx.x) * tilesPerBlock;
    const Index end = smaller(first + tilesPerBlock, panel.tiles);
    for (Index tile = first + warp; tile < end; tile += warps) {
        const auto head = headOf(panel, tile, lane);
        const Index rows = panel.firstRows[tile + 1] - head.firstRow;
        const Staging<Vectors> staging{operands, held[warp].items, head.firstRow};
        sumTileInWarp(panel, staging, tile, lane, head);
        staging.release(rows, lane, panel.adds);
    }
}

} // namespace nonzero::panels
