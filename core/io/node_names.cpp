#include "core/io/node_names.hpp"

#include "core/base/heap.hpp"
#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/io/text.hpp"

#include <bitset>
#include <charconv>
#include <cstring>
#include <numeric>

namespace nonzero {
namespace {

template <class T, class Less>
void sortOnAllCores(std::span<T> items, Less less) {
    std::size_t run = 1 << 14;
    T* const first = items.data();
    parallelRanges(items.size(), run,
                   [&](std::size_t begin, std::size_t end) { std::sort(first + begin, first + end, less); });
    for (; run < items.size(); run *= 2)
        parallelRanges(items.size(), 2 * run, [&](std::size_t begin, std::size_t end) {
            std::inplace_merge(first + begin, first + std::min(begin + run, end), first + end, less);
        });
}

} // namespace

void NodeNames::Shard::grow() {
    for (const Slot slot : std::exchange(slots, std::vector<Slot>(2 * slots.size())))
        if (slot.node != 0) {
            std::size_t k = slot.hash;
            while (slotAt(k).node != 0)
                ++k;
            slotAt(k) = slot;
        }
}

inline Index NodeNames::Shard::numberOf(const Mention& mention, std::size_t shard) {
    const auto hash = static_cast<std::uint32_t>(mention.hash);
    std::size_t k = hash;
    for (; slotAt(k).node != 0; ++k)
        if (Node& node = nodes[slotAt(k).node]; slotAt(k).hash == hash && node.name() == mention.name) {
            if (mention.place < node.place)
                node.place = mention.place;
            return node.number;
        }
    const Node node{mention.place, checkedCount(count * shardCount + shard, "nodes"),
                    static_cast<std::uint32_t>(checkedCount(std::ssize(mention.name), "bytes in a name"))};
    const std::size_t first = nodes.size();
    slotAt(k) = {hash, static_cast<std::uint32_t>(checkedCount(first, "nodes"))};
    nodes.resize(first + node.width());
    nodes[first] = node;
    std::memcpy(&nodes[first + 1], mention.name.data(), node.length);
    if (2 * ++count > slots.size())
        grow();
    return node.number;
}

void NodeNames::lookUp(std::span<const Mention> mentions, std::span<Index> numbers) {
    std::array<Index, shardCount + 1> starts{};
    for (const Mention& mention : mentions)
        ++starts[shardOf(mention)];
    std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
    Array<Index> byShard(mentions.size());
    for (Index k = 0; const Mention& mention : mentions)
        byShard[--starts[shardOf(mention)]] = k++;

    std::bitset<shardCount> done;
    for (const bool patient : {false, true}) // a shard that another thread holds is left until last
        for (std::size_t s = 0; s < shardCount; ++s) {
            Shard& shard = shards_[s];
            if (done[s])
                continue;
            const auto lock =
                patient ? std::unique_lock(shard.mutex) : std::unique_lock(shard.mutex, std::try_to_lock);
            if (!lock)
                continue;
            done.set(s);
            const std::span group(byShard.data() + starts[s], byShard.data() + starts[s + 1]);
            for (const Index k : group)
                __builtin_prefetch(&shard.slotAt(mentions[k].hash));
            for (const Index k : group) {
                const Node* const node = &shard.nodes[shard.slotAt(mentions[k].hash).node];
                __builtin_prefetch(node);
                __builtin_prefetch(node + 1);
            }
            for (const Index k : group)
                numbers[k] = shard.numberOf(mentions[k], s);
        }
}

Labels NodeNames::finish(Batches& batches, Progress& progress) {
    struct Key {
        std::uint64_t place;
        std::uint64_t value; ///< its leading digits, which settle most comparisons
        const Node* node;
    };
    std::array<std::size_t, shardCount + 1> starts{};
    std::size_t fullest = 0;
    for (std::size_t s = 0; s < shardCount; ++s) {
        starts[s + 1] = starts[s] + shards_[s].count;
        fullest = std::max(fullest, shards_[s].count);
        shards_[s].slots = std::vector<Slot>();
    }
    returnFreedMemory(); // the tables, and what they outgrew, lie in the heaps of other threads
    requireMemory(starts.back() * (sizeof(Key) + sizeof(std::string) + sizeof(Index)), "the labels");
    Array<Key> keys(starts.back());
    std::atomic<bool> numeric = true;
    parallelFor(
        shardCount, 1,
        [&](std::size_t s) {
            const Node* node = shards_[s].nodes.data() + 1;
            for (std::size_t k = starts[s]; k < starts[s + 1]; ++k, node += node->width()) {
                keys[k] = {node->place, 0, node};
                if (const auto name = node->name(); std::ranges::all_of(name, isDigit))
                    std::from_chars(name.data(), name.data() + std::min<std::size_t>(name.size(), 19),
                                    keys[k].value);
                else if (numeric)
                    numeric = false;
            }
        },
        progress, "Numbering");
    if (numeric)
        parallelFor(keys.size(), 1 << 14, [&](std::size_t k) { keys[k].place = keys[k].node->length; });
    sortOnAllCores(std::span(keys), [](const Key& a, const Key& b) {
        if (a.place != b.place)
            return a.place < b.place;
        return a.value != b.value ? a.value < b.value : a.node->name() < b.node->name();
    });

    std::vector<std::string> labels(keys.size());
    Array<Index> rank(fullest * shardCount);
    parallelFor(
        keys.size(), 1 << 14,
        [&](std::size_t k) {
            __builtin_prefetch(keys[std::min(k + 16, keys.size() - 1)].node);
            rank[keys[k].node->number] = static_cast<Index>(k);
            labels[k] = keys[k].node->name();
        },
        progress, "Numbering");
    const auto renumber = [&](auto& all) {
        parallelFor(all.size(), 1, [&](std::size_t b) {
            for (auto* indices : {&all[b].rows, &all[b].columns})
                for (Index& index : *indices)
                    index = rank[index];
        });
    };
    std::visit(renumber, batches);
    return std::make_shared<const std::vector<std::string>>(std::move(labels));
}

void Mentions::lookUpWaiting() {
    numbers_.resize(checkedCount(std::ssize(numbers_) + std::ssize(waiting_), "entries"));
    names_.lookUp(waiting_, std::span(numbers_).last(waiting_.size()));
    waiting_.clear();
}

void Mentions::replaceStandIns(std::span<Index> rows, std::span<Index> columns) {
    lookUpWaiting();
    for (const auto indices : {rows, columns})
        for (Index& index : indices)
            index = numbers_[index];
}

} // namespace nonzero
