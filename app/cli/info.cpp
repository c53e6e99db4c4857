#include "app/cli/inputs.hpp"
#include "app/cli/terminal.hpp"
#include "core/base/numbers.hpp"
#include "core/base/stopwatch.hpp"
#include "core/base/units.hpp"
#include "core/findings/examination.hpp"
#include "core/io/edit_line.hpp"
#include "core/study/fill.hpp"
#include "core/study/levels.hpp"

#include <nlohmann/json.hpp>

#include <format>

namespace nonzero::cli {
namespace {

/// What is said, in both forms.
struct Description {
    std::vector<FactLine> lines;
    Json object;

    void add(const std::vector<FactLine>& more) { lines.insert(lines.end(), more.begin(), more.end()); }
};

Description describeOrigin(const Arguments& arguments, const Input& input, const Snapshot& system) {
    const Opened& opened = input.opened;
    Description said{{{"Format", opened.format}},
                     {{"file", arguments.file},
                      {"format", opened.format},
                      {"rows", system.shape().rows},
                      {"columns", system.shape().columns},
                      {"entries", system.entries()},
                      {"complex", system.complex()},
                      {"rhs", system.rightHandSide().name},
                      {"labelled", system.labels() != nullptr}}};
    if (opened.variables.size() > 1)
        said.add({{"Variable", opened.variable}, {"Choices", listSome(opened.variables, 20)}});
    if (const auto& labels = system.labels())
        said.add({{"Labels", listSome(*labels, 5)}});
    said.add(describeSize(system));
    if (!opened.variables.empty())
        said.object.update(Json{{"variable", opened.variable}, {"variables", opened.variables}});
    said.object["seconds"] = {{"read", input.secondsToRead}};
    return said;
}

void addHistogram(Description& said, const char* key, const char* title, const Histogram& histogram,
                  std::string (*label)(int)) {
    std::string text;
    said.object[key] = Json::object();
    for (int exponent = histogram.first; const std::int64_t count : histogram.counts)
        if (const std::string name = label(exponent++); count > 0) {
            text += std::format("{}{}: {}", text.empty() ? "" : "; ", name, formatCount(count));
            said.object[key][name] = count;
        }
    if (!text.empty())
        said.add({{title, text}});
}

void addExamination(Description& said, const Examination& found) {
    const Facts& facts = found.facts;
    said.add(describeFacts(facts));
    said.add(describeExamination(found));
    Json& object = said.object;
    object.update(Json{{"largest_magnitude", facts.rows.largest},
                       {"longest_row", facts.rows.longestRow},
                       {"bandwidth", facts.rows.bandwidth},
                       {"empty_rows", facts.rows.emptyRows},
                       {"stored_zeros", found.storedZeros},
                       {"structural_rank", found.structuralRank}});
    if (const auto components = found.components)
        object.update(Json{{"components", *components},
                           {"hermitian", facts.hermitian()},
                           {"symmetric_pattern", found.symmetricPattern},
                           {"zero_diagonals", facts.rows.zeroDiagonals},
                           {"diagonally_dominant", facts.diagonallyDominant()}});
    if (const auto [words, proved] = found.definiteness(); !words.empty())
        object.update(Json{{"definiteness", words}, {"definiteness_proved", proved}});
    if (const auto& estimates = found.estimates)
        object["estimates"] = {
            {facts.hermitian() ? "eigenvalues" : "singular_values", {estimates->lowest, estimates->highest}},
            {"condition", estimates->condition},
            {"settled", estimates->settled},
            {"singular", estimates->singular}};
    addHistogram(said, "row_lengths", "Row lengths", found.lengths, lengthsLabel);
    addHistogram(said, "magnitudes", "By decade", found.magnitudes, magnitudesLabel);
    object["findings"] = Json::array();
    for (const Finding& finding : found.findings) {
        Json& each = object["findings"].emplace_back(
            Json{{"kind", finding.name}, {"singular", finding.singular}, {"sentence", finding.sentence}});
        for (const Edit& edit : finding.remedy)
            each["remedy"].push_back(formatEdit(edit));
    }
}

void addStudies(Description& said, const Arguments& arguments, const Snapshot& system) {
    if (arguments.fill)
        for (const auto& [order, entries] : fillUnderEachOrder(system, ProgressLine().progress())) {
            said.add({{std::string("L, ") + rowOf(orders, order).title,
                       formatCount(entries, "entry", "entries")}});
            said.object["factor_entries"][rowOf(orders, order).name] = entries;
        }
    if (arguments.levels)
        for (int number = 1;
             const MultigridLevel& level : multigridLevels(system, ProgressLine().progress())) {
            said.add({{std::format("Level {}", number++),
                       formatCount(level.matrix->shape().rows, "row", "rows") + ", " +
                           formatCount(level.matrix->entries(), "entry", "entries")}});
            said.object["levels"].push_back(
                {{"rows", level.matrix->shape().rows}, {"entries", level.matrix->entries()}});
        }
}

} // namespace

Exit info(const Arguments& arguments) {
    const Input input = readInput(arguments);
    const Snapshot system = input.edited();
    Description said = describeOrigin(arguments, input, system);
    std::vector<Finding> findings;
    if (!arguments.brief) {
        const Stopwatch examining;
        Examination found = examine(system, arguments.estimates, 1, ProgressLine().progress());
        said.object["seconds"]["examine"] = examining.seconds();
        addExamination(said, found);
        findings = std::move(found.findings);
    }
    naming(arguments.file, [&] { addStudies(said, arguments, system); });
    if (arguments.json) {
        printJson(said.object);
        return Exit::done;
    }
    printTable(said.lines);
    for (const Finding& finding : findings) {
        printLine("\n" + finding.sentence);
        if (!finding.remedy.empty())
            printLine(std::format("  {}: {}{}", finding.remedyTitle, formatEdit(finding.remedy[0]),
                                  finding.remedy.size() > 1 ? ", and more lines that --json lists" : ""));
    }
    return Exit::done;
}

} // namespace nonzero::cli
