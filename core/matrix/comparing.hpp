#pragma once

#include "core/matrix/edit.hpp"

// Comparing matrices of one shape that need not share pages.

namespace nonzero {

/// Calls visit(column, in a, in b) for each column that either row stores.
template <class A, class B, class Visit>
void forColumnsOfEither(const Row<A>& a, const Row<B>& b, Visit visit) {
    for (Index k = 0, l = 0; k < a.size || l < b.size;) {
        const bool inA = k < a.size && (l == b.size || a.columns[k] <= b.columns[l]);
        const bool inB = l < b.size && (k == a.size || b.columns[l] <= a.columns[k]);
        visit(inA ? a.columns[k] : b.columns[l], inA ? std::optional<Complex>(a.value(k)) : std::nullopt,
              inB ? std::optional<Complex>(b.value(l)) : std::nullopt);
        k += inA ? 1 : 0;
        l += inB ? 1 : 0;
    }
}

struct Differences {
    static constexpr std::int64_t mostEdits = 1'000'000;

    std::int64_t cells = 0;
    double largest = 0;
    std::vector<Edit>
        edits; ///< that turn the first matrix into the second; none if they would be over mostEdits
};

/// Whether every node that had a number still has it, so that an edit means the same nodes.
bool keepsNumbers(const Labels& before, const Labels& after);

/// Throws InputError unless the shapes are equal, and the nodes' names if both have them.
Differences compareMatrices(const Snapshot& from, const Snapshot& to,
                            Progress& progress = Progress::unwatched());

/// Of A's shape, cells and values, as 16 hexadecimal digits. It does not depend on pages, the scalar type or
/// the machine.
std::string checksumOfMatrix(const Snapshot& system);

/// The same, and of b and the nodes.
std::string checksumOfSystem(const Snapshot& system);

/// Of b and the nodes alone.
std::string checksumOfVectors(const Snapshot& system);

} // namespace nonzero
