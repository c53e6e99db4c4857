#pragma once

#include "app/mpi/ranks.hpp"
#include "core/base/scalar.hpp"

#include <string>

namespace nonzero::mpi {

struct MatrixFile {
    Index rows;
    bool hasB;
};

Owned<PetscViewer> openBinary(const std::string& path);

/// Throws InputError, on all ranks, unless it holds a real, square, well-formed matrix. PETSc takes that on
/// trust.
MatrixFile checkMatrixFile(const std::string& path);

} // namespace nonzero::mpi
