#include "core/base/hash.hpp"
#include "core/base/heap.hpp"
#include "core/base/units.hpp"
#include "core/engine/device_csr.hpp"
#include "core/engine/devices.hpp"
#include "core/io/open.hpp"
#include "core/io/save.hpp"
#include "core/matrix/builder.hpp"
#include "core/matrix/edit.hpp"
#include "core/product/timing.hpp"
#include "gpu/cuda_backend.cuh"
#include "gpu/cusparse_product.hpp"
#include "tests/bench/bench.hpp"

#include <unistd.h>

#include <fstream>

namespace nonzero::bench {
namespace {

std::size_t freeOnDevice() {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "measuring the memory");
    return free;
}

struct Baseline {
    double seconds;
    double linkSpeed; ///< bytes a second
};

/// Each CSR panel goes from pinned memory to the device, and cuSPARSE multiplies it.
Baseline uploadingPanels(const Matrix<double>& a, const Array<double>& x, Array<double>& y,
                         std::size_t panelBytes) {
    constexpr std::size_t entryBytes = sizeof(double) + sizeof(Index);
    CudaDevice device;
    const auto from = uploaded(device, x.data(), x.size());
    const Buffer<double> to(device, a.shape().rows);
    const Buffer<std::byte> slot(device, panelBytes);
    struct Panel {
        Index firstRow;
        std::size_t bytes;
        std::shared_ptr<std::byte> pinned;
        CusparseMatrix matrix;
        CusparseVector y;
    };
    const char* const doing = "running the baseline";
    std::vector<Panel> panels;
    for (Index first = 0, end = 0; first < a.shape().rows; first = end) {
        const auto bytesTo = [&](Index row) {
            return (a.rowOffset(row) - a.rowOffset(first)) * entryBytes + (row - first + 1) * sizeof(Index);
        };
        while (end < a.shape().rows && bytesTo(end + 1) <= panelBytes)
            ++end;
        const Index entries = a.rowOffset(end) - a.rowOffset(first);
        const auto viewOf = [&](std::byte* memory) {
            auto* const values = reinterpret_cast<double*>(memory);
            auto* const columns = reinterpret_cast<Index*>(values + entries);
            return std::tuple(values, columns, columns + entries);
        };
        const auto pinned = device.pin(bytesTo(end));
        const auto [values, columns, offsets] = viewOf(pinned.get());
        a.copyValues(a.rowOffset(first), {values, static_cast<std::size_t>(entries)});
        a.copyColumns(a.rowOffset(first), {columns, static_cast<std::size_t>(entries)});
        for (Index i = first; i <= end; ++i)
            offsets[i - first] = a.rowOffset(i) - a.rowOffset(first);
        const auto [slotValues, slotColumns, slotOffsets] = viewOf(slot.data());
        panels.push_back(
            {first, bytesTo(end), pinned,
             describeCsr(CsrView<double>{
                 {end - first, a.shape().columns}, entries, slotOffsets, slotColumns, slotValues}),
             created<CusparseVector>(doing, cusparseCreateDnVec, end - first, to.data() + first,
                                     CUDA_R_64F)});
    }
    const auto xVector =
        created<CusparseVector>(doing, cusparseCreateDnVec, a.shape().columns, from.data(), CUDA_R_64F);
    const Buffer<std::byte> workspace(device, panelBytes / 16);
    const auto pass = [&](bool multiplies) {
        const double one = 1;
        const double zero = 0;
        for (const Panel& panel : panels) {
            device.copyIn(slot.data(), panel.pinned.get(), panel.bytes);
            if (multiplies)
                check(cusparseSpMV(device.cusparse(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
                                   panel.matrix.get(), xVector.get(), &zero, panel.y.get(), CUDA_R_64F,
                                   CUSPARSE_SPMV_CSR_ALG1, workspace.data()),
                      doing);
        }
    };
    pass(true);
    y = downloaded(device, to);
    const double bytes = static_cast<double>(a.entries() * entryBytes + a.shape().rows * sizeof(Index));
    return {spreadOf(device, [&] { pass(true); }).median,
            bytes / spreadOf(device, [&] { pass(false); }).median};
}

void streams(const SnapshotPointer& graph, const char* name, std::size_t mebibytes, double target) {
    const auto& a = std::get<Matrix<double>>(graph->matrix());
    Array<double> x(a.shape().columns);
    parallelFor(x.size(), 1 << 16, [&](std::size_t j) { x[j] = uniformAt(0, j); });
    Array<double> expected;
    const Baseline baseline = uploadingPanels(a, x, expected, std::size_t{64} << 20);

    const auto engine = startEngine({DeviceChoice::gpu, mebibytes << 20}).engine;
    const std::size_t freeBefore = freeOnDevice();
    engine->update(graph);
    const Dense vector = Dense::column(x);
    Product product;
    const double seconds =
        medianOf(5, [&] { return (product = engine->multiply(vector, {})).timing.seconds; });
    require(relativeDifference(expected, product.y) < 1e-14, "the streamed product is right");
    const Residency residency = engine->residency();
    require(residency.streams(), "it is streamed");
    const double streamedBytes =
        static_cast<double>(product.timing.bytes - 2 * x.size() * sizeof(double)) *
        (1 - static_cast<double>(residency.residentPanels()) / static_cast<double>(residency.panels.size()));
    const std::size_t held = engine->device().bytesInUse();
    print("| {} | {} | {:.1f} | {:.2f} ({} of {} resident) | {:.1f} × | {} | {:.0f}% | {}; {} by CUDA's "
          "count of {} |",
          name, mebibytes, 1e3 * baseline.seconds, 1e3 * seconds, residency.residentPanels(),
          residency.panels.size(), baseline.seconds / seconds,
          target > 0 ? verdict(baseline.seconds / seconds >= target) : "",
          100 * streamedBytes / baseline.linkSpeed / seconds, formatBytes(engine->device().peakBytes()),
          formatBytes(freeBefore - freeOnDevice()), formatBytes(held));
}

struct PowerSums {
    double change = 0;
    double stranded = 0;

    NZ_SHARED friend PowerSums operator+(PowerSums a, PowerSums b) {
        return {a.change + b.change, a.stranded + b.stranded};
    }
};

struct PowerStep {
    const double* y;
    const double* outflows;
    double* x;
    double* z;
    double damping;
    double jump;

    NZ_SHARED PowerSums operator()(Index i) const {
        const double next = damping * y[i] + jump;
        const PowerSums sums{std::fabs(next - x[i]), outflows[i] < 0 ? next : 0};
        x[i] = next;
        z[i] = next / std::fabs(outflows[i]);
        return sums;
    }
};

/// Power iteration on cuSPARSE, with all else in one kernel, until the same bound on the error.
std::pair<double, Index> powerIteration(const Snapshot& graph, Array<double>& ranks) {
    const RankOptions options;
    const Index n = graph.shape().rows;
    CudaBackend backend;
    const DeviceCsr<double> links(backend, adjointOf(std::get<Matrix<double>>(graph.matrix())));
    CusparseProduct<double> product(backend, describeCsr(links.view()), CUSPARSE_SPMV_CSR_ALG1);
    std::vector<Index> nodes(n);
    std::iota(nodes.begin(), nodes.end(), 0);
    const auto outflows = uploaded(backend, outflowsOf(graph, nodes).data(), n);
    const auto x = filled(backend, n, 0.0);
    const auto y = filled(backend, n, 0.0);
    const Buffer<double> z(backend, n);
    Index steps = 0;
    const double microseconds = medianTime(5, [&] {
        const auto step = [&](double damping, double jump) {
            return sumOnHost(backend, n,
                             PowerStep{y.data(), outflows.data(), x.data(), z.data(), damping, jump});
        };
        PowerSums sums{HUGE_VAL, step(0, 1.0 / n).stranded};
        for (steps = 0; 2 * options.damping / (1 - options.damping) * sums.change > options.tolerance;
             ++steps) {
            product.apply(z.data(), y.data());
            sums = step(options.damping, (options.damping * sums.stranded + 1 - options.damping) / n);
        }
    });
    ranks = downloaded(backend, x);
    return {microseconds / 1e6, steps};
}

void ranks(const SnapshotPointer& graph, const char* name, std::size_t budget, double target) {
    Array<double> expected;
    const auto [baseline, steps] = powerIteration(*graph, expected);
    const auto engine = startEngine({DeviceChoice::gpu, budget}).engine;
    SolveObserver nobody;
    Ranking ranking;
    const double seconds = medianOf(3, [&] {
        engine->forgetSolution();
        return (ranking = engine->rank(graph, {}, nobody)).report.solveSeconds;
    });
    double distance = 0;
    for (std::size_t i = 0; i < expected.size(); ++i)
        distance += std::fabs(expected[i] - ranking.ranks[i].re);
    require(ranking.report.succeeded() && distance < 1e-8, "the ranks agree");
    const auto linked =
        std::make_shared<const Snapshot>(edited(*graph, Edit::ofCell(Verb::set, 1000, 77, 1)));
    const Stopwatch reranking;
    const Index products = engine->rank(linked, {}, nobody).report.iterations;
    print("| {} | {:.1f} ({}) | {:.1f} ({}) | {:.2f} × | {} | {:.0f} | {:.1f} ({}) |", name, 1e3 * baseline,
          steps, 1e3 * seconds, ranking.report.iterations, baseline / seconds,
          target > 0 ? verdict(baseline / seconds >= target) : "", 1e3 * ranking.report.setupSeconds,
          1e3 * reranking.seconds(), products);
}

std::size_t residentBytes() {
    returnFreedMemory();
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * sysconf(_SC_PAGESIZE);
}

SnapshotPointer throughFile(const std::string& source) {
    const auto path = std::filesystem::temp_directory_path() / std::format("nonzero-bench-{}.adj", getpid());
    saveMatrix(openSystem(source).snapshot, path);
    const std::size_t before = residentBytes();
    const auto graph = std::make_shared<const Snapshot>(openSystem(path).snapshot);
    print("\nRead from {} of adjacency lists, {} takes {} of host memory.", formatBytes(file_size(path)),
          source, formatBytes(residentBytes() - before));
    std::filesystem::remove(path);
    return graph;
}

} // namespace

void large() {
    const SnapshotPointer web = throughFile("gallery:web,6000000,0.8");
    const auto other = std::make_shared<const Snapshot>(openSystem("gallery:web,4000000,0.5").snapshot);
    print("\n## Streamed products\n\n| matrix | budget, MiB | CSR panels and cuSPARSE, ms | Nonzero, ms | "
          "ratio | | link busy | "
          "peak memory |\n|---|---|---|---|---|---|---|---|");
    streams(web, "web,6000000,0.8", 512, 8);
    streams(web, "web,6000000,0.8", 192, 3);
    streams(other, "web,4000000,0.5", 256, 0);
    print("\n## PageRank\n\nTimes are in ms, with the products in brackets.\n\n| graph | power iteration on "
          "cuSPARSE | Nonzero | "
          "ratio | | set-up | new link to ranks |\n|---|---|---|---|---|---|---|");
    ranks(web, "web,6000000,0.8", noBudget, 2);
    ranks(web, "the same, in 512 MiB", std::size_t{512} << 20, 0);
    ranks(other, "web,4000000,0.5", noBudget, 0);
}

} // namespace nonzero::bench
