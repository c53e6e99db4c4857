#include "core/analysis/consistency.hpp"

#include <format>

namespace nonzero {

std::string whyInconsistent(const Snapshot& system, const Facts& facts, double rtol) {
    const bool floats = facts.hermitian() && facts.rows.unbalancedRows == 0;
    if (!floats && facts.rows.zeroDiagonals == 0)
        return "";
    const Index n = facts.shape.rows;
    const PagedVector& b = system.rightHandSide().values;
    double norm = 0;
    Complex sum = 0;
    for (Index i = 0; i < n; ++i) {
        norm = std::hypot(norm, magnitude(b[i]));
        sum += b[i];
    }
    if (floats && magnitude(sum) / std::sqrt(n) > rtol * norm)
        return "every column sums to zero, but b does not";
    return system.visitRows([&](const auto& a) {
        for (Index i = 0; i < n; ++i) {
            const auto row = a.row(i);
            Index zeros = 0;
            while (zeros < row.size && magnitude(row.value(zeros)) == 0)
                ++zeros;
            if (zeros == row.size && magnitude(b[i]) > rtol * norm)
                return std::format("row {} is all zeros, but b is not zero there", i + 1);
        }
        return std::string();
    });
}

} // namespace nonzero
