#pragma once

#include "core/matrix/matrix.hpp"
#include "core/product/tiles.hpp"

namespace nonzero {

/// A matrix, or its adjoint, as the tiles of the panel format, in pinned host memory. Any run of tiles can go
/// to the device by itself, so no row is too long.
template <class S>
class TileStream {
public:
    /// It needs no memory beyond its own but 8 bytes a row.
    TileStream(Device& device, const Matrix<S>& a, bool adjoint);

    [[nodiscard]] Shape shape() const { return shape_; }
    [[nodiscard]] Index tiles() const { return static_cast<Index>(firstRows_.size()) - 1; }
    [[nodiscard]] std::size_t tileBytes() const {
        return panels::tileSize * (sizeof(unsigned) + (values_ != nullptr ? sizeof(S) : 0));
    }

    /// Of each tile, then the number of rows.
    [[nodiscard]] std::span<const Index> firstRows() const { return firstRows_; }

    [[nodiscard]] unsigned* codes(Index tile) const { return codes_ + std::size_t{panels::tileSize} * tile; }

    /// Null means all ones.
    [[nodiscard]] S* values(Index tile) const {
        return values_ != nullptr ? values_ + std::size_t{panels::tileSize} * tile : nullptr;
    }

    /// Columns and values.
    [[nodiscard]] std::vector<std::pair<Index, S>> row(Index index) const;

private:
    Shape shape_;
    Array<Index> firstRows_;
    std::shared_ptr<std::byte> memory_;
    unsigned* codes_ = nullptr;
    S* values_ = nullptr;
};

} // namespace nonzero
