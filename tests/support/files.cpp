#include "tests/support/files.hpp"

#include <QDir>

namespace nonzero::test {

std::string Scratch::write(const QString& name, const QByteArray& contents) const {
    QFile file(folder_.filePath(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(contents) != contents.size())
        throw std::runtime_error("cannot write " + path(name));
    return path(name);
}

QStringList Scratch::files() const {
    return QDir(folder_.path()).entryList(QDir::Files | QDir::Hidden);
}

QByteArray contentsOf(const std::string& path) {
    QFile file(QString::fromStdString(path));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString inSourceTree(const QString& relativePath) {
    return NONZERO_SOURCE_DIR "/" + relativePath;
}

QString testData(const QString& relativePath) {
    const QFileInfo found(QDir(qEnvironmentVariable("NONZERO_TEST_DATA", NONZERO_SOURCE_DIR "/../shared")),
                          relativePath);
    return found.canonicalFilePath();
}

} // namespace nonzero::test
