#pragma once

#include "core/solve/direct.hpp"

#include <cholmod.h>

namespace nonzero {

/// CHOLMOD's workspace, and owners for what is allocated in it. Those must be destroyed first.
class Cholmod {
public:
    template <class T, int (*Free)(T**, cholmod_common*)>
    struct Release {
        cholmod_common* common;
        void operator()(T* object) const { Free(&object, common); }
    };
    using Sparse = std::unique_ptr<cholmod_sparse, Release<cholmod_sparse, cholmod_l_free_sparse>>;
    using Vector = std::unique_ptr<cholmod_dense, Release<cholmod_dense, cholmod_l_free_dense>>;
    using Factor = std::unique_ptr<cholmod_factor, Release<cholmod_factor, cholmod_l_free_factor>>;

    Cholmod();
    Cholmod(const Cholmod&) = delete;
    Cholmod& operator=(const Cholmod&) = delete;
    ~Cholmod();

    cholmod_common* common() { return &common_; }

    /// Takes what a call returned. Null means that it ran out of memory, and throws FactorsTooLarge.
    template <class Owner>
    Owner own(Owner::pointer object) {
        if (object == nullptr)
            throw FactorsTooLarge();
        return {object, {common()}};
    }

    /// Aᴴ by columns, which is A by rows, conjugated.
    Sparse adjointOf(const Snapshot& system);
    Sparse adjointOf(cholmod_sparse& matrix);

    /// A by columns, or else Aᴴ.
    Sparse columnsOf(const Snapshot& system, bool adjoint = false) {
        return adjoint ? adjointOf(system) : adjointOf(*adjointOf(system));
    }

    /// Orders by minimum degree, or by METIS where that leaves much fill.
    Factor analyse(cholmod_sparse& matrix);

    Vector vectorOf(const Dense& dense);

private:
    cholmod_common common_{};
};

/// Replaces `kept` by `next`, and returns whether both have one pattern and scalar type.
bool replaceMatrix(Cholmod::Sparse& kept, Cholmod::Sparse next);

/// `earlier` if it is a Kind, and else a new one; either then factorises the system.
template <class Kind>
std::unique_ptr<Kind> factorised(const Snapshot& system, std::unique_ptr<Factors> earlier) {
    std::unique_ptr<Kind> factors(
        dynamic_cast<Kind*>(earlier.get()) != nullptr ? static_cast<Kind*>(earlier.release()) : new Kind);
    earlier.reset();
    factors->factorise(system);
    return factors;
}

/// A row with more entries is dense.
inline double longestSparseRow(double columns) {
    return 10 * std::sqrt(columns);
}

/// Ascending.
std::vector<std::int64_t> denseRowsOf(const cholmod_sparse& matrix);

Dense toDense(const cholmod_dense& vector);

/// The smallest ratio of pivots that rounding errors in a singular matrix of this size would not explain.
double pivotRatioFloor(Index rows);

} // namespace nonzero
