#include "core/analysis/raster.hpp"

#include "core/base/parallel.hpp"
#include "core/matrix/comparing.hpp"

#include <bit>
#include <numbers>

namespace nonzero {
namespace {

constexpr std::uint64_t phases = 256;

Range alignedTo(Index binSize, Range range) {
    const std::int64_t end = (std::int64_t{range.end} + binSize - 1) / binSize * binSize;
    return {range.begin / binSize * binSize,
            static_cast<Index>(std::min<std::int64_t>(end, std::numeric_limits<Index>::max()))};
}

Raster emptyRaster(const Scene& scene, Block block, Index binSize) {
    const Block aligned{alignedTo(binSize, block.rows), alignedTo(binSize, block.columns)};
    const Shape bins{groupsOf(aligned.rows.size(), binSize), groupsOf(aligned.columns.size(), binSize)};
    return {scene, aligned, binSize, bins, std::vector<Raster::Line>(bins.rows)};
}

void join(double& bin, double measure, bool summing) {
    if (summing)
        bin = std::isnan(bin) ? measure : bin + measure;
    else if (!(std::fabs(measure) <= std::fabs(bin)))
        bin = measure;
}

double howItDiffers(Colouring colouring, std::optional<Complex> now, std::optional<Complex> before) {
    if (colouring == Colouring::fill)
        return now ? differs::no : differs::added;
    if (now && before)
        return *now == *before ? differs::no : differs::inValue;
    return now ? differs::added : differs::removed;
}

template <class Rows, class S>
double measureOf(Colouring colouring, const Rows& a, Index i, Index j, S value) {
    if (colouring == Colouring::density)
        return 1;
    if (colouring == Colouring::asymmetry) {
        const bool mirrored = j < a.shape().rows && i < a.shape().columns;
        return magnitude(value - (mirrored ? conjugate(a.valueAt(j, i)) : S{0}));
    }
    if constexpr (isComplex<S>)
        return withPhase(value);
    else
        return value;
}

template <class Rows>
Raster::Line lineOf(const Rows& a, const Raster& raster, Index line) {
    const Scene& scene = raster.scene;
    const Ordering& ordering = *scene.ordering;
    const Range places = raster.block.columns;
    const Range searched = ordering.natural() ? places : Range{0, a.shape().columns};
    const Colouring colouring = scene.colouring;
    const double perBin = 1.0 / raster.binSize; // far faster than dividing; the half keeps it exact
    std::vector<double> bins(raster.bins.columns, Raster::absent);
    const auto note = [&](Index j, const auto& measure) {
        if (const Index place = ordering.columns.placeOf(j); places.contains(place))
            join(bins[static_cast<Index>((place - places.begin + 0.5) * perBin)], measure(),
                 colouring == Colouring::density);
    };
    const Index first = raster.block.rows.begin + line * raster.binSize;
    for (Index place = first; place - first < raster.binSize && place < a.shape().rows; ++place) {
        const Index i = ordering.rows.indexAt(place);
        const auto row = a.row(i);
        if (scene.compares()) {
            scene.reference->visitRows([&](const auto& other) {
                forColumnsOfEither(row, other.row(i), [&](Index j, auto now, auto before) {
                    note(j, [&] { return howItDiffers(colouring, now, before); });
                });
            });
            continue;
        }
        for (Index k = searched.begin == 0 ? 0 : row.lowerBound(searched.begin);
             k < row.size && row.columns[k] < searched.end; ++k)
            note(row.columns[k], [&] { return measureOf(colouring, a, i, row.columns[k], row.value(k)); });
    }
    return std::make_shared<const std::vector<double>>(std::move(bins));
}

/// An edit also changes the asymmetry of other rows, so that has nothing to lend.
bool canLend(const Raster& earlier, const Raster& raster) {
    Scene scene = earlier.scene;
    scene.system = raster.scene.system;
    const Snapshot& before = *earlier.scene.system;
    return scene == raster.scene && earlier.block == raster.block && earlier.binSize == raster.binSize &&
           !before.formula() && before.related(*scene.system) &&
           before.complex() == scene.system->complex() &&
           (scene.colouring != Colouring::asymmetry || before.sharesMatrix(*scene.system));
}

template <class S>
void borrowLines(const Matrix<S>& a, const Raster& earlier, Raster& raster) {
    raster.lines = earlier.lines;
    for (const std::size_t page : a.unsharedPages(std::get<Matrix<S>>(earlier.scene.system->matrix())))
        for (Index i = a.page(page).rows.begin, end = a.page(page).rows.end; i < end; ++i)
            if (const Index place = raster.scene.ordering->rows.placeOf(i); raster.block.rows.contains(place))
                raster.lines[(place - raster.block.rows.begin) / raster.binSize] = nullptr;
}

} // namespace

double withPhase(Complex value) {
    const double turns = std::atan2(value.im, value.re) / (2 * std::numbers::pi);
    const auto phase = static_cast<std::uint64_t>(std::lround((turns + 1) * phases)) % phases;
    const double size = std::min(magnitude(value), std::numeric_limits<double>::max());
    return size == 0 ? 0
                     : std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) / phases * phases + phase);
}

double phaseIn(double measure) {
    return static_cast<double>(std::bit_cast<std::uint64_t>(measure) % phases) / phases;
}

double measureAt(const Scene& scene, Index row, Index column) {
    const auto value = scene.system->entry(row, column);
    if (scene.compares()) {
        const auto before = scene.reference->entry(row, column);
        return value || before ? howItDiffers(scene.colouring, value, before) : Raster::absent;
    }
    return value ? scene.system->visitRows([&]<class Rows>(const Rows& a) {
        return measureOf(scene.colouring, a, row, column, scalarCast<typename Rows::Scalar>(*value));
    })
                 : Raster::absent;
}

Raster rasterise(const Scene& scene, Block block, Index binSize, Progress& progress, const Raster* earlier) {
    Raster raster = emptyRaster(scene, block, binSize);
    if (earlier != nullptr && canLend(*earlier, raster))
        scene.system->visit([&](const auto& matrix) { borrowLines(matrix, *earlier, raster); });
    scene.system->visitRows([&](const auto& matrix) {
        std::vector<Index> missing;
        for (Index line = 0; line < raster.bins.rows; ++line)
            if (!raster.lines[line])
                missing.push_back(line);
        const auto fill = [&](std::size_t k) {
            raster.lines[missing[k]] = lineOf(matrix, raster, missing[k]);
        };
        parallelFor(missing.size(), 1 + 8192 / binSize, fill, progress, "Drawing");
    });
    return raster;
}

Raster coarsened(const Raster& whole, Block block, Index factor) {
    Raster raster = emptyRaster(whole.scene, block, whole.binSize * factor);
    const Index top = raster.block.rows.begin / whole.binSize;
    const Index left = raster.block.columns.begin / whole.binSize;
    const Index width = std::min(whole.bins.columns - left, raster.bins.columns * factor);
    parallelFor(raster.bins.rows, 1 + 256 / factor, [&](std::size_t line) {
        std::vector<double> bins(raster.bins.columns, Raster::absent);
        const Index first = top + static_cast<Index>(line) * factor;
        for (Index row = first; row < std::min(first + factor, whole.bins.rows); ++row)
            for (Index column = 0; column < width; ++column)
                if (const double measure = whole.at(row, left + column); !std::isnan(measure))
                    join(bins[column / factor], measure, whole.scene.colouring == Colouring::density);
        raster.lines[line] = std::make_shared<const std::vector<double>>(std::move(bins));
    });
    return raster;
}

} // namespace nonzero
