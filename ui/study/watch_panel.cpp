#include "ui/study/watch_panel.hpp"

#include "core/base/stopwatch.hpp"
#include "core/base/units.hpp"
#include "ui/theme/fields.hpp"

namespace nonzero::ui {
namespace {

std::array<std::shared_ptr<const Field>, 3> fieldsOf(const Watch& watch) {
    const Moment& now = watch.now();
    Field x = Field::of("x", now.x);
    x.earlier = Field::of({}, watch.stage().solution).parts;
    Field r = Field::of(WatchPanel::tr("residual"), now.r);
    r.indexName = WatchPanel::tr("row");
    return {sharedAndFreedAside(std::move(x)), sharedAndFreedAside(std::move(r)),
            sharedAndFreedAside(Field::of(WatchPanel::tr("error"), now.e))};
}

} // namespace

WatchPanel::WatchPanel(const Document& document, const Solver& solver)
    : document_(document), solver_(solver), state_(yieldingLabel("watchState")),
      play_(new QPushButton(tr("Play"))),
      convergence_(
          new Sketch("convergence", tr("Convergence"),
                     [this](Sketch& chart) { drawConvergence(chart, story_, solver_.options().rtol); })),
      spectrum_(
          new Sketch("spectrum", tr("Spectrum"), [this](Sketch& chart) { drawSpectrum(chart, story_); })),
      vectors_{new SolutionChart, new SolutionChart, new SolutionChart} {
    makeLogarithmic(*convergence_->yAxis);
    convergence_->xAxis->setTicker(QSharedPointer<CountTicker>::create());
    auto* const left = new QVBoxLayout;
    left->addWidget(convergence_, 3);
    left->addWidget(spectrum_, 2);
    auto* const right = new QVBoxLayout;
    const std::array names{std::pair("iterate", tr("Iterate")),
                           std::pair("stepResidual", tr("Residual of the step")),
                           std::pair("stepError", tr("Error of the step"))};
    for (std::size_t n = 0; n < vectors_.size(); ++n) {
        vectors_[n]->setObjectName(names[n].first);
        vectors_[n]->setAccessibleName(names[n].second);
        vectors_[n]->setToolTip(n == 0 ? tr("Grey is the solution.") : QString());
        vectors_[n]->setMinimumSize(160, 70);
        right->addWidget(vectors_[n]);
    }
    auto* const grid = new QGridLayout(this);
    grid->setContentsMargins(6, 4, 6, 4);
    grid->setSpacing(4);
    grid->addLayout(makeControls(), 0, 0, 1, 2);
    grid->addWidget(state_, 1, 0, 1, 2);
    grid->addLayout(left, 2, 0);
    grid->addLayout(right, 2, 1);
    grid->setRowStretch(2, 1);
    grid->setColumnStretch(0, 5);
    grid->setColumnStretch(1, 4);

    connect(&document, &Document::changed, this, &WatchPanel::restart);
    connect(&solver, &Solver::optionsChanged, this, &WatchPanel::restart);
    connect(&pace_, &QTimer::timeout, this, [this] { advance(job_.busy() ? 0 : 1); });
}

QLayout* WatchPanel::makeControls() {
    auto* const row = new QHBoxLayout;
    const auto add = [&](const char* name, QPushButton* button, const std::function<void()>& act) {
        button->setObjectName(name);
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this, act);
    };
    add("step", new QPushButton(tr("Step")), [this] { advance(1); });
    add("play", play_, [] {});
    add("finish", new QPushButton(tr("To the end")), [this] { advance(std::numeric_limits<Index>::max()); });
    add("restart", new QPushButton(tr("Start again")), [this] { restart(); });
    play_->setCheckable(true);
    connect(play_, &QPushButton::toggled, this, [this](bool playing) {
        play_->setText(playing ? tr("Pause") : tr("Play"));
        pending_ = 0;
        playing ? pace_.start() : pace_.stop();
    });
    auto* const speed = new QSpinBox;
    speed->setAccessibleName(tr("Steps a second"));
    speed->setRange(1, 60);
    speed->setSuffix(tr(" a second"));
    connect(speed, &QSpinBox::valueChanged, this, [this](int rate) { pace_.setInterval(1000 / rate); });
    speed->setValue(4);
    row->addWidget(speed);
    row->addStretch();
    return row;
}

