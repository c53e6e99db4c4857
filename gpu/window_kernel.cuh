#pragma once

#include "core/product/segments.hpp"
#include "gpu/tile_kernel.cuh"

#include <cuda_pipeline_primitives.h>

// A block copies one window of x into shared memory, and its warps then sum that window's tiles. Two blocks
// share a multiprocessor, so that one can copy while the other sums.

namespace nonzero::windows {

inline constexpr int blocksPerMultiprocessor = 2;

/// Fewer threads have more registers each, for wide sums.
template <class S, int Width>
inline constexpr int threadsFor = Width * sizeof(S) <= 16 ? 512 : 256;

/// The most that one asynchronous copy moves, in values.
template <class S>
inline constexpr Index valuesPerCopy = 16 / sizeof(S);

/// In shared memory a zero follows each vector's window, so that a blank needs no branch.
template <class S, int Width>
struct SharedOperands : Operands<S, Width> {
    __host__ __device__ static constexpr Index strideFor(Index width) { return width + valuesPerCopy<S>; }

    using Sum = Operands<S, Width>::Sum;

    __device__ void put(Index segment, const Sum& sum, bool /*adds*/) const { this->sums[segment] = sum; }

    [[nodiscard]] __device__ Sum at(unsigned column) const {
        return Operands<S, Width>::at(min(column, this->columns - valuesPerCopy<S>));
    }
};

/// Starts to copy 16 bytes that are the first to leave the L2 cache, so that the segments' sums stay there.
__device__ inline void startPiece(void* to, const void* from) {
#if __CUDA_ARCH__ >= 800
    std::uint64_t policy;
    asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
    asm volatile("cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2;"
                 :
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(to))), "l"(from), "l"(policy)
                 : "memory");
#else
    __pipeline_memcpy_async(to, from, 16);
#endif
}

template <int Threads, class S>
__device__ void startCopy(S* to, const S* from, Index count) {
    const auto thread = static_cast<Index>(threadIdx.x);
    const bool aligned = reinterpret_cast<std::uintptr_t>(from) % 16 == 0;
    const Index inPieces = aligned ? count - count % valuesPerCopy<S> : 0;
#pragma unroll 1
    for (Index j = thread * valuesPerCopy<S>; j < inPieces; j += Threads * valuesPerCopy<S>)
        startPiece(to + j, from + j);
#pragma unroll 1
    for (Index j = inPieces + thread; j < count; j += Threads)
        __pipeline_memcpy_async(to + j, from + j, sizeof(S));
}

/// `sharers` blocks take turns at the tiles of each window.
template <class S, int Width>
__global__ void __launch_bounds__((threadsFor<S, Width>), blocksPerMultiprocessor)
    sumWindowsKernel(Layout<S> layout, Operands<S, Width> operands, Index sharers) {
    constexpr int threads = threadsFor<S, Width>;
    constexpr Index warps = threads / warpWidth;
    extern __shared__ uint4 memory[]; // NOLINT(modernize-avoid-c-arrays)
    awaitEarlierKernels();
    const Index window = static_cast<Index>(blockIdx.x) / sharers;
    const Index warp =
        static_cast<Index>(blockIdx.x) % sharers * warps + static_cast<Index>(threadIdx.x / warpWidth);
    const unsigned lane = threadIdx.x % warpWidth;
    const Index end = layout.firstTiles[window + 1];
    const auto headOf = [&](Index tile) {
        return panels::headOf(layout.panel, smaller(tile, end - 1), lane);
    };
    Index tile = layout.firstTiles[window] + warp;
    auto next = headOf(tile);

    S* const copy = reinterpret_cast<S*>(memory);
    const Index stride = SharedOperands<S, Width>::strideFor(layout.width);
    const Index column = window * layout.width;
    for (int k = 0; k < Width; ++k)
        startCopy<threads>(copy + k * stride,
                           operands.x + k * static_cast<std::size_t>(operands.columns) + column,
                           smaller(layout.width, operands.columns - column));
    __pipeline_commit();
    if (threadIdx.x < Width)
        copy[threadIdx.x * stride + layout.width] = 0;
    __pipeline_wait_prior(0);
    __syncthreads();

    const SharedOperands<S, Width> shared{{copy, stride, operands.sums, operands.carries}};
    for (; tile < end; tile += sharers * warps) {
        const auto head = next;
        next = headOf(tile + sharers * warps);
        panels::sumTileInWarp(layout.panel, shared, tile, lane, head);
    }
}

} // namespace nonzero::windows
