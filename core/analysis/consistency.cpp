#include "core/analysis/consistency.hpp"

#include "core/analysis/structure.hpp"

#include <format>
#include <unordered_map>

namespace nonzero {
namespace {

Complex bAt(const Snapshot& system, Index row) {
    const auto& values = system.rightHandSide().values;
    return values ? (*values)[row] : Complex(1);
}

/// In a Hermitian matrix, a component whose rows all sum to zero leaves the mean of its b in the residual.
std::string unbalancedComponent(const Snapshot& system, double tolerated) {
    struct Part {
        Complex sum = 0;
        Index size = 0;
        bool grounded = false;
    };
    const Array<Index> roots = componentsOf(system, Progress::unwatched());
    std::unordered_map<Index, Part> parts;
    system.visit([&](const auto& a) {
        Part* part = nullptr;
        for (Index i = 0; i < a.shape().rows; ++i) {
            if (i == 0 || roots[i] != roots[i - 1])
                part = &parts[roots[i]];
            part->sum += bAt(system, i);
            ++part->size;
            part->grounded = part->grounded || summariseRow(a, false, i).unbalancedRows > 0;
        }
    });
    for (Index i = 0; i < std::ssize(roots); ++i)
        if (roots[i] == i && !parts[i].grounded &&
            magnitude(parts[i].sum) / std::sqrt(parts[i].size) > tolerated)
            return std::format("every column sums to zero in the component of row {}, but b does not", i + 1);
    return "";
}

} // namespace

std::string whyInconsistent(const Snapshot& system, const Facts& facts, double rtol) {
    const bool floats = facts.hermitian() && facts.rows.unbalancedRows == 0;
    const Index n = facts.shape.rows;
    // Other matrices fail an attempt too often, by being indefinite, to pay for a search of their graph.
    const bool partsMayFloat = facts.hermitian() && facts.rows.undominatedRows == 0 &&
                               facts.rows.unbalancedRows < n && !system.formula();
    if (!floats && !partsMayFloat && facts.rows.zeroDiagonals == 0)
        return "";
    const auto b = [&](Index i) { return bAt(system, i); };
    double norm = 0;
    Complex sum = 0;
    for (Index i = 0; i < n; ++i) {
        norm = std::hypot(norm, magnitude(b(i)));
        sum += b(i);
    }
    if (floats && magnitude(sum) / std::sqrt(n) > rtol * norm)
        return "every column sums to zero, but b does not";
    const std::string zeroRow = system.visitRows([&](const auto& a) {
        for (Index i = 0; i < n && facts.rows.zeroDiagonals > 0; ++i) {
            const auto row = a.row(i);
            Index zeros = 0;
            while (zeros < row.size && magnitude(row.value(zeros)) == 0)
                ++zeros;
            if (zeros == row.size && magnitude(b(i)) > rtol * norm)
                return std::format("row {} is all zeros, but b is not zero there", i + 1);
        }
        return std::string();
    });
    return zeroRow.empty() && partsMayFloat ? unbalancedComponent(system, rtol * norm) : zeroRow;
}

} // namespace nonzero
