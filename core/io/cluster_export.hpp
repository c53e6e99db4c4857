#pragma once

#include "core/io/edit_script.hpp"
#include "core/solve/options.hpp"

namespace nonzero {

/// The methods that nonzero-mpi offers besides `auto`, with PETSc's names for them.
inline constexpr auto clusterMethods =
    std::to_array<std::pair<Method, const char*>>({{Method::cg, "cg"},
                                                   {Method::minres, "minres"},
                                                   {Method::bicgstab, "bcgs"},
                                                   {Method::gmres, "gmres"},
                                                   {Method::direct, "preonly"}});

inline bool runsOnCluster(Method method) {
    return std::ranges::any_of(clusterMethods, [=](const auto& row) { return row.first == method; });
}

/// Writes what nonzero-mpi needs: the command as the shell script `path`, and the matrix, b and the edits in
/// a folder beside it, STEM.cluster. Steps that need other files or a formula are applied here, with those
/// before them. Throws InputError unless the system is real and square.
void exportForCluster(Snapshot opened, std::span<const std::shared_ptr<const std::vector<Edit>>> steps,
                      const ReadOptions& reading, const SolveOptions& solving,
                      const std::filesystem::path& path, Progress& progress = Progress::unwatched());

} // namespace nonzero
