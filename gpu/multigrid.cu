#include "core/multigrid/multigrid_definition.hpp"
#include "gpu/cuda_backend.cuh"

namespace nonzero {

template std::unique_ptr<Preconditioner<double>>
makeMultigrid(CudaBackend&, const Operator<double>&, const RowSummary&, const Nodes&, multigrid::Record*);

} // namespace nonzero
