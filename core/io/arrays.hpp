#pragma once

#include "core/io/reading.hpp"

#include <bit>
#include <cstring>

// What the formats that store whole arrays share: CSR, CSC, COO and dense arrays, checked and made into
// entries on all cores. Everything throws InputError.

namespace nonzero {

/// An array of numbers, however it is stored. Indices pass as doubles too, which hold every valid one
/// exactly.
struct Numbers {
    std::size_t size = 0;
    bool complex = false; ///< each is two doubles

    /// Fills `to` from number `first` on, from any thread. Null for a pattern's values.
    std::function<void(std::size_t first, std::span<double> to)> copy = nullptr;

    [[nodiscard]] Array<double> slice(std::size_t first, std::size_t count) const;
};

struct NumberType {
    char kind = 'f';       ///< as in NumPy: f, c, i, u or b
    std::size_t bytes = 8; ///< of one number; for a complex one, of both parts
    bool bigEndian = false;

    [[nodiscard]] bool known() const;
};

/// `size` numbers at `offset` in a seekable source, which must hold them and outlive the result.
Numbers storedNumbers(const Source& source, std::size_t offset, std::size_t size, NumberType type);

/// Numbers that were parsed in pieces.
template <class T>
Numbers joinedNumbers(std::vector<Array<T>> pieces, bool complex = false);

/// The bytes of `value`, reversed if that gives the order asked for.
template <class T>
T inByteOrder(T value, bool bigEndian) {
    auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (bigEndian != (std::endian::native == std::endian::big))
        std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
}

template <class T>
T loadNumber(const char* bytes, bool bigEndian) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return inByteOrder(value, bigEndian);
}

/// Sets the rows and the columns of the entries from number `first` on.
using Locate = std::function<void(std::size_t first, std::span<Index> rows, std::span<Index> columns)>;

/// `count` entries with these values, which must be finite. Those that `locate` gives row -1 are left out.
Batches locatedEntries(std::size_t count, const Numbers& values, const Locate& locate, Progress& progress);

/// Fills `to` with indices from 0, which must be below `size`; `what` is "row" or "column".
void copyIndices(const Numbers& indices, std::size_t first, std::span<Index> to, Index base, Index size,
                 const char* what);

/// Where each of `lists` lists starts, from 0, and where the last ends; which is at most `capacity`.
Array<Index> checkedOffsets(const Numbers& pointers, Index lists, Index base, std::size_t capacity);

/// Fills `to` with the list that holds each entry from number `first` on.
void findLists(std::span<const Index> offsets, std::size_t first, std::span<Index> to);

enum class Major : std::uint8_t { byRows, byColumns };

/// CSR or CSC.
Batches compressedEntries(Shape shape, Major order, std::span<const Index> offsets, const Numbers& indices,
                          Index base, const Numbers& values, Progress& progress);

Batches denseEntries(Shape shape, Major order, const Numbers& values, Progress& progress);

} // namespace nonzero
