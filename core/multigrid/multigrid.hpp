#pragma once

#include "core/analysis/row_summary.hpp"
#include "core/matrix/snapshot.hpp"
#include "core/multigrid/record.hpp"
#include "core/solve/operator.hpp"
#include "core/solve/preconditioner.hpp"

namespace nonzero {

/// One V-cycle of algebraic multigrid, in float, for a real stored matrix whose diagonal mostly has one sign.
/// Throws Unsuitable. Each backend instantiates it, from multigrid_definition.hpp, in a file of its own.
template <class Backend>
std::unique_ptr<Preconditioner<double>> makeMultigrid(Backend& backend, const Operator<double>& a,
                                                      const RowSummary& rows, const Nodes& nodes,
                                                      multigrid::Record* record = nullptr);

} // namespace nonzero
