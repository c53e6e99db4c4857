#pragma once

#include "core/io/reading.hpp"

#include <mutex>

namespace nonzero {

struct Mention {
    std::string_view name;
    std::uint64_t place; ///< rises through the file
    std::uint64_t hash;
};

/// Numbers a graph's nodes compactly by their names, from many threads at once.
class NodeNames {
public:
    /// The numbers hold until finish(). Many names are taken together, so that their cache misses overlap.
    void lookUp(std::span<const Mention> mentions, std::span<Index> numbers);

    /// Renumbers the entries by where each name first occurs or, if all are whole numbers, by their size.
    Labels finish(Batches& batches, Progress& progress);

private:
    static constexpr std::size_t shardCount = 64;

    /// Its name fills as many more as it needs, so that a search finds both in one place.
    struct Node {
        std::uint64_t place;
        Index number;
        std::uint32_t length;

        [[nodiscard]] std::string_view name() const {
            return {reinterpret_cast<const char*>(this + 1), length};
        }
        [[nodiscard]] std::size_t width() const { return 1 + groupsOf<std::size_t>(length, sizeof(Node)); }
    };
    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t node = 0; ///< 0 if it is free
    };
    struct alignas(64) Shard {
        std::mutex mutex;
        std::vector<Slot> slots = std::vector<Slot>(4);
        std::vector<Node> nodes = std::vector<Node>(1);
        std::size_t count = 0;

        Slot& slotAt(std::uint64_t hash) { return slots[hash & (slots.size() - 1)]; }
        void grow();
        Index numberOf(const Mention& mention, std::size_t shard);
    };

    static std::size_t shardOf(const Mention& mention) { return (mention.hash >> 32) % shardCount; }

    std::array<Shard, shardCount> shards_;
};

/// Collects the names in a piece of text, which must outlive this, and gives out stand-ins for their numbers.
class Mentions {
public:
    explicit Mentions(NodeNames& names) : names_(names) {}

    std::int64_t add(std::string_view name, std::uint64_t place) {
        if (waiting_.size() == together)
            lookUpWaiting();
        waiting_.push_back({name, place, std::hash<std::string_view>()(name)});
        return std::ssize(numbers_) + std::ssize(waiting_) - 1;
    }

    /// The same for a link's source, which is mostly that of the link before.
    std::int64_t addSource(std::string_view name, std::uint64_t place) {
        if (name != source_) {
            source_ = name;
            sourceStandIn_ = add(name, place);
        }
        return sourceStandIn_;
    }

    void replaceStandIns(std::span<Index> rows, std::span<Index> columns);

private:
    static constexpr std::size_t together = 8192; ///< what a core's own cache holds

    void lookUpWaiting();

    NodeNames& names_;
    std::vector<Mention> waiting_;
    Array<Index> numbers_;
    std::string_view source_;
    std::int64_t sourceStandIn_ = 0;
};

} // namespace nonzero
