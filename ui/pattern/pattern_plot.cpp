#include "ui/pattern/pattern_plot.hpp"

#include "core/base/units.hpp"
#include "ui/theme/theme.hpp"

#include <QEvent>
#include <qwt_plot_canvas.h>
#include <qwt_plot_layout.h>
#include <qwt_scale_draw.h>
#include <qwt_scale_engine.h>
#include <qwt_scale_widget.h>
#include <qwt_text.h>

namespace nonzero::ui {
namespace {

/// A bin is at least this many pixels wide, so that a single entry is easy to see.
constexpr double smallestBin = 2;

/// Labels a place with the index that lies there.
class IndexScaleDraw final : public QwtScaleDraw {
public:
    IndexScaleDraw(const View& view, bool rows) : view_(view), rows_(rows) {
        enableComponent(Backbone, false);
        setTickLength(QwtScaleDiv::MajorTick, 4);
    }
    [[nodiscard]] QwtText label(double value) const override {
        const Index base = view_.document().indexBase();
        const Permutation& permutation = rows_ ? view_.ordering().rows : view_.ordering().columns;
        return QString::fromStdString(
            formatCount(permutation.indexAt(static_cast<Index>(std::llround(value)) - base) + base));
    }
    using QwtScaleDraw::invalidateCache;

private:
    const View& view_;
    bool rows_;
};

struct Pictures {
    Picture seen;
    Picture whole; ///< these two are null if they are as before
    Picture map;
};

Index binSizeFor(double cellSize) {
    return static_cast<Index>(std::clamp(std::ceil(smallestBin / cellSize), 1.0, 1e9));
}

/// An axis counts cells by their middles, from `base`. Its ticks are whole numbers within the matrix.
QwtScaleDiv indexScale(double from, double to, Index size, Index base, double ticksThatFit) {
    const double shift = base - 0.5;
    const double step = std::max(
        1.0, QwtScaleArithmetic::divideInterval(std::fabs(to - from), std::max(2, qRound(ticksThatFit)), 10));
    QList<double> ticks;
    const double last = std::min(std::max(from, to), static_cast<double>(size)) + shift;
    for (auto k = std::llround(std::ceil((std::max(std::min(from, to), 0.0) + shift) / step));
         static_cast<double>(k) * step <= last; ++k)
        ticks << static_cast<double>(k) * step;
    return QwtScaleDiv(from + shift, to + shift, {}, {}, ticks);
}

} // namespace

PatternPlot::PatternPlot(View& view)
    : view_(view), document_(view.document()), item_(new PatternItem(view, viewport_)) {
    setObjectName("pattern");
    auto* const surface = new QwtPlotCanvas(this);
    surface->setObjectName("canvas");
    surface->setAccessibleName(tr("Pattern of the matrix"));
    surface->setFrameStyle(QFrame::NoFrame);
    surface->setPaintAttribute(QwtPlotCanvas::BackingStore, false);
    surface->setFocusPolicy(Qt::StrongFocus);
    setCanvas(surface);
    plotLayout()->setAlignCanvasToScales(true);
    plotLayout()->setCanvasMargin(0);
    setAxisVisible(QwtAxis::XBottom, false);
    setAxisVisible(QwtAxis::XTop, true);
    QFont small = font();
    small.setPointSizeF(0.88 * small.pointSizeF());
    for (const int axis : {QwtAxis::XTop, QwtAxis::YLeft}) {
        setAxisScaleDraw(axis, new IndexScaleDraw(view, axis == QwtAxis::YLeft));
        setAxisFont(axis, small);
    }
    item_->setAxes(QwtAxis::XTop, QwtAxis::YLeft);
    item_->attach(this);

    connect(&document_, &Document::replaced, this, [this] {
        rasteriser_.drop();
        pyramid_ = std::make_shared<Pyramid>();
        item_->whole = item_->detail = item_->map = {};
        // Room for the longest label keeps the canvas still while labels come and go.
        const auto shape = document_.snapshot()->shape();
        const QFontMetrics metrics(axisFont(QwtAxis::YLeft));
        const int width = metrics.horizontalAdvance(
            QString::fromStdString(formatCount(std::max(shape.rows, shape.columns))));
        axisScaleDraw(QwtAxis::YLeft)->setMinimumExtent(width + 12);
        axisScaleDraw(QwtAxis::XTop)->setMinimumExtent(metrics.height() + 10);
        axisWidget(QwtAxis::XTop)->setMinBorderDist(width / 2 + 4, width / 2 + 4);
        axisWidget(QwtAxis::YLeft)->setMinBorderDist(metrics.height() / 2 + 2, metrics.height() / 2 + 2);
        viewport_.reset(shape);
        placeAxes();
    });
    connect(&view, &View::sceneChanged, this, &PatternPlot::requestPicture);
    connect(&view, &View::selectionChanged, surface, qOverload<>(&QWidget::update));
    connect(&view, &View::revealed, this, [this](Block block, double share) {
        navigate([&](Viewport& viewport) { viewport.show(block, share); });
    });
    connect(&view, &View::rangeChanged, this, [this] {
        wholeScene_ = {};
        requestPicture();
    });
    const auto relabel = [this] {
        for (const int axis : {QwtAxis::XTop, QwtAxis::YLeft}) {
            dynamic_cast<IndexScaleDraw&>(*axisScaleDraw(axis)).invalidateCache();
            axisWidget(axis)->update();
        }
        placeAxes();
    };
    connect(&view, &View::orderChanged, this, relabel);
    connect(&document_, &Document::indexBaseChanged, this, relabel);
}

void PatternPlot::navigate(const std::function<void(Viewport&)>& change) {
    change(viewport_);
    view_.noteVisible(viewport_.visibleBlock());
    placeAxes();
    requestPicture();
}

void PatternPlot::setDragged(std::optional<Block> block) {
    item_->dragged = block;
    canvas()->update();
}

bool PatternPlot::eventFilter(QObject* watched, QEvent* event) {
    if (watched == canvas() && event->type() == QEvent::Resize)
        navigate([&](Viewport& view) { view.resize(canvas()->size()); });
    return QwtPlot::eventFilter(watched, event);
}

void PatternPlot::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        wholeScene_ = {};
        requestPicture();
    }
    QwtPlot::changeEvent(event);
}

