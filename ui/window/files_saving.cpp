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

/// Null if it would take too many edits, or if none can do it.
Step wayBetween(const Snapshot& from, const Snapshot& to, Progress& progress) {
    if (from.formula() && from.related(to)) {
        std::vector<Edit> edits;
        for (std::size_t n = 0; const formula::Parameter& each : to.formula()->definition().parameters)
            if (const double value = to.formula()->parameters()[n++]; !each.sizes)
                edits.push_back(Edit::ofParameter(each.name, value));
        return sharedAndFreedAside(std::move(edits));
    }
    if (from.complex() != to.complex())
        return nullptr;
    Differences found = compareMatrices(from, to, progress);
    return found.cells <= Differences::mostEdits ? sharedAndFreedAside(std::move(found.edits)) : nullptr;
}

/// QFileInfo alone takes any two files that do not exist for the same.
bool sameFile(const QString& path, const QString& other) {
    return QFileInfo::exists(path) && QFileInfo(path) == QFileInfo(other);
}

} // namespace

void Files::save(const Then& then) {
    if (!document_.snapshot() || (document_.holdsUnsavedDraft() && document_.snapshot()->formula()))
        return openFormula(document_.draft(), true, [=, this] { save(then); });
    if ((document_.holdsEditedB() || document_.holdsUnsavedDraft()) &&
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
    path.endsWith(workspaceExtension) ? saveWorkspaceTo(path, then) : saveMatrixTo(path, then);
}

void Files::saveMatrixTo(const QString& path, const Then& then) {
    const Loaded& loaded = document_.loaded();
    const SnapshotPointer system = document_.snapshot();
    const bool overSource = sameFile(path, loaded.source);
    if (!overSource && refuses(path))
        return;
    const auto checksum = std::make_shared<std::string>();
    const auto wayBack = std::make_shared<Step>();
    const auto work = [=, opened = loaded.snapshot,
                       alsoHolds = loaded.alsoHolds](const std::filesystem::path& file, Progress& progress) {
        if (overSource) {
            requireOnlyMatrix(file, *opened, alsoHolds);
            *checksum = checksumOfMatrix(*system);
            *wayBack = wayBetween(*system, *opened, progress);
        }
        saveMatrix(*system, file, progress);
        return true;
    };
    startWriting(path, work, [=, this](bool) {
        noteSaved(path);
        if (overSource) {
            watch_.watch(document_.loaded().source, namedStamp_);
            emit changeOverwritten();
            document_.markSourceOverwritten(system, *checksum, *wayBack);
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

bool Files::refuses(const QString& path) {
    const bool read =
        std::ranges::any_of(filesRead().keys(), [&](const QString& each) { return sameFile(path, each); });
    if (read)
        emit failed(tr("This system was read from %1, and needs it. Choose another name.").arg(path));
    return read;
}

void Files::write(const QString& path,
                  const std::function<void(const std::filesystem::path&, Progress&)>& work,
                  const Then& then) {
    const auto always = [=](const std::filesystem::path& file, Progress& progress) {
        work(file, progress);
        return true;
    };
    if (!refuses(path))
        startWriting(path, always, [=](bool) { then(); });
}

void Files::startWriting(const QString& path,
                         const std::function<bool(const std::filesystem::path&, Progress&)>& work,
                         const std::function<void(bool)>& then) {
    if (saver_.busy())
        return afterNextChange(saver_, this, [=, this] { startWriting(path, work, then); });
    saver_.start([=](Progress& progress) { return work(QFileInfo(path).filesystemFilePath(), progress); },
                 [=, this](std::future<bool> result) {
                     bool written = false;
                     try {
                         written = result.get();
                     } catch (const Cancelled&) {
                         emit failed(tr("Saving was cancelled, and %1 is as it was.").arg(path));
                         return;
                     } catch (const std::exception& error) {
                         emit failed(messageOf(error));
                         return;
                     }
                     folder_ = QFileInfo(path).absolutePath();
                     if (written)
                         emit saved(path);
                     then(written);
                 });
}

bool Files::safeToLeave() const {
    return !saver_.busy() && !document_.modified() && fileLostToWorkspace().isEmpty();
}

void Files::whenSafeToLeave(const Then& then, const QString& warning) {
    if (saver_.busy())
        return afterNextChange(saver_, this, [=, this] { whenSafeToLeave(then, warning); });
    if (safeToLeave())
        return then();
    const bool modified = document_.modified();
    const QString risk =
        modified
            ? tr("%1 has edits that are not saved.").arg(name())
            : tr("The saved workspace needs %1, which is gone or has changed.").arg(fileLostToWorkspace());
    const QString ofB =
        modified && document_.holdsEditedB() ? tr(" Only a workspace keeps the edited b.") : "";
    auto* const box = question(window_, (risk + ofB + " " + warning).trimmed());
    QPushButton* const keep = box->addButton(tr("&Save…"), QMessageBox::AcceptRole);
    box->setDefaultButton(keep);
    const auto rescue = [=, this] {
        const Then again = [=, this] { whenSafeToLeave(then); };
        modified || namedFile_.endsWith(workspaceExtension) ? save(again) : saveWorkspaceAs(again);
    };
    connect(keep, &QPushButton::clicked, this, rescue, Qt::QueuedConnection);
    connect(box->addButton(tr("&Discard"), QMessageBox::DestructiveRole), &QPushButton::clicked, this, then,
            Qt::QueuedConnection);
    box->open();
}

} // namespace nonzero::ui
