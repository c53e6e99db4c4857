#include "core/io/cluster_export.hpp"

#include "core/base/numbers.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/save.hpp"

#include <format>
#include <ranges>

namespace nonzero {
namespace {

namespace fs = std::filesystem;

bool travels(const Edit& edit) {
    return edit.verb <= Verb::setB || edit.verb == Verb::equilibrate;
}

/// Its name, as one word of the shell.
std::string shellWord(const fs::path& file) {
    std::string word = "'";
    for (const char each : file.filename().string())
        word += each == '\'' ? std::string(R"('\'')") : std::string(1, each);
    return word + "'";
}

std::string optionsOf(const SolveOptions& solving) {
    std::string words = " --rtol " + formatScalar(solving.rtol);
    if (runsOnCluster(solving.method))
        words += std::format(" --method {}", rowOf(methods, solving.method).name);
    if (solving.preconditioning != Preconditioning::automatic)
        words += std::format(" --precond {}", rowOf(preconditionings, solving.preconditioning).name);
    if (const auto limit = solving.maxIterations)
        words += std::format(" --max-iterations {}", *limit);
    return words + std::format(" --restart {}", solving.restart);
}

} // namespace

void exportForCluster(Snapshot opened, std::span<const std::shared_ptr<const std::vector<Edit>>> steps,
                      const ReadOptions& reading, const SolveOptions& solving, const fs::path& path,
                      Progress& progress) {
    auto staying = std::ranges::find_if_not(steps | std::views::reverse, [](const auto& step) {
                       return std::ranges::all_of(*step, travels);
                   }).base();
    Snapshot system = std::move(opened);
    for (const auto& step : std::span(steps.begin(), staying))
        system = applyStep(system, *step, reading, progress);
    Snapshot last = system;
    for (const auto& step : std::span(staying, steps.end()))
        last = applyStep(last, *step, reading, progress);
    if (system.rightHandSide().adjustments) { // the files would forget them, and a later pin may need them
        system = last;
        staying = steps.end();
    }
    if (last.complex() || !last.shape().square() || solving.damping > 0)
        throw InputError("nonzero-mpi solves only real, square systems, without damping");

    // A folder of its own, so that no file is replaced that the person has not named.
    const fs::path folder = fs::path(path).replace_extension(".cluster");
    if (exists(folder) && !exists(path))
        throw InputError(folder.string() + ": is in the way, so choose another name");
    if (std::error_code failure; !create_directory(folder, failure) && failure)
        throw InputError(std::format("{}: cannot be made: {}", folder.string(), failure.message()));
    std::string words =
        R"("$in/A.petsc" --rhs "$in/b.mtx" --edits "$in/edits.txt" -o "$in/x.mtx")" + optionsOf(solving);
    saveMatrix(system, folder / "A.petsc", progress);
    saveVectors(system.rightHandSide().values.whole(system.shape().rows), folder / "b.mtx", progress);
    saveScript({staying, steps.end()}, folder / "edits.txt");
    const Nodes& nodes = system.nodes();
    if (nodes.blockSize > 1)
        words += std::format(" --block-size {}", nodes.blockSize);
    if (nodes.coordinates && nodes.blockSize > 1 && nodes.coordinates->shape.columns == nodes.blockSize) {
        saveVectors(*nodes.coordinates, folder / "coordinates.mtx", progress);
        words += R"( --coordinates "$in/coordinates.mtx")";
    }
    writeFile(path,
              std::format("#!/bin/sh\n# LAUNCH starts nonzero-mpi on the ranks. Arguments are passed on.\n"
                          "in=$(dirname \"$0\")/{}\n"
                          "exec ${{LAUNCH:-mpirun nonzero-mpi}} solve {} \"$@\"\n",
                          shellWord(folder), words));
    std::error_code ignored; // some file systems have no permissions
    permissions(path, fs::perms::owner_exec, fs::perm_options::add, ignored);
}

} // namespace nonzero
