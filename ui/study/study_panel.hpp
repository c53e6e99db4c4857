#pragma once

#include "ui/document/document.hpp"
#include "ui/theme/labels.hpp"

#include <QTimer>

namespace nonzero::ui {

/// A panel whose result is costly, so that it is computed only while the panel is in sight: once edits pause,
/// in a job that can be cancelled.
class StudyPanel : public QWidget {
    Q_OBJECT

public:
    StudyPanel(const Document& document, const char* noteName);

    Background& job() { return job_; }

protected:
    /// Forgets the result, and has it computed again.
    void outdate();

    virtual void clear() = 0;
    virtual void compute() = 0;

    /// `take` gets what `work` returns. A failure goes to the note.
    template <class Work, class Take>
    void run(Work work, Take take) {
        job_.start(std::move(work), [this, take](auto result) {
            try {
                setTone(*note_, Tone::plain);
                take(result.get());
            } catch (const std::exception& error) {
                stale_ = true;
                note_->setText(tr("Not shown: %1.").arg(messageOf(error)));
                setTone(*note_, Tone::bad);
            }
        });
    }

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

    [[nodiscard]] const Document& document() const { return document_; }
    [[nodiscard]] QLabel& note() const { return *note_; }

private:
    const Document& document_;
    QLabel* note_;
    bool stale_ = true;
    QTimer pause_;
    Background job_;
};

} // namespace nonzero::ui
