#pragma once

#include "core/io/workspace.hpp"

#include <QUndoCommand>

namespace nonzero::ui {

/// A state in the history. A large change enters the history at once, and is resolved later, so that undo and
/// further edits never have to wait for it.
struct Revision {
    SnapshotPointer snapshot;       ///< null until it is resolved
    std::shared_ptr<Revision> base; ///< these two only until then
    Step step;

    void resolve(SnapshotPointer result) { *this = {std::move(result), nullptr, nullptr}; }
};

using RevisionPointer = std::shared_ptr<Revision>;

/// One step of the history. Undo and redo are the same: point the document at a revision.
class Command final : public QUndoCommand {
public:
    /// Steps of the same `drag`, from 1, merge into one; 0 is not a drag.
    Command(const QString& text, Step step, RevisionPointer& present, RevisionPointer before,
            RevisionPointer after, int drag)
        : QUndoCommand(text), step_(std::move(step)), present_(present), before_(std::move(before)),
          after_(std::move(after)), drag_(drag) {}

    void undo() override { present_ = before_; }
    void redo() override { present_ = after_; }
    [[nodiscard]] int id() const override { return drag_ > 0 ? drag_ : -1; }

    bool mergeWith(const QUndoCommand* later) override {
        after_ = present_;
        step_ = dynamic_cast<const Command&>(*later).step_;
        setText(later->text());
        return true;
    }

    [[nodiscard]] const Step& step() const { return step_; }
    [[nodiscard]] const SnapshotPointer& result() const { return after_->snapshot; }

    /// Also if it was refused.
    [[nodiscard]] bool changedNothing() const {
        return after_->snapshot && after_->snapshot == before_->snapshot;
    }

private:
    Step step_;
    RevisionPointer& present_;
    RevisionPointer before_;
    RevisionPointer after_;
    int drag_;
};

} // namespace nonzero::ui
