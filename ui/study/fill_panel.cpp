#include "ui/study/fill_panel.hpp"

#include "core/base/units.hpp"
#include "ui/theme/theme.hpp"

namespace nonzero::ui {

FillPanel::FillPanel(View& view)
    : StudyPanel(view.document(), "fillNote"), view_(view),
      chart_(new Sketch("fill", tr("Fill"), [this](Sketch& chart) { draw(chart); })) {
    chart_->yAxis->setRangeReversed(true);
    chart_->yAxis->grid()->setVisible(false);
    chart_->xAxis->setTicker(QSharedPointer<CountTicker>::create());
    chart_->xAxis->setLabel(
        tr("entries of L, for the pattern of A + Aᵀ and without pivoting; click a bar to see its fill"));
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(8, 0, 8, 4);
    column->addWidget(&note());
    column->addWidget(chart_, 1);
    connect(&view, &View::orderChanged, this, &FillPanel::describe);
    connect(chart_, &QCustomPlot::mouseRelease, this, [this](const QMouseEvent* event) {
        if (const int bar = qRound(chart_->yAxis->pixelToCoord(event->position().y()));
            bar >= 0 && bar < std::ssize(counts_)) {
            view_.chooseOrder(counts_[bar].order);
            view_.setColouring(Colouring::fill);
        }
    });
}

void FillPanel::clear() {
    counts_.clear();
    chart_->invalidate();
}

void FillPanel::compute() {
    run([system =
             document().snapshot()](Progress& progress) { return fillUnderEachOrder(*system, progress); },
        [this](std::vector<FillCount> counts) {
            counts_ = std::move(counts);
            describe();
        });
}

void FillPanel::describe() {
    chart_->invalidate();
    const Order order = view_.ordering().order;
    if (const auto shown = std::ranges::find(counts_, order, &FillCount::order); shown != counts_.end())
        note().setText(tr("%1 order: L has %2.")
                           .arg(rowOf(orders, order).title,
                                QString::fromStdString(formatCount(shown->entries, "entry", "entries"))));
    else if (!counts_.empty())
        note().setText(tr("This order is not meant to save fill."));
}

void FillPanel::draw(Sketch& chart) const {
    const auto names = QSharedPointer<QCPAxisTickerText>::create();
    double longest = 1;
    for (double place = 0; const auto& [order, entries] : counts_) {
        auto* const bar = new QCPBars(chart.yAxis, chart.xAxis); // owned by the chart, like the label
        bar->addData(place, static_cast<double>(entries));
        bar->setWidth(0.62);
        bar->setPen(Qt::NoPen);
        bar->setBrush(order == view_.ordering().order ? colours().accent
                                                      : blend(colours().paper, colours().muted, 0.5));
        auto* const label = new QCPItemText(&chart);
        label->position->setCoords(static_cast<double>(entries), place);
        label->setPositionAlignment(Qt::AlignLeft | Qt::AlignVCenter);
        label->setText("  " + QString::fromStdString(formatCount(entries)));
        label->setColor(colours().ink);
        longest = std::max(longest, static_cast<double>(entries));
        names->addTick(place++, rowOf(orders, order).title);
    }
    chart.yAxis->setTicker(names);
    chart.yAxis->setRange(-0.6, static_cast<double>(counts_.size()) - 0.4);
    chart.xAxis->setRange(0, 1.18 * longest);
}

} // namespace nonzero::ui
