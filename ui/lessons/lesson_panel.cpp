#include "ui/lessons/lesson_panel.hpp"

#include "ui/theme/labels.hpp"

#include <QBoxLayout>

namespace nonzero::ui {

LessonPanel::LessonPanel(const QWidget& stage)
    : stage_(stage), text_(new QTextBrowser), progress_(yieldingLabel("lessonProgress")),
      back_(new QPushButton(tr("Back"))), next_(new QPushButton(tr("Next"))) {
    text_->setObjectName("lesson");
    text_->setOpenLinks(false);
    text_->setFrameShape(QFrame::NoFrame);
    text_->document()->setDocumentMargin(8);
    next_->setObjectName("nextStep");
    progress_->setAlignment(Qt::AlignCenter);
    auto* const row = new QHBoxLayout;
    row->setContentsMargins(8, 0, 8, 4);
    row->addWidget(back_);
    row->addWidget(progress_, 1);
    row->addWidget(next_);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(text_, 1);
    column->addLayout(row);
    setFocusProxy(text_);

    connect(back_, &QPushButton::clicked, this, [this] { turnTo(step_ - 1); });
    connect(next_, &QPushButton::clicked, this, [this] { turnTo(step_ + 1); });
    connect(text_, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        if (link.scheme() == "do")
            emit actionChosen(step_, link.path().toInt());
    });
    poll_.setInterval(200);
    connect(&poll_, &QTimer::timeout, this, &LessonPanel::check);
    begin({{}, {}, {{tr("Choose a lesson in the menu **Study**."), {}, {}}}});
}

void LessonPanel::showEvent(QShowEvent* /*event*/) {
    poll_.start();
}

void LessonPanel::hideEvent(QHideEvent* /*event*/) {
    poll_.stop();
}

void LessonPanel::begin(Lesson lesson) {
    lesson_ = std::move(lesson);
    turnTo(0);
}

void LessonPanel::turnTo(qsizetype step) {
    step_ = step;
    const QString heading = lesson_.title.isEmpty() ? QString() : "*" + lesson_.title + "*\n\n";
    text_->document()->setMarkdown(heading + QString(lesson_.steps[step].markdown).replace("## ", "### "),
                                   {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
    text_->moveCursor(QTextCursor::Start);
    back_->setEnabled(step > 0);
    next_->setEnabled(step + 1 < lesson_.steps.size());
    check();
}

QStringList LessonPanel::unmet() const {
    QStringList found;
    for (const Lesson::Claim& claim : lesson_.steps[step_].claims)
        if (const auto* const label = stage_.findChild<QLabel*>(claim.label);
            label == nullptr || !claim.holdsIn(label->text()))
            found << claim.words + ": " +
                         (label != nullptr ? label->text() : tr("there is no label %1").arg(claim.label));
    return found;
}

void LessonPanel::check() {
    const bool done = !lesson_.steps[step_].claims.isEmpty() && unmet().isEmpty();
    const QString text = tr("%1 of %2").arg(step_ + 1).arg(lesson_.steps.size()) + (done ? " ✓" : "");
    if (text == progress_->text())
        return;
    progress_->setText(text);
    setTone(*progress_, done ? Tone::good : Tone::muted);
}

} // namespace nonzero::ui
