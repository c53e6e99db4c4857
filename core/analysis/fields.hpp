#pragma once

#include "core/matrix/snapshot.hpp"

// Vectors that explain a solution, and their pictures on a grid.

namespace nonzero {

/// b - A x
Dense residualsOf(const Snapshot& system, const Dense& x, Progress& progress = Progress::unwatched());

Dense changeBetween(const Dense& before, const Dense& after);

/// Unknown c of the node at (x, y, z) has the index c + components·(x + width·(y + height·z)).
struct Grid {
    Index width = 0;
    Index height = 0;
    Index depth = 1;
    Index components = 1;

    [[nodiscard]] Index indexAt(Index x, Index y, Index z) const {
        return components * (x + width * (y + height * z));
    }
    friend bool operator==(const Grid&, const Grid&) = default;
};

/// From the diagonals that a few rows lie on. A formula that names its solution is taken for a square image.
std::optional<Grid> guessGrid(const Snapshot& system);

/// "100 x 50" or "20 x 20 x 20", whose nodes must share the unknowns evenly. Throws InputError.
Grid parseGrid(std::string_view text, Index unknowns);
std::string formatGrid(const Grid& grid);

/// One z of a grid, in dots of whole nodes.
struct Slice {
    Shape dots;
    std::vector<double>
        values; ///< a real value, or else a node's norm; in each dot the one of largest magnitude
    std::vector<Index> unknowns; ///< where those are
};

Slice sliceOf(const Dense& vector, const Grid& grid, Index z, Index mostDotsASide);

} // namespace nonzero
