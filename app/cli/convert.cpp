#include "app/cli/inputs.hpp"
#include "app/cli/terminal.hpp"
#include "core/base/stopwatch.hpp"
#include "core/io/save.hpp"

#include <nlohmann/json.hpp>

namespace nonzero::cli {

Exit convert(const Arguments& arguments) {
    requireMatrixExtension(arguments.output);
    const Input input = readInput(arguments, true);
    const Snapshot system = input.edited();
    if (!arguments.labels.empty())
        saveLabels(system, arguments.labels);
    const Stopwatch watch;
    saveMatrix(system, arguments.output, ProgressLine().progress());
    if (system.rightHandSide().values &&
        !(arguments.output.ends_with(".formula") && system.rightHandSide().name == ownRightHandSide))
        printMessage("the system also holds a right-hand side, which is not written");
    if (arguments.json)
        printJson({{"output", arguments.output},
                   {"rows", system.shape().rows},
                   {"columns", system.shape().columns},
                   {"entries", system.entries()},
                   {"seconds", {{"read", input.secondsToRead}, {"write", watch.seconds()}}}});
    return Exit::done;
}

} // namespace nonzero::cli
