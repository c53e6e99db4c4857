#pragma once

#include "core/formula/definition.hpp"

namespace nonzero::formula {

inline constexpr int kernelThreads = 256;

/// The threads that share one of `sums` sums: a power of two, up to a warp.
int lanesFor(const Definition& definition, Index sums);

/// CUDA C++ with a kernel for each formula::Kernel, by the same name. It is written from the programs' nodes,
/// and so holds nothing of the user's text. All take (Operands, Parameters).
std::string kernelSource(const Definition& definition);

} // namespace nonzero::formula
