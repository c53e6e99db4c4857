#pragma once

#include "core/solve/suitesparse.hpp"

namespace nonzero {

/// The arrays of a square matrix, by columns. A complex value is two neighbouring doubles.
struct CompressedColumns {
    std::int64_t size;
    std::int64_t* offsets;
    std::int64_t* rows;
    double* values;
    bool complex;

    explicit CompressedColumns(const cholmod_sparse& a)
        : size(static_cast<std::int64_t>(a.nrow)), offsets(static_cast<std::int64_t*>(a.p)),
          rows(static_cast<std::int64_t*>(a.i)), values(static_cast<double*>(a.x)),
          complex(a.xtype == CHOLMOD_COMPLEX) {}
};

/// Gaussian elimination of matrices with the pattern that was analysed. All throw FactorsTooLarge.
class Elimination {
public:
    Elimination() = default;
    Elimination(const Elimination&) = delete;
    Elimination& operator=(const Elimination&) = delete;
    virtual ~Elimination() = default;

    /// Returns the smallest pivot over the largest. After a zero one, solutions are not finite.
    virtual double eliminate(const CompressedColumns& a) = 0;

    /// Replaces b by x.
    virtual void solve(const CompressedColumns& a, std::span<double> b) = 0;
};

std::unique_ptr<Elimination> analyseForUmfpack(const CompressedColumns& a);

/// Null unless the matrix has a dense row, and KLU would be faster for it.
std::unique_ptr<Elimination> analyseForKlu(const CompressedColumns& a);

} // namespace nonzero
