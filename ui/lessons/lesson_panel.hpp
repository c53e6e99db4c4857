#pragma once

#include "ui/lessons/lesson.hpp"

#include <QLabel>
#include <QPushButton>
#include <QTextBrowser>
#include <QTimer>

namespace nonzero::ui {

/// A lesson, a step at a time. It ticks a step off once the window shows what the step says.
class LessonPanel : public QWidget {
    Q_OBJECT

public:
    /// Claims are checked against the labels of `stage`.
    explicit LessonPanel(const QWidget& stage);

    void begin(Lesson lesson);
    [[nodiscard]] const Lesson& lesson() const { return lesson_; }

    /// The present step's claims that do not hold, each with what is shown instead.
    [[nodiscard]] QStringList unmet() const;

signals:
    void actionChosen(qsizetype step, qsizetype action);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void turnTo(qsizetype step);
    void check();

    const QWidget& stage_;
    Lesson lesson_;
    qsizetype step_ = 0;
    QTextBrowser* text_;
    QLabel* progress_;
    QPushButton* back_;
    QPushButton* next_;
    QTimer poll_;
};

} // namespace nonzero::ui
