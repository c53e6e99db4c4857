#include "app/cli/outcome.hpp"

#include "core/base/units.hpp"

#include <nlohmann/json.hpp>

#include <format>

namespace nonzero::cli {
namespace {

Json jsonOf(const Report& report, const Transfer& transfer, const std::string& rightHandSide) {
    Json object{{"status", rowOf(statuses, report.status).name},
                {"method", rowOf(methods, report.method).name},
                {"preconditioner", rowOf(preconditionings, report.preconditioning).name},
                {"rhs", rightHandSide},
                {"iterations", report.iterations},
                {"relative_residual", report.relativeResidual},
                {"uploaded_bytes", transfer.bytes},
                {"upload_route", rowOf(routes, transfer.route).name},
                {"seconds",
                 {{"upload", transfer.findingSeconds + transfer.seconds},
                  {"setup", report.setupSeconds},
                  {"solve", report.solveSeconds}}},
                {"notes", report.notes}};
    if (report.backwardError)
        object["backward_error"] = *report.backwardError;
    object["format"] = rowOf(productFormats, report.format).name;
    return object;
}

} // namespace

void printOutcome(const Arguments& arguments, const Json& machine, const std::string& rightHandSide,
                  const Transfer& transfer, const Report& report) {
    if (arguments.json) {
        Json object = jsonOf(report, transfer, rightHandSide);
        object.update(machine);
        return printJson(object);
    }
    if (transfer.route == Route::load)
        printTable(std::array<FactLine, 2>{{{"Device", machine.at("device_name")}, {"b", rightHandSide}}});
    printLine(std::format("\n{}: {}", rowOf(statuses, report.status).name, describeOutcome(report)));
    printLine(std::format("  {} ({}); set-up {}; solve {}", describeTransfer(transfer),
                          rowOf(routes, transfer.route).title, formatSeconds(report.setupSeconds),
                          formatSeconds(report.solveSeconds)));
    for (const auto& note : report.notes)
        printLine("  " + note);
}

} // namespace nonzero::cli
