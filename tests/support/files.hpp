#pragma once

#include <QTemporaryDir>

#include <string>

namespace nonzero::test {

/// A folder that is removed with its owner.
class Scratch {
public:
    [[nodiscard]] std::string path(const QString& name) const { return folder_.filePath(name).toStdString(); }

    /// Returns the file's path.
    std::string write(const QString& name, const QByteArray& contents) const;
    [[nodiscard]] QStringList files() const;

private:
    QTemporaryDir folder_;
};

QByteArray contentsOf(const std::string& path);

QString inSourceTree(const QString& relativePath);

/// A path under NONZERO_TEST_DATA, or else under ../shared; empty if nothing is there.
QString testData(const QString& relativePath);

} // namespace nonzero::test
