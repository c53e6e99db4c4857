#pragma once

#include "core/matrix/snapshot.hpp"

#include <Eigen/Core>

// Dense results from Eigen, as the truth to test against. Real systems are held as complex ones.

namespace nonzero::test {

using DenseMatrix = Eigen::MatrixXcd;
using DenseVector = Eigen::VectorXcd;

void forEachEntry(const Snapshot& system,
                  const std::function<void(Index row, Index column, Complex value)>& visit);

DenseMatrix toEigen(const Snapshot& system);
DenseMatrix toEigen(const Dense& vectors);

/// For one that has values.
DenseMatrix toEigen(const PagedVector& vector);

/// Real where every imaginary part is zero.
Dense fromEigen(const DenseMatrix& vectors);

/// Stores the entries that are not zero. An empty b means ones.
SnapshotPointer systemOf(const DenseMatrix& a, const DenseVector& b = {});

/// Entries in [-1, 1], in about `density` of the cells.
DenseMatrix randomMatrix(Shape shape, double density, bool complex, unsigned seed);

/// The least-squares solution of least norm.
DenseVector denseSolution(const DenseMatrix& a, const DenseVector& b);

double relativeError(const DenseMatrix& found, const DenseMatrix& expected);

/// The same cells stored, with the same bits.
bool identical(const AnyMatrix& a, const AnyMatrix& b);

SnapshotPointer gallery(const char* specification);

template <class... Arguments>
SnapshotPointer shared(Arguments&&... arguments) {
    return std::make_shared<const Snapshot>(std::forward<Arguments>(arguments)...);
}

} // namespace nonzero::test
