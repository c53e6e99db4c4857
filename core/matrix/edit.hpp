#pragma once

#include "core/base/named.hpp"
#include "core/matrix/selection.hpp"

#include <array>

namespace nonzero {

enum class Verb : std::uint8_t {
    set,
    add,
    scale,
    scaleDiagonal,
    scaleCouplings,
    formula,
    remove,
    stamp, // these change A alone
    pin,
    setB,
    parameter,
    store,
    equilibrate,
    flatten,
    rhs,
    coordinates,
    blockSize // and these may read a file, so applyStep knows them
};

inline constexpr auto verbs = std::to_array<Choice<Verb>>({
    {Verb::set, "set", "set"},
    {Verb::add, "add", "add"},
    {Verb::scale, "scale", "everything"},
    {Verb::scaleDiagonal, "scale-diagonal", "the diagonal"},
    {Verb::scaleCouplings, "scale-couplings", "the couplings"}, // and the diagonal, so as to keep row sums
    {Verb::formula, "formula", "formula"},
    {Verb::remove, "remove", "remove"},
    {Verb::stamp, "stamp", "stamp"},
    {Verb::pin, "pin", "pin"},
    {Verb::setB, "set-b", "set b"},
    {Verb::parameter, "parameter", "parameter"},
    {Verb::store, "store", "store as a matrix"},
    {Verb::equilibrate, "equilibrate", "equilibrate"},
    {Verb::flatten, "flatten", "flatten"}, // forgets the Adjustments
    {Verb::rhs, "rhs", "b"},
    {Verb::coordinates, "coordinates", "coordinates"},
    {Verb::blockSize, "block-size", "block size"},
});

// NOLINTBEGIN(readability-redundant-member-init): GCC wants them where a list leaves a member out
/// An operation, most often on the stored entries of a block.
struct Edit {
    Verb verb = Verb::set;
    Block block;
    Complex operand = 0;
    bool creates = false; ///< the block is one cell, which is stored first if it is absent
    Filter filter = {};
    std::string text = {}; ///< a Formula, a parameter's name, or the source of b or of the coordinates

    static Edit ofCell(Verb verb, Index row, Index column, Complex operand) {
        return {verb, {{row, row + 1}, {column, column + 1}}, operand, true};
    }
    static Edit ofText(Verb verb, std::string text) {
        return {verb, {{0, 1}, {0, 1}}, 0, false, {}, std::move(text)};
    }
    static Edit ofParameter(std::string name, double value) {
        return {Verb::parameter, {{0, 1}, {0, 1}}, value, false, {}, std::move(name)};
    }
    static Edit ofBlockSize(Index size) { return {Verb::blockSize, {{0, 1}, {0, 1}}, size}; }

    [[nodiscard]] bool changesOnlyA() const { return verb <= Verb::stamp; }
    friend bool operator==(const Edit&, const Edit&) = default;
};
// NOLINTEND(readability-redundant-member-init)

/// The name, or its ending, of a right-hand side that no rule or file gives any more.
inline constexpr const char* editedRightHandSide = "edited";

/// Throws InputError if the block is empty or reaches outside the shape.
void requireInside(Block block, Shape shape);

/// The same, and if the edit needs a square matrix.
void requireFitting(const Edit& edit, Shape shape);

/// Changes `matrix` at the cost of the rows touched; a complex operand makes it complex. A run of single
/// cells costs each of its pages once. Throws InputError if a value would not be finite, after which `matrix`
/// should be dropped.
void applyEdits(AnyMatrix& matrix, std::span<const Edit> edits, Progress& progress = Progress::unwatched());

inline void applyEdit(AnyMatrix& matrix, const Edit& edit, Progress& progress = Progress::unwatched()) {
    applyEdits(matrix, {&edit, 1}, progress);
}

/// The matrix, to be edited. Throws InputError for a formula.
AnyMatrix editableMatrix(const Snapshot& system);

/// For any edit that reads no file.
Snapshot edited(const Snapshot& snapshot, const Edit& edit, Progress& progress = Progress::unwatched());

/// The edits, each followed or widened by what keeps a Hermitian or symmetric matrix so. Of a pair of cells
/// that are both named, the later one counts.
std::vector<Edit> keptSymmetric(std::span<const Edit> edits, Mirror mirror = Mirror::conjugate);

} // namespace nonzero
