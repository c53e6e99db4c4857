#include "ui/pattern/pattern_panel.hpp"

#include "core/base/numbers.hpp"
#include "core/base/units.hpp"
#include "ui/pattern/colour_bar.hpp"
#include "ui/pattern/pattern_plot.hpp"
#include "ui/theme/labels.hpp"
#include "ui/theme/theme.hpp"

#include <QBoxLayout>
#include <QMouseEvent>
#include <QPainter>

namespace nonzero::ui {

PatternPanel::PatternPanel(View& view, const Solver& solver)
    : view_(view), document_(view.document()), panels_(view, solver), plot_(new PatternPlot(view)),
      readOut_(yieldingLabel("readOut", Tone::muted)) {
    auto* const legend = new ColourBar;
    auto* const footer = new QHBoxLayout;
    footer->setContentsMargins(8, 0, 6, 0);
    footer->addWidget(readOut_, 1);
    footer->addWidget(legend);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(2, 4, 2, 4);
    column->setSpacing(0);
    column->addWidget(plot_, 1);
    column->addLayout(footer);

    plot_->setMinimumSize(240, 140);
    plot_->canvas()->setMouseTracking(true);
    plot_->canvas()->installEventFilter(this);
    setFocusProxy(plot_->canvas());
    connect(&view, &View::selectionChanged, this, [this] { readOut_->setText(hint()); });
    connect(&view, &View::sceneChanged, this, &PatternPanel::readOut);
    connect(&panels_, &Panels::changed, this, [this] {
        plot_->showPanels(panels_.outlines(), panels_.transposed());
        readOut();
    });
    connect(plot_, &PatternPlot::pictured, this, [=, this](Index binSize) {
        legend->display(Palette(view_.scene(), view_.range(), binSize, colours().paper.rgb()).legend());
    });
}

void PatternPanel::paintOn(QPaintDevice& device) {
    readOut_->clear();
    plot_->showAids(false);
    QPainter painter(&device);
    // The canvas apart, since in an SVG the clips of a rendered widget lack its offset.
    const QRect canvas(plot_->canvas()->mapTo(this, QPoint()), plot_->canvas()->size());
    render(&painter, {}, QRegion(rect()) - canvas);
    painter.translate(canvas.topLeft());
    painter.setFont(plot_->canvas()->font());
    plot_->drawCanvas(&painter);
    plot_->showAids(true);
    readOut();
}

void PatternPanel::showAll() {
    plot_->navigate(&Viewport::showAll);
}

void PatternPanel::showSelection() {
    if (document_.snapshot())
        plot_->navigate([&](Viewport& view) { view.show(view_.selection()); });
}

bool PatternPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (!document_.snapshot())
        return false;
    if (const auto* const key = dynamic_cast<QKeyEvent*>(event))
        return event->type() == QEvent::KeyPress && onKey(*key);
    if (const auto* const mouse = dynamic_cast<QMouseEvent*>(event)) {
        if (!moveByMap(*mouse))
            onMouse(*mouse);
    } else if (const auto* const wheel = dynamic_cast<QWheelEvent*>(event)) {
        constexpr double perNotch = 1.5;
        plot_->navigate([&](Viewport& view) {
            view.zoom(std::pow(perNotch, wheel->angleDelta().y() / 120.0), wheel->position());
        });
    } else if (event->type() == QEvent::Leave) {
        pointer_.reset();
    } else {
        return false;
    }
    readOut();
    return true;
}

bool PatternPanel::moveByMap(const QMouseEvent& event) {
    const QRectF map = plot_->mapArea();
    if (event.type() == QEvent::MouseButtonPress || event.type() == QEvent::MouseButtonDblClick)
        inMap_ = map.contains(event.position());
    if (!inMap_)
        return false;
    const Shape shape = document_.snapshot()->shape();
    const QPointF within = event.position() - map.topLeft();
    inMap_ = event.type() != QEvent::MouseButtonRelease && !map.isEmpty();
    if (inMap_)
        plot_->navigate([&](Viewport& view) {
            view.centreOn({within.x() / map.width() * shape.columns, within.y() / map.height() * shape.rows});
        });
    return true;
}

