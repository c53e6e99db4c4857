#include "core/io/edit_line.hpp"
#include "core/matrix/comparing.hpp"
#include "ui/window/dialogs.hpp"
#include "ui/window/files.hpp"

#include <QPushButton>

// Saving workspaces, which hold the names of other files and so are only as good as those.

namespace nonzero::ui {
namespace {

constexpr const char* savedAsKey = "saved-as";
constexpr const char* savedStampKey = "saved-stamp";

} // namespace

QString Files::workspaceFilter() {
    return tr("Nonzero workspace (*%1)").arg(workspaceExtension);
}

bool Files::sourceUntouched() const {
    const Loaded& loaded = document_.loaded();
    return !loaded.overwritten && FileStamp::of(loaded.source) == loaded.stamp;
}

QMap<QString, FileStamp> Files::filesRead() const {
    QMap<QString, FileStamp> files;
    if (const Loaded& loaded = document_.loaded(); loaded.stamp.exists())
        files[loaded.source] = FileStamp::of(loaded.source);
    for (const Step& step : document_.steps())
        for (const Edit& edit : *step)
            if (namesFile(edit)) {
                const QString path = QFile::decodeName(edit.text.c_str());
                files[path] = FileStamp::of(path);
            }
    return files;
}

QString Files::fileLostToWorkspace() const {
    for (const auto& [path, stamp] : needed_.asKeyValueRange())
        if (FileStamp::of(path) != stamp)
            return path;
    return {};
}

Workspace Files::withSettings(Workspace workspace) const {
    workspace.solving = solver_.options();
    workspace.view = view_.settings();
    workspace.rankDamping = solver_.rankDamping();
    if (!document_.draft().isEmpty())
        workspace.view[Document::draftKey] = document_.draft().toStdString();
    return workspace;
}

std::optional<Workspace> Files::workspace() const {
    const auto workspace = document_.workspace();
    return workspace ? std::optional(withSettings(*workspace)) : std::nullopt;
}

std::optional<Workspace> Files::forJournal() const {
    auto kept = workspace();
    if (kept && namedFile_.endsWith(workspaceExtension)) {
        kept->view[savedAsKey] = namedFile_.toStdString();
        kept->view[savedStampKey] = namedStamp_.text();
    }
    return kept;
}

/// Not if the file has changed since, for then Save would replace other work.
void Files::recoverName(const Loaded& journal) {
    auto keys = journal.workspace.view;
    const QString path = QString::fromStdString(keys[savedAsKey]);
    if (FileStamp::of(path).text() == keys[savedStampKey])
        noteSaved(path);
}

void Files::saveWorkspaceAs(const Then& then) {
    askForFile(QFileDialog::AcceptSave, tr("Save the workspace"), {workspaceFilter()},
               suggestedName(workspaceExtension), [=, this](const QString& path) {
                   saveTo(path.endsWith(workspaceExtension) ? path : path + workspaceExtension, then);
               });
}

/// Unless it needs only a source that is untouched, it is replayed before it is written.
void Files::saveWorkspaceTo(const QString& path, const Then& then) {
    const auto captured = workspace();
    if (!captured)
        return offerCopies(path, then);
    const bool doubtful = !sourceUntouched() || captured->stepsNameFiles();
    const SnapshotPointer system = document_.snapshot();
    const auto work = [=, kept = *captured](const std::filesystem::path& file, Progress& progress) {
        Workspace whole = kept;
        whole.result = checksumOfSystem(*system);
        try {
            if (doubtful)
                replayWorkspace(whole, file, {}, progress);
        } catch (const InputError&) {
            return false;
        }
        saveWorkspace(whole, file);
        return true;
    };
    startWriting(path, work, [=, this](bool written) {
        if (!written)
            return offerCopies(path, then);
        noteSaved(path);
        needed_ = filesRead();
        document_.markSaved(system, true);
        if (then)
            then();
    });
}

void Files::offerCopies(const QString& path, const Then& then) {
    const bool whole = !sourceUntouched();
    QString text =
        tr("%1 is gone or has changed, and a workspace holds only its name. Copies of what was read "
           "can go into a new folder beside it.")
            .arg(whole ? document_.loaded().source : tr("A file of b or of the coordinates"));
    if (whole && document_.snapshot()->labels())
        text += tr(" The copy has numbers in place of the nodes' names.");
    auto* const box = question(window_, text);
    QPushButton* const copy = box->addButton(tr("Save with &copies"), QMessageBox::AcceptRole);
    box->setDefaultButton(copy);
    connect(
        copy, &QPushButton::clicked, this, [=, this] { saveWithCopies(path, then); }, Qt::QueuedConnection);
    box->open();
}

/// The document goes on from the copies, so that the journal and later saves have them too.
void Files::saveWithCopies(const QString& path, const Then& then) {
    Workspace kept = withSettings(document_.workspace().value_or(Workspace()));
    if (!sourceUntouched())
        kept.source.clear();
    kept.steps = document_.steps();
    const auto reopened = std::make_shared<Loaded>();
    const auto work = [=, states = document_.states()](const std::filesystem::path& file,
                                                       Progress& progress) {
        saveWorkspaceWithCopies(kept, states, file, progress);
        *reopened = Loaded::from(path);
    };
    write(path, work, [=, this, system = document_.snapshot()] {
        if (document_.settled() && document_.snapshot() == system)
            adopt(*reopened);
        if (then)
            then();
    });
}

} // namespace nonzero::ui
