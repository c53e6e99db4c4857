#include "core/io/edit_line.hpp"
#include "core/io/edit_script.hpp"
#include "core/io/workspace.hpp"
#include "core/matrix/comparing.hpp"

#include <format>

// Finds the files that a workspace names, checks them against its checksums, and replays its steps.

namespace nonzero {
namespace {

namespace fs = std::filesystem;

bool absent(const fs::path& path) {
    std::error_code unknown; // reading it will name the cause
    return !fs::exists(path, unknown) && !unknown;
}

Ambiguity::Answer replayingAnyway() {
    return answer("Replay the edits anyway", "--replay-anyway", &ReadOptions::replayAnyway, true);
}

/// A file of b or of coordinates that is gone may have moved with the source, or with the workspace.
void followMovedFiles(Workspace& workspace, const std::string& path) {
    std::vector<std::pair<fs::path, fs::path>> moves{
        {workspace.formerFolder, fs::absolute(path).parent_path()}};
    if (namesFile(workspace.source))
        moves.emplace_back(fs::path(workspace.formerSource).parent_path(),
                           fs::absolute(workspace.source).parent_path());
    const auto follow = [&](Edit& edit) {
        for (const auto& [from, to] : moves)
            if (namesFile(edit) && !from.empty() && absent(edit.text))
                if (const fs::path there = to / fs::path(edit.text).lexically_relative(from); !absent(there))
                    edit.text = there.lexically_normal();
    };
    for (Step& step : workspace.steps) {
        auto edits = *step;
        std::ranges::for_each(edits, follow);
        step = std::make_shared<const std::vector<Edit>>(std::move(edits));
    }
}

/// Only when the person has agreed to it.
void dropLostFiles(Workspace& workspace, const std::string& path, bool agreed) {
    const auto lost = [](const Edit& edit) { return namesFile(edit) && absent(edit.text); };
    for (Step& step : workspace.steps) {
        const auto first = std::ranges::find_if(*step, lost);
        if (first == step->end())
            continue;
        if (!agreed)
            throw Ambiguity(std::format("{}: {}, which it reads, is not there", path, first->text),
                            {answer("Open without it", "--replay-anyway", &ReadOptions::replayAnyway, true)});
        auto edits = *step;
        std::erase_if(edits, lost);
        step = std::make_shared<const std::vector<Edit>>(std::move(edits));
    }
    std::erase_if(workspace.steps, [](const Step& step) { return step->empty(); });
}

Opened openSource(const Workspace& workspace, const std::string& path, bool located, Progress& progress) {
    const std::vector<Ambiguity::Answer> locating{{"Say where it is now", "--source FILE", {}}};
    if (namesFile(workspace.source) && absent(workspace.source))
        throw MissingSource(std::format("{}: its source, {}, is not there", path, workspace.source),
                            locating);
    try {
        return openSystem(workspace.source, workspace.reading, progress);
    } catch (const InputError& error) {
        const std::string message = std::format("{}: its source cannot be read: {}", path, error.what());
        if (located)
            throw MissingSource(message, locating);
        throw InputError(message);
    }
}

[[noreturn]] void refuseOtherMatrix(const Workspace& workspace, const std::string& path, bool located) {
    if (located)
        throw MissingSource(
            std::format("{}: {} is not the matrix that it was saved with", path, workspace.source),
            {replayingAnyway()});
    std::vector answers{replayingAnyway()};
    if (const std::string& former = workspace.formerSource; former != workspace.source && !absent(former))
        answers.insert(answers.begin(),
                       answer("Use " + former, "--source " + former, &ReadOptions::movedSource, former));
    throw Ambiguity(std::format("{}: {} has changed since this workspace was saved", path, workspace.source),
                    answers);
}

} // namespace

OpenedWorkspace openWorkspace(const std::string& path, const ReadOptions& options, Progress& progress,
                              States kept) {
    return replayWorkspace(naming(path, [&] { return readWorkspace(path); }), path, options, progress, kept);
}

OpenedWorkspace replayWorkspace(Workspace workspace, const std::string& path, const ReadOptions& options,
                                Progress& progress, States kept) {
    const bool located = !options.movedSource.empty();
    if (located)
        workspace.source = options.movedSource;
    if (workspace.stepsNameFiles())
        followMovedFiles(workspace, path);
    OpenedWorkspace opened{workspace, openSource(workspace, path, located, progress), {}, {}};
    const auto differs = [&](const std::string& saved, auto checksumOf) {
        return !options.replayAnyway && !saved.empty() && saved != checksumOf(opened.last());
    };
    opened.checksum = checksumOfMatrix(opened.source.snapshot);
    if (!options.replayAnyway && !workspace.checksum.empty() && workspace.checksum != opened.checksum)
        refuseOtherMatrix(workspace, path, located);
    dropLostFiles(opened.workspace, path, options.replayAnyway);
    for (std::size_t k = 0; k < opened.workspace.steps.size(); ++k)
        try {
            Snapshot next = applyStep(opened.last(), *opened.workspace.steps[k], workspace.reading, progress);
            if (kept == States::last)
                opened.states.clear();
            opened.states.push_back(std::move(next));
        } catch (const InputError& error) {
            throw InputError(std::format("{}: step {}: {}", path, k + 1, error.what()));
        }
    if (differs(workspace.result, checksumOfSystem) || differs(workspace.vectors, checksumOfVectors))
        throw Ambiguity(
            path + ": the file of b or of the coordinates has changed since this workspace was saved",
            {replayingAnyway()});
    return opened;
}

} // namespace nonzero
