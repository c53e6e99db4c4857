#include "tests/support/command.hpp"

#include <QCoreApplication>
#include <QProcess>

namespace nonzero::test {

std::vector<nlohmann::json> Outcome::objects() const {
    std::vector<nlohmann::json> all;
    for (const QString& line : output.split('\n', Qt::SkipEmptyParts))
        all.push_back(nlohmann::json::parse(line.toStdString()));
    return all;
}

Outcome run(const QString& program, const std::vector<std::string>& arguments,
            const QProcessEnvironment& environment) {
    QStringList words;
    for (const auto& argument : arguments)
        words << QString::fromStdString(argument);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(program, words);
    const bool exited = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

Outcome runCli(const std::vector<std::string>& arguments, const QProcessEnvironment& environment) {
    return run(QCoreApplication::applicationDirPath() + "/nonzero-cli", arguments, environment);
}

} // namespace nonzero::test
