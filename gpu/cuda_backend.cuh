#pragma once

#include "gpu/carry_kernel.cuh"
#include "gpu/cuda_device.hpp"
#include "gpu/tile_kernel.cuh"
#include "gpu/window_kernel.cuh"

namespace nonzero {

class CudaBackend final : public CudaDevice {
public:
    static constexpr Index mostLanes = warpWidth;

    explicit CudaBackend(std::size_t budget = noBudget)
        : CudaDevice(budget), blockSums_(*this, multiprocessors() * mostBlocksPerMultiprocessor * largestSum),
          arrived_(*this, 1) {
        cudaFuncAttributes code{};
        check(cudaFuncGetAttributes(&code, forEachKernel<Fill<unsigned>>), "loading the kernels");
        overlapsLaunches_ = code.ptxVersion >= 90; // only such code has the wait of awaitEarlierKernels
        forEach(1, Fill<unsigned>{arrived_.data(), 0});
    }

    template <class Kernel>
    void forEach(Index count, const Kernel& kernel, Index /*grain*/ = 0) {
        start(forEachKernel<Kernel>, {groupsOf(count, blockThreads)}, count, kernel);
    }

    template <class Kernel>
    void reduce(Index count, const Kernel& kernel, Index /*grain*/ = 0) {
        using Sum = SumOf<Kernel>;
        static_assert(sizeof(Sum) <= largestSum);
        static const int atOnce = blocksAtOnce(reduceKernel<Kernel, Sum>, blockThreads);
        start(reduceKernel<Kernel, Sum>, {std::clamp(groupsOf(count, blockThreads), 1, atOnce)}, count,
              kernel, reinterpret_cast<Words<Sum>*>(blockSums_.data()), arrived_.data());
    }

    template <class S, class Vectors>
    void sumTiles(const panels::Panel<S>& panel, const Vectors& operands) {
        // Several vectors fill the L1 cache, so each multiprocessor then takes one long run of tiles.
        constexpr bool crowded = std::is_same_v<Vectors, panels::Operands<float, 4, false>>;
        constexpr int threads = crowded ? 1024 : 512;
        constexpr Index warps = threads / warpWidth;
        const Index share = groupsOf(panel.tiles, multiprocessors());
        const Index tilesPerBlock =
            crowded ? std::max(share, warps) : warps * std::clamp(share / (12 * warps), 1, 4);
        start(panels::sumTilesKernel<threads, S, Vectors>, {groupsOf(panel.tiles, tilesPerBlock), threads},
              panel, operands, tilesPerBlock);
    }

    template <class S, int Width>
    void sumTiles(const windows::Layout<S>& layout, const windows::Operands<S, Width>& operands) {
        constexpr int threads = windows::threadsFor<S, Width>;
        const auto kernel = windows::sumWindowsKernel<S, Width>;
        const auto bytesFor = [](std::size_t width) {
            return sizeof(S) * Width *
                   windows::SharedOperands<S, Width>::strideFor(static_cast<Index>(width));
        };
        check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(bytesFor(windowBytes() / sizeof(S) / Width))),
              "sizing a launch");
        // A few windows are shared out until the device is full, or each warp has only one tile.
        const Index blocks = std::min(windows::blocksPerMultiprocessor * multiprocessors(),
                                      layout.panel.tiles / (threads / warpWidth));
        const Index sharers = std::max(1, blocks / std::max(layout.windows, 1));
        start(kernel, {layout.windows * sharers, threads, bytesFor(layout.width)}, layout, operands, sharers);
    }

    template <class S, class Code, class Vectors>
    void addCarries(const panels::Panel<S, Code>& panel, const Vectors& operands) {
        start(panels::addCarriesKernel<S, Code, Vectors>, {groupsOf(panel.tiles, blockThreads)}, panel,
              operands);
    }

private:
    struct Grid {
        Index blocks;
        int threads = blockThreads;
        std::size_t sharedBytes = 0;
    };

    /// Queues a kernel that begins with awaitEarlierKernels().
    template <class... Parameters, class... Arguments>
    void start(void (*kernel)(Parameters...), Grid grid, const Arguments&... arguments) {
        if (grid.blocks == 0)
            return;
        cudaLaunchAttribute overlap = overlappingLaunch();
        const cudaLaunchConfig_t launch{dim3(grid.blocks), dim3(grid.threads), grid.sharedBytes,
                                        stream(),          &overlap,           overlapsLaunches_ ? 1U : 0U};
        check(cudaLaunchKernelEx(&launch, kernel, arguments...), "launching a kernel");
    }

    template <class Function>
    int blocksAtOnce(Function* kernel, int threads) const {
        int each = 0;
        check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, 0), "sizing a launch");
        return std::clamp(each, 1, mostBlocksPerMultiprocessor) * multiprocessors();
    }

    static constexpr int mostBlocksPerMultiprocessor = 8;
    static constexpr std::size_t largestSum = 256;

    bool overlapsLaunches_ = false;
    Buffer<std::byte> blockSums_;
    Buffer<unsigned> arrived_;
};

} // namespace nonzero
