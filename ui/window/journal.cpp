#include "ui/window/journal.hpp"

#include "core/matrix/comparing.hpp"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace nonzero::ui {
namespace {

QDir folder() {
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/journals";
}

} // namespace

Journal::Journal(const Document& document, Capture capture)
    : document_(document), capture_(std::move(capture)),
      path_(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + workspaceExtension)),
      lock_(path_ + ".lock") {
    QDir().mkpath(folder().path());
    QFile::setPermissions(folder().path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    lock_.tryLock();
    connect(&document, &Document::modifiedChanged, this, &Journal::write);
}

QStringList Journal::orphans() {
    QStringList paths;
    for (const QFileInfo& file :
         folder().entryInfoList({QString("*") + workspaceExtension}, QDir::Files, QDir::Time)) {
        QLockFile lock(file.filePath() + ".lock");
        lock.setStaleLockTime(0); // stale only if its process is gone
        if (lock.tryLock())
            paths << file.filePath();
    }
    return paths;
}

bool Journal::holds(const QString& path) {
    return !path.isEmpty() && QFileInfo(path).dir() == folder();
}

void Journal::close() {
    writer_.reset();
    QFile::remove(path_);
    lock_.unlock();
}

/// A journal that was recovered is removed once this one has taken over.
void Journal::write() {
    behind_ = writing();
    if (behind_ || !writer_ || !document_.snapshot())
        return;
    const QString& origin = document_.loaded().workspacePath;
    const bool wanted = document_.modified();
    auto work = [path = path_, wanted, workspace = wanted ? capture_() : std::nullopt,
                 system = document_.settled() ? document_.snapshot() : nullptr,
                 recovered = holds(origin) ? origin : QString()](Progress&) mutable {
        if (wanted && !workspace)
            throw InputError("they no longer lead from the source, which was saved over, to here");
        if (workspace && system && workspace->stepsNameFiles())
            workspace->vectors = checksumOfVectors(*system);
        if (workspace)
            saveWorkspace(*workspace, QFileInfo(path).filesystemFilePath());
        else
            QFile::remove(path);
        if (!recovered.isEmpty())
            QFile::remove(recovered);
    };
    writer_->start(std::move(work), [this](std::future<void> result) {
        try {
            result.get();
        } catch (const std::exception& error) {
            if (!std::exchange(complained_, true))
                emit failed(tr("Edits would not survive a crash: %1").arg(messageOf(error)));
        }
        if (behind_)
            write();
    });
}

} // namespace nonzero::ui
