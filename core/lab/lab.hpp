#pragma once

#include "core/engine/stored_matrix.hpp"
#include "core/lab/trial.hpp"

namespace nonzero {

/// The kernel lab: checks and times every product kernel on this matrix, and every way to send an edit. Each
/// backend instantiates it, from lab_definition.hpp, in a file of its own. `formulas` compute the entries
/// that `matrix` stores.
template <class Backend, class S>
Comparison compareKernels(Backend& backend, const StoredMatrix<Backend, S>& matrix, const Announce& announce,
                          std::vector<Entrant<S>> formulas = {});

} // namespace nonzero
