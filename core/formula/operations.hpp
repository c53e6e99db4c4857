#pragma once

#include <span>

namespace nonzero::formula {

/// An operator or a function of a formula, with its meaning on the host and in CUDA.
struct Operation {
    using Operands = const double*;

    const char* name;
    int arity;
    const char* cuda; ///< with {0}, {1} and {2} for the operands
    bool exact;       ///< it gives the same bits on every processor
    void (*apply)(int count, Operands a, Operands b, Operands c, double* results);
};

std::span<const Operation> operations();

} // namespace nonzero::formula
