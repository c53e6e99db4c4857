#pragma once

#include "core/base/scalar.hpp"

#include <span>
#include <vector>

namespace nonzero {

/// Of a dense square matrix, column after column, by ascending real part. None if it is not finite.
std::vector<Complex> eigenvaluesOf(std::span<const Complex> matrix, Index size, bool hermitian);

/// Ascending, of a symmetric tridiagonal matrix.
std::vector<double> eigenvaluesOf(std::span<const double> diagonal, std::span<const double> beside);

} // namespace nonzero
