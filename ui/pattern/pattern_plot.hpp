#pragma once

#include "core/analysis/pyramid.hpp"
#include "ui/pattern/pattern_item.hpp"

#include <qwt_plot.h>

namespace nonzero::ui {

/// The Qwt canvas with its axes. It keeps the pictures up to date with the view and the document.
class PatternPlot : public QwtPlot {
    Q_OBJECT

public:
    explicit PatternPlot(View& view);

    [[nodiscard]] const Viewport& viewport() const { return viewport_; }

    /// Calls change(viewport), and redraws.
    void navigate(const std::function<void(Viewport&)>& change);

    [[nodiscard]] QRectF mapArea() const { return item_->mapArea(); }

    /// The selection and the map.
    void showAids(bool shown) { item_->showsAids = shown; }

    void showPanels(std::vector<RowPanel> panels, bool ofColumns) {
        item_->panels = std::move(panels);
        item_->panelsOfColumns = ofColumns;
        canvas()->update();
    }

    void setDragged(std::optional<Block> block);

    /// Whether the picture is that of the present view and snapshot.
    [[nodiscard]] bool sharp() const { return !rasteriser_.busy(); }

    bool eventFilter(QObject* watched, QEvent* event) override;

signals:
    void pictured(nonzero::Index binSize);

protected:
    void changeEvent(QEvent* event) override;

private:
    void placeAxes();
    void requestPicture();

    View& view_;
    const Document& document_;
    Viewport viewport_;
    PatternItem* item_;                ///< owned by the plot
    std::shared_ptr<Pyramid> pyramid_; ///< for the rasteriser's thread
    Scene wholeScene_;                 ///< what the whole picture and the map show
    Background rasteriser_;
    bool outdated_ = false;
};

} // namespace nonzero::ui
