#pragma once

#include "core/analysis/row_summary.hpp"
#include "core/matrix/snapshot.hpp"

namespace nonzero {

struct Facts {
    Shape shape;
    bool complex = false;
    RowSummary rows;
    bool resident = true; ///< whether a device holds the entries, as most preconditioners need

    /// Symmetric, if it is real; to rounding.
    [[nodiscard]] bool hermitian() const { return shape.square() && rows.asymmetricRows == 0; }
    [[nodiscard]] bool diagonallyDominant() const {
        return shape.square() && rows.undominatedRows == 0 && rows.zeroDiagonals == 0;
    }
    [[nodiscard]] bool positiveDiagonal() const { return rows.positiveDiagonals == shape.rows; }
    [[nodiscard]] bool negativeDiagonal() const { return rows.negativeDiagonals == shape.rows; }

    /// Whether scaling couplings while keeping row sums leaves it diagonally dominant.
    [[nodiscard]] bool laplacianLike() const {
        return diagonallyDominant() && rows.likeSignedRows == 0 && rows.bandwidth > 0;
    }
};

/// One pass over the matrix, on all cores.
Facts computeFacts(const Snapshot& system, Progress& progress = Progress::unwatched());

/// Whether a square matrix equals its transpose, not conjugated, to rounding.
bool equalsTranspose(const Snapshot& system);

struct FactLine {
    std::string label;
    std::string value;
};

/// What is known without reading the entries.
std::vector<FactLine> describeSize(const Snapshot& system);

std::vector<FactLine> describeFacts(const Facts& facts);

} // namespace nonzero
