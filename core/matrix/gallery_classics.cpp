#include "core/base/hash.hpp"
#include "core/base/memory.hpp"
#include "core/matrix/builder.hpp"
#include "core/matrix/edit.hpp"
#include "core/matrix/gallery.hpp"
#include "core/matrix/stencil.hpp"

#include <numbers>

// Small problems, each of which shows one thing that makes a system hard or easy.

namespace nonzero {
namespace {

class Assembly {
public:
    Assembly(std::int64_t size, std::int64_t entries) : size_(checkedCount(size, "rows")) {
        requireMemory(checkedCount(entries, "entries") * 4 * sizeof(double), "the matrix");
    }

    void add(Index i, Index j, double value) {
        constexpr std::size_t batchSize = 1 << 16;
        if (batches_.back().rows.size() == batchSize)
            batches_.emplace_back();
        batches_.back().rows.push_back(i);
        batches_.back().columns.push_back(j);
        batches_.back().values.push_back(value);
    }
    void addPair(Index i, Index j, double value) {
        add(i, j, value);
        add(j, i, value);
    }
    Matrix<double> build(Progress& progress) {
        return buildMatrix({size_, size_}, std::move(batches_), progress);
    }

private:
    Index size_;
    std::vector<Triplets<double>> batches_{1};
};

} // namespace

Matrix<double> anisotropicMatrix(const Parameters& given, Progress& progress) {
    const double ratio = given.positive(1);
    return stencilMatrix(
        2, given.count(0),
        [=](const GridPoint&, const GridPoint*, int axis, int) { return axis == 0 ? ratio : 1; }, progress);
}

/// -Δu - k²u on the unit square, times h².
Matrix<double> helmholtzMatrix(const Parameters& given, Progress& progress) {
    const double shift = std::pow(given.positive(1) / (given.count(0) + 1.0), 2);
    AnyMatrix a = stencilMatrix(
        2, given.count(0), [](const GridPoint&, const GridPoint*, int, int) { return 1.0; }, progress);
    const Range all{0, std::get<Matrix<double>>(a).shape().rows};
    applyEdit(a, {Verb::scaleDiagonal, {all, all}, 1 - shift / 4}, progress);
    return std::get<Matrix<double>>(a);
}

/// Darcy flow, [I Bᵀ; B 0]: a flux through each face of a square of cells, then a pressure in each cell.
Matrix<double> saddleMatrix(const Parameters& given, Progress& progress) {
    const Index side = given.count(0);
    const std::int64_t cells = checkedCount(std::int64_t{side} * side, "rows");
    Assembly a(3 * cells + 2 * std::int64_t{side}, 10 * cells + 2 * std::int64_t{side});
    const Index faces = side * (side + 1);
    for (Index face = 0; face < 2 * faces; ++face)
        a.add(face, face, 1);
    for (Index cell = 0; cell < cells; ++cell) {
        const Index left = cell + cell / side;
        for (const auto& [face, sign] :
             {std::pair(left, -1), {left + 1, 1}, {faces + cell, -1}, {faces + cell + side, 1}})
            a.addPair(2 * faces + cell, face, sign);
    }
    return a.build(progress);
}

Matrix<double> arrowMatrix(const Parameters& given, Progress& progress) {
    const Index n = given.count(0);
    Assembly a(n, 3 * std::int64_t{n});
    a.add(0, 0, n);
    for (Index i = 1; i < n; ++i) {
        a.add(i, i, 2);
        a.addPair(0, i, -1);
    }
    return a.build(progress);
}

/// Conductances from 0.1 to 10 between neighbours. Only the first node is grounded.
Matrix<double> resistorMatrix(const Parameters& given, Progress& progress) {
    const auto conductance = [](const GridPoint& node, const GridPoint* neighbour, int axis, int) {
        if (neighbour == nullptr)
            return node.index == 0 ? 0.5 : 0.0;
        return std::pow(10, 2 * uniformAt(axis, std::min(node.index, neighbour->index)) - 1);
    };
    return stencilMatrix(2, given.count(0), conductance, progress);
}

/// The eigenvalues take `distinct` values, evenly spaced from 1 to `condition`. Each pair of unknowns is
/// turned by its own angle, which changes none of them.
Matrix<double> spectrumMatrix(const Parameters& given, Progress& progress) {
    const Index n = given.count(0);
    const double condition = given.positive(1);
    const std::int64_t distinct = std::min(given.count(2), n);
    const auto eigenvalue = [&](Index i) {
        const std::int64_t step = i * distinct / n;
        return distinct == 1
                   ? 1
                   : 1 + (condition - 1) * static_cast<double>(step) / static_cast<double>(distinct - 1);
    };
    Assembly a(n, 2 * std::int64_t{n});
    for (Index i = 0, j = (n + 1) / 2; j < n; ++i, ++j) {
        const double angle = (0.1 + 0.5 * uniformAt(0, i)) * std::numbers::pi / 4;
        const double gap = eigenvalue(j) - eigenvalue(i);
        a.add(i, i, eigenvalue(i) + gap * std::pow(std::sin(angle), 2));
        a.add(j, j, eigenvalue(j) - gap * std::pow(std::sin(angle), 2));
        a.addPair(i, j, -gap * std::sin(angle) * std::cos(angle));
    }
    if (n % 2 == 1)
        a.add(n / 2, n / 2, eigenvalue(n / 2));
    return a.build(progress);
}

} // namespace nonzero
