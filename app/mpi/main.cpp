#include "app/cli/options.hpp"
#include "app/cli/outcome.hpp"
#include "app/mpi/spread_solver.hpp"
#include "core/base/stopwatch.hpp"
#include "core/base/units.hpp"
#include "core/io/save.hpp"

#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include <format>

namespace nonzero::mpi {
namespace {

using cli::Arguments;
using cli::Exit;

/// The most that each rank has held; on rank 0.
std::vector<std::int64_t> peakBytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const std::int64_t own = usage.ru_maxrss * 1024; // NOLINT(cppcoreguidelines-pro-type-union-access)
    std::vector<std::int64_t> all(rankCount());
    MPI_Gather(&own, 1, MPI_INT64_T, all.data(), 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
    return all;
}

void print(const Arguments& arguments, const SpreadSystem& system, const SpreadSolver& solver,
           const Report& report, const Transfer& transfer) {
    const std::vector<std::int64_t> bytes = peakBytes();
    const std::string device = "PETSc on " + formatCount(rankCount(), "rank", "ranks");
    if (ownRank() != 0)
        return;
    if (arguments.json) {
        cli::Json object = cli::jsonOf(report, transfer, system.nameOfB());
        object.update(cli::Json{{"device", "cpu"},
                                {"device_name", device},
                                {"ksp_type", solver.method()},
                                {"pc_type", solver.preconditioner()},
                                {"rank_bytes", bytes}});
        return cli::printJson(object);
    }
    if (transfer.route == Route::load)
        cli::printTable(std::array<FactLine, 2>{{{"Device", device}, {"b", system.nameOfB()}}});
    cli::printOutcome(report, transfer);
    cli::printLine("  No rank has held over " + formatBytes(std::ranges::max(bytes)) + ".");
}

EditScript scriptFor(const Arguments& arguments, const SpreadSystem& system) {
    EditScript script = arguments.edits.empty() ? EditScript() : EditScript(arguments.edits, system.shape());
    for (std::size_t stage = 0; stage < script.stageCount(); ++stage)
        if (std::ranges::any_of(script.editsOf(stage),
                                [](const Edit& edit) { return edit.verb >= Verb::coordinates; }))
            throw InputError(
                arguments.edits +
                ": here the nodes are given by --block-size and --coordinates, not by the script");
    script.narrowTo(system.ownRows());
    return script;
}

Exit solveEachStage(const Arguments& arguments) {
    const Stopwatch loading;
    SpreadSystem system(arguments.file, arguments.blockSize.value_or(1));
    SpreadSolver solver(system, arguments.solving);
    EditScript script;
    together([&] {
        script = scriptFor(arguments, system);
        if (ownRank() == 0 && !arguments.output.empty())
            requireWritable(arguments.output);
    });
    if (!arguments.coordinates.empty())
        system.placeNodes(arguments.coordinates);
    if (!arguments.rightHandSide.empty())
        system.change([&](const Snapshot& own) { return withRightHandSide(own, arguments.rightHandSide); },
                      true);
    bool allSucceeded = true;
    for (std::size_t stage = 0; stage < script.stageCount(); ++stage) {
        Transfer transfer{.wholeBytes = system.bytes()};
        if (!arguments.edits.empty())
            transfer = system.change([&](const Snapshot& own) { return script.applyStage(stage, own); },
                                     !std::ranges::all_of(script.editsOf(stage), &Edit::changesOnlyA));
        if (stage == 0)
            transfer = {Route::load, transfer.wholeBytes, transfer.wholeBytes, loading.seconds()};
        const Report report = solver.solve();
        print(arguments, system, solver, report, transfer);
        allSucceeded = allSucceeded && report.succeeded();
    }
    if (!arguments.output.empty())
        together([&, x = solver.solution()] {
            if (ownRank() == 0)
                saveVectors(x, arguments.output);
        });
    return allSucceeded ? Exit::done : Exit::unsolved;
}

Exit run(int argc, char** argv) {
    Arguments arguments;
    CLI::App program("Nonzero on PETSc and MPI, for systems that one machine cannot hold.", "nonzero-mpi");
    program.set_version_flag("--version", "nonzero-mpi " NONZERO_VERSION);
    program.require_subcommand(1);
    CLI::App& command =
        *program.add_subcommand("solve", "Solve A x = b, and again at each \"solve\" of the edit script");
    command.footer("PETSc's own options, such as -pc_type hypre, come last.");
    command.add_option("FILE", arguments.file, "A real, square matrix in PETSc's binary format")->required();
    command.add_option("--edits", arguments.edits, "An edit script to apply")->type_name("SCRIPT");
    command.add_option("--rhs", arguments.rightHandSide,
                       "b: a file, ones, random or row-sums; by default the file's own, or else ones");
    cli::addMethodOptions(command, arguments.solving);
    command.get_option("--max-iterations")->description("For all methods together");
    command.add_option("--block-size", arguments.blockSize, "Neighbouring unknowns to a node")
        ->check(CLI::Range(1, Nodes::largestBlock));
    command.add_option("--coordinates", arguments.coordinates, "For elasticity: a row for each node")
        ->type_name("FILE");
    command.add_option("-o,--output", arguments.output, "Write the last x as a Matrix Market array")
        ->type_name("FILE");
    command.add_flag("--json", arguments.json, "Print JSON, one object to a line");
    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return (ownRank() == 0 ? program.exit(error) : error.get_exit_code()) == 0 ? Exit::done
                                                                                   : Exit::badInput;
    }
    return solveEachStage(arguments);
}

} // namespace
} // namespace nonzero::mpi

int main(int argc, char** argv) {
    using namespace nonzero;
    const auto isPetscs = [](std::string_view word) {
        return word.size() > 2 && word[0] == '-' && std::isalpha(word[1]) != 0;
    };
    const auto own = static_cast<int>(std::find_if(argv + 1, argv + argc, isPetscs) - argv);
    std::vector<char*> rest(argv + own - 1, argv + argc + 1);
    rest[0] = argv[0];
    int restCount = argc - own + 1;
    char** restWords = rest.data();
    if (PetscInitialize(&restCount, &restWords, nullptr, nullptr) != PETSC_SUCCESS)
        return static_cast<int>(cli::Exit::badInput);
    cli::Exit exit = cli::Exit::badInput;
    try {
        mpi::check(PetscPushErrorHandler(PetscReturnErrorHandler, nullptr));
        exit = mpi::run(own, argv);
    } catch (const InputError& error) {
        if (mpi::ownRank() == 0)
            cli::printMessage(error.what());
    } catch (const std::exception& error) {
        cli::printMessage(messageOf(error));
        MPI_Abort(MPI_COMM_WORLD, static_cast<int>(exit));
    }
    (void)PetscFinalize();
    return static_cast<int>(exit);
}
