#pragma once

#include "core/device/csr_view.hpp"
#include "core/device/kernel.hpp"

// A sum over rows in which no item works through a very long row alone. The kernel has the matrix `a`;
// part(i, entries) for some of a row's entries, counted from its first; and whole(i, part) for the sum of
// the row's parts.

namespace nonzero {
namespace long_rows {

inline constexpr Index pieceLength = 256;
inline constexpr Index longestShort = 2 * pieceLength;

template <class Kernel>
using PartOf = decltype(std::declval<Kernel&>().part(Index{}, Range{}));

template <class Kernel>
struct Tally {
    SumOf<Kernel> sum{};
    Index longRows = 0;

    NZ_SHARED friend Tally operator+(const Tally& a, const Tally& b) {
        return {a.sum + b.sum, a.longRows + b.longRows};
    }
};

template <class Kernel>
struct SumShort {
    Kernel kernel;

    NZ_SHARED Tally<Kernel> operator()(Index i) const {
        return kernel.a.rowLength(i) > longestShort ? Tally<Kernel>{{}, 1} : Tally<Kernel>{kernel(i)};
    }
};

/// The matrix's entries are cut into equal pieces. Each serves the row in which it begins.
template <class Kernel>
struct SumPiece {
    Kernel kernel;
    PartOf<Kernel>* parts;

    NZ_SHARED void operator()(Index piece) const {
        const Index i = countBelow(kernel.a.rowOffsets + 1, kernel.a.shape.rows, piece * pieceLength + 1);
        const Index begin = piece * pieceLength - kernel.a.rowOffsets[i];
        if (const Index length = kernel.a.rowLength(i); length > longestShort)
            parts[piece] = kernel.part(i, {begin, begin + smaller(pieceLength, length - begin)});
    }
};

template <class Kernel>
struct JoinPieces {
    Kernel kernel;
    const PartOf<Kernel>* parts;

    NZ_SHARED SumOf<Kernel> operator()(Index i) const {
        if (kernel.a.rowLength(i) <= longestShort)
            return {};
        const Range pieces{groupsOf(kernel.a.rowOffsets[i], pieceLength),
                           groupsOf(kernel.a.rowOffsets[i + 1], pieceLength)};
        auto part = kernel.part(i, {0, pieces.begin * pieceLength - kernel.a.rowOffsets[i]});
        for (Index piece = pieces.begin; piece < pieces.end; ++piece)
            part = part + parts[piece];
        return kernel.whole(i, part);
    }
};

} // namespace long_rows

template <class Backend, class Kernel>
SumOf<Kernel> sumOverRows(Backend& backend, const Kernel& kernel) {
    using namespace long_rows;
    const Index rows = kernel.a.shape.rows;
    const auto [sum, longRows] = sumOnHost(backend, rows, SumShort<Kernel>{kernel});
    if (longRows == 0)
        return sum;
    const Index pieces = groupsOf(kernel.a.entries, pieceLength);
    const Buffer<PartOf<Kernel>> parts(backend, pieces);
    backend.forEach(pieces, SumPiece<Kernel>{kernel, parts.data()}, 64);
    return sum + sumOnHost(backend, rows, JoinPieces<Kernel>{kernel, parts.data()});
}

} // namespace nonzero
