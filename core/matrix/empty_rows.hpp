#pragma once

#include "core/matrix/matrix.hpp"

namespace nonzero {

/// A matrix of `total` rows that has `part` from row `first` on. The others share one empty page.
Matrix<double> amidEmptyRows(const Matrix<double>& part, Index first, Index total);

} // namespace nonzero
