#pragma once

#include "core/study/watch.hpp"
#include "ui/charts/chart.hpp"

namespace nonzero::ui {

/// The steps so far. Only the last keeps its vectors and Ritz values.
struct Story {
    Stage stage;
    std::vector<Moment> moments;
};

void drawConvergence(Sketch& chart, const Story& story, double rtol);

/// Eigenvalues, discs and Ritz values: on lines of their own if all are real, and else in the plane.
void drawSpectrum(Sketch& chart, const Story& story);

} // namespace nonzero::ui
