#pragma once

#include "core/multigrid/hubs.hpp"
#include "core/multigrid/multigrid.hpp"

namespace nonzero {

template <class Backend>
std::unique_ptr<Preconditioner<double>> makeMultigrid(Backend& backend, const Operator<double>& a,
                                                      const RowSummary& rows, const Nodes& nodes,
                                                      multigrid::Record* record) {
    using namespace multigrid;
    const Source source = [&a] { return a.csr().value(); };
    const Hubs hubs = hubsOf(backend, source(), rows.longestRow);
    if (hubs.rows.empty() || (rows.longestRow <= longestAggregatedHub && rows.zeroDiagonals == 0))
        try {
            return std::make_unique<Cycle<Backend>>(backend, source, rows, nodes, record);
        } catch (const Unsuitable&) {
            if (hubs.rows.empty())
                throw;
            if (record != nullptr)
                record->levels.clear();
        }
    return std::make_unique<CycleAroundHubs<Backend>>(backend, source, hubs, rows, nodes, record);
}

} // namespace nonzero
