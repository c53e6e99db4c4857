#pragma once

#include "core/study/race.hpp"
#include "ui/charts/chart.hpp"
#include "ui/document/solver.hpp"
#include "ui/study/study_panel.hpp"

namespace nonzero::ui {

/// Every method that suits the system, overlaid by iteration and by time.
class RacePanel : public StudyPanel {
    Q_OBJECT

public:
    RacePanel(const Document& document, const Solver& solver);

protected:
    void clear() override;
    void compute() override;

private:
    void draw(Sketch& chart, bool byTime) const;

    const Solver& solver_;
    std::vector<Lap> laps_;
    std::array<Sketch*, 2> charts_;
    QLabel* key_;
};

} // namespace nonzero::ui