void PatternPlot::placeAxes() {
    const auto shape = document_.snapshot() ? document_.snapshot()->shape() : nonzero::Shape();
    const QRectF area = viewport_.visibleArea();
    const Index base = document_.indexBase();
    const double labelRoom =
        40 + fontMetrics().horizontalAdvance(QString::fromStdString(formatCount(shape.columns)));
    setAxisScaleDiv(QwtAxis::XTop, indexScale(area.left(), area.right(), shape.columns, base,
                                              canvas()->width() / labelRoom));
    setAxisScaleDiv(QwtAxis::YLeft,
                    indexScale(area.bottom(), area.top(), shape.rows, base, canvas()->height() / 50.0));
    updateAxes();
    canvas()->update();
}

/// A picture that is under way is finished first, so that a long drag or pan still shows some.
void PatternPlot::requestPicture() {
    outdated_ = rasteriser_.busy();
    if (outdated_ || !document_.snapshot())
        return;
    const bool all = viewport_.showsAll();
    const bool renewWhole = std::exchange(wholeScene_, view_.scene()) != view_.scene() || all;
    const auto paint = [=, pyramid = pyramid_, scene = view_.scene(), viewport = viewport_,
                        everything = view_.everything(), rows = view_.range(),
                        paper = colours().paper.rgb()](Progress& progress) {
        constexpr Index mapSide = 64; // bins
        Pictures pictures;
        if (!all)
            pictures.seen = Picture::of(
                pyramid->view(scene, viewport.visibleBlock(), binSizeFor(viewport.cellSize()), progress),
                rows, paper);
        if (renewWhole) {
            const Raster whole =
                pyramid->view(scene, everything, binSizeFor(viewport.fittingSize()), progress);
            pictures.whole = Picture::of(whole, rows, paper);
            pictures.map =
                Picture::of(coarsened(whole, everything,
                                      groupsOf(std::max(whole.bins.rows, whole.bins.columns), mapSide)),
                            rows, paper);
        }
        return pictures;
    };
    rasteriser_.start(paint, [=, this](std::future<Pictures> result) {
        const Pictures pictures = result.get();
        item_->detail = pictures.seen;
        if (renewWhole) {
            item_->whole = pictures.whole;
            item_->map = pictures.map;
        }
        canvas()->update();
        emit pictured((all ? pictures.whole : pictures.seen).binSize);
        if (outdated_)
            requestPicture();
    });
}

} // namespace nonzero::ui
