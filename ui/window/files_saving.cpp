#include "core/io/edit_line.hpp"
#include "core/io/save.hpp"
#include "core/matrix/comparing.hpp"
#include "ui/window/dialogs.hpp"
#include "ui/window/files.hpp"
#include "ui/window/recent_files.hpp"

#include <QPushButton>

namespace nonzero::ui {
namespace {

/// Calls `then` from the event loop, after the job's next change of state.
void afterNextChange(Background& job, QObject* context, const Files::Then& then) {
    QObject::connect(&job, &Background::busyChanged, context, then,
                     static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
}

QStringList savingFilters() {
    QStringList filters;
    for (const SavedForm& form : savedForms())
        filters << QString::fromStdString(form.title + " (*" + form.extension + ")");
    return filters;
}

/// Null if it would take too many edits.
Step wayBetween(const Snapshot& from, const Snapshot& to, Progress& progress) {
    if (from.formula() && from.related(to)) {
        std::vector<Edit> edits;
        for (std::size_t n = 0; const formula::Parameter& each : to.formula()->definition().parameters)
            if (const double value = to.formula()->parameters()[n++]; !each.sizes)
                edits.push_back(Edit::ofParameter(each.name, value));
        return sharedAndFreedAside(std::move(edits));
    }
    Differences found = compareMatrices(from, to, progress);
    return found.cells <= Differences::mostEdits ? sharedAndFreedAside(std::move(found.edits)) : nullptr;
}

/// QFileInfo takes any two files that do not exist for the same.
bool isSource(const QString& path, const Loaded& loaded) {
    return loaded.stamp.exists() && QFileInfo::exists(path) && QFileInfo(path) == QFileInfo(loaded.source);
}

/// What a saved matrix would lack of the opened file. Empty if nothing.
QString restOfSource(const Loaded& loaded, const Snapshot& system) {
    if (loaded.variables.size() > 1)
        return Files::tr("other variables");
    if (loaded.snapshot->labels())
        return Files::tr("the names of the nodes");
    return loaded.snapshot->rightHandSide().values && !system.formula() ? Files::tr("b") : QString();
}

/// A file that a step names, and that is not there. Empty if there is none.
QString lostFileOf(std::span<const Step> steps) {
    for (const Step& step : steps)
        for (const Edit& edit : *step)
            if (namesFile(edit) && !QFileInfo::exists(QFile::decodeName(edit.text.c_str())))
                return QFile::decodeName(edit.text.c_str());
    return {};
}

QString workspaceFilter() {
    return Files::tr("Nonzero workspace (*%1)").arg(workspaceExtension);
}

} // namespace

void Files::save(const Then& then) {
    if (!document_.snapshot() || (document_.holdsUnsavedDraft() && document_.snapshot()->formula()))
        return openFormula(document_.draft(), true, [=, this] { save(then); });
    if ((document_.holdsUnsavedB() || document_.holdsUnsavedDraft()) &&
        !namedFile_.endsWith(workspaceExtension))
        return saveWorkspaceAs(then); // no matrix file would keep it
    if (namedFile_.isEmpty() || (namedFile_.endsWith(".formula") && !document_.snapshot()->formula()))
        return saveAs(then);
    if (saver_.busy())
        return afterNextChange(saver_, this, [=, this] { save(then); });
    if (const FileStamp now = FileStamp::of(namedFile_); !now.exists() || now == namedStamp_)
        return saveTo(namedFile_, then);
    auto* const box =
        question(window_, tr("%1 has changed on disk. Saving over it loses that change.").arg(name()));
    QPushButton* const elsewhere = box->addButton(tr("Save &as…"), QMessageBox::AcceptRole);
    box->setDefaultButton(elsewhere);
    connect(elsewhere, &QPushButton::clicked, this, [=, this] { saveAs(then); }, Qt::QueuedConnection);
    connect(
        box->addButton(tr("&Overwrite"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
        [=, this, path = namedFile_] { saveTo(path, then); }, Qt::QueuedConnection);
    box->open();
}

void Files::saveAs(const Then& then) {
    const bool formula = document_.snapshot()->formula() != nullptr;
    const QString extension = formula ? ".formula" : ".mtx";
    QString suggestion = suggestedName("-edited" + extension);
    for (int number = 2; QFileInfo::exists(QDir(folder_).filePath(suggestion)); ++number)
        suggestion = suggestedName(QString("-edited-%1%2").arg(number).arg(extension));
    const QStringList first = formula ? QStringList{tr("Formula (*.formula)")} : QStringList();
    askForFile(QFileDialog::AcceptSave, tr("Save the matrix"), first + savingFilters() << workspaceFilter(),
               suggestion, [=, this](const QString& path) { saveTo(path, then); });
}

void Files::saveTo(const QString& path, const Then& then) {
    if (!document_.settled())
        return afterNextChange(document_.resolver(), this, [=, this] { saveTo(path, then); });
    const Loaded& loaded = document_.loaded();
    if (!path.endsWith(workspaceExtension))
        return saveMatrixTo(path, then);
    if (loaded.stamp.exists() && FileStamp::of(loaded.source) != loaded.stamp)
        return askAboutLostSource(path, then);
    const QString lost = lostFileOf(document_.steps());
    if (lost.isEmpty())
        return saveWorkspaceTo(path, then);
    auto* const box = question(
        window_, tr("%1 is gone. A workspace holds only its name, and would open without it.").arg(lost));
    connect(
        box->addButton(tr("&Save anyway"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
        [=, this] { saveWorkspaceTo(path, then); }, Qt::QueuedConnection);
    box->open();
}

/// The file also takes the place of a source that is gone, so that the journal and workspaces have one again.
void Files::saveMatrixTo(const QString& path, const Then& then) {
    const Loaded& loaded = document_.loaded();
    const SnapshotPointer system = document_.snapshot();
    const QString rest = restOfSource(loaded, *system);
    if (isSource(path, loaded) && !rest.isEmpty()) {
        emit failed(
            tr("%1 also holds %2, which saving over it would lose. Choose another name.").arg(path, rest));
        return;
    }
    const bool sourceGone = loaded.stamp.exists() && !QFileInfo::exists(loaded.source);
    const bool becomesSource = isSource(path, loaded) || (sourceGone && rest.isEmpty());
    const auto checksum = std::make_shared<std::string>();
    const auto wayBack = std::make_shared<Step>();
    const auto work = [=, opened = loaded.snapshot](const std::filesystem::path& file, Progress& progress) {
        if (becomesSource) {
            *checksum = checksumOfMatrix(*system);
            *wayBack = wayBetween(*system, *opened, progress);
        }
        saveMatrix(*system, file, progress);
    };
    write(path, work, [=, this] {
        noteSaved(path);
        if (becomesSource) {
            document_.markSourceOverwritten(path, system, *checksum, *wayBack);
            watch_.watch(document_.loaded().source, namedStamp_);
            emit changeOverwritten();
        }
        document_.markSaved(system);
        if (then)
            then();
    });
}

void Files::noteSaved(const QString& path) {
    namedFile_ = path;
    namedStamp_ = FileStamp::of(path);
    RecentFiles::remember(path);
}

std::optional<Workspace> Files::workspace() const {
    auto workspace = document_.workspace();
    if (workspace) {
        workspace->solving = solver_.options();
        workspace->view = view_.settings();
        workspace->rankDamping = solver_.rankDamping();
        if (!document_.draft().isEmpty())
            workspace->view[Document::draftKey] = document_.draft().toStdString();
    }
    return workspace;
}

void Files::saveWorkspaceAs(const Then& then) {
    askForFile(QFileDialog::AcceptSave, tr("Save the workspace"), {workspaceFilter()},
               suggestedName(workspaceExtension), [=, this](const QString& path) {
                   saveTo(path.endsWith(workspaceExtension) ? path : path + workspaceExtension, then);
               });
}

void Files::askAboutLostSource(const QString& path, const Then& then) {
    auto* const box =
        question(window_, tr("%1 is gone or has changed. A workspace holds only the edits, and needs "
                             "that matrix as it was opened.")
                              .arg(document_.loaded().source));
    QPushButton* const whole = box->addButton(tr("Save the &matrix…"), QMessageBox::AcceptRole);
    box->setDefaultButton(whole);
    connect(whole, &QPushButton::clicked, this, [=, this] { saveAs(then); }, Qt::QueuedConnection);
    connect(
        box->addButton(tr("Save only the &edits"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
        [=, this] { saveWorkspaceTo(path, then); }, Qt::QueuedConnection);
    box->open();
}

void Files::saveWorkspaceTo(const QString& path, const Then& then) {
    const auto captured = workspace();
    if (!captured) {
        emit failed(tr("The source was saved over, and these edits no longer lead from it to here. Export "
                       "the edit script, or save the matrix."));
        return;
    }
    const auto work = [kept = *captured, system = document_.snapshot()](const std::filesystem::path& file,
                                                                        Progress&) {
        Workspace whole = kept;
        whole.result = checksumOfSystem(*system);
        saveWorkspace(whole, file);
    };
    write(path, work, [=, this, system = document_.snapshot()] {
        noteSaved(path);
        document_.markSaved(system, true);
        if (then)
            then();
    });
}

void Files::saveSolution() {
    askForFile(QFileDialog::AcceptSave, tr("Save the solution"), savingFilters().first(1),
               suggestedName("-x.mtx"), [this](const QString& path) {
                   const SolvedPointer solved = solver_.solved();
                   if (!solved || solved->answer.system != document_.snapshot())
                       emit failed(tr("There is no x for the matrix as it is now."));
                   else
                       write(
                           path,
                           [solved](const std::filesystem::path& file, Progress& progress) {
                               saveVectors(*solved->answer.x, file, progress);
                           },
                           [] {});
               });
}

void Files::write(const QString& path,
                  const std::function<void(const std::filesystem::path&, Progress&)>& work,
                  const Then& then) {
    if (saver_.busy())
        return afterNextChange(saver_, this, [=, this] { write(path, work, then); });
    saver_.start([=](Progress& progress) { work(QFileInfo(path).filesystemFilePath(), progress); },
                 [=, this](std::future<void> result) {
                     try {
                         result.get();
                     } catch (const Cancelled&) {
                         emit failed(tr("Saving was cancelled, and %1 is as it was.").arg(path));
                         return;
                     } catch (const std::exception& error) {
                         emit failed(messageOf(error));
                         return;
                     }
                     folder_ = QFileInfo(path).absolutePath();
                     emit saved(path);
                     then();
                 });
}

void Files::whenSafeToLeave(const Then& then, const QString& warning) {
    if (saver_.busy())
        return afterNextChange(saver_, this, [=, this] { whenSafeToLeave(then, warning); });
    if (!document_.modified())
        return then();
    auto* const box =
        question(window_, tr("%1 has edits that are not saved. %2").arg(name(), warning).trimmed());
    QPushButton* const keep = box->addButton(tr("&Save…"), QMessageBox::AcceptRole);
    box->setDefaultButton(keep);
    connect(
        keep, &QPushButton::clicked, this, [=, this] { save([=, this] { whenSafeToLeave(then); }); },
        Qt::QueuedConnection);
    connect(box->addButton(tr("&Discard"), QMessageBox::DestructiveRole), &QPushButton::clicked, this, then,
            Qt::QueuedConnection);
    box->open();
}

} // namespace nonzero::ui
