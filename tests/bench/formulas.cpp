#include "core/base/hash.hpp"
#include "core/device/buffer.hpp"
#include "core/product/timing.hpp"
#include "gpu/cuda_device.hpp"
#include "tests/bench/bench.hpp"

namespace nonzero::bench {
namespace {

using formula::Kernel;

std::string bandOf(Index rows, Index columns) {
    return std::format(
        "rows = {}\ncolumns = {}\nwidth = 2\nper_column = 5\nrow = mod(floor(j / {}) + k, rows)\n"
        "value = exp(-((k - 2) / width)^2) * cos(0.001 * j)",
        rows, columns, columns / rows);
}

void race(CudaDevice& device, const char* name, const std::string& text, double target) {
    const ComputedPointer matrix = ComputedMatrix::of(text);
    const auto [rows, columns] = matrix->shape();
    Array<double> x(std::max(rows, columns));
    parallelFor(x.size(), 1 << 16, [&](std::size_t j) { x[j] = uniformAt(0, j); });
    Array<double> expected(rows, 0.0);
    parallelFor(expected.size(), 64, [&](std::size_t i) {
        const Row<double> row = matrix->row(static_cast<Index>(i));
        for (Index k = 0; k < row.size; ++k)
            expected[i] += row.values[k] * x[row.columns[k]];
    });
    const auto from = uploaded(device, x.data(), x.size());
    const Buffer<double> to(device, x.size());
    const Stopwatch compiling;
    const auto kernels = device.compile(matrix->definition());
    const double compileSeconds = compiling.seconds();
    kernels->follow(matrix);
    const auto time = [&](Kernel kernel, bool givesAx) {
        const auto queue = [&] { kernels->queue(kernel, from.data(), to.data()); };
        queue();
        require(!givesAx || relativeDifference(expected, Dense::column(downloaded(device, to))) < 1e-12,
                "A x is right");
        return 1e6 * spreadOf(device, queue).median;
    };
    const bool byRows = matrix->definition().byRows;
    const double ours = time(byRows ? Kernel::along : Kernel::across, true);
    const double atomics = time(Kernel::scatter, true);
    const double values = time(Kernel::values, false);
    print("| {} | {:.1f} | {:.1f} | {:.1f} | {:.2f} × | {} | {:.1f} | {:.0f} |", name, atomics, values, ours,
          atomics / ours,
          target > 0 ? verdict(atomics / ours >= target || (target > 1 && ours < 1.05 * values)) : "",
          time(byRows ? Kernel::across : Kernel::along, false), 1e3 * compileSeconds);
}

} // namespace

void formulas() {
    print("\n## Formulas\n\n| operator | atomicAdd, µs | values alone, µs | A x, µs | ratio | | Aᵀ x, µs | "
          "compiling, ms |\n"
          "|---|---|---|---|---|---|---|---|");
    CudaDevice device;
    race(device, "band, 1,000 × 10,000", bandOf(1000, 10'000), 1);
    race(device, "band, 100,000 × 10,000,000", bandOf(100'000, 10'000'000), 2);
    race(device, "7 × 7 blur of 1,000² pixels",
         "n = 1000\nrows = n^2\ncolumns = n^2\nper_column = 49\ndx = mod(k, 7) - 3\ndy = floor(k / 7) - 3\n"
         "row = mod(j + dx + n * dy, rows)\nvalue = exp(-(dx^2 + dy^2) / (2 + j / columns))",
         0);
}

} // namespace nonzero::bench
