#include "core/io/workspace.hpp"

#include "core/base/choosing.hpp"
#include "core/base/numbers.hpp"
#include "core/base/units.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/edit_line.hpp"
#include "core/io/overrides.hpp"
#include "core/rank/ranking.hpp"

#include <nlohmann/json.hpp>

#include <format>
#include <fstream>

namespace nonzero {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::string_view signature = "nonzero-workspace";
constexpr int version = 2;

template <class Table>
auto idIn(const Table& table, const Json& name) {
    return requireNamed(table, name.get<std::string>()).id;
}

Json jsonOf(const SolveOptions& options) {
    return {{"method", rowOf(methods, options.method).name},
            {"precond", rowOf(preconditionings, options.preconditioning).name},
            {"format", rowOf(productFormats, options.format).name},
            {"rtol", options.rtol},
            {"max-iterations", options.maxIterations ? Json(*options.maxIterations) : Json()},
            {"restart", options.restart},
            {"damping", options.damping},
            {"omega", options.omega}};
}

SolveOptions solvingOf(const Json& json) {
    const Json& limit = json.at("max-iterations");
    return {idIn(methods, json.at("method")),
            idIn(preconditionings, json.at("precond")),
            idIn(productFormats, json.at("format")),
            parseTolerance(json.at("rtol").dump()),
            limit.is_null() ? std::nullopt : std::optional(std::max(limit.get<Index>(), 0)),
            std::clamp(json.at("restart").get<Index>(), 1, SolveOptions::longestRestart),
            parseDamping(json.at("damping").dump()),
            json.contains("omega") ? parseOmega(json["omega"].dump()) : SolveOptions().omega};
}

/// In version 1, a new b and a second pin knew nothing of the pins and equilibration before them.
void flattenAsInVersionOne(std::vector<Step>& steps) {
    std::map<Index, Complex> pins;
    bool adjusted = false;
    for (Step& step : steps) {
        std::vector<Edit> edits;
        for (const Edit& edit : *step) {
            const Index k = edit.block.rows.begin;
            if ((edit.verb == Verb::rhs && adjusted) ||
                (edit.verb == Verb::pin && pins.contains(k) && pins[k] != edit.operand)) {
                edits.push_back(Edit::ofText(Verb::flatten, ""));
                pins.clear();
                adjusted = false;
            }
            if (edit.verb == Verb::pin)
                pins[k] = edit.operand;
            adjusted = adjusted || edit.verb == Verb::pin || edit.verb == Verb::equilibrate;
            edits.push_back(edit);
        }
        step = std::make_shared<const std::vector<Edit>>(std::move(edits));
    }
}

fs::path folderOf(const fs::path& path) {
    return fs::absolute(path).parent_path();
}

} // namespace

bool Workspace::stepsNameFiles() const {
    return std::ranges::any_of(steps, [](const Step& step) {
        return std::ranges::any_of(*step, [](const Edit& edit) { return namesFile(edit); });
    });
}

Workspace readWorkspace(const std::string& path) try {
    const Json json = Json::parse(std::ifstream(path));
    if (json.at("version") > version)
        throw InputError(std::format("is a workspace of version {}, and this Nonzero reads up to {}",
                                     json.at("version").dump(), version));
    const Json& source = json.at("source");
    Workspace workspace{source.at("path"),
                        {.variable = source.value("variable", ""), .format = source.value("read-as", "")},
                        source.at("checksum"),
                        {},
                        json.value("result", ""),
                        solvingOf(json.at("solver")),
                        json.at("view")};
    workspace.vectors = json.value("vectors", "");
    workspace.formerSource = workspace.source;
    workspace.formerFolder = json.value("folder", "");
    if (json.contains("pagerank"))
        workspace.rankDamping = parseRankDamping(json["pagerank"].at("damping").dump());
    if (const fs::path near = folderOf(path) / source.value("relative", "");
        source.contains("relative") && fs::exists(near))
        workspace.source = near.lexically_normal();
    forEachOverride(workspace.reading, [&](const Override& each, const auto& table, auto& field) {
        if (source.contains(each.name))
            field = idIn(table, source[each.name]);
    });
    for (const Json& step : json.at("steps")) {
        std::vector<Edit> edits;
        for (const Json& line : step)
            edits.push_back(parseEdit(line.get<std::string>(), folderOf(path)));
        if (!edits.empty())
            workspace.steps.push_back(std::make_shared<const std::vector<Edit>>(std::move(edits)));
    }
    if (json["version"] == 1)
        flattenAsInVersionOne(workspace.steps);
    return workspace;
} catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(std::format("is a damaged workspace:{}", cause.substr(cause.find(']') + 1)));
}

bool isWorkspace(const std::string& path) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) // a pipe can be read only once
        return false;
    std::string head(256, ' ');
    std::ifstream(path).read(head.data(), std::ssize(head));
    return head.find('{') < head.find(signature) && head.find(signature) != std::string::npos;
}

std::string describeWorkspace(const std::string& path) try {
    const Workspace workspace = readWorkspace(path);
    return formatCount(std::ssize(workspace.steps), "step", "steps") + " on " +
           (workspace.source.starts_with(formulaPrefix) ? "a formula" : workspace.source);
} catch (const InputError& error) {
    return std::string("the file ") + error.what();
}

void saveWorkspace(const Workspace& workspace, const fs::path& path) {
    Json source{{"path", workspace.source}, {"checksum", workspace.checksum}};
    if (namesFile(workspace.source))
        source["relative"] = fs::absolute(workspace.source).lexically_relative(folderOf(path));
    for (const auto& [key, text] :
         {std::pair("variable", workspace.reading.variable), {"read-as", workspace.reading.format}})
        if (!text.empty())
            source[key] = text;
    forEachOverride(workspace.reading, [&](const Override& each, const auto& table, const auto& field) {
        if (field)
            source[each.name] = rowOf(table, *field).name;
    });
    Json steps = Json::array();
    for (const Step& step : workspace.steps) {
        Json& lines = steps.emplace_back(Json::array());
        for (const Edit& edit : *step)
            lines.push_back(formatEdit(edit));
    }
    Json json{{"format", signature},        {"version", version},
              {"source", source},           {"steps", std::move(steps)},
              {"result", workspace.result}, {"solver", jsonOf(workspace.solving)},
              {"view", workspace.view}};
    if (!workspace.vectors.empty())
        json["vectors"] = workspace.vectors;
    if (workspace.stepsNameFiles())
        json["folder"] = folderOf(path);
    if (const auto damping = workspace.rankDamping)
        json["pagerank"] = {{"damping", *damping}};
    writeFile(path, json.dump(1) + "\n");
}

} // namespace nonzero
