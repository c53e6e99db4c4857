#include "core/study/watch.hpp"

#include "app/cli/inputs.hpp"
#include "app/cli/terminal.hpp"
#include "core/base/units.hpp"
#include "core/study/race.hpp"

#include <nlohmann/json.hpp>

#include <format>

namespace nonzero::cli {
namespace {

Json asJson(std::span<const Complex> values) {
    Json pairs = Json::array();
    for (const auto [re, im] : values)
        pairs.push_back({re, im});
    return pairs;
}

Exit compare(const Arguments& arguments, const SnapshotPointer& system, const SolveOptions& options) {
    std::vector<Lap> laps;
    Machine(arguments.device).run([&](Engine& engine) {
        laps = raceMethods(engine, system, options, ProgressLine().progress());
    });
    for (const auto& [report, residuals, seconds] : laps) {
        const char* const status = rowOf(statuses, report.status).name;
        if (arguments.json)
            printJson({{"approach", report.approach},
                       {"status", status},
                       {"residuals", residuals},
                       {"seconds", seconds}});
        else
            printLine(std::format("{:<22}{:>9} iterations {:>9}  {}", report.approach,
                                  formatCount(report.iterations),
                                  formatSeconds(report.setupSeconds + report.solveSeconds), status));
    }
    return Exit::done;
}

void printMoment(const Stage& stage, const Moment& now, bool json) {
    const auto bound =
        stage.condition ? std::optional(Moment::boundOfCg(*stage.condition, now.iteration)) : std::nullopt;
    if (json) {
        const auto orNull = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
        return printJson({{"iteration", now.iteration},
                          {"residual", now.residual},
                          {"recurrence_residual", now.recurrence},
                          {"error", orNull(now.error)},
                          {"bound", orNull(bound)},
                          {"ritz_values", asJson(now.ritzValues)}});
    }
    const auto shown = [](std::optional<double> value) { return value ? std::format("{:.3e}", *value) : ""; };
    printLine(std::format("{:>6}{:>15}{:>12}{:>12}{:>12}", now.iteration, shown(now.residual),
                          shown(now.recurrence), shown(now.error), shown(bound)));
}

} // namespace

Exit watch(const Arguments& arguments) {
    const Input input = readInput(arguments);
    const auto system =
        std::make_shared<const Snapshot>(input.script.applyAll(completed(input.opened.snapshot, arguments)));
    const SolveOptions options = merged(input.solving, arguments);
    if (arguments.compare)
        return compare(arguments, system, options);
    const auto watched = Watch::of(system, options, ProgressLine().progress());
    const Stage& stage = watched->stage();
    if (arguments.json)
        printJson({{"approach", stage.approach},
                   {"eigenvalues", asJson(stage.eigenvalues)},
                   {"preconditioned_eigenvalues", asJson(stage.preconditionedEigenvalues)}});
    else
        printLine(std::format("{}\n\n  Step  True residual  Recurrence{:>12}  CG's bound", stage.approach,
                              stage.energyNorm ? "Error in A" : "Error"));
    for (Index printed = -1; printed < watched->now().iteration || watched->now().ending.empty();
         watched->step())
        if (std::exchange(printed, watched->now().iteration) < watched->now().iteration)
            printMoment(stage, watched->now(), arguments.json);
    if (!arguments.json)
        printLine("\nIt ended: " + watched->now().ending + ".");
    return watched->now().residual <= 2 * options.rtol || !system->shape().square() ? Exit::done
                                                                                    : Exit::unsolved;
}

} // namespace nonzero::cli
