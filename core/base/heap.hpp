#pragma once

#include <cstddef>

// Filling fresh memory costs more in page faults than in stores, and faults scale badly over cores.

namespace nonzero {

/// Asks for huge pages under memory that is not touched yet. The kernel may decline.
void preferHugePages(void* memory, std::size_t bytes);

/// Zeros, on huge pages if it is large, touched by all cores. Null if there is not enough; std::free releases
/// it.
void* freshMemory(std::size_t bytes);

/// Says that this thread is about to allocate `bytes` in small blocks, as part of a large job. Left alone,
/// malloc grows a thread's heap by one system call for each block, and those calls exclude each other.
void expectAllocations(std::size_t bytes);

/// Gives the system back what a large job has freed. It takes a while, so it is for programs that stay.
void returnFreedMemory();

} // namespace nonzero
