#include "core/analysis/structure.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"

#include <mutex>
#include <numeric>

namespace nonzero {
namespace {

constexpr Index none = -1;
constexpr auto relaxed = std::memory_order_relaxed;

/// Union-find for all cores at once. A parent is always the lower node, so no cycle can form.
class Forest {
public:
    explicit Forest(Index size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

    Index rootOf(Index node) {
        for (Index parent = at(node).load(relaxed); parent != node; parent = at(node).load(relaxed)) {
            const Index grandparent = at(parent).load(relaxed);
            if (grandparent != parent)
                at(node).store(grandparent, relaxed);
            node = grandparent;
        }
        return node;
    }

    void join(Index a, Index b) {
        for (a = rootOf(a), b = rootOf(b); a != b; a = rootOf(a), b = rootOf(b))
            if (Index higher = std::max(a, b);
                at(higher).compare_exchange_weak(higher, std::min(a, b), relaxed))
                return;
    }

    Array<Index> roots() && {
        for (Index& parent : parents_)
            parent = parents_[parent];
        return std::move(parents_);
    }

private:
    std::atomic_ref<Index> at(Index node) { return std::atomic_ref(parents_[node]); }

    Array<Index> parents_;
};

struct Lists {
    std::vector<Index> offsets;
    std::vector<Index> items;

    [[nodiscard]] std::span<const Index> of(Index line) const {
        return std::span(items).subspan(offsets[line], offsets[line + 1] - offsets[line]);
    }
};

enum class Zeros : std::uint8_t { absent, edges };

Lists columnsByRow(const Snapshot& system, Zeros zeros, const Progress& progress) {
    requireMemory((2 * std::size_t{1} * system.entries() +
                   6 * std::size_t{1} * std::max(system.shape().rows, system.shape().columns)) *
                      sizeof(Index),
                  "finding the structural rank");
    Lists lists{{0}, {}};
    lists.items.reserve(system.entries());
    system.visitRows([&](const auto& a) {
        for (Index i = 0; i < a.shape().rows; ++i) {
            progress.check();
            const auto row = a.row(i);
            for (Index k = 0; k < row.size; ++k)
                if (zeros == Zeros::edges || magnitude(row.value(k)) != 0)
                    lists.items.push_back(row.columns[k]);
            lists.offsets.push_back(static_cast<Index>(lists.items.size()));
        }
    });
    return lists;
}

Lists transposed(const Lists& lists, Index width) {
    Lists other{std::vector<Index>(width + 2), std::vector<Index>(lists.items.size())};
    for (const Index item : lists.items)
        ++other.offsets[item + 2];
    std::partial_sum(other.offsets.begin(), other.offsets.end(), other.offsets.begin());
    for (Index line = 0; line + 1 < std::ssize(lists.offsets); ++line)
        for (const Index item : lists.of(line))
            other.items[other.offsets[item + 1]++] = line;
    return other;
}

/// Disjoint trees of alternating paths, grown from all free rows at once, breadth first and on all cores.
/// BTF's search cannot be cancelled, and takes a pass for each row that stays free.
class AlternatingTrees {
public:
    AlternatingTrees(const Lists& edges, std::span<Index> columnOf, std::span<Index> rowOf,
                     std::size_t shootsPerTask)
        : edges_(edges), shootsPerTask_(shootsPerTask), columnOf_(columnOf), rowOf_(rowOf),
          cameFrom_(rowOf.size()), endOf_(columnOf.size()) {}

    /// Flips a path in each tree that reaches a free column, and returns whether any did.
    bool augment(Progress& progress) {
        seen_.assign(groupsOf<std::size_t>(rowOf_.size(), 64), 0);
        std::vector<Shoot> roots;
        for (Index i = 0; i < std::ssize(columnOf_); ++i)
            if (columnOf_[i] == none)
                endOf_[roots.emplace_back(i, i).root] = none;
        progress.report("Matching",
                        1 - static_cast<double>(roots.size()) / static_cast<double>(columnOf_.size()));
        for (std::vector<Shoot> level = roots; !level.empty();)
            level = nextLevel(level, progress);
        bool grown = false;
        for (const Shoot root : roots)
            for (Index j = endOf_[root.row]; j != none; j = std::exchange(columnOf_[cameFrom_[j]], +j)) {
                rowOf_[j] = cameFrom_[j];
                grown = true;
            }
        return grown;
    }

private:
    struct Shoot {
        Index row;
        Index root;
    };

    std::vector<Shoot> nextLevel(std::span<const Shoot> level, const Progress& progress) {
        std::vector<Shoot> next;
        std::mutex mutex;
        parallelRanges(level.size(), shootsPerTask_, [&](std::size_t begin, std::size_t end) {
            progress.check();
            std::vector<Shoot> own;
            for (const Shoot shoot : level.subspan(begin, end - begin))
                grow(shoot, own);
            const std::scoped_lock lock(mutex);
            next.insert(next.end(), own.begin(), own.end());
        });
        return next;
    }

