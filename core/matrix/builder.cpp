#include "core/matrix/builder.hpp"

#include "core/base/heap.hpp"
#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/matrix/bands.hpp"

#include <bit>
#include <mutex>

namespace nonzero {
namespace {

using bands::Band;
using bands::Grouping;

constexpr std::int64_t bandWeight = 16 << 10; ///< entries plus rows
constexpr std::int64_t mostBands = 1024;

/// Calls work(item, scratch) on all cores, with one Scratch for each thread.
template <class Scratch, class Work>
void forEachWithScratch(std::size_t count, Progress& progress, const char* phase, Work work) {
    std::vector<Scratch> spare;
    std::mutex mutex;
    const auto run = [&](std::size_t item) {
        Scratch scratch;
        if (const std::scoped_lock lock(mutex); !spare.empty()) {
            scratch = std::move(spare.back());
            spare.pop_back();
        }
        work(item, scratch);
        const std::scoped_lock lock(mutex);
        spare.push_back(std::move(scratch));
    };
    parallelFor(count, 1, run, progress, phase);
}

} // namespace

template <class S>
Matrix<S> buildMatrix(Shape shape, std::vector<Triplets<S>> batches, Progress& progress,
                      Duplicates duplicates) {
    std::int64_t total = 0;
    bool valued = false;
    for (const auto& batch : batches) {
        total += std::ssize(batch.rows);
        valued = valued || !batch.values.empty();
    }
    checkedCount(total, "entries");
    const std::size_t entryBytes = sizeof(Index) + (valued ? sizeof(S) : 0);
    requireMemory(total * entryBytes + (sizeof(Index) + 1) * shape.rows, "the matrix");

    const std::int64_t wanted = std::clamp((total + shape.rows) / bandWeight, std::int64_t{1}, mostBands);
    const int shift = std::bit_width(static_cast<std::uint32_t>((shape.rows - 1) / wanted));
    std::vector<Grouping> groupings(batches.size());
    forEachWithScratch<Triplets<S>>(
        batches.size(), progress, "Sorting",
        [&](std::size_t b, Triplets<S>& copy) { groupByBands(batches[b], shift, groupings[b], copy); });

    using Pages = std::vector<typename Matrix<S>::NewPage>;
    std::vector<Pages> built(shape.rows > 0 ? ((shape.rows - 1) >> shift) + 1 : 0);
    forEachWithScratch<Band<S>>(built.size(), progress, "Building", [&](std::size_t k, Band<S>& band) {
        const auto end = static_cast<Index>(std::min<std::size_t>((k + 1) << shift, shape.rows));
        band.gather(static_cast<Index>(k), {static_cast<Index>(k << shift), end}, batches, groupings);
        const bool summed = band.tidy(duplicates);
        if (wanted > mostBands / 4)
            expectAllocations(band.entries() * entryBytes);
        built[k] = band.pages(valued || summed || total == 0);
    });
    Pages pages;
    for (Pages& band : built)
        std::ranges::move(band, std::back_inserter(pages));
    return {shape, pages};
}

template <class S>
Matrix<S> adjointOf(const Matrix<S>& matrix) {
    constexpr std::size_t pagesPerBatch = 32;
    const bool valued = !matrix.allOnes();
    requireMemory(matrix.entries() * (2 * sizeof(Index) + (valued ? sizeof(S) : 0)), "the transpose");
    std::vector<Triplets<S>> batches(groupsOf(matrix.pageCount(), pagesPerBatch));
    parallelRanges(matrix.pageCount(), pagesPerBatch, [&](std::size_t begin, std::size_t end) {
        const Index first = matrix.page(begin).firstEntry;
        const Index size = matrix.page(end - 1).firstEntry + matrix.page(end - 1).entries() - first;
        auto& batch = batches[begin / pagesPerBatch] = {Array<Index>(size), Array<Index>(size),
                                                        Array<S>(valued ? size : 0)};
        for (std::size_t index = begin; index < end; ++index) {
            const auto page = matrix.page(index);
            const Index offset = page.firstEntry - first;
            std::ranges::copy(page.pattern->columns, batch.rows.data() + offset);
            for (Index row = page.rows.begin; row < page.rows.end; ++row)
                std::fill_n(batch.columns.data() + offset + page.offsetOf(row), page.row(row).size, row);
            for (Index k = 0; valued && k < page.entries(); ++k)
                batch.values[offset + k] = conjugate(page.value(k));
        }
    });
    return buildMatrix(matrix.shape().transposed(), std::move(batches));
}

template Matrix<double> buildMatrix(Shape, std::vector<Triplets<double>>, Progress&, Duplicates);
template Matrix<Complex> buildMatrix(Shape, std::vector<Triplets<Complex>>, Progress&, Duplicates);
template Matrix<float> adjointOf(const Matrix<float>&);
template Matrix<double> adjointOf(const Matrix<double>&);
template Matrix<Complex> adjointOf(const Matrix<Complex>&);

} // namespace nonzero
