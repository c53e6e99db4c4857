#include "ui/charts/residual_chart.hpp"

#include "ui/theme/theme.hpp"

#include <format>

namespace nonzero::ui {
namespace {

constexpr std::size_t keptRuns = 6;
constexpr std::size_t mostPoints = 400;

} // namespace

ResidualChart::ResidualChart(const Document& document, const Solver& solver)
    : Chart("residuals", tr("Residual history"), 110), document_(document), solver_(solver) {
    xAxis->setLabel(tr("iteration"));
    xAxis->setTicker(QSharedPointer<CountTicker>::create());
    makeLogarithmic(*yAxis);

    connect(&document, &Document::replaced, this, [this] {
        runs_.clear();
        invalidate();
    });
    connect(&solver, &Solver::optionsChanged, this, [this, ranking = false]() mutable {
        if (std::exchange(ranking, solver_.rankDamping().has_value()) != solver_.rankDamping().has_value())
            runs_.clear();
    });
    connect(&solver, &Solver::progressed, this,
            [this](const SolveProgress& progress) { record(progress.ticket, progress.residuals); });
    connect(&solver, &Solver::answered, this,
            [this](const SolvedPointer& solved) { record(solved->answer.ticket, solved->answer.residuals); });
}

void ResidualChart::record(std::uint64_t ticket, std::span<const double> residuals) {
    if (residuals.empty())
        return;
    auto run = std::ranges::find(runs_, ticket, &Run::ticket);
    if (run == runs_.end()) {
        if (runs_.size() == keptRuns)
            runs_.pop_front();
        run = runs_.emplace(std::ranges::upper_bound(runs_, ticket, {}, &Run::ticket));
    }
    *run = {ticket, {}, {}, {residuals.begin(), residuals.end()}};
    const std::size_t stride = residuals.size() / mostPoints + 1;
    for (std::size_t k = 0; k < residuals.size() - 1 + stride; k += stride) {
        const std::size_t iteration = std::min(k, residuals.size() - 1);
        run->iterations << static_cast<double>(iteration);
        run->residuals << std::clamp(residuals[iteration], std::min(1e-17, solver_.options().rtol),
                                     1e30); // a log axis has no 0
    }
    invalidate();
}

CsvWriter ResidualChart::csv() {
    return [runs = runs_](AtomicFile& file, Progress& progress) {
        std::string text = "solves ago,iteration,relative residual\n";
        for (std::size_t k = 0; k < runs.size(); ++k)
            for (std::size_t iteration = 0; iteration < runs[k].all.size(); ++iteration) {
                text += std::format("{},{},{}\n", runs.size() - 1 - k, iteration, runs[k].all[iteration]);
                flushIfLong(text, file, progress, 0);
            }
        file.write(text);
    };
}

void ResidualChart::rebuild() {
    const double rtol = solver_.options().rtol;
    const bool leastSquares =
        solver_.options().damping > 0 || (document_.snapshot() && !document_.snapshot()->shape().square());
    const QString residualName = leastSquares ? tr("‖r‖ or ‖Aᴴr‖, relative") : tr("‖b − Ax‖ / ‖b‖");
    yAxis->setLabel(solver_.rankDamping() ? tr("error in the ranks") : residualName);
    QCPRange values(rtol, 1);
    double longest = 4;
    for (std::size_t k = 0; k < runs_.size(); ++k) {
        const Run& run = runs_[k];
        const auto age = static_cast<double>(runs_.size() - 1 - k);
        QCPGraph* const graph = addGraph();
        graph->setData(run.iterations, run.residuals, true);
        graph->setPen(age == 0 ? QPen(colours().accent, 2)
                               : QPen(blend(colours().paper, colours().muted, 0.7 - 0.1 * age), 0));
        if (age == 0 && run.residuals.size() < 20)
            graph->setScatterStyle({QCPScatterStyle::ssDisc, 5});
        longest = std::max(longest, run.iterations.back());
        for (const double residual : run.residuals)
            values.expand(residual);
    }
    if (!runs_.empty()) // a far longer run must not squash the newest
        longest = std::min(longest, std::max(40.0, 5 * runs_.back().iterations.back()));
    QCPGraph* const tolerance = addGraph();
    tolerance->setData({0, 2 * longest}, {rtol, rtol}, true);
    tolerance->setPen(QPen(colours().good, 0, Qt::DashLine));
    xAxis->setRange(0, 1.03 * longest);
    yAxis->setRange(values.lower / 4, values.upper * 4);
}

} // namespace nonzero::ui
