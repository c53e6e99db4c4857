#pragma once

#include "core/io/reading.hpp"
#include "core/matrix/edit.hpp"

#include <filesystem>

namespace nonzero {

/// Lines such as "set 5 5 4.5" and "scale 10:20 10:20 1.1", divided into stages by lines "solve".
class EditScript {
public:
    /// One stage, which changes nothing.
    EditScript() = default;

    /// Checks every line against the shape. Throws InputError with the file, the line and the cause.
    EditScript(const std::filesystem::path& path, Shape shape, ReadOptions options = {});

    /// One for each "solve", and one more if the script does not end in "solve".
    [[nodiscard]] std::size_t stageCount() const { return stages_.size(); }

    [[nodiscard]] std::span<const Edit> editsOf(std::size_t stage) const { return stages_[stage].edits; }

    /// For whoever holds only some rows: drops the lines that create cells in none of them.
    void narrowTo(Range rows);

    [[nodiscard]] Snapshot applyStage(std::size_t stage, const Snapshot& before) const;
    [[nodiscard]] Snapshot applyAll(Snapshot system) const;

private:
    struct Stage {
        std::vector<Edit> edits;
        std::vector<std::size_t> lines;
    };
    std::string name_;
    ReadOptions options_;
    std::vector<Stage> stages_{1};
};

/// Applies edits of any kind. `options` are for the files that they name. Throws InputError.
Snapshot applyStep(Snapshot system, std::span<const Edit> edits, const ReadOptions& options = {},
                   Progress& progress = Progress::unwatched());

/// A line for each edit, and "solve" between the steps.
void saveScript(std::span<const std::shared_ptr<const std::vector<Edit>>> steps,
                const std::filesystem::path& path);

} // namespace nonzero
