#include "app/cli/inputs.hpp"
#include "app/cli/outcome.hpp"
#include "core/io/save.hpp"

#include <nlohmann/json.hpp>

namespace nonzero::cli {

Exit solve(const Arguments& arguments) {
    Machine machine(arguments.device);
    const Input input = readInput(arguments);
    auto system = std::make_shared<const Snapshot>(completed(input.opened.snapshot, arguments));
    std::optional<Dense> x; // on the host: the first one, and then the last one
    if (!arguments.start.empty())
        x = openVector(arguments.start, system->shape().columns, arguments.reading,
                       ProgressLine().progress());
    if (!arguments.output.empty())
        requireWritable(arguments.output);

    const SolveOptions options = merged(input.solving, arguments);
    bool allSucceeded = true;
    for (std::size_t stage = 0; stage < input.script.stageCount(); ++stage) {
        system = std::make_shared<const Snapshot>(input.script.applyStage(stage, *system));
        Transfer transfer;
        Report report;
        machine.run([&](Engine& engine) {
            transfer = engine.update(system);
            if (x && stage == 0)
                engine.setSolution(*x);
            TerminalObserver observer(options.rtol);
            report = engine.solve(options, observer);
            if (!arguments.output.empty() && stage + 1 == input.script.stageCount())
                x = engine.solution();
        });
        Json device;
        machine.addDevice(device);
        printOutcome(arguments, device, system->rightHandSide().name, transfer, report);
        allSucceeded = allSucceeded && report.succeeded();
    }
    if (!arguments.output.empty() && x)
        saveVectors(*x, arguments.output, ProgressLine().progress());
    return allSucceeded ? Exit::done : Exit::unsolved;
}

} // namespace nonzero::cli
