#include "core/matrix/snapshot.hpp"

#include <format>

namespace nonzero {
namespace {

std::uint64_t nextRevision() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

} // namespace

void makeComplex(AnyMatrix& matrix) {
    if (const auto* real = std::get_if<Matrix<double>>(&matrix))
        matrix = Matrix<Complex>(*real);
}

void requireVector(Shape vector, Index length, const std::string& name) {
    if (vector != Shape{length, 1})
        throw InputError(std::format("{}: is {} × {}, but this matrix needs one column of {} values", name,
                                     vector.rows, vector.columns, length));
}

Snapshot::Snapshot(Entries matrix, RightHandSide rightHandSide, Labels labels)
    : revision_(nextRevision()), matrix_(std::move(matrix)), rightHandSide_(std::move(rightHandSide)),
      labels_(std::move(labels)) {
    if (const auto& b = rightHandSide_.values) {
        requireVector(b.shape(), shape().rows, rightHandSide_.name);
        if (b.complex() && formula())
            throw InputError("a formula is real, so store it as a matrix before giving it a complex b");
        if (b.complex())
            makeComplex(std::get<AnyMatrix>(matrix_));
    }
}

Snapshot Snapshot::with(Entries matrix) const {
    Snapshot next(std::move(matrix), rightHandSide_, labels_);
    next.nodes_ = nodes_;
    return next;
}

Snapshot Snapshot::with(RightHandSide rightHandSide) const {
    Snapshot next(matrix_, std::move(rightHandSide), labels_);
    next.nodes_ = nodes_;
    return next;
}

Snapshot Snapshot::with(Nodes nodes) const {
    const Index n = shape().columns;
    const Index block = nodes.blockSize;
    if (block < 1 || block > Nodes::largestBlock || n % block != 0)
        throw InputError(
            std::format("the block size must be from 1 to {} and divide the {} unknowns, and {} does not",
                        Nodes::largestBlock, n, block));
    if (const auto& places = nodes.coordinates) {
        if (places->complex() || places->shape.columns > 3)
            throw InputError("coordinates must be real, in at most three columns");
        if (places->shape.rows != n / block)
            throw InputError(
                std::format("there are coordinates for {} nodes, but {} unknowns in blocks of {} make {}",
                            places->shape.rows, n, block, n / block));
    }
    Snapshot next = with(matrix_);
    next.nodes_ = std::move(nodes);
    return next;
}

Shape Snapshot::shape() const {
    return visitRows([](const auto& a) { return a.shape(); });
}

Index Snapshot::entries() const {
    return visitRows([](const auto& a) { return a.entries(); });
}

Index Snapshot::entriesInRows(Range rows) const {
    return visitRows([&](const auto& a) { return a.rowOffset(rows.end) - a.rowOffset(rows.begin); });
}

std::optional<Complex> Snapshot::entry(Index row, Index column) const {
    if (formula())
        return formula()->entry(row, column);
    return visit([&](const auto& a) {
        const auto entries = a.row(row);
        const Index k = entries.find(column);
        return k < 0 ? std::nullopt : std::optional<Complex>(entries.value(k));
    });
}

bool Snapshot::related(const Snapshot& other) const {
    if (formula() || other.formula())
        return formula() && other.formula() && &formula()->definition() == &other.formula()->definition();
    const auto paging = [](const auto& a) { return &a.paging(); };
    return visit(paging) == other.visit(paging);
}

bool Snapshot::sharesMatrix(const Snapshot& other) const {
    if (formula())
        return related(other) && formula()->parameters() == other.formula()->parameters();
    return related(other) && complex() == other.complex() && visit([&]<class S>(const Matrix<S>& a) {
               return a.unsharedPages(std::get<Matrix<S>>(other.matrix())).empty();
           });
}

} // namespace nonzero
