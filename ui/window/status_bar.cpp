#include "ui/window/status_bar.hpp"

#include "core/base/units.hpp"
#include "ui/theme/labels.hpp"

#include <QHBoxLayout>
#include <QProgressBar>
#include <QToolButton>

#include <format>

namespace nonzero::ui {

StatusBar::StatusBar(Solver& solver, const std::vector<Background*>& jobs)
    : solver_(solver), activity_(yieldingLabel("activity", Tone::muted)), progress_(new QProgressBar),
      cancel_(new QToolButton) {
    auto* const device = plainLabel();
    auto* const transfer = plainLabel();
    device->setObjectName("device");
    device->setContentsMargins(6, 0, 12, 0);
    device->setMinimumWidth(1);
    transfer->setObjectName("transfer");
    transfer->setContentsMargins(12, 0, 6, 0);
    activity_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    progress_->setObjectName("progress");
    progress_->setFixedSize(110, 8);
    progress_->setTextVisible(false);
    cancel_->setObjectName("cancel");
    cancel_->setText(tr("Cancel"));
    cancel_->setToolTip(tr("Cancel (Esc)"));
    cancel_->setAutoRaise(true);
    setSizeGripEnabled(false);
    addWidget(device);
    addWidget(activity_, 1);
    addWidget(progress_);
    addWidget(cancel_);
    addPermanentWidget(transfer);
    for (QWidget* widget : std::initializer_list<QWidget*>{progress_, cancel_}) {
        QSizePolicy policy = widget->sizePolicy();
        policy.setRetainSizeWhenHidden(true);
        widget->setSizePolicy(policy);
    }
    followActivity();

    connect(cancel_, &QToolButton::clicked, this, &StatusBar::cancel);
    connect(&solver, &Solver::deviceChanged, this, [device](const DeviceStatus& status) {
        device->setText(QString::fromStdString(
            std::format("{}{} · {} of {}", status.device.name,
                        status.whyNoGpu.empty() ? "" : ", since " + status.whyNoGpu,
                        formatBytes(status.bytesInUse), formatBytes(status.device.memory))));
    });
    connect(&solver, &Solver::transferred, this, [transfer](const Transfer& sent) {
        transfer->setText(QString::fromStdString(
            std::format("{} ({})", describeTransfer(sent), rowOf(routes, sent.route).title)));
    });
    connect(&solver, &Solver::progressed, this, [this](const SolveProgress& progress) {
        if (busyJob() == nullptr && progress.sinceStart.seconds() > 0.1)
            showProgress(QString::fromStdString(progress.activity),
                         progress.residuals.empty()
                             ? 0
                             : digitsGained(progress.residuals.back(), solver_.options().rtol));
    });
    connect(&solver, &Solver::busyChanged, this, &StatusBar::followActivity);
    for (Background* job : jobs)
        watch(*job);
    ageing_.setSingleShot(true);
    ageing_.setInterval(4000);
    connect(&ageing_, &QTimer::timeout, this, [this] { mention({}); });
    poll_.setInterval(60);
    connect(&poll_, &QTimer::timeout, this, [this] {
        if (const Background* job = busyJob())
            showProgress(job->progress()->phase(), job->progress()->fraction());
    });
}

void StatusBar::watch(Background& job) {
    connect(jobs_.emplace_back(&job), &Background::busyChanged, this, &StatusBar::followActivity);
}

void StatusBar::mention(const QString& news) {
    news_ = news;
    if (!news.isEmpty())
        ageing_.start();
    if (progress_->isHidden())
        activity_->setText(news);
}

Background* StatusBar::busyJob() const {
    const auto job = std::ranges::find_if(jobs_, &Background::busy);
    return job == jobs_.end() ? nullptr : *job;
}

void StatusBar::cancel() {
    if (Background* job = busyJob())
        job->cancel();
    else
        solver_.cancel();
}

/// Progress appears only when it is polled, so that work of a few milliseconds does not flicker.
void StatusBar::followActivity() {
    if (busyJob() != nullptr) {
        if (!poll_.isActive())
            poll_.start();
        return;
    }
    poll_.stop();
    activity_->setText(news_);
    progress_->hide();
    cancel_->hide();
}

void StatusBar::showProgress(const QString& activity, double fraction) {
    activity_->setText(activity);
    progress_->setValue(qRound(100 * fraction));
    progress_->show();
    cancel_->show();
}

} // namespace nonzero::ui
