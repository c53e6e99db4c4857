#pragma once

#include "core/matrix/difference.hpp"
#include "core/stream/tile_stream.hpp"

namespace nonzero {

/// The rows of a stream that edits have changed, as they are now.
template <class S>
struct Overlay {
    std::vector<Index> rows; ///< in the stream
    Matrix<S> entries;       ///< a row for each
};

/// `cells` is not empty. Nothing if the rows hold more than `mostEntries`.
template <class S>
std::optional<Overlay<S>> overlayOf(const TileStream<S>& stream, std::vector<ChangedCell<S>> cells,
                                    std::size_t mostEntries);

} // namespace nonzero
