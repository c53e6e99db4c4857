#include "core/analysis/palette.hpp"

#include "core/base/numbers.hpp"
#include "core/base/parallel.hpp"

#include <ranges>

namespace nonzero {
namespace {

bool isDark(Rgb paper) {
    return (paper >> 8 & 0xFF) < 0x80;
}

Rgb blended(Rgb from, Rgb to, double share) {
    Rgb result = 0;
    for (const int shift : {16, 8, 0})
        result |= static_cast<Rgb>(std::lround(std::lerp(from >> shift & 0xFF, to >> shift & 0xFF, share)))
                  << shift;
    return result;
}

Rgb along(std::span<const Rgb> stops, double share) {
    const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const std::size_t k = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return blended(stops[k], stops[k + 1], place - static_cast<double>(k));
}

/// Blue is positive and orange negative; green and purple lie between them.
Rgb hueAt(double turns, Rgb paper) {
    constexpr std::array<Rgb, 5> onLight{0x17479E, 0x009E73, 0xD9660B, 0x9B3FA8, 0x17479E};
    constexpr std::array<Rgb, 5> onDark{0x8FBEFF, 0x4FD6A8, 0xFFA24D, 0xDB8FE8, 0x8FBEFF};
    return along(isDark(paper) ? onDark : onLight, turns);
}

/// A stray entry would be a speck, so it also takes the bins around it.
void enlargeIfAlone(const Raster& raster, Index row, Index column, Rgb* pixels) {
    const auto around = [](Index middle, Index reach, Index size) {
        return std::views::iota(std::max(middle - reach, 0), std::min(middle + reach + 1, size));
    };
    const auto [height, width] = raster.bins;
    for (const Index reach : {1, 4})
        for (const Index i : around(row, reach, height))
            for (const Index j : around(column, reach, width))
                if ((i != row || j != column) && !std::isnan(raster.at(i, j)))
                    return;
    for (const Index i : around(row, 1, height))
        for (const Index j : around(column, 1, width))
            pixels[i * width + j] = pixels[row * width + column];
}

} // namespace

Rgb Palette::ramp(double strength, Rgb paper) {
    constexpr std::array<Rgb, 4> onLight{0xE8C547, 0x3DA88A, 0x2A5CA8, 0x2A1454};
    constexpr std::array<Rgb, 4> onDark{0x5548A8, 0x2F8FB5, 0x62CE8B, 0xFBEB6A};
    return along(isDark(paper) ? onDark : onLight, strength);
}

Palette::Palette(const Scene& scene, const RowSummary& rows, Index binSize, Rgb paper)
    : colouring_(scene.colouring), complex_(scene.system->complex()), paper_(paper),
      zero_(isDark(paper) ? 0x666B73 : 0xB4B8BF), logLargest_(std::log10(rows.rowScale())),
      logSpan_(std::clamp(logLargest_ - std::log10(rows.smallest), 2.0, 12.0)) {
    if (colouring_ == Colouring::density) {
        const double most =
            static_cast<double>(binSize) *
            std::clamp(2.0 * scene.system->entries() / scene.system->shape().rows, 1.0, 1.0 * binSize);
        logLargest_ = std::log10(most);
        logSpan_ = std::max(logLargest_, 1e-9);
    } else if (colouring_ == Colouring::asymmetry) {
        logSpan_ = 16;
    }
    constexpr double weakest = 0.38;
    for (int hue = 0; hue < (colouring_ == Colouring::value ? hues : 1); ++hue)
        for (int shade = 0; shade < shades; ++shade) {
            const double strength = shade / (shades - 1.0);
            table_.push_back(colouring_ == Colouring::value ? blended(paper, hueAt(1.0 * hue / hues, paper),
                                                                      std::lerp(weakest, 1, strength))
                                                            : ramp(strength, paper));
        }
}

Rgb Palette::of(double measure) const {
    if (std::isnan(measure))
        return paper_;
    if (measure == 0)
        return zero_;
    if (colouring_ >= Colouring::difference) {
        constexpr std::array turns{0.5, 0.0, 0.75}; // in value, added, removed
        return hueAt(turns[static_cast<std::size_t>(measure - differs::inValue)], paper_);
    }
    int hue = 0;
    if (colouring_ == Colouring::value && complex_)
        hue = static_cast<int>(std::lround(phaseIn(measure) * hues)) % hues;
    else if (colouring_ == Colouring::value && measure < 0)
        hue = hues / 2;
    const double strength =
        std::clamp(1 - (logLargest_ - std::log10(std::fabs(measure))) / logSpan_, 0.0, 1.0);
    return table_[hue * shades + std::lround(strength * (shades - 1))];
}

std::vector<Rgb> Palette::shadesOf(int hue) const {
    const auto own = std::span(table_).subspan(static_cast<std::size_t>(hue) * shades, shades);
    return {own.begin(), own.end()};
}

std::vector<Palette::Key> Palette::legend() const {
    const std::string high = formatScalar(std::pow(10, logLargest_), 3);
    const std::string low = formatScalar(std::pow(10, logLargest_ - logSpan_), 3);
    const Key zero{"", {zero_}, colouring_ == Colouring::asymmetry ? "symmetric" : "0"};
    if (colouring_ == Colouring::fill)
        return {{"", {zero_}, "in A"}, {"", {of(differs::added)}, "fill"}};
    if (colouring_ == Colouring::difference)
        return {{"", {zero_}, "same"},
                {"", {of(differs::inValue)}, "changed"},
                {"", {of(differs::added)}, "only here"},
                {"", {of(differs::removed)}, "only there"}};
    if (colouring_ == Colouring::density)
        return {{"1", shadesOf(0), std::to_string(std::llround(std::pow(10, logLargest_))) + " a dot"}};
    if (colouring_ != Colouring::value)
        return {zero, {low, shadesOf(0), high}};
    if (!complex_) {
        std::vector<Rgb> negative = shadesOf(hues / 2);
        std::ranges::reverse(negative);
        return {{"−" + high, negative, "−" + low}, zero, {low, shadesOf(0), high}};
    }
    std::vector<Rgb> circle(hues);
    for (int hue = 0; hue < hues; ++hue)
        circle[hue] = shadesOf(hue).back();
    return {zero, {low, shadesOf(0), high}, {"0°", circle, "360°"}};
}

Array<Rgb> coloursOf(const Raster& raster, const Palette& palette) {
    Array<Rgb> colours(static_cast<std::size_t>(raster.bins.rows) * raster.bins.columns);
    parallelFor(raster.bins.rows, 128, [&](std::size_t row) {
        std::ranges::transform(*raster.lines[row], &colours[row * raster.bins.columns],
                               [&](double measure) { return palette.of(measure); });
    });
    for (Index row = 0; raster.binSize > 1 && row < raster.bins.rows; ++row)
        for (Index column = 0; column < raster.bins.columns; ++column)
            if (!std::isnan(raster.at(row, column)))
                enlargeIfAlone(raster, row, column, colours.data());
    return colours;
}

Pixels stretched(const Raster& raster, const Palette& palette, Index longerSide) {
    const Shape shape = raster.scene.system->shape();
    const auto sideFor = [&](Index cells) {
        return std::max<Index>(1, static_cast<Index>(std::lround(1.0 * longerSide * cells /
                                                                 std::max(shape.rows, shape.columns))));
    };
    Pixels pixels{{sideFor(shape.rows), sideFor(shape.columns)}, {}};
    pixels.colours.assign(static_cast<std::size_t>(pixels.size.rows) * pixels.size.columns, palette.paper());
    const Array<Rgb> ofBins = coloursOf(raster, palette);
    const auto spanOf = [&](std::int64_t bin, Index cells, Index side) {
        const auto pixelAt = [&](std::int64_t edge) {
            return static_cast<Index>(std::min<std::int64_t>(edge * raster.binSize, cells) * side / cells);
        };
        return Range{pixelAt(bin), std::max(pixelAt(bin) + 1, pixelAt(bin + 1))};
    };
    for (Index row = 0; row < raster.bins.rows; ++row)
        for (Index column = 0; column < raster.bins.columns; ++column) {
            const Range down = spanOf(row, shape.rows, pixels.size.rows);
            const Range across = spanOf(column, shape.columns, pixels.size.columns);
            const Rgb colour = ofBins[row * raster.bins.columns + column];
            for (Index y = down.begin; y < down.end && colour != palette.paper(); ++y)
                std::fill_n(&pixels.colours[y * pixels.size.columns + across.begin], across.size(), colour);
        }
    return pixels;
}

} // namespace nonzero
