#pragma once

#include <QProcessEnvironment>

#include <nlohmann/json.hpp>

namespace nonzero::test {

struct Outcome {
    int exit;
    QString output;
    QString errors;

    /// One for each line of the output.
    [[nodiscard]] std::vector<nlohmann::json> objects() const;
};

Outcome run(const QString& program, const std::vector<std::string>& arguments,
            const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());

/// Runs the nonzero-cli that lies beside this program.
Outcome runCli(const std::vector<std::string>& arguments,
               const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());

} // namespace nonzero::test
