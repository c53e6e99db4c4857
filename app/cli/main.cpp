#include "app/cli/options.hpp"
#include "app/cli/reading_options.hpp"
#include "app/cli/terminal.hpp"
#include "core/base/numbers.hpp"
#include "core/base/threads_setup.hpp"
#include "core/io/save.hpp"
#include "core/matrix/gallery.hpp"

#include <dlfcn.h>

#include <format>

namespace nonzero::cli {
namespace {

CLI::App& addCommand(CLI::App& program, const char* name, const char* help, Arguments& arguments) {
    CLI::App& command = *program.add_subcommand(name, help);
    addCommonOptions(command, arguments,
                     "A matrix file, a workspace, or a generator such as gallery:poisson3d,216");
    addReadingOptions(command, arguments.reading);
    return command;
}

/// "512M" or "0.5G". CLI11 knows the units, but only after an integer.
std::size_t bytesOf(const std::string& size) {
    const std::size_t digits = size.find_last_of("0123456789") + 1;
    double count = 0;
    std::string unit = "1" + size.substr(digits);
    try {
        if (scanReal(size.data(), size.data() + digits, count) != size.data() + digits || count < 0)
            throw CLI::ValidationError(size);
        CLI::AsSizeValue(false)(unit); // turns it into bytes
    } catch (const CLI::ValidationError&) {
        throw InputError("--device-memory takes a size such as 512M or 1.5G, not " + quote(size));
    }
    constexpr double beyondAnyCard = 1e18;
    return static_cast<std::size_t>(std::min(count * parseReal(unit), beyondAnyCard));
}

void addDeviceOptions(CLI::App& command, Arguments& arguments) {
    addChoice(command, "--device", deviceChoices, arguments.device.choice,
              "Where to compute; auto takes a GPU if there is one");
    command
        .add_option_function<std::string>(
            "--device-memory", [&](const std::string& size) { arguments.device.gpuBudget = bytesOf(size); },
            "The most GPU memory to use, such as 512M; a matrix that needs more is streamed")
        ->type_name("SIZE");
}

void addFormatOption(CLI::App& command, ProductFormat& chosen) {
    const auto choose = [&chosen](const std::string& word) {
        if (word == "list") {
            for (const auto& format : std::span(productFormats).subspan(1))
                printLine(format.name);
            throw CLI::Success();
        }
        const auto* const format = findNamed(productFormats, word);
        if (format == nullptr)
            throw CLI::ValidationError("--format",
                                       quote(word) + " is not one of " + listNames(productFormats));
        chosen = format->id;
    };
    command
        .add_option_function<std::string>("--format", choose,
                                          "How A is stored for products; list prints the names")
        ->type_name("NAME")
        ->default_str("auto")
        ->trigger_on_parse();
}

void addMultiplyOptions(CLI::App& command, Arguments& arguments) {
    command.add_option("--by", arguments.by, "A file of one or more vectors")
        ->type_name("VECTORS")
        ->capture_default_str();
    command.add_flag("--transpose", arguments.product.transpose, "Multiply by the transpose");
    const auto setPrecision = [&](const std::string& word) {
        arguments.product.singlePrecision = word == "float";
    };
    command
        .add_option_function<std::string>("--precision", setPrecision,
                                          "Of the matrix, the vectors and the sums")
        ->check(CLI::IsMember({"double", "float"}))
        ->default_str("double");
    addOutput(command, arguments, "y");
}

void addAllSolveOptions(CLI::App& command, Arguments& arguments) {
    addSolveOptions(command, arguments);
    addNumber(command, "--damping", arguments.solving.damping, parseDamping,
              "Minimise |b - A x|^2 + damping^2 |x|^2, by LSMR");
    addNumber(command, "--omega", arguments.solving.omega, parseOmega, "SOR's relaxation, between 0 and 2");
}

void addRankOptions(CLI::App& command, Arguments& arguments) {
    RankOptions& options = arguments.ranking;
    addNumber(command, "--damping", options.damping, parseRankDamping, "The chance of following a link");
    addNumber(command, "--rtol", options.tolerance, parseTolerance, "The ranks' error, in the 1-norm");
    command.add_option("--top", arguments.top, "How many nodes to list")
        ->check(CLI::Range(0, std::numeric_limits<Index>::max()))
        ->capture_default_str();
    auto* const weights = command
                              .add_option("--personalise,--personalize", arguments.rightHandSide,
                                          "A vector: how likely a jump is to land on each node")
                              ->type_name("FILE");
    command.add_option("--jump-to", arguments.seeds, "Jumps land on this node; it may be given again")
        ->type_name("ID")
        ->allow_extra_args(false)
        ->excludes(weights);
    addOutput(command, arguments, "the last ranks");
}

std::string galleryHelp() {
    std::string help = "Generators, as gallery:NAME,PARAMETERS:";
    for (const Generator& generator : generators())
        help += std::format("\n  {},{}: {}", generator.name, generator.parameters, generator.description);
    return help + "\n\nExit status: 0 done; 1 ran, but did not solve; 2 bad input or usage.";
}

/// OpenBLAS starts a thread on every core as it loads, and they spin for a tenth of a second: just while the
/// file is read. This is what it does itself before a fork, and it starts them again when it has work.
void stopIdleBlasThreads() {
    if (void* const stop = dlsym(RTLD_DEFAULT, "blas_thread_shutdown_"))
        reinterpret_cast<int (*)()>(stop)();
}

Exit run(int argc, char** argv) {
    stopIdleBlasThreads();
    Arguments arguments;
    CLI::App program("Nonzero: inspect, edit, multiply and solve sparse linear systems.", "nonzero-cli");
    program.set_version_flag("--version", "nonzero-cli " NONZERO_VERSION);
    program.footer(formatHelp() + galleryHelp());
    program.require_subcommand(1);

    Exit exit = Exit::done;
    const auto add = [&](const char* name, const char* help, Exit (*command)(const Arguments&)) -> CLI::App& {
        return *addCommand(program, name, help, arguments).callback([&, command] {
            exit = command(arguments);
        });
    };
    CLI::App& informing = add("info", "Print facts about a matrix, and what is wrong with it", info);
    informing.add_flag("--brief", arguments.brief, "Only read it, and print its size");
    informing.add_flag("--estimates", arguments.estimates,
                       "Estimate the spectrum and the condition, however large it is");
    informing.add_flag("--fill", arguments.fill, "Count the entries of a factor under each ordering");
    informing.add_flag("--levels", arguments.levels, "List the levels of multigrid");
    CLI::App& converting = add("convert", "Write a matrix in another format", convert);
    converting
        .add_option("OUT", arguments.output, "Its extension names the format: " + listSavedExtensions())
        ->required();
    converting
        .add_option("--labels", arguments.labels, "Also write the names of a graph's nodes, one to a line")
        ->type_name("FILE");
    CLI::App& spying = add("spy", "Draw the pattern, 1,024 pixels along its longer side", spy);
    spying.add_option("-o,--output", arguments.output, "A PNG file")->type_name("FILE")->required();
    addChoice(spying, "--colour", colourings, arguments.colouring, "What the colours show");
    addChoice(spying, "--order", orders, arguments.order, "Of the rows and columns");
    CLI::App& multiplying = add("multiply", "Compute y = A x, and time it", multiply);
    addMultiplyOptions(multiplying, arguments);
    addDeviceOptions(multiplying, arguments);
    addFormatOption(multiplying, arguments.product.format);
    CLI::App& solving = add("solve", "Solve A x = b, and again at each \"solve\" of the edit script", solve);
    addAllSolveOptions(solving, arguments);
    solving.add_option("--x0", arguments.start, "A file with the x to start from")->type_name("FILE");
    addOutput(solving, arguments, "the last x");
    arguments.given = [&](const char* name) {
        const CLI::Option* const option = program.get_subcommands()[0]->get_option_no_throw(name);
        return option != nullptr && option->count() > 0;
    };
    addDeviceOptions(solving, arguments);
    addFormatOption(solving, arguments.solving.format);
    CLI::App& watching = add("watch", "Follow a method step by step on the CPU, or compare several", watch);
    addAllSolveOptions(watching, arguments);
    watching.add_flag("--compare", arguments.compare,
                      "Run every method that suits, for up to 3 s each, on the device");
    addDeviceOptions(watching, arguments);
    CLI::App& ranking =
        add("pagerank", "Rank a graph's nodes, and again at each \"solve\" of the edit script", pagerank);
    addRankOptions(ranking, arguments);
    addDeviceOptions(ranking, arguments);
    CLI::App& benching =
        add("bench", "Check and time every product kernel, and every way to send an edit", bench);
    benching.add_option("-o,--output", arguments.output, "Write the kernels' table as CSV")
        ->type_name("FILE");
    addDeviceOptions(benching, arguments);

    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? Exit::done : Exit::badInput;
    }
    return exit;
}

} // namespace
} // namespace nonzero::cli

int main(int argc, char** argv) {
    nonzero::restartWithShortSpin(argv);
    using namespace nonzero;
    try {
        return static_cast<int>(cli::run(argc, argv));
    } catch (const Ambiguity& error) {
        cli::printMessage(cli::withAnswers(error));
    } catch (const InputError& error) {
        cli::printMessage(error.what());
    } catch (const std::exception& error) {
        cli::printMessage(messageOf(error));
        return static_cast<int>(cli::Exit::unsolved);
    }
    return static_cast<int>(cli::Exit::badInput);
}
