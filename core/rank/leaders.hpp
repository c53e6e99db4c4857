#pragma once

#include "core/matrix/snapshot.hpp"

namespace nonzero {

/// Ranks that agree to six digits share a place. Places count from 1.
struct Standing {
    Index node;
    double rank;
    Index place;
    double rankBefore;
    Index placeBefore;
};

/// The `count` nodes of highest rank. `before` may be `ranks` itself.
std::vector<Standing> leadersOf(const Dense& ranks, const Dense& before, Index count);

/// Those whose rank has changed most, of all that have changed by more than `noise`.
std::vector<Standing> moversOf(const Dense& ranks, const Dense& before, Index count, double noise);

/// Its name, or else its number as the file counts.
std::string idOf(const Snapshot& graph, Index node, Index base);

/// The other way. Throws InputError.
Index nodeOf(const Snapshot& graph, const std::string& id, Index base);

} // namespace nonzero
