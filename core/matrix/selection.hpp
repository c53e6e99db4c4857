#pragma once

#include "core/matrix/formula.hpp"
#include "core/matrix/index_list.hpp"
#include "core/matrix/snapshot.hpp"

namespace nonzero {

/// Whether the mirror images of entries are taken too, and as what.
enum class Mirror : std::uint8_t { none, conjugate, equal };

template <class S>
S imageOf(S value, Mirror mirror) {
    return mirror == Mirror::conjugate ? conjugate(value) : value;
}

// NOLINTBEGIN(readability-redundant-member-init): GCC wants them where a list leaves a member out
/// Narrows a block to some of its stored entries.
struct Filter {
    IndexList rows = {};
    IndexList columns = {};
    std::string condition = {}; ///< a Formula that is not 0 for them
    Mirror mirror = Mirror::none;

    [[nodiscard]] bool mirrored() const { return mirror != Mirror::none; }

    friend bool operator==(const Filter&, const Filter&) = default;
};
// NOLINTEND(readability-redundant-member-init)

/// Tells which entries a block and a filter take. One thread at a time may use it.
class Matcher {
public:
    enum class Hit : std::uint8_t { none, itself, image };

    /// Throws InputError if the condition is faulty.
    Matcher(Block block, const Filter& filter, bool complexMatrix);

    [[nodiscard]] bool mayTake(Block part) const;

    /// Calls visit(k, hit) for the entries of row i that are taken.
    template <class S, class Visit>
    void forEntries(Index i, const Row<S>& row, Visit visit) {
        const Range columns = columnsIn(i);
        for (Index k = row.lowerBound(columns.begin); k < row.size && row.columns[k] < columns.end; ++k)
            if (const Hit hit = plain_ ? Hit::itself : hitOf(i, row.columns[k], row.value(k));
                hit != Hit::none)
                visit(k, hit);
    }

private:
    [[nodiscard]] Range columnsIn(Index row) const;
    bool takes(Index row, Index column, Complex value);
    Hit hitOf(Index row, Index column, Complex value);

    Block block_;
    const Filter& filter_;
    bool plain_;
    std::optional<Formula> condition_;
};

struct Cell {
    Index row;
    Index column;

    friend auto operator<=>(Cell, Cell) = default;
};

struct Found {
    std::vector<Cell> first; ///< row by row
    std::int64_t count = 0;
};

/// Counts the stored entries that are taken, and lists up to `most`. Throws InputError.
Found findEntries(const Snapshot& system, Block block, const Filter& filter, std::size_t most,
                  Progress& progress = Progress::unwatched());

} // namespace nonzero
