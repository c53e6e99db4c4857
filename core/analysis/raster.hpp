#pragma once

#include "core/analysis/ordering.hpp"

#include <limits>

namespace nonzero {

enum class Colouring : std::uint8_t { value, magnitude, density, asymmetry, difference, fill };

inline constexpr auto colourings = std::to_array<Choice<Colouring>>({
    {Colouring::value, "sign", "Sign or phase"},
    {Colouring::magnitude, "magnitude", "Magnitude"},
    {Colouring::density, "density", "Density"},
    {Colouring::asymmetry, "asymmetry", "Asymmetry"},
    {Colouring::difference, "edited", "Differences"},
    {Colouring::fill, "fill", "Fill"},
});

/// What a raster shows.
struct Scene {
    SnapshotPointer system;
    SnapshotPointer reference = nullptr; ///< of the same shape, for differences; or the filled pattern
    OrderingPointer ordering = std::make_shared<const Ordering>();
    Colouring colouring = Colouring::value;

    [[nodiscard]] bool compares() const { return colouring >= Colouring::difference; }

    friend bool operator==(const Scene&, const Scene&) = default;
};

/// What a bin holds for Colouring::difference. For Colouring::fill, it is `no` for A and `added` for the
/// fill.
namespace differs {
inline constexpr double no = 0;
inline constexpr double inValue = 1;
inline constexpr double added = 2;
inline constexpr double removed = 3;
} // namespace differs

/// A complex value's magnitude, with its phase in the last 8 bits.
double withPhase(Complex value);

/// In turns, from 0 to 1.
double phaseIn(double measure);

/// What one cell puts into a bin: its value, 1 for density, |aᵢⱼ - conj aⱼᵢ|, or how it differs.
double measureAt(const Scene& scene, Index row, Index column);

/// A block of places in a scene, cut into equal bins of whole cells.
struct Raster {
    static constexpr double absent = std::numeric_limits<double>::quiet_NaN();
    using Line = std::shared_ptr<const std::vector<double>>;

    Scene scene;
    Block block;       ///< a whole number of bins, so it may reach past the last row and column
    Index binSize = 1; ///< cells along each side of a bin
    Shape bins;
    std::vector<Line> lines; ///< of bins, each with the measure of largest magnitude; for density, their sum

    [[nodiscard]] double at(Index row, Index column) const { return (*lines[row])[column]; }
};

/// Covers `block` with bins that start at multiples of `binSize`, so that panning never moves an entry to
/// another bin. It costs the entries inside the block, and a search in each of its rows. An `earlier` raster
/// of the same bins lends the lines that no edit has touched since.
Raster rasterise(const Scene& scene, Block block, Index binSize, Progress& progress = Progress::unwatched(),
                 const Raster* earlier = nullptr);

/// The same from a raster of the whole scene, in bins of `factor` of its own, at the cost of those that it
/// reads.
Raster coarsened(const Raster& whole, Block block, Index factor);

} // namespace nonzero
