#include "core/stream/panel_cache.hpp"

namespace nonzero {
namespace {

/// The slots take a small part of the memory, and a panel that is large enough fills whole pages of a GPU.
template <class S>
Index tilesPerPanel(const Device& device, const TileStream<S>& stream) {
    constexpr std::size_t page = 2 << 20;
    constexpr std::size_t largest = 256 << 20;
    const std::size_t share = std::min((device.bytesLeft() + device.bytesInUse()) / 48, largest);
    const std::size_t bytes = share > page ? share / page * page : std::min(share, page / 2);
    return static_cast<Index>(std::clamp<std::size_t>(bytes / stream.tileBytes(), 1, stream.tiles()));
}

} // namespace

template <class S>
PanelCache<S>::PanelCache(Device& device, const TileStream<S>& stream)
    : device_(device), stream_(stream),
      firstRows_(uploaded(device, stream.firstRows().data(), stream.firstRows().size())),
      panelTiles_(device.isHost() ? stream.tiles() : tilesPerPanel(device, stream)),
      count_(groupsOf(stream.tiles(), panelTiles_)) {
    for (int slot = 0; slot < std::min(Conveyor::slotCount, count_) && !device.isHost(); ++slot)
        slots_.emplace_back(device, panelBytes());
    conveyor_ = device.conveyor();
    device.enlist(*this);
}

template <class S>
PanelCache<S>::~PanelCache() {
    device_.delist(*this);
}

template <class S>
bool PanelCache<S>::evict() {
    if (resident_.empty())
        return false;
    resident_.pop_back();
    return true;
}

template <class S>
Range PanelCache<S>::tilesOf(Index panel) const {
    return {panel * panelTiles_, std::min(stream_.tiles(), (panel + 1) * panelTiles_)};
}

template <class S>
std::vector<RowPanel> PanelCache<S>::panels() const {
    std::vector<RowPanel> all;
    for (Index panel = 0; panel < count_; ++panel) {
        const auto [begin, end] = tilesOf(panel);
        const Index first = stream_.firstRows()[begin];
        all.push_back({{first, std::max(first + 1, stream_.firstRows()[end])},
                       device_.isHost() || panel < std::ssize(resident_)});
    }
    return all;
}

template <class S>
panels::Panel<S> PanelCache<S>::viewOf(Index panel, std::byte* memory) const {
    const Range tiles = tilesOf(panel);
    auto* const codes = reinterpret_cast<unsigned*>(memory);
    auto* const values = reinterpret_cast<S*>(codes + std::size_t{panels::tileSize} * tiles.size());
    return {tiles.size(),
            stream_.shape().rows,
            codes,
            stream_.values(0) != nullptr ? values : nullptr,
            firstRows_.data() + tiles.begin,
            false};
}

template <class S>
template <class Copy>
void PanelCache<S>::copy(Index panel, const panels::Panel<S>& to, Copy send) const {
    const std::size_t places = std::size_t{panels::tileSize} * to.tiles;
    send(to.codes, stream_.codes(tilesOf(panel).begin), places * sizeof(unsigned));
    if (to.values != nullptr)
        send(to.values, stream_.values(tilesOf(panel).begin), places * sizeof(S));
}

template <class S>
void PanelCache<S>::settle() try {
    while (!device_.isHost() && std::ssize(resident_) < count_ &&
           panelBytes() + panelBytes() / 64 <= device_.bytesLeft()) {
        Buffer<std::byte> memory(device_, panelBytes());
        const auto panel = static_cast<Index>(resident_.size());
        copy(panel, viewOf(panel, memory.data()), [&](void* to, const void* from, std::size_t bytes) {
            device_.copyIn(to, static_cast<const std::byte*>(from), bytes);
        });
        resident_.push_back(std::move(memory));
    }
} catch (const OutOfDeviceMemory&) {
    return; // another program took the memory, and the slots will do
}

template <class S>
void PanelCache<S>::pass(const Use& use) {
    if (device_.isHost()) {
        panels::Panel<S> all = outline();
        all.codes = stream_.codes(0);
        all.values = stream_.values(0);
        return use(all, 0);
    }
    settle();
    const auto resident = static_cast<Index>(resident_.size());
    Index done = 0;
    const auto useResidentUpTo = [&](std::int64_t end) {
        for (; done < end; ++done)
            use(viewOf(done, resident_[done].data()), tilesOf(done).begin);
    };
    for (Index panel = resident; panel < count_; ++panel) {
        // Resident panels fill the time while this one travels.
        useResidentUpTo(std::int64_t{resident} * (panel + 1 - resident) / (count_ - resident));
        const int slot = std::exchange(nextSlot_, (nextSlot_ + 1) % static_cast<int>(slots_.size()));
        const panels::Panel<S> view = viewOf(panel, slots_[slot].data());
        copy(panel, view,
             [&](void* to, const void* from, std::size_t bytes) { conveyor_->send(slot, to, from, bytes); });
        use(view, tilesOf(panel).begin);
        conveyor_->vacate(slot);
    }
    useResidentUpTo(resident);
}

template class PanelCache<float>;
template class PanelCache<double>;
template class PanelCache<Complex>;

} // namespace nonzero
