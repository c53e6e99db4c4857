#include "ui/charts/solution_chart.hpp"

#include "ui/theme/theme.hpp"

#include <ranges>

namespace nonzero::ui {

SolutionChart::SolutionChart() : FieldChart("solution", tr("Solution")) {
    xAxis->setTicker(QSharedPointer<CountTicker>::create());
    yAxis->ticker()->setTickCount(3);
    yAxis->setNumberFormat("g");
    yAxis->setNumberPrecision(6);
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    axisRect()->setRangeDrag(Qt::Horizontal);
    axisRect()->setRangeZoom(Qt::Horizontal);
    axisRect()->setRangeZoomFactor(0.6);
    setAutoAddPlottableToLegend(false);
    setToolTip(tr(
        "Click to go to a row. Scroll to zoom, drag to pan, double-click to see all. Grey is the x before."));

    connect(this, &QCustomPlot::mouseDoubleClick, this, &SolutionChart::showAll);
    connect(xAxis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this, &SolutionChart::invalidate);
}

/// Of the values within a few pixels, the one that is drawn nearest.
std::optional<Index> SolutionChart::indexAt(QPointF pixel) const {
    const Dense& values = *field().values;
    const auto under = [&](double x) {
        return static_cast<Index>(
            std::clamp(std::round(xAxis->pixelToCoord(x)) - indexBase(), 0.0, values.shape.rows - 1.0));
    };
    const double height = yAxis->pixelToCoord(pixel.y());
    return std::ranges::min(std::views::iota(under(pixel.x() - 3), under(pixel.x() + 3) + 1), {},
                            [&](Index i) { return std::fabs(values[i].re - height); });
}

void SolutionChart::showAll() {
    xAxis->setRange(-1, std::numeric_limits<Index>::max()); // rebuild() cuts it to size
    invalidate();
}

QCPGraph* SolutionChart::addPart(const Envelope& part, const QColor& colour) {
    const Index base = indexBase();
    const auto within = [&](double place) {
        return static_cast<std::int64_t>(std::clamp<double>(place - base, 0, part.size()));
    };
    const std::int64_t begin = within(xAxis->range().lower);
    const std::int64_t count = within(xAxis->range().upper + 2) - begin;
    const std::int64_t buckets = std::min<std::int64_t>(count, std::lround(width() * devicePixelRatioF()));
    const bool crowded = count > 2 * buckets;
    const std::int64_t points = crowded ? buckets : count;
    QVector<double> keys;
    QVector<double> values;
    for (std::int64_t k = 0; k < points; ++k) {
        const Range range{static_cast<Index>(begin + count * k / points),
                          static_cast<Index>(begin + count * (k + 1) / points)};
        const auto [low, high] = part.over(range);
        keys << range.begin + base;
        values << low;
        if (crowded) {
            keys << range.begin + base;
            values << high;
        }
    }
    QCPGraph* const graph = addGraph();
    graph->setAdaptiveSampling(false);
    graph->setAntialiased(!crowded);
    graph->setData(keys, values, true);
    graph->setPen(QPen(colour, count < 200 ? 1.5 : 0));
    if (count < 60)
        graph->setScatterStyle({QCPScatterStyle::ssDisc, 4});
    return graph;
}

void SolutionChart::rebuild() {
    const Colours& theme = colours();
    const double first = indexBase() - 0.5;
    const Field& shown = field();
    legend->setVisible(shown.values && shown.values->complex());
    xAxis->setLabel(withWarning(
        shown.largest ? tr("%1; largest at %L2").arg(shown.indexName).arg(*shown.largest + indexBase())
                      : shown.indexName));
    yAxis->setLabel(shown.name);
    xAxis->setTickLabels(shown.values != nullptr);
    yAxis->setTickLabels(shown.values != nullptr);
    if (!shown.values)
        return;
    const double size = shown.values->shape.rows;
    QCPRange range = xAxis->range();
    if (range.size() < 4)
        range = {range.center() - 2, range.center() + 2};
    xAxis->setRange(range.bounded(first, first + size));

    if (shown.earlier)
        addPart(shown.earlier->front(), theme.rule);
    for (std::size_t k = 0; k < shown.parts->size(); ++k) {
        const QColor colour = k == 0 ? theme.accent : theme.negative;
        QCPGraph* const graph =
            addPart((*shown.parts)[k], trusted() ? colour : blend(theme.paper, colour, 0.4));
        graph->setName(k == 0 ? tr("real") : tr("imaginary"));
        graph->addToLegend();
    }
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (int k = 0; k < graphCount(); ++k)
        for (const QCPGraphData& point : *graph(k)->data()) {
            low = std::min(low, point.value);
            high = std::max(high, point.value);
        }
    // An x that is constant to four digits is drawn flat, not as its rounding errors.
    const double margin = std::max(0.08 * (high - low), high == 0 && low == 0 ? 1 : 1e-4 * std::fabs(high));
    yAxis->setRange(low - margin, high + margin);
}

} // namespace nonzero::ui
