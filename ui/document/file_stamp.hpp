#pragma once

#include <QDateTime>
#include <QFileInfo>

namespace nonzero::ui {

/// Tells one state of a file from the next.
struct FileStamp {
    qint64 size = -1; ///< if there is no such file
    QDateTime modified;

    static FileStamp of(const QString& path) {
        const QFileInfo file(path);
        return file.isFile() ? FileStamp{file.size(), file.lastModified()} : FileStamp{};
    }
    [[nodiscard]] bool exists() const { return size >= 0; }
    [[nodiscard]] std::string text() const {
        return QString("%1 bytes at %2").arg(size).arg(modified.toMSecsSinceEpoch()).toStdString();
    }
    friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

} // namespace nonzero::ui
