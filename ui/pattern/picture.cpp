#include "ui/pattern/picture.hpp"

#include "core/analysis/facts.hpp"

namespace nonzero::ui {

Picture Picture::of(const Raster& raster, const RowSummary& rows, Rgb paper) {
    constexpr QRgb opaque = 0xFF000000;
    QImage image(raster.bins.columns, raster.bins.rows, QImage::Format_RGB32);
    std::ranges::transform(coloursOf(raster, {raster.scene, rows, raster.binSize, paper}),
                           reinterpret_cast<QRgb*>(image.bits()), [](Rgb colour) { return opaque | colour; });
    return {raster.block, raster.binSize, image};
}

QImage thumbnailOf(const SnapshotPointer& system, Index side, Rgb paper) {
    const auto [rows, columns] = system->shape();
    return Picture::of(
               rasterise({system}, {{0, rows}, {0, columns}}, groupsOf(std::max(rows, columns), side)),
               computeFacts(*system).rows, paper)
        .image;
}

} // namespace nonzero::ui