void PatternPanel::onMouse(const QMouseEvent& event) {
    const QPointF here = event.position();
    const QPointF moved = here - pointer_.value_or(here);
    const Viewport& view = plot_->viewport();
    pointer_ = here;
    if (event.type() == QEvent::MouseButtonDblClick && event.button() == Qt::LeftButton) {
        plot_->navigate([&](Viewport& changed) { changed.zoom(8, here); });
    } else if (event.type() == QEvent::MouseButtonPress || event.type() == QEvent::MouseButtonDblClick) {
        panning_ = event.button() != Qt::LeftButton || event.modifiers().testFlag(Qt::ControlModifier);
        selectingFrom_ = panning_ ? std::nullopt : std::optional(view.toCells(here));
    } else if (panning_) {
        plot_->navigate([&](Viewport& changed) { changed.pan(moved); });
    }

    auto block =
        selectingFrom_ ? std::optional(view.blockOf({*selectingFrom_, view.toCells(here)})) : std::nullopt;
    if (event.type() == QEvent::MouseButtonRelease) {
        if (block && block->rows.size() == 1 && block->columns.size() == 1)
            view_.setCondition("");
        if (block)
            view_.select(*block);
        block.reset();
        selectingFrom_.reset();
        panning_ = false;
    }
    if (event.type() != QEvent::MouseMove || block)
        plot_->setDragged(block);
    plot_->canvas()->setCursor(panning_ ? Qt::ClosedHandCursor : Qt::CrossCursor);
}

bool PatternPanel::onKey(const QKeyEvent& event) {
    const QPointF centre = QRectF(plot_->canvas()->rect()).center();
    const auto pan = [&](double x, double y) {
        plot_->navigate([&](Viewport& view) { view.pan({60 * x, 60 * y}); });
    };
    const auto zoom = [&](double factor) {
        plot_->navigate([&](Viewport& view) { view.zoom(factor, centre); });
    };
    switch (event.key()) {
    case Qt::Key_Left:
        pan(1, 0);
        break;
    case Qt::Key_Right:
        pan(-1, 0);
        break;
    case Qt::Key_Up:
        pan(0, 1);
        break;
    case Qt::Key_Down:
        pan(0, -1);
        break;
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        zoom(2);
        break;
    case Qt::Key_Minus:
        zoom(0.5);
        break;
    case Qt::Key_Home:
        showAll();
        break;
    default:
        return false;
    }
    return true;
}

void PatternPanel::readOut() {
    const Viewport& view = plot_->viewport();
    const Shape shape = document_.snapshot()->shape();
    if (!pointer_ || !QRectF(0, 0, shape.columns, shape.rows).contains(view.toCells(*pointer_))) {
        readOut_->setText(hint());
        return;
    }
    const Block place = view.blockOf({view.toCells(*pointer_), QSizeF(0, 0)});
    const Cell cell = view_.cellAt(place.rows.begin, place.columns.begin);
    const auto value = document_.snapshot()->entry(cell.row, cell.column);
    const auto shown = [&](Index index) {
        return QString::fromStdString(formatCount(index + document_.indexBase()));
    };
    readOut_->setText(tr("Row %1, column %2: %3")
                          .arg(shown(cell.row), shown(cell.column),
                               value ? QString::fromStdString(formatScalar(*value)) : tr("not stored")));
}

QString PatternPanel::hint() const {
    const Ordering& ordering = view_.ordering();
    if (!view_.condition().empty())
        return tr("Selected: where %1").arg(QString::fromStdString(view_.condition()));
    if (const QString panels = panels_.summary(); !panels.isEmpty())
        return panels;
    if (ordering.natural())
        return tr("Drag to select · scroll to zoom · right-drag to pan");
    const auto count = [](Index number) { return QString::fromStdString(formatCount(number)); };
    const QString bandwidth =
        tr("Bandwidth %1 → %2").arg(count(ordering.bandwidthBefore), count(ordering.bandwidth));
    const auto blocks = QString::fromStdString(formatCount(ordering.blocks, "block", "blocks"));
    return ordering.blocks > 0 ? blocks + " · " + bandwidth : bandwidth;
}

} // namespace nonzero::ui
