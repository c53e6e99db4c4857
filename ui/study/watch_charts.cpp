#include "ui/study/watch_charts.hpp"

#include "ui/theme/theme.hpp"

#include <set>

namespace nonzero::ui {
namespace {

QString tr(const char* text) {
    return Sketch::tr(text);
}

struct Points {
    QString name;
    std::span<const Complex> values;
    QCPScatterStyle style;
};

void addDiscs(Sketch& chart, std::span<const Disc> discs, std::optional<double> level, double left) {
    QColor tint = colours().muted;
    tint.setAlpha(std::max(4, 40 / static_cast<int>(1 + discs.size() / 8)));
    std::set<std::array<double, 3>> drawn;
    for (const auto [centre, radius] : discs) {
        if (!drawn.insert({centre.re, centre.im, radius}).second)
            continue;
        auto* const disc = new QCPItemEllipse(&chart); // owned by the chart
        const double height = level ? 0.38 : radius;
        disc->topLeft->setCoords(std::max(centre.re - radius, left), level.value_or(centre.im) + height);
        disc->bottomRight->setCoords(centre.re + radius, level.value_or(centre.im) - height);
        disc->setPen(QPen(colours().rule, 0));
        disc->setBrush(tint);
        disc->setLayer("grid");
    }
}

QCPRange padded(const QCPRange& range) {
    const double margin = std::max({0.04 * range.size(), 1e-3 * std::fabs(range.center()), 1e-200});
    return {range.lower - margin, range.upper + margin};
}

} // namespace

void drawConvergence(Sketch& chart, const Story& story, double rtol) {
    const auto add = [&](const QString& name, const QPen& pen, const auto& valueOf) {
        QVector<double> keys;
        QVector<double> values;
        for (const Moment& moment : story.moments)
            if (const std::optional<double> value = valueOf(moment)) {
                keys << moment.iteration;
                values << std::clamp(*value, 1e-17, 1e20);
            }
        if (!keys.isEmpty())
            chart.addLine(name, keys, values, pen);
        return values.isEmpty() ? QCPRange(1, 1)
                                : QCPRange(std::ranges::min(values), std::ranges::max(values));
    };
    const double condition = story.stage.condition.value_or(0);
    QCPRange range(rtol, 2);
    range.expand(
        add(tr("true residual"), QPen(colours().accent, 2), [](const Moment& now) { return now.residual; }));
    range.expand(add(tr("recurrence"), QPen(colours().ink, 1.2, Qt::DotLine),
                     [](const Moment& now) { return now.recurrence; }));
    range.expand(add(story.stage.energyNorm ? tr("error, in A's norm") : tr("error"),
                     QPen(colours().negative, 2), [](const Moment& now) { return now.error; }));
    add(story.stage.eigenvalues.empty() ? tr("its bound, estimated") : tr("its bound"),
        QPen(colours().negative, 1, Qt::DashLine), [&](const Moment& now) {
            return condition > 0 ? std::optional(Moment::boundOfCg(condition, now.iteration)) : std::nullopt;
        });
    chart.showLegend(Qt::AlignLeft | Qt::AlignBottom);
    chart.xAxis->setLabel(tr("step"));
    chart.xAxis->setRange(0, std::max(10.0, 1.05 * static_cast<double>(story.moments.size())));
    chart.yAxis->setRange(range.lower / 4, range.upper * 2);
}

void drawSpectrum(Sketch& chart, const Story& story) {
    const Stage& stage = story.stage;
    const auto dots = [](const QColor& colour) {
        return QCPScatterStyle(QCPScatterStyle::ssDisc, colour, 4);
    };
    std::vector<Points> sets{{tr("of A"), stage.eigenvalues, dots(colours().ink)},
                             {tr("of M⁻¹A"), stage.preconditionedEigenvalues, dots(colours().good)}};
    if (!story.moments.empty())
        sets.push_back(
            {tr("Ritz"), story.moments.back().ritzValues, {QCPScatterStyle::ssCircle, colours().accent, 7}});
    std::erase_if(sets, [](const Points& points) { return points.values.empty(); });
    const bool real = std::ranges::all_of(sets, [](const Points& points) {
        return std::ranges::all_of(
            points.values, [](Complex value) { return std::fabs(value.im) <= 1e-6 * magnitude(value); });
    });

    const auto names = QSharedPointer<QCPAxisTickerText>::create();
    QCPRange across(HUGE_VAL, HUGE_VAL);
    across.upper = -HUGE_VAL;
    QCPRange up(0, 0);
    for (double level = 0; const auto& [name, values, style] : sets) {
        QCPGraph* const graph = chart.addLine(name, {}, {}, Qt::NoPen);
        graph->setScatterStyle(style);
        graph->setAdaptiveSampling(false);
        for (const auto [re, im] : values) {
            graph->addData(re, real ? level : im);
            across.expand(re);
            up.expand(im);
        }
        names->addTick(level--, name);
    }
    // A wide, positive spectrum, such as one beside its preconditioned self, needs a logarithmic axis.
    const bool logarithmic = real && !sets.empty() && across.lower > 0 && across.upper > 300 * across.lower;
    const double left = logarithmic ? across.lower / 2 : -HUGE_VAL;
    across.expand(logarithmic ? left : 0);
    for (const auto [centre, radius] : stage.discs) {
        across.expand({std::max(centre.re - radius, left), centre.re + radius});
        up.expand({centre.im - radius, centre.im + radius});
    }
    addDiscs(chart, stage.discs, real ? std::optional(0.0) : std::nullopt, left);
    chart.xAxis->setScaleType(QCPAxis::stLinear);
    chart.xAxis->setTicker(QSharedPointer<QCPAxisTicker>::create());
    chart.xAxis->setNumberFormat("g");
    chart.xAxis->setNumberPrecision(6);
    if (logarithmic)
        makeLogarithmic(*chart.xAxis);
    chart.showLegend(Qt::AlignRight | Qt::AlignTop);
    chart.legend->setVisible(!real);
    chart.yAxis->setTicker(real ? QSharedPointer<QCPAxisTicker>(names)
                                : QSharedPointer<QCPAxisTicker>::create());
    chart.xAxis->setLabel(stage.discs.empty() ? tr("Ritz values; the whole spectrum needs at most 400 rows")
                                              : tr("eigenvalues, and Gershgorin's discs"));
    chart.xAxis->setRange(logarithmic ? QCPRange(left, 1.3 * across.upper) : padded(across));
    chart.yAxis->setRange(real ? QCPRange(0.5 - std::max(1.0, static_cast<double>(sets.size())), 0.5)
                               : padded(up));
}

} // namespace nonzero::ui
