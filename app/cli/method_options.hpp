#pragma once

#include "core/solve/options.hpp"

#include <CLI/CLI.hpp>

namespace nonzero::cli {

template <class Table, class Id>
void addChoice(CLI::App& command, const std::string& name, const Table& table, Id& chosen,
               const std::string& help) {
    std::vector<std::string> names;
    names.reserve(table.size());
    for (const auto& row : table)
        names.emplace_back(row.name);
    command
        .add_option_function<std::string>(
            name, [&](const std::string& word) { chosen = findNamed(table, word)->id; }, help)
        ->check(CLI::IsMember(names))
        ->default_str(rowOf(table, chosen).name);
}

inline void addMethodOptions(CLI::App& command, SolveOptions& options) {
    addChoice(command, "--method", methods, options.method, "auto tries one after another");
    addChoice(command, "--precond", preconditionings, options.preconditioning, "The preconditioner");
    command
        .add_option_function<std::string>(
            "--rtol", [&](const std::string& word) { options.rtol = parseTolerance(word); },
            "Solved means |b - A x| <= rtol |b|")
        ->type_name("NUMBER")
        ->default_str("1e-8");
    command
        .add_option("--max-iterations", options.maxIterations,
                    "For all iterative methods together; by default 10 n, and at least 1000")
        ->check(CLI::Range(0, std::numeric_limits<Index>::max()));
    command.add_option("--restart", options.restart, "Steps in a cycle of GMRES")
        ->check(CLI::Range(1, SolveOptions::longestRestart))
        ->capture_default_str();
}

} // namespace nonzero::cli
