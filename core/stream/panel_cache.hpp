#pragma once

#include "core/engine/residency.hpp"
#include "core/stream/tile_stream.hpp"

namespace nonzero {

/// Brings the panels of a stream to the device. They stay there while memory is to spare, and make way for
/// any other allocation; the rest go by in a few slots.
template <class S>
class PanelCache final : public Evictable {
public:
    /// Takes a panel whose firstRows count from its own first tile, and that tile's number.
    using Use = std::function<void(const panels::Panel<S>&, Index firstTile)>;

    PanelCache(Device& device, const TileStream<S>& stream);
    PanelCache(const PanelCache&) = delete;
    PanelCache& operator=(const PanelCache&) = delete;
    ~PanelCache() override;

    /// Makes as many resident as fit. Each pass begins with this.
    void settle();

    /// Has `use` queue its work on every panel, in any order. It may not allocate, and cannot be recorded.
    void pass(const Use& use);

    /// All tiles, without their entries.
    [[nodiscard]] panels::Panel<S> outline() const {
        return {stream_.tiles(), stream_.shape().rows, nullptr, nullptr, firstRows_.data(), false};
    }
    [[nodiscard]] std::size_t panelBytes() const { return panelTiles_ * stream_.tileBytes(); }
    [[nodiscard]] std::vector<RowPanel> panels() const;

    bool evict() override;

private:
    [[nodiscard]] Range tilesOf(Index panel) const;
    [[nodiscard]] panels::Panel<S> viewOf(Index panel, std::byte* memory) const;

    template <class Copy>
    void copy(Index panel, const panels::Panel<S>& to, Copy send) const;

    Device& device_;
    const TileStream<S>& stream_;
    Buffer<Index> firstRows_;
    Index panelTiles_;
    Index count_;
    std::vector<Buffer<std::byte>> slots_;
    std::vector<Buffer<std::byte>> resident_; ///< the first panels
    std::unique_ptr<Conveyor> conveyor_;
    int nextSlot_ = 0;
};

} // namespace nonzero
