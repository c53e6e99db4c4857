#include "ui/document/solver.hpp"

namespace nonzero::ui {
namespace {

/// Reads all of x, so it runs on the worker's thread.
SolvedPointer withEnvelopes(Answer answer) {
    Solved solved{std::move(answer), {}};
    if (solved.answer.x)
        solved.parts = Envelope::partsOf(solved.answer.x);
    return sharedAndFreedAside(std::move(solved));
}

} // namespace

Solver::Solver(Document& document, EngineFactory factory)
    : document_(document), worker_(std::move(factory), listener()) {
    poll_.setInterval(40);
    connect(&poll_, &QTimer::timeout, this, [this] {
        if (const auto progress = worker_.progress(); progress.ticket > std::max(beforeDocument_, finished_))
            emit progressed(progress);
    });
    connect(&document, &Document::replaced, this, [this] {
        beforeDocument_ = submitted_;
        solved_.reset();
        const Loaded& loaded = document_.loaded();
        if (!loaded.workspacePath.isEmpty()) {
            options_ = loaded.workspace.solving;
            rankDamping_ = loaded.workspace.rankDamping;
        } else if (!loaded.snapshot->shape().square() || loaded.snapshot->complex() ||
                   loaded.snapshot->formula()) {
            rankDamping_.reset();
        }
        emit optionsChanged();
    });
    connect(&document, &Document::changed, this, [this] { submit(false); });
}

Worker::Listener Solver::listener() {
    const auto later = [this](auto call) {
        QMetaObject::invokeMethod(this, std::move(call), Qt::QueuedConnection);
    };
    return {
        [=, this](const DeviceStatus& status) { later([=, this] { emit deviceChanged(status); }); },
        [=, this](Transfer transfer) { later([=, this] { emit transferred(transfer); }); },
        [=, this](const ProductTiming& timing) { later([=, this] { emit multiplied(timing); }); },
        [=, this](Answer answer) {
            later([this, solved = withEnvelopes(std::move(answer))] {
                const bool current = solved->answer.ticket > beforeDocument_;
                if (current && solved->answer.x)
                    solved_ = solved;
                finish(solved->answer.ticket);
                if (current)
                    emit answered(solved);
            });
        },
        [=, this](std::uint64_t ticket, const std::string& message, bool gpuFault) {
            later([=, this] {
                finish(ticket);
                if (ticket > beforeDocument_)
                    emit failed(QString::fromStdString(message), gpuFault);
            });
        },
        [=, this](const std::string& activity) {
            later([=, this] { emit comparing(QString::fromStdString(activity)); });
        },
        [=, this](const std::optional<Comparison>& comparison, const std::string& failure) {
            later([=, this] { emit compared(comparison, QString::fromStdString(failure)); });
        },
    };
}

void Solver::setOptions(const SolveOptions& options, std::optional<double> rankDamping) {
    options_ = options;
    rankDamping_ = rankDamping;
    emit optionsChanged();
    solveFromZero();
}

void Solver::setGpuBudget(std::size_t bytes) {
    if (std::exchange(device_.gpuBudget, bytes) != bytes)
        solveFromZero();
}

void Solver::setDeviceChoice(DeviceChoice choice) {
    device_.choice = choice;
    emit deviceChoiceChanged();
    solveFromZero();
}

void Solver::solveFromZero() {
    if (document_.snapshot())
        submit(true);
}

void Solver::submit(bool fromZero) {
    submitted_ = worker_.submit({document_.snapshot(), options_, device_, fromZero, rankDamping_});
    if (!poll_.isActive()) {
        poll_.start();
        emit busyChanged();
    }
}

void Solver::finish(std::uint64_t ticket) {
    finished_ = ticket;
    if (!busy()) {
        poll_.stop();
        emit busyChanged();
    }
}

} // namespace nonzero::ui
