#pragma once

#include "ui/document/examiner.hpp"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace nonzero::ui {

/// How to solve, and how the last solve ended.
class SolvePanel : public QWidget {
    Q_OBJECT

public:
    SolvePanel(Document& document, Solver& solver, const Examiner& examiner);

signals:
    void rightHandSideFileWanted();
    void causeChosen(const nonzero::Finding& finding);

private:
    void sendOptions();
    void showOptions(const SolveOptions& options);
    QWidget* makeStory(const Examiner& examiner);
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
