#include "tests/support/reference.hpp"

#include "core/matrix/builder.hpp"
#include "core/matrix/gallery.hpp"

#include <Eigen/QR>

#include <bit>
#include <random>

namespace nonzero::test {
namespace {

template <class S>
S convert(std::complex<double> value) {
    return scalarCast<S>(Complex{value.real(), value.imag()});
}

template <class S>
AnyMatrix sparseOf(const DenseMatrix& a) {
    Triplets<S> entries;
    for (Index column = 0; column < a.cols(); ++column)
        for (Index row = 0; row < a.rows(); ++row)
            if (a(row, column) != 0.0) {
                entries.rows.push_back(row);
                entries.columns.push_back(column);
                entries.values.push_back(convert<S>(a(row, column)));
            }
    return buildMatrix<S>({static_cast<Index>(a.rows()), static_cast<Index>(a.cols())}, {entries});
}

template <class S>
Dense denseOf(const DenseMatrix& vectors) {
    Array<S> values(vectors.size());
    std::transform(vectors.data(), vectors.data() + vectors.size(), values.begin(), convert<S>);
    return {{static_cast<Index>(vectors.rows()), static_cast<Index>(vectors.cols())}, std::move(values)};
}

bool real(const DenseMatrix& a) {
    return (a.imag().array() == 0).all();
}

} // namespace

void forEachEntry(const Snapshot& system, const std::function<void(Index, Index, Complex)>& visit) {
    system.visit([&](const auto& matrix) {
        for (Index i = 0; i < matrix.shape().rows; ++i) {
            const auto row = matrix.row(i);
            for (Index k = 0; k < row.size; ++k)
                visit(i, row.columns[k], row.value(k));
        }
    });
}

DenseMatrix toEigen(const Snapshot& system) {
    DenseMatrix a = DenseMatrix::Zero(system.shape().rows, system.shape().columns);
    forEachEntry(system, [&](Index i, Index j, Complex value) { a(i, j) = {value.re, value.im}; });
    return a;
}

DenseMatrix toEigen(const Dense& vectors) {
    DenseMatrix a(vectors.shape.rows, vectors.shape.columns);
    for (Eigen::Index k = 0; k < a.size(); ++k)
        a(k) = {vectors[k].re, vectors[k].im};
    return a;
}

DenseMatrix toEigen(const PagedVector& vector) {
    return toEigen(vector.whole(vector.shape().rows));
}

Dense fromEigen(const DenseMatrix& vectors) {
    return real(vectors) ? denseOf<double>(vectors) : denseOf<Complex>(vectors);
}

SnapshotPointer systemOf(const DenseMatrix& a, const DenseVector& b) {
    return shared(real(a) ? sparseOf<double>(a) : sparseOf<Complex>(a),
                  b.size() == 0 ? RightHandSide()
                                : RightHandSide{"given", std::make_shared<const Dense>(fromEigen(b))});
}

DenseMatrix randomMatrix(Shape shape, double density, bool complex, unsigned seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<double> value(-1, 1);
    DenseMatrix a = DenseMatrix::Zero(shape.rows, shape.columns);
    for (auto& entry : a.reshaped())
        if (std::bernoulli_distribution(density)(random))
            entry = {value(random), complex ? value(random) : 0};
    return a;
}

DenseVector denseSolution(const DenseMatrix& a, const DenseVector& b) {
    return a.completeOrthogonalDecomposition().solve(b);
}

double relativeError(const DenseMatrix& found, const DenseMatrix& expected) {
    if (found.rows() != expected.rows() || found.cols() != expected.cols())
        return HUGE_VAL;
    return found == expected ? 0 : (found - expected).stableNorm() / expected.stableNorm();
}

bool identical(const AnyMatrix& a, const AnyMatrix& b) {
    const auto bits = [](Complex value) { return std::bit_cast<std::array<std::uint64_t, 2>>(value); };
    const auto compare = [&]<class S>(const Matrix<S>& left) {
        const auto& right = std::get<Matrix<S>>(b);
        if (left.shape() != right.shape() || left.entries() != right.entries())
            return false;
        for (Index i = 0; i < left.shape().rows; ++i) {
            const auto one = left.row(i);
            const auto other = right.row(i);
            if (one.size != other.size || left.rowOffset(i) != right.rowOffset(i))
                return false;
            for (Index k = 0; k < one.size; ++k)
                if (one.columns[k] != other.columns[k] || bits(one.value(k)) != bits(other.value(k)))
                    return false;
        }
        return true;
    };
    return a.index() == b.index() && std::visit(compare, a);
}

SnapshotPointer gallery(const char* specification) {
    return std::make_shared<const Snapshot>(generate(specification));
}

} // namespace nonzero::test
