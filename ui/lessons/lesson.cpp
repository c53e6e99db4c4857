#include "ui/lessons/lesson.hpp"

#include "core/io/workspace.hpp"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace nonzero::ui {

bool Lesson::Claim::holdsIn(const QString& text) const {
    const QString number = R"((\d(?:[\d,.]*\d)?(?:e[-+]?\d+)?))";
    const auto valueOf = [](const QRegularExpressionMatch& match) {
        return match.captured(1).remove(',').toDouble();
    };
    const auto rough = QRegularExpression("about " + number).match(words);
    if (!rough.hasMatch())
        return text.contains(words, Qt::CaseInsensitive);
    const auto found =
        QRegularExpression(QRegularExpression::escape(words.first(rough.capturedStart())) + number +
                           QRegularExpression::escape(words.sliced(rough.capturedEnd())))
            .match(text);
    return found.hasMatch() && std::fabs(valueOf(found) - valueOf(rough)) <= valueOf(rough) / 10;
}

Lesson Lesson::read(const QString& path) {
    constexpr qint64 longest = 1 << 20;
    QFile file(path);
    if (!file.open(QFile::ReadOnly | QFile::Text) || file.size() > longest)
        throw InputError(
            (path + ": " + (file.isOpen() ? "is too long for a lesson" : file.errorString())).toStdString());
    const QStringList parts = QTextStream(&file).readAll().split(
        QRegularExpression("^(?=## )", QRegularExpression::MultilineOption));
    const auto title = QRegularExpression("^# (.+)$", QRegularExpression::MultilineOption).match(parts[0]);
    if (!title.hasMatch() || parts.size() < 2)
        throw InputError(path.toStdString() +
                         ": a lesson has a line \"# Title\", and then steps that each begin with \"## \"");
    Lesson lesson{path, title.captured(1).trimmed(), {}};
    const QRegularExpression link(R"(\[([^\]]+)\]\((?|<(do|sees):([^>]+)>|(do|sees):([^)]+))\))");
    for (const QString& part : parts.sliced(1)) {
        Step& step = lesson.steps.emplace_back();
        const QString text = lesson.steps.size() == 1 ? parts[0].sliced(title.capturedEnd()) + part : part;
        qsizetype done = 0;
        for (const QRegularExpressionMatch& found : link.globalMatch(text)) {
            const QString words = found.captured(1).simplified();
            step.markdown += text.sliced(done, found.capturedStart() - done);
            done = found.capturedEnd();
            if (found.captured(2) == "do") {
                step.markdown += QString("[%1](do:%2)").arg(words).arg(step.actions.size());
                step.actions << found.captured(3).simplified();
            } else {
                step.markdown += "**" + words + "**";
                step.claims.append({found.captured(3).trimmed(), words});
            }
        }
        step.markdown += text.sliced(done);
    }
    return lesson;
}

QString Lesson::userFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/lessons";
}

QStringList Lesson::known() {
    QStringList paths;
    for (const QString& folder : {QString(":/lessons"), userFolder()})
        for (const QFileInfo& file : QDir(folder).entryInfoList({"*.md"}, QDir::Files, QDir::Name))
            paths << file.filePath();
    return paths;
}

QString Lesson::workspace() const {
    const QFileInfo own(path);
    const QFileInfo beside(own.dir().filePath(own.completeBaseName() + workspaceExtension));
    if (!beside.exists() || beside.isNativePath())
        return beside.exists() ? beside.filePath() : QString();
    const QString copy =
        QStandardPaths::writableLocation(QStandardPaths::RuntimeLocation) + "/nonzero-" + beside.fileName();
    QFile::remove(copy);
    if (!QFile::copy(beside.filePath(), copy))
        throw InputError("the lesson's workspace cannot be written to " + copy.toStdString());
    return copy;
}

} // namespace nonzero::ui
