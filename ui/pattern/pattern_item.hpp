#pragma once

#include "core/engine/residency.hpp"
#include "ui/document/view.hpp"
#include "ui/pattern/picture.hpp"
#include "ui/pattern/viewport.hpp"

#include <qwt_plot_item.h>

namespace nonzero::ui {

/// Paints the pattern from the latest pictures, stretched to the view, so a frame never waits for a raster.
/// Close up it adds a grid and the values; on top go the selection and the map.
class PatternItem final : public QwtPlotItem {
public:
    PatternItem(const View& view, const Viewport& viewport)
        : view_(view), document_(view.document()), viewport_(viewport) {}

    Picture whole; ///< shows wherever `detail` does not reach
    Picture detail;
    Picture map; ///< of the whole, in the corner
    std::vector<RowPanel> panels;
    bool panelsOfColumns = false;
    bool showsAids = true;
    std::optional<Block> dragged; ///< a selection that is still being made

    void draw(QPainter* painter, const QwtScaleMap& xMap, const QwtScaleMap& yMap,
              const QRectF& canvas) const override;

    /// Empty while all of the matrix is in sight.
    [[nodiscard]] QRectF mapArea() const;

private:
    void drawMap(QPainter& painter) const;
    void drawPicture(QPainter& painter, const Picture& picture) const;
    void drawPanels(QPainter& painter, const QRectF& sheet) const;
    void drawGrid(QPainter& painter) const;
    void drawValues(QPainter& painter) const;
    void drawPicked(QPainter& painter, const QRectF& canvas) const;
    void drawSelection(QPainter& painter, const QRectF& canvas) const;

    const View& view_;
    const Document& document_;
    const Viewport& viewport_;
};

} // namespace nonzero::ui
