#pragma once

#include "ui/lessons/lesson.hpp"
#include "ui/window/files.hpp"

namespace nonzero::ui {

/// Carries out a lesson's actions, on the lesson's own matrices and never on the reader's. Whatever order
/// they are chosen in, each finds the matrix and the method that those before it would have left.
class Tutor : public QObject {
    Q_OBJECT

public:
    /// For the commands that work a panel: show, step and storage. It returns false for others.
    using PanelCommand = std::function<bool(const QString& verb, const QString& word)>;

    Tutor(View& view, Solver& solver, Files& files, PanelCommand panelCommand, QObject* parent);

    /// Opens its workspace, if it has one, and then says begun().
    void begin(const Lesson& lesson);
    void perform(qsizetype step, qsizetype action);

signals:
    void begun(const nonzero::ui::Lesson& lesson);

private:
    void open(const QString& source, const Files::Then& then);
    void run(const QStringList& commands);
    void runOne(const QString& verb, const QStringList& words);
    void chooseMethod(const QStringList& words);
    void noteReplaced();

    View& view_;
    Solver& solver_;
    Files& files_;
    PanelCommand panelCommand_;
    Lesson lesson_;
    QString start_;  ///< its workspace
    QString opened_; ///< the source of the document, if that is the lesson's
    SolveOptions lessonsOptions_;
    std::optional<SolveOptions> readersOptions_; ///< while the lesson's are in force
};

} // namespace nonzero::ui
