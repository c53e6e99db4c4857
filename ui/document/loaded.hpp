#pragma once

#include "core/analysis/facts.hpp"
#include "core/io/workspace.hpp"
#include "ui/document/file_stamp.hpp"

namespace nonzero::ui {

/// A system as it was opened.
struct Loaded {
    QString source;
    QString format;
    SnapshotPointer snapshot;
    Facts facts;
    Mirror symmetry = Mirror::none;
    ReadOptions options;
    FileStamp stamp; ///< from before it was read
    QString variable;
    QStringList variables; ///< all that the file holds
    std::string alsoHolds;
    std::string checksum;
    Index base = 1;           ///< from which its file counts
    bool typed = false;       ///< a formula that is in no file
    bool overwritten = false; ///< by a save of the matrix

    // Only if it came through a workspace, but for the steps and states of replay().
    QString workspacePath;
    bool sourceMoved = false; ///< so the workspace needs saving again
    Workspace workspace;
    std::vector<SnapshotPointer> states; ///< after each of its steps
    QString refusal;                     ///< of the first step that replay() left out

    /// Reads and analyses: not for the GUI thread. Throws like openSystem.
    static Loaded from(const QString& source, const ReadOptions& options = {},
                       Progress& progress = Progress::unwatched());

    /// Gives it these steps as its history, less any that are refused.
    void replay(const std::vector<Step>& steps, Progress& progress);
};

} // namespace nonzero::ui
