#pragma once

#include "core/analysis/panel_reach.hpp"
#include "ui/document/solver.hpp"
#include "ui/document/view.hpp"

namespace nonzero::ui {

/// The panels of a matrix that is being streamed, as they lie in the view's order.
class Panels : public QObject {
    Q_OBJECT

public:
    Panels(const View& view, const Solver& solver);

    /// By places. None unless some have to be streamed. In another order than the natural one, they are those
    /// that the reordered matrix would have.
    [[nodiscard]] std::vector<RowPanel> outlines() const;
    [[nodiscard]] bool transposed() const { return residency_.transposed; }

    /// Empty if there are none.
    [[nodiscard]] QString summary() const;

signals:
    void changed();

private:
    void measure();

    const View& view_;
    Residency residency_;
    std::optional<PanelReach> reach_;
    double naturalShare_ = 0;
    Background measurer_;
};

} // namespace nonzero::ui
