#pragma once

#include "core/io/isolation.hpp"
#include "core/io/reading.hpp"

// The part of reading a MAT-file that calls matio, in a process of its own. It sends 64-bit integers and raw
// bytes:
//   the number of variables; for each, the length of its name, the name, and whether it is sparse and a
//   vector; then, if one can be chosen, whether it is all that the file holds, that array, and its right-hand
//   side if it has one.
// An array is its rows and columns, and four blocks: column pointers, row indices, real parts and imaginary
// parts. A block is its kind of number (0 if it is absent), the bytes of one, their count, and the numbers.

namespace nonzero {

std::unique_ptr<Source> exportMatFile(const std::string& path, const std::string& wanted, Allowance allowance,
                                      Progress& progress);

} // namespace nonzero
