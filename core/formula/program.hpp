#pragma once

#include "core/base/scalar.hpp"
#include "core/formula/operations.hpp"

#include <array>
#include <vector>

namespace nonzero::formula {

/// A formula gives the same number of terms for each *line*: each column, or each row. Term k of a line lies
/// at some *place* across it.
struct Terms {
    static constexpr int capacity = 128;

    int count = 0;
    std::array<Index, capacity> line;
    std::array<Index, capacity> k;
    std::array<Index, capacity> place;
    std::array<double, capacity> value;
};

enum class Source : std::uint8_t { line, k, place, constant, parameter, operation, table };

struct Node {
    Source source = Source::constant;
    double constant = 0;
    std::size_t parameter = 0; ///< or where its values begin in the table
    const Operation* operation = nullptr;
    std::array<std::size_t, 3> operands{}; ///< earlier nodes; those past the arity repeat the first
    unsigned varies = 0;                   ///< a bit for each of line, k and place that it depends on

    static constexpr unsigned bit(Source variable) { return 1U << static_cast<unsigned>(variable); }
};

/// An expression as straight code, whose last node is the result. No text of the user's is left in it. Any
/// thread may evaluate it.
struct Program {
    std::vector<Node> nodes;
    std::vector<double> table = {}; // NOLINT(readability-redundant-member-init)

    [[nodiscard]] bool empty() const { return nodes.empty(); }
    [[nodiscard]] bool exact() const;
    [[nodiscard]] bool uses(std::size_t parameter) const;

    /// The largest parts that depend on k at most, as long as tables of them stay small.
    [[nodiscard]] std::vector<std::size_t> partsToTabulate(Index termsEach) const;

    /// The same function of line, k and place, which reads those parts from its table.
    [[nodiscard]] Program tabulated(std::span<const double> parameters, Index termsEach) const;

    /// Writes `terms.value`.
    void evaluate(std::span<const double> parameters, Terms& terms) const;

    /// For one that depends on no variable.
    [[nodiscard]] double evaluate(std::span<const double> parameters) const;
};

} // namespace nonzero::formula
