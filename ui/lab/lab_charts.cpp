#include "ui/lab/lab_charts.hpp"

#include "core/base/units.hpp"
#include "ui/theme/theme.hpp"

namespace nonzero::ui {

KernelChart::KernelChart(const KernelModel& model)
    : Chart("kernelTimes", tr("Kernel times"), 160), model_(model) {
    yAxis2->setVisible(true);
    yAxis->grid()->setVisible(false);
    xAxis->setTickLabels(false);
    xAxis->grid()->setVisible(false);
    xAxis->setLabel(tr("time of one product"));
    yAxis->setRangeReversed(true);
    yAxis2->setRangeReversed(true);
    connect(&model, &KernelModel::modelReset, this, &KernelChart::invalidate);
}

void KernelChart::rebuild() {
    const auto names = QSharedPointer<QCPAxisTickerText>::create();
    const auto times = QSharedPointer<QCPAxisTickerText>::create();
    std::vector<double> all;
    for (const KernelResult& kernel : model_.kernels())
        if (kernel.declined.empty())
            all.push_back(kernel.seconds);
    std::ranges::sort(all);
    // A very slow kernel runs off the chart, with a mark, and does not flatten the rest.
    xAxis->setRange(0, all.empty() ? 1 : std::min(all.back(), 4 * all[all.size() / 2]));
    for (const KernelResult& kernel : model_.kernels()) {
        if (!kernel.declined.empty())
            continue;
        const double place = plottableCount();
        names->addTick(place, QString::fromStdString(kernel.name));
        times->addTick(place, QString::fromStdString((kernel.seconds > xAxis->range().upper ? "▸▸ " : "") +
                                                     formatSeconds(kernel.seconds)));
        auto* const bar = new QCPBars(yAxis, xAxis); // owned by the plot
        bar->addData(place, kernel.seconds);
        bar->setWidth(0.62);
        bar->setPen(Qt::NoPen);
        bar->setBrush(colourOf(kernel.origin));
    }
    for (QCPAxis* axis : {yAxis, yAxis2})
        axis->setRange(-0.6, static_cast<double>(all.size()) - 0.4);
    yAxis->setTicker(names);
    yAxis2->setTicker(times);
    yAxis2->setTickLabelColor(colours().ink);
}

UpdateChart::UpdateChart() : Chart("updateTimes", tr("Update times"), 160) {
    const auto sizes = QSharedPointer<QCPAxisTickerText>::create();
    sizes->addTicks({1, 100, 1e4, 1e6, 1e8}, {"1", "100", "10 k", "1 M", "100 M"});
    const auto times = QSharedPointer<QCPAxisTickerText>::create();
    for (int decade = -8; decade < 2; ++decade)
        times->addTick(std::pow(10, decade), QString::fromStdString(formatSeconds(std::pow(10, decade))));
    xAxis->setTicker(sizes);
    yAxis->setTicker(times);
    xAxis->setScaleType(QCPAxis::stLogarithmic);
    yAxis->setScaleType(QCPAxis::stLogarithmic);
    xAxis->setLabel(tr("time to send an edit, by its entries"));
    legend->setRowSpacing(-4);
    legend->setIconSize(18, 10);
    axisRect()->insetLayout()->take(legend);
    plotLayout()->addElement(0, 1, legend);
    plotLayout()->setColumnStretchFactor(1, 1e-3);
    legend->setMargins({0, 8, 6, 8});
    legend->setMaximumSize(10000, 10000); // or, while it is empty, it would hold its row down to no height
}

void UpdateChart::display(const Comparison& comparison) {
    comparison_ = comparison;
    invalidate();
}

void UpdateChart::rebuild() {
    const Colours& theme = colours();
    const std::array pens{QPen(theme.muted, 1.5, Qt::DotLine), QPen(theme.muted, 1.5),
                          QPen(theme.muted, 1.5, Qt::DashLine), QPen(theme.accent, 2),
                          QPen(theme.negative, 2)};
    const QList sizes(comparison_.editSizes.begin(), comparison_.editSizes.end());
    clearItems();
    for (const UpdateCurve& curve : comparison_.updates) {
        QCPGraph* const line = addGraph();
        line->setName(curve.name);
        line->setPen(pens[(graphCount() - 1) % pens.size()]);
        line->setData(sizes.first(std::ssize(curve.seconds)), {curve.seconds.begin(), curve.seconds.end()},
                      true);
    }
    legend->setVisible(graphCount() > 0);
    xAxis->setRange(1, 1e6); // until there are curves
    yAxis->setRange(1e-6, 1e-2);
    rescaleAxes();
    yAxis->setRange(yAxis->range().lower / 2, yAxis->range().upper * 3);
    if (graphCount() > 0)
        markCrossover(comparison_.crossover);
}

void UpdateChart::markCrossover(std::optional<double> crossover) {
    const double entries = crossover.value_or(xAxis->range().upper);
    if (crossover) {
        auto* const line = new QCPItemStraightLine(this); // owned by the plot
        line->point1->setCoords(entries, yAxis->range().lower);
        line->point2->setCoords(entries, yAxis->range().upper);
        line->setPen(QPen(colours().ink, 0, Qt::DashLine));
    }
    auto* const label = new QCPItemText(this);
    const bool late = entries * entries > xAxis->range().upper;
    label->position->setCoords(entries, yAxis->range().lower);
    label->setPositionAlignment(Qt::AlignBottom | (late ? Qt::AlignRight : Qt::AlignLeft));
    label->setPadding({4, 0, 4, 2});
    label->setFont(legend->font());
    label->setColor(colours().ink);
    label->setText(crossover
                       ? tr("crossover: %1").arg(QString::fromStdString(formatCount(std::llround(entries))))
                       : tr("no crossover"));
}

} // namespace nonzero::ui