    void grow(Shoot shoot, std::vector<Shoot>& next) {
        const std::atomic_ref end(endOf_[shoot.root]);
        for (const Index j : edges_.of(shoot.row)) {
            if (end.load(relaxed) != none)
                return;
            const std::atomic_ref word(seen_[j / 64]);
            const std::uint64_t bit = std::uint64_t{1} << j % 64;
            if ((word.load(relaxed) & bit) != 0 || (word.fetch_or(bit, relaxed) & bit) != 0)
                continue;
            cameFrom_[j] = shoot.row;
            if (rowOf_[j] == none)
                end.store(j, relaxed); // of two at once, either will do
            else
                next.emplace_back(rowOf_[j], shoot.root);
        }
    }

    const Lists& edges_;
    std::size_t shootsPerTask_;
    std::span<Index> columnOf_;
    std::span<Index> rowOf_;
    Array<Index> cameFrom_;
    Array<Index> endOf_;              ///< the free column that a root's tree has reached
    std::vector<std::uint64_t> seen_; ///< a bit for each column, so that they stay in the cache
};

/// The lines that alternating paths reach from the free ones, and the items that they pass.
std::pair<std::vector<Index>, std::vector<Index>> reachOf(const Lists& edges, std::span<const Index> itemOf,
                                                          std::span<const Index> lineOf) {
    std::vector<Index> lines;
    std::vector<Index> items;
    std::vector<bool> seen(lineOf.size());
    for (Index line = 0; line < std::ssize(itemOf); ++line)
        if (itemOf[line] == none)
            lines.push_back(line);
    for (std::size_t next = 0; next < lines.size(); ++next)
        for (const Index item : edges.of(lines[next]))
            if (!seen[item]) {
                seen[item] = true;
                lines.push_back(lineOf[items.emplace_back(item)]);
            }
    std::ranges::sort(lines);
    std::ranges::sort(items);
    return {lines, items};
}

/// The edges on the diagonal, as the columns of their rows.
std::vector<Index> diagonalMatching(const Snapshot& system, Zeros zeros, Progress& progress) {
    std::vector<Index> matches(system.shape().rows, none);
    system.visitRows([&](const auto& a) {
        parallelFor(
            std::min(a.shape().rows, a.shape().columns), 1 << 14,
            [&](std::size_t place) {
                const auto i = static_cast<Index>(place);
                if (zeros == Zeros::edges ? system.entry(i, i).has_value() : magnitude(a.valueAt(i, i)) != 0)
                    matches[i] = i;
            },
            progress, "Examining");
    });
    return matches;
}

/// Grows the matching that diagonalMatching gave, and returns the row of each column.
std::vector<Index> augmentFully(const Lists& edges, std::vector<Index>& columnOf, Index columns,
                                std::size_t shootsPerTask, Progress& progress) {
    std::vector<Index> rowOf = columnOf;
    rowOf.resize(columns, none);
    for (AlternatingTrees trees(edges, columnOf, rowOf, shootsPerTask); trees.augment(progress);) {
    }
    return rowOf;
}

} // namespace

Array<Index> componentsOf(const Snapshot& system, Progress& progress) {
    Forest forest(system.shape().rows);
    system.visitRows([&](const auto& a) {
        const auto joinRow = [&](std::size_t i) {
            const auto row = a.row(static_cast<Index>(i));
            for (Index k = 0; k < row.size; ++k)
                if (magnitude(row.value(k)) != 0)
                    forest.join(static_cast<Index>(i), row.columns[k]);
        };
        parallelFor(a.shape().rows, 16 * static_cast<std::size_t>(system.rowsPerTask()), joinRow, progress,
                    "Examining");
    });
    return std::move(forest).roots();
}

std::vector<Index> matchedColumns(const Snapshot& system, Progress& progress) {
    std::vector<Index> columnOf = diagonalMatching(system, Zeros::edges, progress);
    if (std::ranges::count(columnOf, none) > 0)
        augmentFully(columnsByRow(system, Zeros::edges, progress), columnOf, system.shape().columns,
                     columnOf.size(), progress);
    return columnOf;
}

Matching matchingOf(const Snapshot& system, Progress& progress) {
    const auto [rows, columns] = system.shape();
    const Index full = std::min(rows, columns);
    std::vector<Index> columnOf = diagonalMatching(system, Zeros::absent, progress);
    const auto rank = [&] { return rows - static_cast<Index>(std::ranges::count(columnOf, none)); };
    if (rank() == full)
        return {full, {}, {}};
    const Lists edges = columnsByRow(system, Zeros::absent, progress);
    const std::vector<Index> rowOf = augmentFully(edges, columnOf, columns, 2048, progress);
    Matching found{rank(), {}, {}};
    if (found.rank < full) {
        std::tie(found.overdetermined.rows, found.overdetermined.columns) = reachOf(edges, columnOf, rowOf);
        std::tie(found.underdetermined.columns, found.underdetermined.rows) =
            reachOf(transposed(edges, columns), rowOf, columnOf);
    }
    return found;
}

} // namespace nonzero
