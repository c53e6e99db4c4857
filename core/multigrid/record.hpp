#pragma once

#include "core/matrix/matrix.hpp"

#include <optional>

namespace nonzero::multigrid {

/// A copy of a hierarchy on the host, for looking at it: a level at a time, from the finest.
struct Record {
    struct Level {
        Matrix<float> a;
        std::optional<Matrix<float>>
            aggregates; ///< a row for each node, with an entry in its aggregate's column
    };

    std::vector<Level> levels;
};

} // namespace nonzero::multigrid
