#include "ui/facts/findings_panel.hpp"

#include "ui/theme/labels.hpp"

#include <QPushButton>

namespace nonzero::ui {

FindingsPanel::FindingsPanel(View& view, const Examiner& examiner) : view_(view), examiner_(examiner) {
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWidget(new QWidget);
    connect(&examiner, &Examiner::changed, this, &FindingsPanel::display);
}

void FindingsPanel::reveal(View& view, const Finding& finding) {
    view.pick(finding.entries);
    emit view.nullVectorOffered(finding.nullVector);
}

/// Findings of an earlier matrix stay, disabled, until the new ones come.
void FindingsPanel::display() {
    const auto& result = examiner_.result();
    widget()->setEnabled(result != nullptr);
    if (!result)
        return;
    takeWidget()->deleteLater();
    auto* const page = new QWidget;
    auto* const column = new QVBoxLayout(page);
    column->setContentsMargins(8, 0, 8, 4);
    column->setSpacing(4);
    for (const Finding& finding : result->findings)
        addCard(*column, {result, &finding});
    if (result->findings.empty())
        column->addWidget(plainLabel(tr("No fault was found."), Tone::muted));
    column->addStretch(1);
    setWidget(page);
    emit counted(static_cast<int>(result->findings.size()));
}

void FindingsPanel::addCard(QVBoxLayout& column, const std::shared_ptr<const Finding>& finding) {
    auto* const sentence = new Link;
    sentence->setObjectName(QString("finding-") + finding->name);
    sentence->setSentence(QString::fromStdString(finding->sentence),
                          finding->singular ? Tone::bad : Tone::plain);
    connect(sentence, &QLabel::linkActivated, this, [=, this] { reveal(view_, *finding); });
    column.addWidget(sentence);
    if (!finding->remedy.empty()) {
        auto* const remedy = new QPushButton(QString::fromStdString(finding->remedyTitle));
        remedy->setObjectName(QString("remedy-") + finding->name);
        connect(remedy, &QPushButton::clicked, this, [=, this] { view_.document().apply(finding->remedy); });
        column.addWidget(remedy, 0, Qt::AlignLeft);
    }
    column.addSpacing(6);
}

} // namespace nonzero::ui