void WatchPanel::showEvent(QShowEvent* /*event*/) {
    if (stale_)
        restart();
}

void WatchPanel::hideEvent(QHideEvent* /*event*/) {
    play_->setChecked(false);
}

void WatchPanel::restart() {
    job_.drop();
    watch_ = nullptr;
    story_ = {};
    pending_ = 0;
    stale_ = !isVisible() || !document_.snapshot();
    state_->setText(stale_ ? QString() : tr("Setting up…"));
    setTone(*state_, Tone::muted);
    convergence_->invalidate();
    spectrum_->invalidate();
    for (SolutionChart* chart : vectors_) {
        chart->display(std::make_shared<const Field>());
        chart->showAll();
    }
    if (!stale_)
        work();
}

void WatchPanel::advance(Index steps) {
    pending_ += std::min(steps, std::numeric_limits<Index>::max() - pending_);
    if (watch_ && !job_.busy() && pending_ > 0)
        work();
}

/// Takes the steps that are due, but for no longer than a few frames at a time.
void WatchPanel::work() {
    const auto take = [watch = watch_, steps = watch_ ? pending_ : 0, system = document_.snapshot(),
                       options = solver_.options()](Progress& progress) {
        Advance advance{watch ? watch : Watch::of(system, options, progress), {}, {}};
        if (!watch)
            advance.moments.push_back(advance.watch->now());
        for (const Stopwatch taking; std::ssize(advance.moments) < steps &&
                                     advance.watch->now().ending.empty() && taking.seconds() < 0.05;) {
            progress.report("Stepping", 0);
            advance.watch->step();
            advance.moments.push_back(advance.watch->now());
        }
        advance.fields = fieldsOf(*advance.watch);
        return advance;
    };
    job_.start(take, [this](std::future<Advance> result) {
        try {
            display(result.get());
        } catch (const std::exception& error) {
            pending_ = 0;
            play_->setChecked(false);
            state_->setText(tr("Stopped: %1").arg(messageOf(error)));
            setTone(*state_, Tone::bad);
        }
    });
}

void WatchPanel::display(Advance advance) {
    if (std::exchange(watch_, advance.watch))
        pending_ = std::max(0, pending_ - static_cast<Index>(advance.moments.size()));
    else
        story_.stage = watch_->stage();
    for (Moment& moment : advance.moments) {
        if (!story_.moments.empty()) {
            Moment& last = story_.moments.back();
            last.x = last.r = last.e = nullptr;
            last.ritzValues = {};
        }
        story_.moments.push_back(std::move(moment));
    }
    const Moment& now = story_.moments.back();
    QString text = QString::fromStdString(story_.stage.approach + ": ");
    const QString steps = QString::fromStdString(formatCount(now.iteration, "step", "steps"));
    text += now.ending.empty()
                ? tr("after %1, the residual is %2").arg(steps, QString::number(now.residual, 'g', 2))
                : tr("%1 after %2").arg(QString::fromStdString(now.ending), steps);
    if (const auto condition = story_.stage.condition)
        text += (story_.stage.eigenvalues.empty() ? tr("; κ is about %1") : tr("; κ = %1"))
                    .arg(QString::number(*condition, 'g', *condition < 1000 ? 3 : 5));
    state_->setText(text);
    setTone(*state_, Tone::plain);
    convergence_->invalidate();
    spectrum_->invalidate();
    for (std::size_t n = 0; n < vectors_.size(); ++n)
        vectors_[n]->display(advance.fields[n]);
    if (!now.ending.empty()) {
        pending_ = 0;
        play_->setChecked(false);
    }
    this->advance(0);
}

} // namespace nonzero::ui
