#include "core/cpu/cpu_backend.hpp"
#include "core/lab/lab_definition.hpp"

namespace nonzero {

template <class S>
// NOLINTNEXTLINE(misc-use-anonymous-namespace): it is found through its arguments
static std::vector<Entrant<S>> libraryEntrants(CpuBackend& backend, CsrView<S> a) {
    const auto plain = [&backend, a] {
        return Converted<S>::of(Formats<CpuBackend, S>::plain(backend, a).storage);
    };
    return {{"CSR", Origin::ours, plain, ProductFormat::csr}};
}

template Comparison compareKernels(CpuBackend&, const StoredMatrix<CpuBackend, double>&, const Announce&,
                                   std::vector<Entrant<double>>);
template Comparison compareKernels(CpuBackend&, const StoredMatrix<CpuBackend, Complex>&, const Announce&,
                                   std::vector<Entrant<Complex>>);

} // namespace nonzero
