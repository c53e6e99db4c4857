#pragma once

#include "core/lab/lab.hpp"
#include "core/lab/textbook.hpp"
#include "core/lab/update_curves.hpp"

namespace nonzero {

/// In GB/s, between arrays that are too large for the cache.
template <class Backend>
double copySpeedOf(Backend& backend) {
    const auto count = static_cast<Index>(
        std::min({std::size_t{512} << 20, 16 * backend.cacheBytes(), backend.bytesLeft() / 4}) /
        sizeof(Complex));
    const auto from = filled(backend, count, Complex(1, 2));
    const Buffer<Complex> to(backend, count);
    const auto copy = [&] { backend.forEach(count, Copy<Complex>{to.data(), from.data()}); };
    return 2 * static_cast<double>(from.bytes()) / spreadOf(backend, copy).median / 1e9;
}

/// The backend gives libraryEntrants, of which the first is the plain CSR that conversions have to beat.
template <class Backend, class S>
Comparison compareKernels(Backend& backend, const StoredMatrix<Backend, S>& matrix, const Announce& announce,
                          std::vector<Entrant<S>> formulas) {
    const CsrView<S> master = matrix.master().view();
    const auto ones = filled(backend, master.values == nullptr ? master.entries : 0, S{1});
    CsrView<S> a = master; // the others' kernels need values
    a.values = master.values != nullptr ? master.values : ones.data();
    std::vector<Entrant<S>> entrants = libraryEntrants(backend, a);
    std::ranges::move(textbook::entrants(backend, a), std::back_inserter(entrants));
    for (const auto& format : productFormats)
        if (format.id > (Backend::mostLanes > 1 ? ProductFormat::csr : ProductFormat::rows))
            entrants.push_back({format.name, Origin::ours,
                                [&] {
                                    return Converted<S>::of(
                                        Formats<Backend, S>::make(backend, master, format.id).storage);
                                },
                                format.id});
    const bool computed = !formulas.empty();
    std::ranges::move(formulas, std::back_inserter(entrants));

    Comparison found;
    announce("measuring the memory", 0);
    found.copySpeed = copySpeedOf(backend);
    {
        Trial<S> trial(backend, matrix.host(), computed ? 1e-10 : 0);
        for (const Entrant<S>& entrant : entrants) {
            announce("timing " + entrant.name,
                     0.8 * static_cast<double>(found.kernels.size()) / static_cast<double>(entrants.size()));
            KernelResult& result = found.kernels.emplace_back(trial.run(entrant));
            const double saved = found.kernels[0].seconds - result.seconds;
            result.shareOfCopySpeed = result.gigabytesPerSecond / found.copySpeed;
            if (found.kernels.size() > 1)
                result.repaidAfter = saved > 0 ? std::ceil(result.conversionSeconds / saved) : HUGE_VAL;
        }
    }
    if (!computed)
        timeUpdates(backend, matrix, announce, found);
    backend.returnUnused();
    return found;
}

} // namespace nonzero
