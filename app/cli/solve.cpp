#include "app/cli/inputs.hpp"
#include "app/cli/terminal.hpp"
#include "core/base/units.hpp"
#include "core/io/save.hpp"

#include <nlohmann/json.hpp>

#include <format>

namespace nonzero::cli {
namespace {

void printReport(const Arguments& arguments, const Machine& machine, const std::string& b,
                 const Transfer& transfer, const Report& report) {
    const double uploadSeconds = transfer.findingSeconds + transfer.seconds;
    if (arguments.json) {
        Json object{{"status", rowOf(statuses, report.status).name},
                    {"method", rowOf(methods, report.method).name},
                    {"preconditioner", rowOf(preconditionings, report.preconditioning).name}};
        object["format"] = rowOf(productFormats, report.format).name;
        machine.addDevice(object);
        object.update(Json{
            {"rhs", b},
            {"iterations", report.iterations},
            {"relative_residual", report.relativeResidual},
            {"uploaded_bytes", transfer.bytes},
            {"upload_route", rowOf(routes, transfer.route).name},
            {"seconds",
             {{"upload", uploadSeconds}, {"setup", report.setupSeconds}, {"solve", report.solveSeconds}}},
            {"notes", report.notes}});
        if (report.backwardError)
            object["backward_error"] = *report.backwardError;
        return printJson(object);
    }
    if (transfer.route == Route::load)
        printTable(std::array<FactLine, 2>{{{"Device", machine.describe()}, {"b", b}}});
    printLine(std::format("\n{}: {}", rowOf(statuses, report.status).name, describeOutcome(report)));
    printLine(std::format("  {} ({}); set-up {}; solve {}", describeTransfer(transfer),
                          rowOf(routes, transfer.route).title, formatSeconds(report.setupSeconds),
                          formatSeconds(report.solveSeconds)));
    for (const auto& note : report.notes)
        printLine("  " + note);
}

} // namespace

Exit solve(const Arguments& arguments) {
    Machine machine(arguments.device);
    const Input input = readInput(arguments);
    auto system = std::make_shared<const Snapshot>(completed(input.opened.snapshot, arguments));
    std::optional<Dense> x; // on the host: the first one, and then the last one
    if (!arguments.start.empty()) {
        x = openVectors(arguments.start, system->shape().columns, arguments.reading,
                        ProgressLine().progress());
        requireVector(*x, system->shape().columns, arguments.start);
    }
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
        printReport(arguments, machine, system->rightHandSide().name, transfer, report);
        allSucceeded = allSucceeded && report.succeeded();
    }
    if (!arguments.output.empty() && x)
        saveVectors(*x, arguments.output, ProgressLine().progress());
    return allSucceeded ? Exit::done : Exit::unsolved;
}

} // namespace nonzero::cli
