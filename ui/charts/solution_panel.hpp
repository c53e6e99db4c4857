#pragma once

#include "ui/charts/field.hpp"
#include "ui/document/solver.hpp"
#include "ui/document/view.hpp"

namespace nonzero::ui {

class SolutionChart;

/// x, its change since the solve before, or the residual by row: as a line, or as an image on a grid.
class SolutionPanel : public QWidget {
    Q_OBJECT

public:
    SolutionPanel(View& view, const Solver& solver);

    void showAsImage();

    /// Whether the charts have the last answer.
    [[nodiscard]] bool current() const { return !preparer_.busy(); }

private:
    void followSolver(const Solver& solver);
    void followFindings();
    void setGrid(std::optional<Grid> grid);
    void restore(const QStringList& settings);
    void takeTypedGrid();
    void prepare();
    void display(const std::shared_ptr<const Field>& field);
    void setTrusted(bool trusted);

    View& view_;
    QComboBox* quantity_;
    QComboBox* form_;
    QLineEdit* gridText_;
    QSpinBox* depth_;
    SolutionChart* line_;
    std::array<FieldChart*, 2> charts_;
    std::optional<Grid> grid_;
    SolvedPointer shown_;
    SolvedPointer earlier_;
    std::shared_ptr<const Dense> offered_;
    int dragShown_ = 0;
    Background preparer_;
    bool outdated_ = false;
};

} // namespace nonzero::ui
