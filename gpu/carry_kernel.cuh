#pragma once

#include "core/product/tiles.hpp"
#include "gpu/kernels.cuh"

// A block takes a run of tiles, and adds the carries of the rows that begin there. The time grows with the
// logarithm of a row's tiles within the run, and all threads share those past its end. The order of the
// additions is fixed.

namespace nonzero::panels {

/// The carries of `row` from tile `first` on. Right in thread 0.
template <class S, class Code, class Sum>
__device__ Sum carriesFrom(const Panel<S, Code>& panel, const Sum* carries, Index first, Index row) {
    constexpr Index inFlight = 8;
    Sum sum{};
    for (Index tile = first + static_cast<Index>(threadIdx.x); tile < panel.tiles;
         tile += inFlight * blockThreads) {
        Few<Index, inFlight> rows;
        Few<Sum, inFlight> parts;
#pragma unroll
        for (Index k = 0; k < inFlight; ++k) {
            const Index next = smaller(tile + k * blockThreads, panel.tiles - 1); // which never has a carry
            rows[k] = panel.carriedRow(next);
            parts[k] = carries[next];
        }
#pragma unroll
        for (Index k = 0; k < inFlight; ++k)
            if (rows[k] == row)
                sum = sum + parts[k];
        if (rows[inFlight - 1] != row)
            break;
    }
    return sumOverBlock(sum);
}

template <class S, class Code, class Vectors>
__global__ void __launch_bounds__(blockThreads) addCarriesKernel(Panel<S, Code> panel, Vectors operands) {
    using Sum = Vectors::Sum;
    __shared__ Few<Words<Sum>, blockThreads> sums;
    __shared__ Few<Index, blockThreads> rows;
    __shared__ Words<Sum> beyond;
    awaitEarlierKernels();
    const auto thread = static_cast<Index>(threadIdx.x);
    const Index first = static_cast<Index>(blockIdx.x) * blockThreads;
    const Index tile = smaller(first + thread, panel.tiles - 1);
    const Index row = rows[thread] = panel.carriedRow(tile);
    const Index rowBeyond = panel.carriedRow(smaller(first + blockThreads, panel.tiles - 1));
    const bool leads = panel.beginsCarry(tile);
    Sum sum = operands.carries[tile];

    if (__syncthreads_or(leads && row == rowBeyond ? 1 : 0) != 0) {
        const Sum rest = carriesFrom(panel, operands.carries, first + blockThreads, rowBeyond);
        if (thread == 0)
            beyond = Words<Sum>::of(rest);
    }
    for (Index distance = 1;; distance *= 2) {
        const bool joins =
            thread + distance < blockThreads && rows[thread + distance] == row && row != panel.rows;
        sums[thread] = Words<Sum>::of(sum);
        if (__syncthreads_or(joins ? 1 : 0) == 0)
            break;
        if (joins)
            sum = sum + sums[thread + distance].sum();
        __syncthreads();
    }
    if (leads)
        operands.put(row, row == rowBeyond ? sum + beyond.sum() : sum, true);
}

} // namespace nonzero::panels
