#include "ui/study/race_panel.hpp"

#include "core/base/units.hpp"
#include "core/cpu/cpu_engine.hpp"
#include "ui/theme/theme.hpp"

namespace nonzero::ui {
namespace {

/// The colours of Okabe and Ito (2008), which stay apart under colour blindness, with the ink for their
/// black.
QColor colourOf(std::size_t lap) {
    constexpr std::array<QRgb, 7> colours{0xE69F00, 0xD55E00, 0xCC79A7, 0x999999,
                                          0x56B4E9, 0x0072B2, 0x009E73};
    return lap < colours.size() ? QColor(colours[lap]) : ui::colours().ink;
}

QString outcomeOf(const Report& report) {
    if (report.succeeded())
        return QString::fromStdString(formatCount(report.iterations) + " in " +
                                      formatSeconds(report.setupSeconds + report.solveSeconds));
    return report.status == Status::cancelled ? RacePanel::tr("out of time")
                                              : QString(rowOf(statuses, report.status).title).toLower();
}

} // namespace

RacePanel::RacePanel(const Document& document, const Solver& solver)
    : StudyPanel(document, "raceNote"), solver_(solver),
      charts_{new Sketch("byIteration", tr("Methods by iteration"),
                         [this](Sketch& chart) { draw(chart, false); }),
              new Sketch("byTime", tr("Methods by time"), [this](Sketch& chart) { draw(chart, true); })},
      key_(new QLabel) {
    key_->setObjectName("raceKey");
    key_->setTextFormat(Qt::RichText);
    key_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* const grid = new QGridLayout(this);
    grid->setContentsMargins(6, 4, 6, 4);
    grid->setSpacing(4);
    grid->addWidget(&note(), 0, 0, 1, 2);
    for (int column = 0; Sketch* chart : charts_) {
        makeLogarithmic(*chart->xAxis);
        makeLogarithmic(*chart->yAxis);
        chart->yAxis->setLabel(tr("relative residual"));
        chart->xAxis->setLabel(column == 0 ? tr("iterations + 1") : tr("seconds, with the set-up"));
        grid->addWidget(chart, 1, column++);
    }
    grid->addWidget(key_, 2, 0, 1, 2);
    grid->setRowStretch(1, 1);
    connect(&solver, &Solver::optionsChanged, this, &RacePanel::outdate);
}

void RacePanel::clear() {
    laps_.clear();
    key_->clear();
    for (Sketch* chart : charts_)
        chart->invalidate();
}

/// On the CPU, since the GPU belongs to the solver.
void RacePanel::compute() {
    const auto work = [system = document().snapshot(), options = solver_.options()](Progress& progress) {
        return raceMethods(*makeCpuEngine(), system, options, progress);
    };
    run(work, [this](std::vector<Lap> laps) {
        clear();
        laps_ = std::move(laps);
        QString key = "<table cellspacing=0>";
        const auto half = groupsOf<std::size_t>(laps_.size(), 2);
        for (std::size_t line = 0; line < half; ++line) {
            key += "<tr>";
            for (std::size_t n = line; n < laps_.size(); n += half)
                key +=
                    QString(
                        "<td><font color=%1>■</font> %2&nbsp;&nbsp;</td><td>%3&nbsp;&nbsp;&nbsp;&nbsp;</td>")
                        .arg(colourOf(n).name(),
                             QString::fromStdString(laps_[n].report.approach).toHtmlEscaped(),
                             outcomeOf(laps_[n].report));
        }
        key_->setText(key);
        const auto cost = [](const Lap& lap) {
            return lap.report.succeeded() && lap.report.method != Method::direct
                       ? lap.report.iterations
                       : std::numeric_limits<Index>::max();
        };
        const auto best = std::ranges::min_element(laps_, {}, cost);
        note().setText(best != laps_.end() && cost(*best) < std::numeric_limits<Index>::max()
                           ? tr("On the CPU, from zero: %1 takes the fewest iterations.")
                                 .arg(QString::fromStdString(best->report.approach))
                           : tr("On the CPU, from zero, no iteration solves it."));
    });
}

void RacePanel::draw(Sketch& chart, bool byTime) const {
    for (std::size_t n = 0; n < laps_.size(); ++n) {
        const Lap& lap = laps_[n];
        QVector<double> keys;
        QVector<double> values;
        for (std::size_t k = 0; k < lap.residuals.size(); k += 1 + k / 100) {
            keys << (byTime ? lap.seconds[k] : static_cast<double>(k + 1));
            values << std::clamp(lap.residuals[k], 1e-17, 1e6);
        }
        chart.addLine(QString::fromStdString(lap.report.approach), keys, values, QPen(colourOf(n), 1.8));
    }
    chart.xAxis->rescale();
    chart.yAxis->setRange(solver_.options().rtol / 4, 100);
}

} // namespace nonzero::ui
