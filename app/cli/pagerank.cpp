#include "app/cli/inputs.hpp"
#include "app/cli/terminal.hpp"
#include "core/base/numbers.hpp"
#include "core/base/units.hpp"
#include "core/io/save.hpp"
#include "core/rank/leaders.hpp"

#include <nlohmann/json.hpp>

#include <format>

namespace nonzero::cli {
namespace {

/// b is the personalisation.
Snapshot personalised(const Opened& opened, const Arguments& arguments) {
    const Snapshot& graph = opened.snapshot;
    if (!arguments.rightHandSide.empty())
        return withRightHandSide(graph, arguments.rightHandSide, arguments.reading,
                                 ProgressLine().progress());
    if (arguments.seeds.empty())
        return personalisationOf(graph) ? graph : graph.with(RightHandSide());
    Array<double> jumps(graph.shape().rows, 0.0);
    for (const std::string& id : arguments.seeds)
        jumps[nodeOf(graph, id, opened.base)] = 1;
    return graph.with(RightHandSide{"nodes " + listSome(arguments.seeds, 5),
                                    std::make_shared<const Dense>(Dense::column(std::move(jumps)))});
}

Json asJson(std::span<const Standing> standings, const Snapshot& graph, Index base, bool edited) {
    Json all = Json::array();
    for (const Standing& each : standings) {
        Json& row = all.emplace_back(Json{{"node", idOf(graph, each.node, base)},
                                          {"row", each.node + 1},
                                          {"rank", each.rank},
                                          {"place", each.place}});
        if (edited)
            row.update(Json{{"rank_before", each.rankBefore}, {"place_before", each.placeBefore}});
    }
    return all;
}

void printStandings(std::span<const Standing> standings, const Snapshot& graph, Index base, bool edited) {
    printLine(std::format("\n{:>10}  {:<12}  {}Node", "Place", "Rank", edited ? "Change      Was at  " : ""));
    for (const Standing& each : standings)
        printLine(std::format("{:>10}  {:<12.6g}  {}{}", formatCount(each.place), each.rank,
                              edited ? std::format("{:<+9.1e}{:>9}  ", each.rank - each.rankBefore,
                                                   formatCount(each.placeBefore))
                                     : "",
                              listSome(std::array{idOf(graph, each.node, base)}, 1)));
}

void printRanking(const Arguments& arguments, const Machine& machine, const Snapshot& graph, Index base,
                  const Ranking& ranking, const std::optional<Dense>& before) {
    const auto& [transfer, report, ranks] = ranking;
    const auto leaders = leadersOf(ranks, before ? *before : ranks, arguments.top);
    const auto movers = before ? moversOf(ranks, *before, arguments.top, arguments.ranking.tolerance)
                               : std::vector<Standing>();
    if (arguments.json) {
        Json object{
            {"status", rowOf(statuses, report.status).name},
            {"nodes", graph.shape().rows},
            {"links", graph.entries()},
            {"damping", arguments.ranking.damping},
            {"personalisation", graph.rightHandSide().name},
            {"iterations", report.iterations},
            {"error_bound", report.relativeResidual},
            {"uploaded_bytes", transfer.bytes},
            {"seconds",
             {{"upload", transfer.seconds}, {"setup", report.setupSeconds}, {"solve", report.solveSeconds}}}};
        machine.addDevice(object);
        object["top"] = asJson(leaders, graph, base, before.has_value());
        if (before)
            object["moved"] = asJson(movers, graph, base, true);
        return printJson(object);
    }
    if (!before)
        printTable(std::array<FactLine, 3>{
            {{"Device", machine.describe()},
             {"Graph", formatCount(graph.shape().rows, "node", "nodes") + ", " +
                           formatCount(graph.entries(), "link", "links")},
             {"Jumps to", graph.rightHandSide().values ? graph.rightHandSide().name : "all nodes alike"}}});
    printLine(std::format("\n{}: {}\n  set-up {}; ranking {}", rowOf(statuses, report.status).name,
                          describeRanking(report), formatSeconds(report.setupSeconds),
                          formatSeconds(report.solveSeconds)));
    if (!leaders.empty())
        printStandings(leaders, graph, base, before.has_value());
    if (!movers.empty()) {
        printLine("\nMoved most:");
        printStandings(movers, graph, base, true);
    }
}

} // namespace

Exit pagerank(const Arguments& given) {
    Machine machine(given.device);
    const Input input = readInput(given);
    Arguments arguments = given;
    if (input.rankDamping && !given.given("--damping"))
        arguments.ranking.damping = *input.rankDamping;
    if (input.rankDamping && !given.given("--rtol"))
        arguments.ranking.tolerance = input.solving.rtol;
    naming(arguments.file, [&] { requireGraph(input.opened.snapshot); });
    if (const Index isolated = input.opened.snapshot.labels() ? 0 : countIsolated(input.opened.snapshot);
        isolated > 0)
        printMessage(
            formatCount(isolated, "id is", "ids are") +
            " in no link, and ranked all the same; for a list of links, --ids labels leaves those out");
    auto graph = std::make_shared<const Snapshot>(personalised(input.opened, arguments));
    if (!arguments.output.empty())
        requireWritable(arguments.output);

    std::optional<Dense> last;
    bool allSucceeded = true;
    for (std::size_t stage = 0; stage < input.script.stageCount(); ++stage) {
        graph = std::make_shared<const Snapshot>(input.script.applyStage(stage, *graph));
        Ranking ranking;
        machine.run([&](Engine& engine) {
            TerminalObserver observer(arguments.ranking.tolerance);
            ranking = naming(arguments.file, [&] { return engine.rank(graph, arguments.ranking, observer); });
        });
        printRanking(arguments, machine, *graph, input.opened.base, ranking, last);
        allSucceeded = allSucceeded && ranking.report.succeeded();
        last = std::move(ranking.ranks);
    }
    if (!arguments.output.empty() && last)
        saveVectors(*last, arguments.output, ProgressLine().progress());
    return allSucceeded ? Exit::done : Exit::unsolved;
}

} // namespace nonzero::cli
