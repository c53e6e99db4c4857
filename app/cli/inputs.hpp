#pragma once

#include "app/cli/commands.hpp"
#include "core/io/edit_script.hpp"

#include <future>

namespace nonzero::cli {

struct Input {
    Opened opened; ///< before any edit
    EditScript script;
    double secondsToRead;
    SolveOptions solving;              ///< a workspace's, or else the usual ones
    std::optional<double> rankDamping; ///< a workspace's

    [[nodiscard]] Snapshot edited() const { return script.applyAll(opened.snapshot); }
};

/// Throws InputError if an output would destroy the matrix or the script.
void requireInputsSpared(const Arguments& arguments, bool savesMatrix = false);

/// It spares them, and a workspace's files too.
Input readInput(const Arguments& arguments, bool savesMatrix = false);

/// What the command line says counts for more than a workspace's settings.
SolveOptions merged(SolveOptions options, const Arguments& arguments);

/// With the b and the nodes that the options name.
Snapshot completed(Snapshot system, const Arguments& arguments);

/// The engine that the arguments ask for. It starts in the background, while files are read.
class Machine {
public:
    explicit Machine(const DeviceOptions& options);

    /// Runs `work`. If the GPU fails, and it was not demanded, says so and runs `work` again on the CPU.
    void run(const std::function<void(Engine&)>& work);

    /// "NVIDIA H100", or the CPU and why
    [[nodiscard]] std::string describe() const;
    void addDevice(Json& object) const;

private:
    DeviceChoice choice_;
    std::future<StartedEngine> starting_;
    StartedEngine started_;
};

} // namespace nonzero::cli
