#pragma once

#include "core/product/segments.hpp"
#include "gpu/kernels.cuh"

#include <cuda_pipeline_primitives.h>

// A block copies one window of x into shared memory, and then each of its threads sums whole segments.

namespace nonzero::windows {

inline constexpr int windowThreads = 1024;

/// With so few registers, two blocks can share a multiprocessor: one copies while the other sums.
template <class S>
__global__ void __maxnreg__(32) sumSegmentsKernel(Layout<S> layout, Operands<S> operands) {
    extern __shared__ Chunk memory[]; // NOLINT(modernize-avoid-c-arrays)
    awaitEarlierKernels();
    S* const copy = reinterpret_cast<S*>(memory);
    const auto window = static_cast<Index>(blockIdx.x);
    const auto thread = static_cast<Index>(threadIdx.x);
    const Index columns = smaller(layout.width, operands.shape.columns - window * layout.width);
    for (Index k = 0; k < operands.vectors; ++k) {
        const S* const from =
            operands.x + k * static_cast<std::size_t>(operands.shape.columns) + window * layout.width;
        for (Index j = thread; j < columns; j += windowThreads)
            __pipeline_memcpy_async(copy + k * layout.width + j, from + j, sizeof(S));
    }
    __pipeline_commit();

    constexpr Index chunksPerLine = 128 / sizeof(Chunk);
    const Index first = layout.firstSegments[window];
    const Index end = layout.firstSegments[window + 1];
    for (Index k = layout.offsets[first] + thread * chunksPerLine; k < layout.offsets[end];
         k += windowThreads * chunksPerLine)
        prefetch(layout.chunks + k);
    __pipeline_wait_prior(0);
    __syncthreads();

    operands.x = copy;
    operands.shape.columns = layout.width;
    for (Index segment = first + thread; segment < end; segment += windowThreads)
        layout.sumSegment(segment, operands);
}

} // namespace nonzero::windows
