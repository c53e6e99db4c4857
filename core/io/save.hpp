#pragma once

#include "core/matrix/snapshot.hpp"

#include <filesystem>

// Files whose values read back bit for bit. A save that throws leaves the old file whole.

namespace nonzero {

struct SavedForm {
    std::string title;
    std::string extension; ///< such as ".mtx.gz"
};

/// The ways in which a matrix can be saved, the usual one first.
std::vector<SavedForm> savedForms();

/// ".mtx, .mtx.gz, .npz" and so on.
std::string listSavedExtensions();

/// Throws InputError unless the extension names a format that matrices are saved in.
void requireMatrixExtension(const std::filesystem::path& path);

/// Throws InputError now if saving there would fail for want of a folder or of permission.
void requireWritable(const std::filesystem::path& path);

/// Throws InputError if the file at `path`, which gave `opened` and `alsoHolds` that, would lose more
/// than its matrix to saveMatrix.
void requireOnlyMatrix(const std::filesystem::path& path, const Snapshot& opened,
                       const std::string& alsoHolds);

/// A, in the format that the extension names.
void saveMatrix(const Snapshot& system, const std::filesystem::path& path,
                Progress& progress = Progress::unwatched());

/// As a Matrix Market array.
void saveVectors(const Dense& vectors, const std::filesystem::path& path,
                 Progress& progress = Progress::unwatched());

/// One to a line, in the order of the rows.
void saveLabels(const Snapshot& system, const std::filesystem::path& path);

} // namespace nonzero
