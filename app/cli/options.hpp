#pragma once

#include "app/cli/commands.hpp"
#include "core/base/numbers.hpp"

#include <CLI/CLI.hpp>

namespace nonzero::cli {

/// `take` gets the row of the table that is named.
template <class Table, class Take>
CLI::Option* addNamed(CLI::App& command, const std::string& name, const Table& table, const std::string& help,
                      Take take) {
    std::vector<std::string> names;
    names.reserve(table.size());
    for (const auto& row : table)
        names.emplace_back(row.name);
    return command
        .add_option_function<std::string>(
            name, [=](const std::string& word) { take(*findNamed(table, word)); }, help)
        ->check(CLI::IsMember(names));
}

template <class Table, class Id>
void addChoice(CLI::App& command, const std::string& name, const Table& table, Id& chosen,
               const std::string& help) {
    addNamed(command, name, table, help, [&chosen](const auto& row) {
        chosen = row.id;
    })->default_str(rowOf(table, chosen).name);
}

inline void addNumber(CLI::App& command, const std::string& name, double& number,
                      double (*parse)(std::string_view), const std::string& help) {
    command
        .add_option_function<std::string>(
            name, [&number, parse](const std::string& word) { number = parse(word); }, help)
        ->type_name("NUMBER")
        ->default_str(formatScalar(number));
}

/// Of every command.
inline void addCommonOptions(CLI::App& command, Arguments& arguments, const std::string& helpOnFile) {
    command.add_option("FILE", arguments.file, helpOnFile)->required();
    command.add_option("--edits", arguments.edits, "An edit script to apply")->type_name("SCRIPT");
    command.add_flag("--json", arguments.json, "Print JSON, one object to a line");
}

inline void addOutput(CLI::App& command, Arguments& arguments, const std::string& what) {
    command.add_option("-o,--output", arguments.output, "Write " + what + " as a Matrix Market array")
        ->type_name("FILE");
}

inline void addSolveOptions(CLI::App& command, Arguments& arguments) {
    SolveOptions& options = arguments.solving;
    command.add_option("--rhs", arguments.rightHandSide,
                       "b: a file, ones, random or row-sums; by default the matrix file's own, or else ones");
    addChoice(command, "--method", methods, options.method, "auto tries one after another");
    addChoice(command, "--precond", preconditionings, options.preconditioning, "The preconditioner");
    addNumber(command, "--rtol", options.rtol, parseTolerance, "Solved means |b - A x| <= rtol |b|");
    command
        .add_option("--max-iterations", options.maxIterations,
                    "For all iterative methods together; by default 10 n, and at least 1000")
        ->check(CLI::Range(0, std::numeric_limits<Index>::max()));
    command.add_option("--restart", options.restart, "Steps in a cycle of GMRES")
        ->check(CLI::Range(1, SolveOptions::longestRestart))
        ->capture_default_str();
    command.add_option("--block-size", arguments.blockSize,
                       "For amg: how many neighbouring unknowns belong to one node");
    command
        .add_option("--coordinates", arguments.coordinates,
                    "For amg on elasticity: a row of coordinates for each node")
        ->type_name("FILE");
}

} // namespace nonzero::cli
