#pragma once

#include "core/matrix/builder.hpp"

namespace nonzero {

/// A matrix that is empty but for `rows`, and takes hardly more memory than they do. `entriesOf` is asked for
/// `rowsAtOnce` of them at a time, in order.
Matrix<double> buildRows(Shape shape, Range rows, Index rowsAtOnce,
                         const std::function<std::vector<Triplets<double>>(Range)>& entriesOf);

} // namespace nonzero
