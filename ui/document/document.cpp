#include "ui/document/document.hpp"

#include "core/io/edit_line.hpp"
#include "core/io/edit_script.hpp"

#include <QFileInfo>
#include <QScopedValueRollback>

namespace nonzero::ui {
namespace {

/// Whether the step takes well under a millisecond.
bool quick(const Snapshot& system, const std::vector<Edit>& edits) {
    constexpr std::int64_t fewEntries = 25'000;
    std::int64_t touched = 0;
    for (const Edit& edit : edits) {
        const bool everywhere =
            (edit.operand.im != 0 && !system.complex()) || !edit.changesOnlyA() || edit.verb == Verb::formula;
        const auto costOf = [&](Range rows) {
            return std::int64_t{system.entriesInRows(rows)} + rows.size();
        };
        touched += 1000 + costOf(everywhere ? Range{0, system.shape().rows} : edit.block.rows) +
                   (edit.filter.mirrored() ? costOf(edit.block.columns) : 0);
        if (touched > fewEntries || edit.verb >= Verb::parameter)
            return false;
    }
    return true;
}

/// `base` itself, if the step leaves it as it is.
SnapshotPointer after(const SnapshotPointer& base, const Step& step, const ReadOptions& options,
                      Progress& progress) {
    Snapshot result = applyStep(*base, *step, options, progress);
    const bool same = result.sharesMatrix(*base) &&
                      result.rightHandSide().values == base->rightHandSide().values &&
                      result.rightHandSide().adjustments == base->rightHandSide().adjustments &&
                      result.nodes() == base->nodes();
    return same ? base : sharedAndFreedAside(std::move(result));
}

std::vector<const Command*> commandsInEffect(const QUndoStack& history) {
    std::vector<const Command*> commands;
    for (int k = 0; k < history.index(); ++k)
        if (const auto& command = dynamic_cast<const Command&>(*history.command(k));
            !command.changedNothing())
            commands.push_back(&command);
    return commands;
}

bool takesBFromA(const Edit& edit) {
    return edit.verb == Verb::pin || edit.verb == Verb::equilibrate || edit.text == "row-sums";
}

QString textOf(const std::vector<Edit>& edits) {
    constexpr std::size_t runsShown = 3;
    const QString first = QString::fromStdString(formatEdit(edits.front(), runsShown));
    return edits.size() == 1 ? first : Document::tr("%1, and %L2 more").arg(first).arg(edits.size() - 1);
}

} // namespace

Document::Document() {
    connect(&history_, &QUndoStack::indexChanged, this, [this] {
        if (!pushing_) {
            dragBase_.reset(); // an undo ends a drag
            catchUp();
        }
    });
}

Document::~Document() {
    history_.disconnect();
}

bool Document::modified() const {
    return !settled() || loaded_.typed || holdsUnsavedDraft() ||
           (snapshot_ && (!snapshot_->sharesMatrix(*saved_) || holdsUnsavedVectors()));
}

void Document::setDraft(const QString& text) {
    if (std::exchange(draft_, text) != text)
        emit modifiedChanged();
}

bool Document::holdsEditedB() const {
    return snapshot_->rightHandSide().name.ends_with(editedRightHandSide);
}

bool Document::holdsUnsavedVectors() const {
    if (!savedWithB_)
        return holdsEditedB();
    return snapshot_->rightHandSide().values != saved_->rightHandSide().values ||
           snapshot_->nodes() != saved_->nodes();
}

bool Document::edited(Index row, Index column) const {
    return snapshot_->entry(row, column) != loaded_.snapshot->entry(row, column);
}

void Document::replace(Loaded loaded) {
    resolver_.drop();
    loaded_ = std::move(loaded);
    const auto& settings = loaded_.workspace.view;
    if (!reloading_)
        draft_ = settings.contains(draftKey) ? QString::fromStdString(settings.at(draftKey)) : QString();
    savedDraft_.clear();
    wayBack_ = nullptr;
    savedWithB_ = false;
    snapshot_ = saved_ = loaded_.snapshot;
    present_ = std::make_shared<Revision>(snapshot_, nullptr, nullptr);
    dragBase_.reset();
    {
        const QScopedValueRollback whilePushing(pushing_, true);
        history_.clear();
    }
    // A list of the history lays itself out at each step that it hears of, so it hears only of the last.
    for (std::size_t k = 0; k < loaded_.states.size(); ++k) {
        const QSignalBlocker silence(k + 1 < loaded_.states.size() ? &history_ : nullptr);
        record(loaded_.workspace.steps[k], present_,
               std::make_shared<Revision>(loaded_.states[k], nullptr, nullptr), 0);
    }
    loaded_.states.clear();
    snapshot_ = present_->snapshot;
    emit replaced();
    emit changed();
    emit modifiedChanged();
}

std::vector<Step> Document::steps() const {
    std::vector<Step> steps;
    std::ranges::transform(commandsInEffect(history_), std::back_inserter(steps), &Command::step);
    return steps;
}

std::vector<SnapshotPointer> Document::states() const {
    std::vector states{loaded_.snapshot};
    std::ranges::transform(commandsInEffect(history_), std::back_inserter(states), &Command::result);
    return states;
}

std::vector<Step> Document::script() const {
    std::vector<Step> all = steps();
    if (wayBack_ && !wayBack_->empty())
        all.insert(all.begin(), wayBack_);
    return all;
}

std::optional<std::vector<Step>> Document::stepsAfterSource() const {
    const int inFile = history_.cleanIndex();
    if (inFile < 0 || inFile > history_.index())
        return std::nullopt;
    std::vector<Step> left;
    for (int k = 0; k < history_.index(); ++k) {
        const auto& command = dynamic_cast<const Command&>(*history_.command(k));
        if (k < inFile && std::ranges::any_of(*command.step(), takesBFromA))
            return std::nullopt;
        if (!command.changedNothing() && (k >= inFile || !command.step()->front().changesOnlyA()))
            left.push_back(command.step());
    }
    return left;
}

std::optional<Workspace> Document::workspace() const {
    auto left = stepsAfterSource();
    if (!left && wayBack_)
        left = script();
    if (!left)
        return std::nullopt;
    return Workspace{QFile::encodeName(loaded_.source).toStdString(),
                     loaded_.options,
                     loaded_.checksum,
                     *left,
                     {},
                     {},
                     {}};
}

void Document::reload(Loaded loaded) {
    const QScopedValueRollback whileReplacing(reloading_, true);
    replace(std::move(loaded));
}

void Document::markSaved(const SnapshotPointer& saved, bool withB) {
    if (saved->related(*snapshot_)) {
        savedWithB_ = withB || (savedWithB_ && saved->sharesMatrix(*saved_) && holdsEditedB());
        if (withB || !savedWithB_)
            saved_ = saved;
        loaded_.typed = false;
        savedDraft_ = withB ? draft_ : savedDraft_;
    }
    emit modifiedChanged();
}

void Document::markSourceOverwritten(const SnapshotPointer& saved, std::string checksum, Step wayBack) {
    wayBack_ = std::move(wayBack);
    savedWithB_ = false;
    savedDraft_.clear();
    loaded_.overwritten = true;
    loaded_.options = {};
    loaded_.stamp = FileStamp::of(loaded_.source);
    loaded_.checksum = std::move(checksum);
    settled() && saved->sharesMatrix(*snapshot_) ? history_.setClean() : history_.resetClean();
}

void Document::setIndexBase(Index base) {
    indexBase_ = base;
    emit indexBaseChanged();
}

void Document::apply(std::vector<Edit> edits) {
    endDrag();
    if (!edits.empty())
        push(sharedAndFreedAside(std::move(edits)), present_, 0);
}

void Document::drag(const Edit& edit) {
    if (!dragBase_) {
        dragBase_ = present_;
        ++drags_;
    }
    push(std::make_shared<const std::vector<Edit>>(1, edit), dragBase_, drags_);
}

void Document::endDrag() {
    dragBase_.reset();
    catchUp();
}

void Document::chooseRightHandSide(const QString& source) {
    apply(Edit::ofText(Verb::rhs, QFile::encodeName(source).toStdString()));
}

void Document::push(const Step& step, const RevisionPointer& base, int drag) {
    const auto next = std::make_shared<Revision>(nullptr, base, step);
    try {
        for (const Edit& edit : *step)
            requireFitting(edit, snapshot_->shape());
        if (base->snapshot && quick(*base->snapshot, *step))
            next->resolve(after(base->snapshot, step, loaded_.options, Progress::unwatched()));
    } catch (const std::exception& error) {
        emit refused(messageOf(error));
        return;
    }
    if (next->snapshot && next->snapshot == present_->snapshot) {
        if (drag == 0 && step->front().changesOnlyA())
            emit changedNothing();
        return;
    }
    record(step, base, next, drag);
    catchUp();
}

void Document::record(const Step& step, const RevisionPointer& base, RevisionPointer next, int drag) {
    const QScopedValueRollback whilePushing(pushing_, true);
    history_.push(new Command(textOf(*step), step, present_, base, std::move(next), drag));
}

void Document::catchUp() {
    if (settled()) {
        if (present_)
            show(present_->snapshot);
        // QUndoStack lends its commands only as const, and drops an obsolete one when it is undone.
        auto* const last =
            dynamic_cast<Command*>(const_cast<QUndoCommand*>(history_.command(history_.index() - 1)));
        if (last != nullptr && !dragBase_ && last->changedNothing() && !last->isObsolete()) {
            last->undo();
            last->setObsolete(true);
            history_.undo();
        }
    } else if (!resolver_.busy()) {
        RevisionPointer earliest = present_;
        while (!earliest->base->snapshot)
            earliest = earliest->base;
        resolveAside(earliest);
    }
    emit modifiedChanged();
}

void Document::resolveAside(const RevisionPointer& revision) {
    const auto work = [base = revision->base->snapshot, step = revision->step, options = loaded_.options](
                          Progress& progress) { return after(base, step, options, progress); };
    resolver_.start(work, [this, revision](std::future<SnapshotPointer> result) {
        SnapshotPointer resolved = revision->base->snapshot;
        try {
            resolved = result.get();
            if (resolved == revision->base->snapshot && !dragBase_ && revision->step->front().changesOnlyA())
                emit changedNothing();
        } catch (const Cancelled&) {
            emit refused(tr("The edit was cancelled."));
        } catch (const std::exception& error) {
            emit refused(messageOf(error));
        }
        const bool overtakenInDrag = revision != present_ && revision->base == present_->base;
        revision->resolve(resolved);
        if (overtakenInDrag)
            show(resolved);
        catchUp();
    });
}

void Document::show(const SnapshotPointer& snapshot) {
    if (std::exchange(snapshot_, snapshot) != snapshot)
        emit changed();
}

} // namespace nonzero::ui
