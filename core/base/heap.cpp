#include "core/base/heap.hpp"

#include "core/base/array.hpp"
#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <cstring>

namespace nonzero {

void preferHugePages(void* memory, std::size_t bytes) {
    constexpr std::size_t page = 4096;
    if (std::align(page, page, memory, bytes) != nullptr)
        madvise(memory, bytes / page * page, MADV_HUGEPAGE);
}

void* freshMemory(std::size_t bytes) {
    constexpr std::size_t hugePage = 2 << 20;
    const std::size_t alignment = bytes >= 2 * hugePage ? hugePage : 64;
    void* memory = nullptr;
    if (!fitsInMemory(bytes) || posix_memalign(&memory, alignment, bytes) != 0)
        return nullptr;
    if (alignment == hugePage)
        preferHugePages(memory, bytes);
    parallelRanges(bytes, hugePage,
                   [&](std::size_t begin, std::size_t end) { // so the next fitsInMemory counts it
                       std::memset(static_cast<std::byte*>(memory) + begin, 0, end - begin);
                   });
    return memory;
}

void expectAllocations(std::size_t bytes) {
    constexpr std::size_t step = 12 << 20;
    thread_local std::size_t left = 0;
    if (bytes <= left) {
        left -= bytes;
        return;
    }
    left = step / 2;
    // A freed block stays in the heap, where the small ones are cut from it. Only the first of its size is
    // mapped apart, which is why there are two.
    for (int round = 0; round < 2; ++round) {
        Array<char> block(step);
        preferHugePages(block.data(), block.size());
    }
}

void returnFreedMemory() {
    malloc_trim(0);
}

} // namespace nonzero
