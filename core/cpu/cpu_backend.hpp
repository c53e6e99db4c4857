#pragma once

#include "core/device/csr_view.hpp"
#include "core/formula/kernels.hpp"
#include "core/product/segments.hpp"

#include <numeric>
#include <random>

namespace nonzero {

/// Runs kernels with OpenMP. Results do not depend on the number of threads.
///
/// The strict mode finds, without a GPU, mistakes that only a GPU would punish: new and staged memory holds
/// NaN, items run in shuffled order, a recording keeps the kernels' arguments as they were, and allocating,
/// staging or waiting while recording throws std::logic_error.
class CpuBackend final : public Device {
public:
    enum class Mode : std::uint8_t { fast, strict };

    static constexpr Index mostLanes = 1;

    explicit CpuBackend(Mode mode = Mode::fast, std::size_t budget = noBudget);

    template <class Kernel>
    void forEach(Index count, const Kernel& kernel, Index grain = usualGrain) {
        queue([=, this] {
            auto ready = kernel;
            if (beginKernel(ready))
                forBlocks(count, grain, [&](Range block, Index) { runBlock(ready, block); });
        });
    }

    template <class Kernel>
    void reduce(Index count, const Kernel& kernel, Index grain = usualGrain) {
        queue([=, this] {
            auto ready = kernel;
            if (!beginKernel(ready))
                return;
            std::vector<SumOf<Kernel>> sums(blockCount(count, grain));
            forBlocks(count, grain,
                      [&](Range block, Index number) { sums[number] = sumBlock(ready, block); });
            ready.finish(std::accumulate(sums.begin(), sums.end(), SumOf<Kernel>{}));
        });
    }

    template <class S, class Vectors>
    void sumTiles(const panels::Panel<S>& panel, const Vectors& operands) {
        forEach(panel.tiles, panels::SumTile<S, Vectors>{panel, operands}, 32);
    }

    template <class S, int Width>
    void sumTiles(const windows::Layout<S>& layout, const windows::Operands<S, Width>& operands) {
        forEach(layout.panel.tiles, windows::SumTile<S, Width>{layout, operands}, 32);
    }

    template <class S, class Code, class Vectors>
    void addCarries(const panels::Panel<S, Code>& panel, const Vectors& operands) {
        forEach(panel.tiles, panels::AddCarries<S, Vectors, Code>{panel, operands});
    }

    /// Returns a call that queues z = U⁻¹L⁻¹z. `lu` holds both factors, and of their diagonals that of U.
    template <class S>
    std::function<void(S*)> triangularSolver(CsrView<S> lu) {
        return [=, this](S* z) { queue([=] { substitute(lu, z); }); };
    }

    std::unique_ptr<formula::Kernels> compile(const formula::Definition& definition);

    /// Whether products take a CPU's own way through the rows. The strict mode takes the GPU's.
    [[nodiscard]] bool sweeps() const { return mode_ == Mode::fast; }

    /// How much of x can stay in the cache while all cores read it at random.
    [[nodiscard]] std::size_t cacheBytes() const;

    /// How much of x one core can keep at hand.
    [[nodiscard]] static std::size_t windowBytes() { return 32 << 10; }

    [[nodiscard]] DeviceDescription describe() const override;
    [[nodiscard]] bool isHost() const override { return mode_ == Mode::fast && budget() == noBudget; }
    std::shared_ptr<std::byte> pin(std::size_t bytes) override;
    std::unique_ptr<Conveyor> conveyor() override;
    std::byte* stage(std::size_t bytes) override;
    void copyIn(void* to, const std::byte* staged, std::size_t bytes) override;
    void copyInStrided(void* to, std::size_t pitch, const std::byte* staged, std::size_t width,
                       std::size_t runs) override;
    void copyOut(std::byte* staged, const void* from, std::size_t bytes) override;
    void scan(Index* numbers, Index count) override;
    void synchronize() override;
    std::function<void()> record(const std::function<void()>& queueWork) override;

protected:
    void* obtain(std::size_t bytes) override;
    void giveBack(void* memory) noexcept override;

private:
    static constexpr Index usualGrain = 4096;

    // These take the kernel by value, so that the compiler knows that its stores leave the kernel alone.
    template <class Kernel>
    static void runBlock(const Kernel kernel, Range block) { // NOLINT(performance-unnecessary-value-param)
        for (Index i = block.begin; i < block.end; ++i)
            kernel(i);
    }

    template <class Kernel>
    static SumOf<Kernel> sumBlock(const Kernel kernel, Range block) {
        SumOf<Kernel> even{}; // two chains of additions keep the adder busy
        SumOf<Kernel> odd{};
        Index i = block.begin;
        for (; i + 1 < block.end; i += 2) {
            even = even + kernel(i);
            odd = odd + kernel(i + 1);
        }
        return i < block.end ? even + odd + kernel(i) : even + odd;
    }

    template <class S>
    static void substitute(const CsrView<S>& lu, S* z) {
        for (Index i = 0; i < lu.shape.rows; ++i) {
            S rest = z[i];
            for (Index k = lu.rowOffsets[i]; lu.columns[k] < i; ++k)
                rest -= lu.values[k] * z[lu.columns[k]];
            z[i] = rest;
        }
        for (Index i = lu.shape.rows - 1; i >= 0; --i) {
            S rest = z[i];
            Index k = lu.rowOffsets[i + 1] - 1;
            for (; lu.columns[k] > i; --k)
                rest -= lu.values[k] * z[lu.columns[k]];
            z[i] = rest / lu.values[k];
        }
    }

    template <class Work>
    void queue(const Work& work) {
        if (recording_ != nullptr)
            recording_->emplace_back(work);
        else
            work();
    }

    [[nodiscard]] Index blockCount(Index count, Index grain) const;
    void forBlocks(Index count, Index grain, const std::function<void(Range, Index)>& run);
    void refuseWhileRecording(const char* what) const;

    Mode mode_;
    Array<Complex> staging_; ///< of the most aligned scalar
    std::vector<std::function<void()>>* recording_ = nullptr;
    std::mt19937 shuffler_;
};

} // namespace nonzero
