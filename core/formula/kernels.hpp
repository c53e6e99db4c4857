#pragma once

#include "core/formula/computed_matrix.hpp"

namespace nonzero::formula {

enum class Kernel : std::uint8_t {
    along,   ///< a sum for each line, of x at its places
    across,  ///< a sum for each place, through the index
    scatter, ///< A x the textbook's way: each term is added to y atomically
    values   ///< the sum of each line's values, with no x: the least that a product can cost
};

/// The kernels of one definition, on one device.
class Kernels {
public:
    Kernels() = default;
    Kernels(const Kernels&) = delete;
    Kernels& operator=(const Kernels&) = delete;
    virtual ~Kernels() = default;

    /// Takes the parameters' values, and returns the bytes that travel. It comes first.
    virtual std::size_t follow(ComputedPointer matrix) = 0;

    virtual void queue(Kernel kernel, const double* x, double* y) = 0;
};

} // namespace nonzero::formula
