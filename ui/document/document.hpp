#pragma once

#include "ui/document/background.hpp"
#include "ui/document/loaded.hpp"
#include "ui/document/revision.hpp"

#include <QUndoStack>

namespace nonzero::ui {

/// The open system and its history. Panels change it through these calls, and follow its signals.
class Document : public QObject {
    Q_OBJECT

public:
    Document();
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;
    ~Document() override;

    /// Null until something is opened. It may lag behind the history, until settled().
    [[nodiscard]] const SnapshotPointer& snapshot() const { return snapshot_; }
    [[nodiscard]] const Loaded& loaded() const { return loaded_; }
    [[nodiscard]] bool settled() const { return !present_ || present_->snapshot != nullptr; }

    /// Whether A, or a b that was edited by hand, differs from what was last opened or saved. Against a
    /// workspace, any b and the nodes count.
    [[nodiscard]] bool modified() const;

    /// Whether this cell differs from the matrix as it was opened.
    [[nodiscard]] bool edited(Index row, Index column) const;

    /// One that no rule or file gives.
    [[nodiscard]] bool holdsEditedB() const;

    /// The text of a formula that has been typed, but not applied. It is unsaved work, which a workspace
    /// keeps.
    static constexpr const char* draftKey = "formula-draft";
    [[nodiscard]] const QString& draft() const { return draft_; }
    [[nodiscard]] bool holdsUnsavedDraft() const { return !draft_.isEmpty() && draft_ != savedDraft_; }
    void setDraft(const QString& text);

    /// During replaced(): whether it is the same file again.
    [[nodiscard]] bool reloading() const { return reloading_; }

    [[nodiscard]] Index indexBase() const { return indexBase_; }

    /// Which drag made the present step; 0 if none did.
    [[nodiscard]] int lastDrag() const {
        return history_.index() > 0 ? std::max(history_.command(history_.index() - 1)->id(), 0) : 0;
    }

    QUndoStack& history() { return history_; }
    Background& resolver() { return resolver_; }

    void replace(Loaded loaded);

    /// The same for a newer state of its file, on which stepsAfterSource() have been replayed.
    void reload(Loaded loaded);

    /// Those that the source does not hold. Nothing if edits that it holds have been undone, or if one of
    /// them also changed b.
    [[nodiscard]] std::optional<std::vector<Step>> stepsAfterSource() const;

    /// The history up to now.
    [[nodiscard]] std::vector<Step> steps() const;

    /// The system as it was opened, and after each of those steps. Only once settled().
    [[nodiscard]] std::vector<SnapshotPointer> states() const;

    /// The steps, after what makes a source that was saved over the matrix as it was opened, if that is
    /// known.
    [[nodiscard]] std::vector<Step> script() const;

    /// What leads from the source, as it is on disk, to the present. Nothing if it was saved over, the way
    /// from there leads back through the matrix as it was opened, and that differs in too many cells.
    [[nodiscard]] std::optional<Workspace> workspace() const;

    /// A workspace holds b too, but a matrix file does not.
    void markSaved(const SnapshotPointer& saved, bool withB = false);

    /// The opened file now holds this matrix, so that a replay must not repeat the edits, and no earlier
    /// workspace opens. `wayBack` makes it the matrix as it was opened; it may be null.
    void markSourceOverwritten(const SnapshotPointer& saved, std::string checksum, Step wayBack);

    void setIndexBase(Index base);

    /// A step that is refused, or changes nothing, leaves no trace in the history.
    void apply(std::vector<Edit> edits);
    void apply(const Edit& edit) { apply(std::vector{edit}); }

    /// Applies the edit to the values that there were when the drag began. A whole drag is one step.
    void drag(const Edit& edit);
    void endDrag();

    /// `source` is as for withRightHandSide.
    void chooseRightHandSide(const QString& source);

signals:
    void replaced();
    /// There is a new snapshot. It follows replaced() too.
    void changed();
    void modifiedChanged();
    void indexBaseChanged();
    void changedNothing();
    void refused(const QString& message);

private:
    void push(const Step& step, const RevisionPointer& base, int drag);
    void record(const Step& step, const RevisionPointer& base, RevisionPointer next, int drag);
    [[nodiscard]] bool holdsUnsavedVectors() const;
    void catchUp();
    void resolveAside(const RevisionPointer& revision);
    void show(const SnapshotPointer& snapshot);

    Loaded loaded_;
    SnapshotPointer snapshot_;
    SnapshotPointer saved_;
    RevisionPointer present_;
    RevisionPointer dragBase_;
    int drags_ = 0;
    bool savedWithB_ = false;
    bool pushing_ = false;
    QString draft_;
    QString savedDraft_;
    Step wayBack_;
    bool reloading_ = false;
    Index indexBase_ = 1;
    QUndoStack history_;
    Background resolver_;
};

} // namespace nonzero::ui
