#pragma once

#include "ui/document/solver.hpp"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace nonzero::ui {

/// How to solve, and how the last solve ended.
class SolvePanel : public QWidget {
    Q_OBJECT

public:
    SolvePanel(Document& document, Solver& solver);

signals:
    void rightHandSideFileWanted();

private:
    void sendOptions();
    void showOptions(const SolveOptions& options);
    void showRightHandSide();
    void showReport(const Answer& answer);
    void showOutcome(const QString& status, bool good, const QString& details);

    Document& document_;
    Solver& solver_;
    QComboBox* method_;
    QComboBox* preconditioning_;
    QComboBox* rightHandSide_;
    QLineEdit* tolerance_;
    QLineEdit* damping_;
    QLabel* preconditioningLabel_ = nullptr;
    QLabel* status_;
    QLabel* details_;
};

} // namespace nonzero::ui
