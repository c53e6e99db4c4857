#include "app/cli/inputs.hpp"

#include "app/cli/terminal.hpp"
#include "core/base/stopwatch.hpp"
#include "core/io/edit_line.hpp"
#include "core/io/save.hpp"
#include "core/io/workspace.hpp"

#include <nlohmann/json.hpp>

namespace nonzero::cli {
namespace {

namespace fs = std::filesystem;

/// Also if it is yet to be made, but not for a terminal or a pipe.
bool sameFile(const std::string& path, const std::string& other) {
    std::error_code absent;
    if (path.empty() || other.empty() || fs::is_other(path, absent))
        return false;
    return fs::equivalent(path, other, absent) ||
           fs::absolute(path).lexically_normal() == fs::absolute(other).lexically_normal();
}

/// A vector may take the place of another, as in a loop over time, but not of these.
void requireSpared(const Arguments& arguments, const std::string& input, bool matrixMayReplace = false) {
    if (sameFile(arguments.labels, input) || (!matrixMayReplace && sameFile(arguments.output, input)))
        throw InputError(input + ": would be written over, and lost; choose another name for the output");
}

} // namespace

void requireInputsSpared(const Arguments& arguments, bool savesMatrix) {
    requireSpared(arguments, arguments.file, savesMatrix);
    requireSpared(arguments, arguments.edits);
    requireSpared(arguments, arguments.output, true);
}

Input readInput(const Arguments& arguments, bool savesMatrix) {
    requireInputsSpared(arguments, savesMatrix);
    const Stopwatch watch;
    SolveOptions solving;
    std::optional<double> rankDamping;
    Opened opened = [&] {
        if (!isWorkspace(arguments.file)) {
            if (!arguments.reading.movedSource.empty())
                throw InputError("--source is for a workspace, which " + arguments.file + " is not");
            return openSystem(arguments.file, arguments.reading, ProgressLine().progress());
        }
        const OpenedWorkspace replayed =
            openWorkspace(arguments.file, arguments.reading, ProgressLine().progress());
        requireSpared(arguments, replayed.workspace.source);
        for (const Step& step : replayed.workspace.steps)
            for (const Edit& edit : *step)
                if (namesFile(edit))
                    requireSpared(arguments, edit.text);
        solving = replayed.workspace.solving;
        rankDamping = replayed.workspace.rankDamping;
        return Opened{
            replayed.last(), "Workspace on " + replayed.workspace.source, {}, {}, replayed.source.base, {}};
    }();
    if (sameFile(arguments.output, arguments.file))
        requireOnlyMatrix(arguments.file, opened.snapshot, opened.alsoHolds);
    const double seconds = watch.seconds();
    EditScript script = arguments.edits.empty()
                            ? EditScript()
                            : EditScript(arguments.edits, opened.snapshot.shape(), arguments.reading);
    return {std::move(opened), std::move(script), seconds, solving, rankDamping};
}

SolveOptions merged(SolveOptions options, const Arguments& arguments) {
    const auto take = [&](const char* name, auto field) {
        if (arguments.given(name))
            options.*field = arguments.solving.*field;
    };
    take("--method", &SolveOptions::method);
    take("--precond", &SolveOptions::preconditioning);
    take("--format", &SolveOptions::format);
    take("--rtol", &SolveOptions::rtol);
    take("--max-iterations", &SolveOptions::maxIterations);
    take("--restart", &SolveOptions::restart);
    take("--omega", &SolveOptions::omega);
    take("--damping", &SolveOptions::damping);
    return options;
}

Snapshot completed(Snapshot system, const Arguments& arguments) {
    if (!arguments.rightHandSide.empty())
        system =
            withRightHandSide(system, arguments.rightHandSide, arguments.reading, ProgressLine().progress());
    if (!arguments.coordinates.empty())
        return withCoordinates(system, arguments.coordinates, arguments.blockSize, arguments.reading,
                               ProgressLine().progress());
    if (arguments.blockSize)
        return applyStep(system, std::array{Edit::ofBlockSize(*arguments.blockSize)});
    return system;
}

Machine::Machine(const DeviceOptions& options)
    : choice_(options.choice), starting_(std::async(std::launch::async, startEngine, options)) {}

void Machine::run(const std::function<void(Engine&)>& work) {
    try {
        if (starting_.valid())
            started_ = starting_.get();
    } catch (const DeviceError& error) {
        throw InputError(error.what());
    }
    try {
        work(*started_.engine);
    } catch (const DeviceError& error) {
        if (choice_ != DeviceChoice::automatic || !started_.engine->device().describe().gpu)
            throw;
        printMessage(std::string(error.what()) + "; going on on the CPU");
        started_ = {startEngine({DeviceChoice::cpu}).engine, error.what()};
        work(*started_.engine);
    }
}

std::string Machine::describe() const {
    const Residency residency = started_.engine->residency();
    return started_.engine->device().describe().name +
           (residency.streams() ? "; " + describeResidency(residency) : "") +
           (started_.whyNoGpu.empty() ? "" : ", since " + started_.whyNoGpu);
}

void Machine::addDevice(Json& object) const {
    object["device"] = started_.engine->device().describe().kind();
    object["device_name"] = describe();
    object["device_bytes"] = started_.engine->device().peakBytes();
    const Residency residency = started_.engine->residency();
    const auto resident = residency.residentPanels();
    const bool whole = resident > 0 && resident == std::ssize(residency.panels);
    object["matrix"] = rowOf(holdings, whole ? Holding::resident : residency.holding).name;
    if (!residency.panels.empty())
        object.update(Json{{"panels", residency.panels.size()}, {"resident_panels", resident}});
}

} // namespace nonzero::cli
