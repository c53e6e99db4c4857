#include "core/io/edit_line.hpp"
#include "core/io/save.hpp"
#include "core/io/workspace.hpp"
#include "core/matrix/adjustments.hpp"
#include "core/matrix/comparing.hpp"

#include <format>

// Writes the files that a workspace needs anew, from what is in memory.

namespace nonzero {
namespace {

namespace fs = std::filesystem;

/// Never one that exists, since another workspace may need what is in it.
fs::path newFolderBeside(const fs::path& path) {
    for (int number = 1;; ++number) {
        const fs::path folder = absolute(path).replace_extension().concat(
            number == 1 ? std::string("-files") : std::format("-files-{}", number));
        std::error_code failure;
        if (create_directory(folder, failure))
            return folder;
        if (failure && failure != std::errc::file_exists)
            throw InputError(std::format("{}: cannot be made: {}", folder.string(), failure.message()));
    }
}

/// What the file that `edit` names had held, told from the system after its step.
Dense contentsOf(const Edit& edit, const Snapshot& after) {
    const RightHandSide& b = after.rightHandSide();
    if (edit.verb == Verb::rhs)
        return (b.adjustments ? b.adjustments->given : b.values).whole(after.shape().rows);
    const auto& places = after.nodes().coordinates;
    return places ? *places : Dense::column(Array<double>(after.shape().rows, 1.0));
}

void copyInto(const fs::path& folder, Workspace& workspace, std::span<const SnapshotPointer> states,
              Progress& progress) {
    const Snapshot& opened = *states.front();
    int count = 0;
    const auto copied = [&](Verb verb, const Snapshot& after) {
        const auto name = std::format("{}-{}.mtx", verb == Verb::rhs ? "b" : "coordinates", ++count);
        Edit edit = Edit::ofText(verb, folder / name);
        saveVectors(contentsOf(edit, after), edit.text, progress);
        return edit;
    };
    std::vector<Step> steps;
    const auto add = [&](std::vector<Edit> edits) {
        steps.push_back(std::make_shared<const std::vector<Edit>>(std::move(edits)));
    };
    if (workspace.source.empty()) {
        workspace.source = folder / (opened.formula() ? "A.formula" : "A.mtx");
        workspace.reading = {};
        workspace.checksum = checksumOfMatrix(opened);
        saveMatrix(opened, workspace.source, progress);
        if (!opened.formula() && opened.rightHandSide().values)
            add({copied(Verb::rhs, opened)});
        if (opened.nodes().coordinates)
            add({copied(Verb::coordinates, opened)});
        else if (opened.nodes().blockSize > 1)
            add({Edit::ofBlockSize(opened.nodes().blockSize)});
    }
    for (std::size_t k = 0; k < workspace.steps.size(); ++k) {
        std::vector<Edit> edits = *workspace.steps[k];
        for (Edit& edit : edits)
            if (namesFile(edit))
                edit = copied(edit.verb, *states[k + 1]);
        add(std::move(edits));
    }
    workspace.steps = std::move(steps);
}

} // namespace

void saveWorkspaceWithCopies(Workspace workspace, std::span<const SnapshotPointer> states,
                             const fs::path& path, Progress& progress) {
    const fs::path folder = newFolderBeside(path);
    try {
        copyInto(folder, workspace, states, progress);
        workspace.result = checksumOfSystem(*states.back());
        replayWorkspace(workspace, path, {}, progress);
        saveWorkspace(workspace, path);
    } catch (...) {
        std::error_code ignored;
        remove_all(folder, ignored);
        throw;
    }
}

} // namespace nonzero
