#pragma once

#include "core/matrix/matrix.hpp"

#include <optional>
#include <string>

// For processes that each read a run of rows of the real, sparse matrix with which a PETSc file begins.
// Everything throws InputError.

namespace nonzero {

Shape petscShape(const std::string& path);
std::int64_t petscEntriesIn(const std::string& path, Range rows);

struct PetscRows {
    Matrix<double> a;               ///< of the whole shape, with the other rows empty
    std::optional<Array<double>> b; ///< of these rows, if the file has one
};

/// `before` counts the entries of all earlier rows.
PetscRows readPetscRows(const std::string& path, Range rows, std::int64_t before);

} // namespace nonzero
