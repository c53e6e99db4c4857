#pragma once

#include "core/analysis/palette.hpp"

#include <QImage>

namespace nonzero::ui {

/// A raster in colour, with a pixel for each bin.
struct Picture {
    Block block;
    Index binSize = 1;
    QImage image;

    static Picture of(const Raster& raster, const RowSummary& rows, Rgb paper);
};

/// All of a matrix, with at most `side` dots a side.
QImage thumbnailOf(const SnapshotPointer& system, Index side, Rgb paper);

} // namespace nonzero::ui
