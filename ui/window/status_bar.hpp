#pragma once

#include "ui/document/solver.hpp"

#include <QStatusBar>

class QLabel;
class QProgressBar;
class QToolButton;

namespace nonzero::ui {

/// The device, what the last edit sent to it, and the progress of whatever is running, with its Cancel.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    /// Of the jobs that are busy, the first is the one shown; the solver comes after them all.
    StatusBar(Solver& solver, const std::vector<Background*>& jobs);

    /// Cancels what is shown.
    void cancel();

    /// Shows this job's progress too, if none that came before is busy.
    void watch(Background& job);

    /// Says this for a few seconds, where no progress is shown.
    void mention(const QString& news);

private:
    [[nodiscard]] Background* busyJob() const;
    void followActivity();
    void showProgress(const QString& activity, double fraction);

    Solver& solver_;
    std::vector<Background*> jobs_;
    QLabel* activity_;
    QProgressBar* progress_;
    QToolButton* cancel_;
    QTimer poll_;
    QString news_;
    QTimer ageing_;
};

} // namespace nonzero::ui
