#include "app/cli/reading_options.hpp"

#include "app/cli/options.hpp"
#include "core/io/formats.hpp"
#include "core/io/overrides.hpp"

#include <format>

namespace nonzero::cli {

void addReadingOptions(CLI::App& command, ReadOptions& options) {
    constexpr const char* group = "Overriding what is inferred from FILE";
    command.add_option("--variable", options.variable, "Which matrix, in a file that holds several")
        ->type_name("NAME")
        ->group(group);
    addNamed(command, "--read-as", formats(), "The format", [&](const Format& format) {
        options.format = format.name;
    })->group(group);
    forEachOverride(options, [&](const Override& each, const auto& table, auto& field) {
        addNamed(command, std::string("--") + each.name, table, each.help, [&field](const auto& row) {
            field = row.id;
        })->group(group);
    });
    command
        .add_flag("--replay-anyway", options.replayAnyway, "Open a workspace though its files have changed")
        ->group(group);
    command.add_option("--source", options.movedSource, "Where a workspace's source is now")
        ->type_name("FILE")
        ->group(group);
}

std::string formatHelp() {
    std::string help = "Formats, told from the content, also within .gz, .bz2, .xz and .zst:";
    for (const Format& format : formats())
        help += std::format("\n  {}: {}", format.name, format.title);
    return help + "\n\n";
}

std::string withAnswers(const Ambiguity& ambiguity) {
    std::vector<std::string> choices;
    for (const auto& each : ambiguity.answers())
        choices.push_back(each.flag.ends_with(each.title) ? each.flag
                                                          : std::format("{} ({})", each.flag, each.title));
    return ambiguity.what() + (choices.empty()
                                   ? ""
                                   : "; to read it, add " + std::string(choices.size() > 1 ? "one of " : "") +
                                         listSome(choices, 20));
}

} // namespace nonzero::cli
