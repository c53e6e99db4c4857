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
};

struct OpenedWorkspace {
    Workspace workspace;
    Opened source;
    std::vector<Snapshot> states; ///< after each step
    std::string checksum;         ///< of the source's matrix as it is now

    [[nodiscard]] const Snapshot& last() const { return states.empty() ? source.snapshot : states.back(); }
};

/// Nothing lies where a workspace has its source. ReadOptions::movedSource says where it went.
class MissingSource : public Ambiguity {
public:
    explicit MissingSource(const std::string& message)
        : Ambiguity(message, {{"Say where it is now", "--source FILE", {}}}) {}
};

/// By its content.
bool isWorkspace(const std::string& path);

/// "4 steps on a.mtx", or what is wrong with it.
std::string describeWorkspace(const std::string& path);

/// The source's path is kept relative to the workspace too, so that the two can move together.
void saveWorkspace(const Workspace& workspace, const std::filesystem::path& path);

/// Reads the source and replays the steps. Throws InputError; MissingSource; an Ambiguity if the source, or a
/// file that a step names, has changed, unless `options` say to replay anyway.
OpenedWorkspace openWorkspace(const std::string& path, const ReadOptions& options = {},
                              Progress& progress = Progress::unwatched());

} // namespace nonzero
