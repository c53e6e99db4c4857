#include "core/study/levels.hpp"

#include "core/cpu/cpu_backend.hpp"
#include "core/engine/stored_matrix.hpp"
#include "core/multigrid/multigrid.hpp"

#include "core/analysis/facts.hpp"

namespace nonzero {

std::vector<MultigridLevel> multigridLevels(const Snapshot& system, Progress& progress) try {
    if (system.complex() || !system.shape().square())
        throw Unsuitable(system.complex() ? "it is complex" : "it is not square");
    CpuBackend backend;
    StoredMatrix<CpuBackend, double> a(backend, matrixOf<double>(system));
    a.storeValues();
    const RowSummary rows = computeFacts(system, progress).rows;
    multigrid::Record record;
    backend.interruptibly([&] { progress.report("Coarsening", 0.5); },
                          [&] { makeMultigrid(backend, a, rows, system.nodes(), &record); });

    std::vector<Index> nodes(system.shape().rows);
    for (Index i = 0; i < system.shape().rows; ++i)
        nodes[i] = i / system.nodes().blockSize;
    std::vector<MultigridLevel> levels;
    for (const auto& [matrix, aggregates] : record.levels) {
        levels.push_back({std::make_shared<const Snapshot>(Matrix<double>(matrix)), nodes});
        if (const auto* const joined = aggregates ? &*aggregates : nullptr)
            for (Index& node : nodes)
                node = node >= 0 && joined->row(node).size > 0 ? joined->row(node).columns[0] : -1;
    }
    return levels;
} catch (const Unsuitable& reason) {
    throw InputError(std::string("multigrid does not suit this matrix: ") + reason.what());
}

} // namespace nonzero
