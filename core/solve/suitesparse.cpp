#include "core/solve/suitesparse.hpp"

#include "core/base/parallel.hpp"
#include "core/solve/allocation_guard.hpp"

#include <limits>

namespace nonzero {
namespace {

template <class S>
constexpr int entryType = isComplex<S> ? CHOLMOD_COMPLEX : CHOLMOD_REAL;

template <class S>
Dense copyOf(const cholmod_dense& vector) {
    const auto* const values = static_cast<const S*>(vector.x);
    return Dense::column(Array<S>(values, values + vector.nrow));
}

} // namespace

Cholmod::Cholmod() {
    cholmod_l_start(&common_);
    common_.print = 0;
    common_.metis_memory = 2; // so METIS is left out where memory may not suffice
}

Cholmod::~Cholmod() {
    cholmod_l_finish(&common_);
}

Cholmod::Sparse Cholmod::adjointOf(const Snapshot& system) {
    return system.visit([&]<class S>(const Matrix<S>& matrix) {
        const Shape shape = matrix.shape();
        auto adjoint = own<Sparse>(cholmod_l_allocate_sparse(shape.columns, shape.rows, matrix.entries(), 1,
                                                             1, 0, entryType<S>, common()));
        auto* const offsets = static_cast<std::int64_t*>(adjoint->p);
        parallelFor(matrix.pageCount(), 256, [&](std::size_t index) {
            const auto page = matrix.page(index);
            for (Index row = page.rows.begin; row < page.rows.end; ++row)
                offsets[row] = page.firstEntry + page.offsetOf(row);
            for (Index k = 0; k < page.entries(); ++k) {
                static_cast<std::int64_t*>(adjoint->i)[page.firstEntry + k] = page.pattern->columns[k];
                static_cast<S*>(adjoint->x)[page.firstEntry + k] = conjugate(page.value(k));
            }
        });
        offsets[shape.rows] = matrix.entries();
        return adjoint;
    });
}

Cholmod::Sparse Cholmod::adjointOf(cholmod_sparse& matrix) {
    constexpr int conjugating = 2;
    return own<Sparse>(cholmod_l_transpose(&matrix, conjugating, common()));
}

Cholmod::Factor Cholmod::analyse(cholmod_sparse& matrix) {
    const Analysing analysing(matrix.nzmax);
    return own<Factor>(cholmod_l_analyze(&matrix, common()));
}

Cholmod::Vector Cholmod::vectorOf(const Dense& dense) {
    return std::visit(
        [&]<class S>(const Array<S>& values) {
            auto vector = own<Vector>(
                cholmod_l_allocate_dense(values.size(), 1, values.size(), entryType<S>, common()));
            std::ranges::copy(values, static_cast<S*>(vector->x));
            return vector;
        },
        dense.values);
}

bool replaceMatrix(Cholmod::Sparse& kept, Cholmod::Sparse next) {
    const auto offsets = [](const cholmod_sparse& a) {
        return std::span(static_cast<const std::int64_t*>(a.p), a.ncol + 1);
    };
    const auto rows = [&](const cholmod_sparse& a) {
        return std::span(static_cast<const std::int64_t*>(a.i), offsets(a).back());
    };
    std::swap(kept, next);
    return next && next->xtype == kept->xtype && std::ranges::equal(offsets(*next), offsets(*kept)) &&
           std::ranges::equal(rows(*next), rows(*kept));
}

std::vector<std::int64_t> denseRowsOf(const cholmod_sparse& matrix) {
    std::vector<Index> lengths(matrix.nrow);
    for (const std::int64_t row : std::span(static_cast<const std::int64_t*>(matrix.i),
                                            static_cast<const std::int64_t*>(matrix.p)[matrix.ncol]))
        ++lengths[row];
    std::vector<std::int64_t> rows;
    for (std::int64_t i = 0; i < std::ssize(lengths); ++i)
        if (lengths[i] > longestSparseRow(static_cast<double>(matrix.ncol)))
            rows.push_back(i);
    return rows;
}

Dense toDense(const cholmod_dense& vector) {
    return vector.xtype == CHOLMOD_COMPLEX ? copyOf<Complex>(vector) : copyOf<double>(vector);
}

double pivotRatioFloor(Index rows) {
    return std::numeric_limits<double>::epsilon() * (rows + 10.0);
}

} // namespace nonzero
