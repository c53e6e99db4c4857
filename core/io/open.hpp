#pragma once

#include "core/io/reading.hpp"
#include "core/matrix/snapshot.hpp"

// Everything here throws InputError, with the file, the line and the cause, or Cancelled.

namespace nonzero {

struct Opened {
    Snapshot snapshot;
    std::string format;                 ///< in words, with what had to be inferred
    std::string variable;               ///< the name of this matrix in its file, if it has one
    std::vector<std::string> variables; ///< of all that the file holds
    Index base = 1;                     ///< from which the file counts its rows
    std::string alsoHolds;              ///< as in Reading
};

/// A source that begins so is itself the text of a formula.
inline constexpr std::string_view formulaPrefix = "formula:";

bool namesFile(std::string_view source);

/// `source` is a file, whose format is told from its content, a generator such as "gallery:poisson3d,216", or
/// a formula.
Opened openSystem(const std::string& source, const ReadOptions& options = {},
                  Progress& progress = Progress::unwatched());

/// A file in any matrix format, as dense columns of `length` values. A single row counts as a column.
Dense openVectors(const std::string& path, Index length, const ReadOptions& options = {},
                  Progress& progress = Progress::unwatched());

/// The same for exactly one column.
Dense openVector(const std::string& path, Index length, const ReadOptions& options = {},
                 Progress& progress = Progress::unwatched());

/// `source` is "ones", "random", "row-sums" or a file; of a file that holds a whole system, its b is taken.
/// It goes through the pins and equilibration that the system has had.
Snapshot withRightHandSide(const Snapshot& system, const std::string& source, const ReadOptions& options = {},
                           Progress& progress = Progress::unwatched());

/// The file has a row for each node. Without a block size, their number gives it.
Snapshot withCoordinates(const Snapshot& system, const std::string& path, std::optional<Index> blockSize,
                         const ReadOptions& options = {}, Progress& progress = Progress::unwatched());

} // namespace nonzero
