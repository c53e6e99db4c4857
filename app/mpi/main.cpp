#include "app/cli/inputs.hpp"
#include "app/cli/options.hpp"
#include "app/cli/outcome.hpp"
#include "app/mpi/spread_solver.hpp"
#include "core/base/heap.hpp"
#include "core/base/stopwatch.hpp"
#include "core/base/units.hpp"
#include "core/io/edit_script.hpp"
#include "core/io/save.hpp"

#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include <format>
#include <map>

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
    if (ownRank() != 0)
        return;
    cli::Json machine{{"device", "cpu"},
                      {"device_name", "PETSc on " + formatCount(rankCount(), "rank", "ranks")}};
    machine.update(solver.names());
    machine["rank_bytes"] = bytes;
    cli::printOutcome(arguments, machine, system.nameOfB(), transfer, report);
    if (!arguments.json)
        cli::printLine("  No rank has held over " + formatBytes(std::ranges::max(bytes)) + ".");
}

EditScript scriptFor(const Arguments& arguments, const SpreadSystem& system) {
    EditScript script = arguments.edits.empty() ? EditScript() : EditScript(arguments.edits, system.shape());
    for (std::size_t stage = 0; stage < script.stageCount(); ++stage)
        if (std::ranges::any_of(script.editsOf(stage), [](const Edit& edit) {
                return edit.verb == Verb::coordinates || edit.verb == Verb::blockSize;
            }))
            throw InputError(
                arguments.edits +
                ": here the nodes are given by --block-size and --coordinates, not by the script");
    script.narrowTo(system.ownRows());
    return script;
}

Exit solveEachStage(const Arguments& arguments) {
    const Stopwatch loading;
    together([&] {
        cli::requireInputsSpared(arguments);
        if (ownRank() == 0 && !arguments.output.empty())
            requireWritable(arguments.output);
    });
    SpreadSystem system(arguments.file, arguments.blockSize.value_or(1),
                        !arguments.edits.empty() || !arguments.rightHandSide.empty());
    returnFreedMemory();
    SpreadSolver solver(system, arguments.solving);
    const EditScript script = agreed([&] { return scriptFor(arguments, system); });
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

void nameUnusedOptions() {
    PetscInt count = 0;
    char** names = nullptr;
    check(PetscOptionsLeftGet(nullptr, &count, &names, nullptr));
    for (const char* name : std::span(names, ownRank() == 0 ? count : 0))
        cli::printMessage(std::format("PETSc had no use for the option -{}", name));
    check(PetscOptionsLeftRestore(nullptr, &count, &names, nullptr));
}

Exit run(std::span<const char* const> words) {
    Arguments arguments;
    CLI::App program("Nonzero on PETSc and MPI, for systems that one machine cannot hold.", "nonzero-mpi");
    program.set_version_flag("--version", "nonzero-mpi " NONZERO_VERSION);
    program.require_subcommand(1);
    CLI::App& command =
        *program.add_subcommand("solve", "Solve A x = b, and again at each \"solve\" of the edit script");
    command.option_defaults()->take_last();
    command.footer("PETSc's own options, such as -pc_type hypre, are passed on.");
    cli::addCommonOptions(command, arguments, "A real, square matrix in PETSc's binary format");
    cli::addSolveOptions(command, arguments);
    cli::addOutput(command, arguments, "the last x");
    command.get_option("--method")->option_text("auto|cg|minres|bicgstab|gmres|direct");
    command.get_option("--max-iterations")->description("For all methods together");
    command.get_option("--block-size")->check(CLI::Range(1, std::numeric_limits<Index>::max()));
    command.get_option("--coordinates")->needs("--block-size");
    try {
        program.parse(static_cast<int>(words.size()), words.data());
    } catch (const CLI::ParseError& error) {
        return (ownRank() == 0 ? program.exit(error) : error.get_exit_code()) == 0 ? Exit::done
                                                                                   : Exit::badInput;
    }
    const Exit exit = solveEachStage(arguments);
    nameUnusedOptions();
    return exit;
}

struct Words {
    std::vector<const char*> own;
    std::vector<char*> petscs;
};

/// PETSc's options are a dash and a word, and a value goes with the option before it.
Words sorted(std::span<char* const> all) {
    const std::map<std::string_view, const char*> ownNames{{"-ksp_rtol", "--rtol"},
                                                           {"-ksp_max_it", "--max-iterations"},
                                                           {"-matload_block_size", "--block-size"}};
    Words words{{all[0]}, {all[0]}};
    bool petscs = false;
    for (const auto& each : all.subspan(1)) {
        const std::string_view word = each;
        if (const auto synonym = ownNames.find(word); synonym != ownNames.end()) {
            words.own.push_back(synonym->second);
            petscs = false;
            continue;
        }
        if (word.size() > 1 && word[0] == '-' && (word[1] == '-' || std::isalpha(word[1]) != 0))
            petscs = word[1] != '-' && word.size() > 2;
        petscs ? words.petscs.push_back(each) : words.own.push_back(each);
    }
    words.petscs.push_back(nullptr);
    return words;
}

} // namespace
} // namespace nonzero::mpi

int main(int argc, char** argv) {
    using namespace nonzero;
    mpi::Words words = mpi::sorted(std::span(argv, argc));
    auto count = static_cast<int>(words.petscs.size() - 1);
    char** first = words.petscs.data();
    if (PetscInitialize(&count, &first, nullptr, nullptr) != PETSC_SUCCESS)
        return static_cast<int>(cli::Exit::badInput);
    cli::Exit exit = cli::Exit::badInput;
    try {
        mpi::check(PetscPushErrorHandler(PetscReturnErrorHandler, nullptr));
        exit = mpi::run(words.own);
    } catch (const InputError& error) {
        if (mpi::ownRank() == 0)
            cli::printMessage(error.what());
    } catch (const std::exception& error) {
        cli::printMessage(messageOf(error));
        MPI_Abort(MPI_COMM_WORLD, static_cast<int>(exit));
    }
    (void)PetscOptionsSetValue(nullptr, "-options_left", "0"); // it would print amid the JSON
    (void)PetscFinalize();
    return static_cast<int>(exit);
}
