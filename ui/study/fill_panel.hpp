#pragma once

#include "core/study/fill.hpp"
#include "ui/charts/chart.hpp"
#include "ui/document/view.hpp"
#include "ui/study/study_panel.hpp"

namespace nonzero::ui {

/// The entries of a factor under each ordering. A click on a bar shows that order's fill on the pattern.
class FillPanel : public StudyPanel {
    Q_OBJECT

public:
    explicit FillPanel(View& view);

protected:
    void clear() override;
    void compute() override;

private:
    void draw(Sketch& chart) const;
    void describe();

    View& view_;
    std::vector<FillCount> counts_;
    Sketch* chart_;
};

} // namespace nonzero::ui
