#include "core/base/hash.hpp"
#include "core/engine/device_csr.hpp"
#include "core/engine/devices.hpp"
#include "core/io/open.hpp"
#include "core/matrix/builder.hpp"
#include "core/matrix/edit.hpp"
#include "core/product/timing.hpp"
#include "gpu/cusparse_product.hpp"
#include "tests/bench/bench.hpp"

#include <filesystem>
#include <ranges>

namespace nonzero::bench {
namespace {

SnapshotPointer opened(const std::string& source) {
    return std::make_shared<const Snapshot>(openSystem(source).snapshot);
}

/// The lab's figures, which it has checked, for cuSPARSE and for the format that `auto` takes.
struct Race {
    double csr = 0;
    KernelResult library;
    KernelResult ours;
    double choosing = 0;

    Race(Engine& engine, const SnapshotPointer& system) {
        const Dense x = onesFor(*system);
        engine.update(system);
        engine.multiply(x, {.format = ProductFormat::csr});
        const Product chosen = engine.multiply(x, {});
        choosing = chosen.choosingSeconds;
        const Comparison found = engine.compareKernels([](const std::string&, double) {});
        csr = found.kernels[0].seconds;
        library = found.kernels[0];
        for (const KernelResult& kernel : found.kernels) {
            require(kernel.declined.find("wrong") == std::string::npos, "every kernel is right");
            if (kernel.origin == Origin::library && kernel.declined.empty() &&
                kernel.seconds < library.seconds)
                library = kernel;
            if (kernel.format == chosen.timing.format)
                ours = kernel;
        }
    }
};

/// How much slower a product is after 1,000 entries at random places have changed.
double slowingByEdits(Engine& engine, const Snapshot& system) {
    const auto time = [&] { return medianOf(15, [&] { return engine.timeProduct().seconds; }); };
    const double before = time();
    const auto& a = std::get<Matrix<double>>(system.matrix());
    AnyMatrix changed = a;
    for (int k = 0; k < 1000; ++k) {
        const auto entry = static_cast<Index>(uniformAt(9, k) * a.entries());
        const auto rows = std::views::iota(0, a.shape().rows);
        const Index i =
            *std::ranges::partition_point(rows, [&](Index row) { return a.rowOffset(row + 1) <= entry; });
        applyEdit(changed, Edit::ofCell(Verb::set, i, a.row(i).columns[entry - a.rowOffset(i)], 0.5 + k));
    }
    engine.update(std::make_shared<const Snapshot>(changed));
    return time() / before - 1;
}

/// cuSPARSE's best for Aᵀ B in float, with Aᵀ stored: three products, or any SpMM. A row-major B costs it
/// nothing.
std::pair<double, double> libraryThin(const Matrix<double>& matrix, Index vectors) {
    const char* const doing = "running the baseline";
    CudaDevice device;
    const DeviceCsr<float> stored(device, adjointOf(Matrix<float>(matrix)));
    const auto [rows, columns] = stored.shape;
    const Array<float> values(static_cast<std::size_t>(columns) * vectors, 0.7F);
    const auto b = uploaded(device, values.data(), values.size());
    const Buffer<float> c(device, rows * vectors);
    CusparseProduct<float> single(device, describeCsr(stored.view()), CUSPARSE_SPMV_CSR_ALG1);
    const auto eachColumn = [&] {
        for (Index k = 0; k < vectors; ++k)
            single.apply(b.data() + k * columns, c.data() + k * rows);
    };
    eachColumn();

    double best = HUGE_VAL;
    for (const auto order : {CUSPARSE_ORDER_COL, CUSPARSE_ORDER_ROW})
        for (const auto algorithm :
             {CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2, CUSPARSE_SPMM_CSR_ALG3}) {
            const auto dense = [&](Index height, float* data) {
                return created<Owned<cusparseDnMatDescr_t, cusparseDestroyDnMat>>(
                    doing, cusparseCreateDnMat, height, vectors,
                    order == CUSPARSE_ORDER_COL ? height : vectors, data, CUDA_R_32F, order);
            };
            const auto a = describeCsr(stored.view());
            const auto from = dense(columns, b.data());
            const auto to = dense(rows, c.data());
            const auto call = [&](auto function, auto last) {
                const float one = 1;
                const float zero = 0;
                check(function(device.cusparse(), CUSPARSE_OPERATION_NON_TRANSPOSE,
                               CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a.get(), from.get(), &zero, to.get(),
                               CUDA_R_32F, algorithm, last),
                      doing);
            };
            std::size_t bytes = 0;
            call(cusparseSpMM_bufferSize, &bytes);
            const Buffer<std::byte> workspace(device, bytes);
            call(cusparseSpMM_preprocess, workspace.data());
            best = std::min(best, spreadOf(device, [&] { call(cusparseSpMM, workspace.data()); }).median);
        }
    return {best, spreadOf(device, eachColumn).median};
}

Product checkedThinProduct(Engine& engine, const Matrix<double>& a, Index vectors) {
    const auto [rows, columns] = a.shape();
    Array<double> b(static_cast<std::size_t>(rows) * vectors);
    parallelFor(b.size(), 1 << 16, [&](std::size_t k) { b[k] = uniformAt(3, k); });
    Array<double> expected(columns * vectors, 0.0);
    parallelFor(vectors, 1, [&](std::size_t k) {
        for (Index i = 0; i < rows; ++i)
            for (const Index j : std::span(a.row(i).columns, a.row(i).size))
                expected[k * columns + j] += b[k * rows + i];
    });
    Product product = engine.multiply({{rows, vectors}, b}, {.transpose = true, .singlePrecision = true});
    require(relativeDifference(expected, product.y) < 1e-5, "Aᵀ B is right");
    return product;
}

} // namespace

void products() {
    print("\n## Products\n\n| matrix | cuSPARSE CSR, µs | its best, µs | Nonzero, µs | ratio | target | | "
          "choosing, in CSR products | after 1,000 edits |\n|---|---|---|---|---|---|---|---|---|");
    const auto engine = startEngine({DeviceChoice::gpu}).engine;
    std::vector<double> ratios;
    const auto judge = [&](double ratio, double target) {
        if (target > 0)
            ratios.push_back(ratio);
        return target > 0 ? std::format("{:.2f} × | {} × | {}", ratio, target, verdict(ratio >= target))
                          : std::format("{:.2f} × | |", ratio);
    };
    for (const char* name : {"poisson3d,30", "jump3d,30", "box3d,30", "cloud3d,30000", "web,30000"})
        Race(*engine, opened(std::string("gallery:") + name)); // loads the kernels
    for (const auto& [name, target] :
         std::initializer_list<std::pair<std::string, double>>{{"poisson3d,216", 4.2},
                                                               {"jump3d,216", 2},
                                                               {"box3d,150", 2.3},
                                                               {"block3d,72", 2},
                                                               {"cloud3d,5000000", 1.25},
                                                               {"web,6000000,0.8", 1.6},
                                                               {"web,6000000,0", 2},
                                                               {"convection2d,2500", 0},
                                                               {"web,9000000,0.3", 0}}) {
        const auto system = opened("gallery:" + name);
        const Race race(*engine, system);
        print("| {} | {:.0f} | {:.0f} ({}) | {:.0f} ({}) | {} | {:.0f} | {:+.0f}% |", name, 1e6 * race.csr,
              1e6 * race.library.seconds, race.library.name, 1e6 * race.ours.seconds, race.ours.name,
              judge(race.library.seconds / race.ours.seconds, target), race.choosing / race.csr,
              100 * slowingByEdits(*engine, *system));
    }
    for (const auto& [name, target] : {std::pair("thin,local", 2.5), std::pair("thin,random", 2.0),
                                       std::pair("thin,local,5000001", 0.0)}) {
        const auto system = opened(std::string("gallery:") + name);
        const auto& a = std::get<Matrix<double>>(system->matrix());
        engine->update(system);
        Product product;
        const double ours =
            medianOf(3, [&] { return (product = checkedThinProduct(*engine, a, 3)).timing.seconds; });
        const auto [together, apart] = libraryThin(a, 3);
        print("| Aᵀ B, {} | {:.0f} (3 SpMV) | {:.0f} (SpMM) | {:.0f} ({}) | {} | {:.0f} | |", name,
              1e6 * apart, 1e6 * together, 1e6 * ours, product.timing.kernel,
              judge(std::min(together, apart) / ours, target), product.choosingSeconds / apart);
    }
    print("\nThe geometric mean is {:.2f} ×: {}.", geometricMean(ratios),
          verdict(geometricMean(ratios) >= 2));
}

void survey(const std::vector<std::string>& sources) {
    print("\n## Other matrices\n\n| matrix | entries | cuSPARSE CSR, µs | Nonzero, µs | ratio "
          "|\n|---|---|---|---|---|");
    const auto engine = startEngine({DeviceChoice::gpu}).engine;
    std::vector<double> ratios;
    for (const std::string& source : sources) {
        const auto system = opened(source);
        const Race race(*engine, system);
        ratios.push_back(race.csr / race.ours.seconds);
        print("| {} | {} | {:.1f} | {:.1f} ({}) | {:.2f} × |",
              std::filesystem::path(source).filename().string(), system->entries(), 1e6 * race.csr,
              1e6 * race.ours.seconds, race.ours.name, ratios.back());
    }
    print("\nThe lowest ratio is {:.2f}: {}.", std::ranges::min(ratios),
          verdict(std::ranges::min(ratios) >= 1 / 1.05));
}

} // namespace nonzero::bench
