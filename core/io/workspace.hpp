#pragma once

#include "core/io/open.hpp"
#include "core/matrix/edit.hpp"
#include "core/solve/options.hpp"

#include <map>

namespace nonzero {

inline constexpr const char* workspaceExtension = ".nonzero";

/// The edits that are one step of a history.
using Step = std::shared_ptr<const std::vector<Edit>>;

/// A source, and all that was done with it.
struct Workspace {
    std::string source; ///< a file or a generator
    ReadOptions reading;
    std::string checksum; ///< of the source's matrix
    std::vector<Step> steps;
    std::string result; ///< the checksum of the system after them; empty if it is not known
    SolveOptions solving;
    std::map<std::string, std::string> view;          ///< the window's business
    std::optional<double> rankDamping = std::nullopt; ///< if PageRank takes the place of solves
    // NOLINTBEGIN(readability-redundant-member-init): GCC wants them where a list leaves a member out
    std::string vectors = {}; ///< the checksum of b and the nodes, which is quicker to find than `result`
    std::string formerSource = {}; ///< where the source was at the save
    std::string formerFolder = {}; ///< and the workspace, if a step names a file
    // NOLINTEND(readability-redundant-member-init)

    [[nodiscard]] bool stepsNameFiles() const;
};

/// Which of a history's systems to keep. Each step that changes b has a copy of its own.
enum class States : std::uint8_t { last, all };

struct OpenedWorkspace {
    Workspace workspace;
    Opened source;
    std::vector<Snapshot> states; ///< after each step, or after the last
    std::string checksum;         ///< of the source's matrix as it is now

    [[nodiscard]] const Snapshot& last() const { return states.empty() ? source.snapshot : states.back(); }
};

/// A workspace's source is not where it was looked for. ReadOptions::movedSource says where it went.
class MissingSource : public Ambiguity {
public:
    using Ambiguity::Ambiguity;
};

/// By its content.
bool isWorkspace(const std::string& path);

/// Reads no other file. Throws InputError with a clause that follows the path.
Workspace readWorkspace(const std::string& path);

/// "4 steps on a.mtx", or what is wrong with it.
std::string describeWorkspace(const std::string& path);

/// The source's path is kept relative to the workspace too, so that the two can move together.
void saveWorkspace(const Workspace& workspace, const std::filesystem::path& path);

/// The same, after writing each file that a step names into a new folder beside it, and the source too if it
/// names none. `states` are the system as it was opened, and after each step.
void saveWorkspaceWithCopies(Workspace workspace, std::span<const SnapshotPointer> states,
                             const std::filesystem::path& path, Progress& progress = Progress::unwatched());

/// Reads the source and replays the steps. Throws InputError; MissingSource; an Ambiguity if the source, or a
/// file that a step names, has changed, unless `options` say to replay anyway.
OpenedWorkspace openWorkspace(const std::string& path, const ReadOptions& options = {},
                              Progress& progress = Progress::unwatched(), States kept = States::last);

/// The same for one that is in memory, and is or would be at `path`.
OpenedWorkspace replayWorkspace(Workspace workspace, const std::string& path, const ReadOptions& options,
                                Progress& progress, States kept = States::last);

} // namespace nonzero
