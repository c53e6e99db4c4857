#include "ui/study/study_panel.hpp"

namespace nonzero::ui {

StudyPanel::StudyPanel(const Document& document, const char* noteName)
    : document_(document), note_(yieldingLabel(noteName)) {
    pause_.setSingleShot(true);
    pause_.setInterval(150);
    connect(&pause_, &QTimer::timeout, this, [this] {
        if (!stale_ || !isVisible() || !document_.snapshot())
            return;
        stale_ = false;
        compute();
    });
    connect(&document, &Document::changed, this, &StudyPanel::outdate);
}

void StudyPanel::outdate() {
    job_.drop();
    stale_ = true;
    note_->setText(tr("Working…"));
    setTone(*note_, Tone::muted);
    clear();
    pause_.start();
}

void StudyPanel::showEvent(QShowEvent* /*event*/) {
    if (stale_)
        outdate();
}

void StudyPanel::hideEvent(QHideEvent* /*event*/) {
    if (job_.busy())
        outdate();
}

} // namespace nonzero::ui
