#pragma once

#include "core/engine/transfer.hpp"
#include "core/matrix/snapshot.hpp"
#include "core/solve/report.hpp"

namespace nonzero {

/// Row i of a graph's matrix holds the weights of the links from node i. With probability `damping` a surfer
/// follows a link, or from a node that has none, goes anywhere; else it jumps to a node, in proportion to b.
struct RankOptions {
    double damping = 0.85;
    double tolerance = 1e-8; ///< of the ranks, in the 1-norm

    friend bool operator==(const RankOptions&, const RankOptions&) = default;
};

struct Ranking {
    Transfer transfer;
    Report report; ///< its iterations are products, and its residual a bound on the error in the 1-norm
    Dense ranks;   ///< they sum to 1
};

/// Throws InputError unless it is from 0 to 0.9999.
double parseRankDamping(std::string_view text);

/// "BiCGSTAB and power iteration, 21 products, error below 3.1e-09"
std::string describeRanking(const Report& report);

/// Throws InputError unless it is real and square.
void requireGraph(const Snapshot& graph);

/// For each of these nodes, the weight of its links, or -1 if that is 0. Throws InputError for a negative
/// weight.
Array<double> outflowsOf(const Snapshot& graph, std::span<const Index> nodes);

/// b, unless that came with the matrix and so was meant for a solve. Without values, all nodes are alike.
PagedVector personalisationOf(const Snapshot& graph);

/// The nodes that no link leaves or reaches.
Index countIsolated(const Snapshot& graph);

/// b, scaled to sum to 1. Throws InputError if it has a negative value, or only zeros.
Array<double> jumpsOf(const PagedVector& b);

/// Scales them to sum to 1.
void normalise(Array<double>& ranks);

} // namespace nonzero
