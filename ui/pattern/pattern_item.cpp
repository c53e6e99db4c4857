#include "ui/pattern/pattern_item.hpp"

#include "core/base/numbers.hpp"
#include "ui/theme/theme.hpp"

#include <QPaintEngine>
#include <QPainter>
#include <QtMath>

namespace nonzero::ui {
namespace {

// Sizes of a cell, in pixels, from which these show.
constexpr double gridFrom = 8;
constexpr double valuesFrom = 34;

/// The bins of a picture's axis that hold some of `visible`, and the cells that those bins cover.
std::pair<Range, Range> visibleBins(Range covered, Index binSize, Range visible) {
    const Index first = std::max(0, visible.begin - covered.begin) / binSize;
    const Index last = (std::min(covered.end, visible.end) - 1 - covered.begin) / binSize;
    const Index lastBegin = covered.begin + last * binSize;
    return {{first, last + 1},
            {covered.begin + first * binSize, lastBegin + std::min(binSize, covered.end - lastBegin)}};
}

/// As many digits as fit in a cell.
QString fitted(Complex value, const QFontMetricsF& metrics, double width) {
    for (int digits = 6;; --digits) {
        QString text = QString::fromStdString(formatScalar(value.re, digits));
        if (value.im != 0)
            text +=
                (value.im > 0 ? "\n+" : "\n") + QString::fromStdString(formatScalar(value.im, digits)) + "i";
        text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-");
        if (metrics.size(0, text).width() <= width)
            return text;
        if (digits == 1)
            return {};
    }
}

} // namespace

void PatternItem::draw(QPainter* painter, const QwtScaleMap& /*xMap*/, const QwtScaleMap& /*yMap*/,
                       const QRectF& canvas) const {
    painter->setClipRect(canvas, Qt::IntersectClip); // an SVG does not take the widget's own clip
    painter->fillRect(canvas, colours().panel);
    if (!document_.snapshot())
        return;
    const QRectF sheet = viewport_.toPixels(viewport_.visibleBlock());
    painter->fillRect(sheet.adjusted(-1, -1, 1, 1), colours().rule);
    painter->fillRect(sheet, colours().paper);
    painter->save();
    painter->setClipRect(sheet.adjusted(0, 0, 1, 1), Qt::IntersectClip);
    drawPicture(*painter, whole);
    drawPicture(*painter, detail);
    painter->restore();
    if (viewport_.cellSize() >= gridFrom)
        drawGrid(*painter);
    if (viewport_.cellSize() >= valuesFrom)
        drawValues(*painter);
    drawPanels(*painter, sheet);
    if (showsAids)
        drawSelection(*painter, canvas);
    drawMap(*painter);
}

QRectF PatternItem::mapArea() const {
    if (!showsAids || viewport_.showsAll() || map.image.isNull())
        return {};
    const Shape shape = document_.snapshot()->shape();
    const QSizeF canvas = viewport_.visibleArea().size() * viewport_.cellSize();
    const double side = std::min(128.0, canvas.height() / 3);
    const QSizeF size =
        QSizeF(shape.columns, shape.rows).scaled(side, side, Qt::KeepAspectRatio).expandedTo({12, 12});
    return {QPointF(canvas.width() - size.width() - 10, 10), size};
}

void PatternItem::drawMap(QPainter& painter) const {
    const QRectF area = mapArea();
    if (area.isEmpty())
        return;
    painter.fillRect(area.adjusted(-3, -3, 3, 3), colours().paper);
    painter.setPen(colours().muted);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(area.adjusted(-3, -3, 2, 2));
    painter.drawImage(area, map.image);
    const Shape shape = document_.snapshot()->shape();
    const Block visible = viewport_.visibleBlock();
    const QRectF seen = QTransform::fromScale(area.width() / shape.columns, area.height() / shape.rows)
                            .mapRect(QRectF(visible.columns.begin, visible.rows.begin, visible.columns.size(),
                                            visible.rows.size()));
    painter.setPen(QPen(colours().ink, 1.5));
    painter.drawRect(seen.translated(area.topLeft()).adjusted(-2, -2, 2, 2));
}

void PatternItem::drawPicture(QPainter& painter, const Picture& picture) const {
    const double binPixels = picture.binSize * viewport_.cellSize();
    const Block visible = viewport_.visibleBlock();
    const bool tooCoarse = picture.binSize > 1 && binPixels > 64;
    if (picture.image.isNull() || tooCoarse || binPixels < 0.75 ||
        !viewport_.toPixels(picture.block).intersects(viewport_.toPixels(visible)))
        return;
    const auto [binRows, rows] = visibleBins(picture.block.rows, picture.binSize, visible.rows);
    const auto [binColumns, columns] = visibleBins(picture.block.columns, picture.binSize, visible.columns);
    const QRectF place = viewport_.toPixels({rows, columns});
    const QRect bins(binColumns.begin, binRows.begin, binColumns.size(), binRows.size());
    if (painter.paintEngine()->type() == QPaintEngine::Raster)
        painter.drawImage(place, picture.image, bins);
    else // viewers of SVG and PDF would blur the bins as they stretch them
        painter.drawImage(place, picture.image.copy(bins).scaled(bins.size() * qCeil(2 * binPixels)));
}

/// Along one edge runs a strip, filled for a resident panel and hollow for one that is streamed.
void PatternItem::drawPanels(QPainter& painter, const QRectF& sheet) const {
    constexpr double strip = 7;
    const Block visible = viewport_.visibleBlock();
    const QRectF inSight = sheet & QRectF(painter.window());
    QColor tint = colours().good;
    tint.setAlpha(26);
    for (const auto& [places, resident] : panels) {
        const QRectF area = viewport_.toPixels(panelsOfColumns ? Block{visible.rows, places}
                                                               : Block{places, visible.columns}) &
                            inSight;
        if (area.isEmpty())
            continue;
        const bool roomy = (panelsOfColumns ? area.width() : area.height()) >= 4;
        painter.setPen(roomy ? QPen(blend(colours().paper, colours().muted, 0.6), 0) : Qt::NoPen);
        painter.setBrush(resident ? QBrush(tint) : Qt::NoBrush);
        painter.drawRect(area);
        painter.setBrush(resident ? colours().good : colours().paper);
        painter.drawRect(QRectF(area.topLeft(), panelsOfColumns ? QSizeF(area.width(), strip)
                                                                : QSizeF(strip, area.height())));
    }
}

void PatternItem::drawGrid(QPainter& painter) const {
    const Block visible = viewport_.visibleBlock();
    const QRectF sheet = viewport_.toPixels(visible);
    const QColor line = blend(colours().paper, colours().rule, 0.45);
    for (Index k = 1; k < visible.rows.size(); ++k)
        painter.fillRect(QRectF(sheet.left(), sheet.top() + k * viewport_.cellSize(), sheet.width(), 1),
                         line);
    for (Index k = 1; k < visible.columns.size(); ++k)
        painter.fillRect(QRectF(sheet.left() + k * viewport_.cellSize(), sheet.top(), 1, sheet.height()),
                         line);
}

void PatternItem::drawValues(QPainter& painter) const {
    const Scene scene = view_.scene();
    const Palette palette(scene, view_.range(), 1, colours().paper.rgb());
    QFont font = painter.font();
    font.setPixelSize(std::clamp(static_cast<int>(viewport_.cellSize() / 4), 9, 13));
    painter.setFont(font);
    const QFontMetricsF metrics(font);
    const Block visible = viewport_.visibleBlock();
    for (Index row = visible.rows.begin; row < visible.rows.end; ++row)
        for (Index column = visible.columns.begin; column < visible.columns.end; ++column) {
            const auto [i, j] = view_.cellAt(row, column);
            const auto value = scene.system->entry(i, j);
            if (!value)
                continue;
            const QRectF cell = viewport_.toPixels({{row, row + 1}, {column, column + 1}});
            const QColor text = qGray(palette.of(measureAt(scene, i, j))) < 140 ? Qt::white : Qt::black;
            painter.setPen(text);
            painter.drawText(cell, Qt::AlignCenter, fitted(*value, metrics, cell.width() - 2));
            if (document_.edited(i, j))
                painter.fillRect(QRectF(cell.topLeft() + QPointF(4, 4), QSizeF(5, 5)), text);
        }
}

/// As bands of rows and of columns, each at least a few pixels wide.
void PatternItem::drawPicked(QPainter& painter, const QRectF& canvas) const {
    const Block visible = viewport_.visibleBlock();
    QColor tint = colours().accent;
    tint.setAlpha(50);
    for (const bool rows : {true, false}) {
        const auto runs = (rows ? view_.picked().rows : view_.picked().columns).runs();
        const Range sight = rows ? visible.rows : visible.columns;
        for (auto run = std::ranges::upper_bound(runs, sight.begin, {}, &Range::end);
             run != runs.end() && run->begin < sight.end;) {
            const Range band{run->begin,
                             std::max(run->end, run->begin + static_cast<Index>(3 / viewport_.cellSize()))};
            painter.fillRect(
                viewport_.toPixels(rows ? Block{band, visible.columns} : Block{visible.rows, band}) & canvas,
                tint);
            run = std::ranges::upper_bound(run + 1, runs.end(), band.end, {}, &Range::end);
        }
    }
}

void PatternItem::drawSelection(QPainter& painter, const QRectF& canvas) const {
    if (!dragged && view_.picked() != Filter() && view_.ordering().natural())
        return drawPicked(painter, canvas);
    const Block block = dragged.value_or(view_.selection());
    const Shape shape = document_.snapshot()->shape();
    if (!dragged && block.rows.size() == shape.rows && block.columns.size() == shape.columns)
        return;
    constexpr double smallest = 7;
    QRectF area = viewport_.toPixels(block);
    const QSizeF lack = (QSizeF(smallest, smallest) - area.size()).expandedTo({0, 0}) / 2;
    area = area.adjusted(-lack.width(), -lack.height(), lack.width(), lack.height()) &
           canvas.adjusted(-4, -4, 4, 4);
    QColor tint = colours().accent;
    tint.setAlpha(22);
    painter.setPen(QPen(colours().accent, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.setBrush(tint);
    painter.drawRect(area);
}

} // namespace nonzero::ui
