#include "core/engine/stored_matrix.hpp"
#include "core/matrix/gallery.hpp"
#include "gpu/cuda_backend.cuh"
#include "tests/bench/bench.hpp"

#include <random>

namespace nonzero::bench {
namespace {

/// `matrix` with new values at exactly `count` random places.
Matrix<double> editedAtRandom(Matrix<double> matrix, std::size_t count) {
    std::mt19937_64 random(count);
    std::vector<bool> chosen(matrix.entries(), count > matrix.entries() / 2U);
    const bool mark = !chosen[0];
    for (std::size_t left = mark ? count : chosen.size() - count; left > 0;)
        if (auto place = chosen[random() % chosen.size()]; place != mark) {
            place = mark;
            --left;
        }
    std::vector<Matrix<double>::NewPage> pages(matrix.pageCount());
    parallelFor(pages.size(), 64, [&](std::size_t index) {
        const auto page = matrix.page(index);
        const auto first = chosen.begin() + page.firstEntry;
        if (std::find(first, first + page.entries(), true) == first + page.entries())
            return;
        auto values = page.copyOfValues();
        for (Index k = 0; k < page.entries(); ++k)
            if (first[k])
                values[k] *= 1.5 + k * 1e-4;
        pages[index].values = std::make_shared<const Array<double>>(std::move(values));
    });
    matrix.replacePages(0, pages);
    return matrix;
}

Array<double> valuesOf(const Matrix<double>& matrix) {
    Array<double> values(matrix.entries());
    matrix.copyValues(0, values);
    return values;
}

/// The edit and its undo, in turn, through the call that the engine makes.
void timeRandomEdits(CudaBackend& backend, const char* name) {
    const auto original = std::get<Matrix<double>>(generate(name).matrix());
    StoredMatrix<CudaBackend, double> stored(backend, original);
    const Buffer<double>& onDevice = stored.master().values;
    const auto values = valuesOf(original);
    const auto copyIn = [&](std::size_t first, std::size_t count) {
        check(cudaMemcpy(onDevice.data() + first, &values[first], count * sizeof(double),
                         cudaMemcpyHostToDevice),
              "copying");
    };
    backend.synchronize();
    const double wholeCopy = medianTime(5, [&] { copyIn(0, values.size()); });
    print("\n## Edits of {}\n\nA cudaMemcpy of all values from pageable memory takes {:.0f} µs.\n", name,
          wholeCopy);
    print("| entries | route | one cudaMemcpy each, µs | finding them, µs | sending them, µs | target, µs | "
          "| sending them again, µs |\n|---|---|---|---|---|---|---|---|");

    const std::size_t all = values.size();
    const double anyNumber = 1.1 * wholeCopy;
    for (const auto& [count, target] :
         std::initializer_list<std::pair<std::size_t, double>>{{1, 15},
                                                               {1000, 25},
                                                               {100'000, 250},
                                                               {1'000'000, 1500},
                                                               {all / 8, anyNumber},
                                                               {all * 13 / 20, anyNumber},
                                                               {all * 3 / 4, anyNumber},
                                                               {all, anyNumber}}) {
        const auto changed = editedAtRandom(original, count);
        const Route route = stored.update(changed).route;
        require(downloaded(backend, onDevice) == valuesOf(changed), "the device holds the edited values");
        std::vector<double> finding;
        std::vector<double> sending;
        for (int run = 0; run < (count <= 100'000 ? 41 : 9); ++run) {
            const Transfer transfer = stored.update(run % 2 == 0 ? original : changed);
            finding.push_back(1e6 * transfer.findingSeconds);
            sending.push_back(1e6 * transfer.seconds);
        }
        const auto copyEach = [&, times = count] {
            for (std::size_t k = 0; k < times; ++k)
                copyIn(k * 7919 % all, 1);
        };
        const auto patch = difference(changed, original, 1'000'000).patch;
        const auto resend = [&] {
            sendPatch(backend, patch, planRoute(patch.positions, sizeof(double)), onDevice.data());
            backend.synchronize();
        };
        print("| {} | {} | {} | {:.0f} | {:.1f} | {:.0f} | {} | {} |", count, rowOf(routes, route).name,
              count <= 100'000 ? std::format("{:.0f}", medianTime(3, copyEach)) : "–", median(finding),
              median(sending), target, verdict(median(sending) <= target),
              patch.values.empty() ? "–" : std::format("{:.1f}", medianTime(21, resend)));
    }

    std::vector<Edit> cells(1000);
    std::mt19937 random;
    const auto anyIndex = [&] { return static_cast<Index>(random() % original.shape().rows); };
    std::ranges::generate(cells, [&] { return Edit::ofCell(Verb::set, anyIndex(), anyIndex(), 0.5); });
    AnyMatrix grown = original;
    applyEdits(grown, cells);
    std::vector<double> finding;
    std::vector<double> sending;
    for (int run = 0; run < 9; ++run) {
        stored.update(original);
        const Transfer transfer = stored.update(std::get<Matrix<double>>(grown));
        finding.push_back(1e6 * transfer.findingSeconds);
        sending.push_back(1e6 * transfer.seconds);
    }
    require(downloaded(backend, stored.master().values) == valuesOf(std::get<Matrix<double>>(grown)),
            "the device holds the new entries");
    print("| 1000 inserted | merge | – | {:.0f} | {:.1f} | 5000 | {} | – |", median(finding), median(sending),
          verdict(median(sending) <= 5000));
}

/// Where the choice between the strided copy and the scatter kernel comes from.
void timeRuns(CudaBackend& backend) {
    print("\n## Equally spaced runs\n\n| runs | values in each | strided copy, µs | scatter kernel, µs | "
          "chosen |\n|---|---|---|---|---|");
    const Buffer<double> values(backend, 20'000'000);
    for (const Index total : {1024, 131'072})
        for (const Index width : {1, 2, 8, 32, 256}) {
            const Index pitch = 3 * width + 5;
            Patch<double> patch{Array<Index>(total), Array<double>(total, 1.5)};
            for (Index k = 0; k < total; ++k)
                patch.positions[k] = k / width * pitch + k % width;
            const auto time = [&](RoutePlan plan) {
                return medianTime(21, [&] {
                    sendPatch(backend, patch, plan, values.data());
                    backend.synchronize();
                });
            };
            print("| {} | {} | {:.1f} | {:.1f} | {} |", total / width, width,
                  time({Route::strided, static_cast<std::size_t>(width), static_cast<std::size_t>(pitch)}),
                  time({Route::scatter}),
                  rowOf(routes, planRoute(patch.positions, sizeof(double)).route).name);
        }
}

} // namespace

void edits() {
    CudaBackend backend;
    timeRandomEdits(backend, "poisson3d,216");
    timeRandomEdits(backend, "resistors,1500");
    timeRuns(backend);
}

} // namespace nonzero::bench
