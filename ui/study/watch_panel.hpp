#pragma once

#include "ui/charts/solution_chart.hpp"
#include "ui/document/solver.hpp"
#include "ui/study/watch_charts.hpp"

namespace nonzero::ui {

/// The solver's method, a step at a time. While it is in sight, it starts again with each change of the
/// system or the options.
class WatchPanel : public QWidget {
    Q_OBJECT

public:
    WatchPanel(const Document& document, const Solver& solver);

    void restart();
    void advance(Index steps);
    Background& job() { return job_; }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    struct Advance {
        std::shared_ptr<Watch> watch;
        std::vector<Moment> moments;
        std::array<std::shared_ptr<const Field>, 3> fields;
    };

    QLayout* makeControls();
    void work();
    void display(Advance advance);

    const Document& document_;
    const Solver& solver_;
    std::shared_ptr<Watch> watch_; ///< for the job's thread
    Story story_;
    Index pending_ = 0;
    bool stale_ = true;
    QLabel* state_;
    QPushButton* play_;
    QTimer pace_;
    Sketch* convergence_;
    Sketch* spectrum_;
    std::array<SolutionChart*, 3> vectors_;
    Background job_;
};

} // namespace nonzero::ui
