#pragma once

#include "core/matrix/adjustments.hpp"

namespace nonzero {

/// The unknowns of a run of pins, each once, where it first came and with its last value.
class PinRun {
public:
    std::vector<Adjustments::Pin> pins; ///< with no diagonal or couplings yet

    explicit PinRun(std::span<const Edit> edits);

    /// The unknown's place in `pins`, or -1.
    [[nodiscard]] Index turnOf(Index unknown) const {
        return hull_.contains(unknown) ? turns_[unknown - hull_.begin] : -1;
    }

    /// The entries of each pin's column, in the rows that are not pinned here.
    std::vector<Adjustments::Column> columnsIn(const AnyMatrix& matrix, Progress& progress) const;

    /// What zeroes their rows and columns, and then sets their diagonals.
    [[nodiscard]] std::vector<Edit> clearing(Range all) const;

private:
    Range hull_;
    std::vector<Index> turns_;
};

} // namespace nonzero
