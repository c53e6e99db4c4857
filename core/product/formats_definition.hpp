#pragma once

#include "core/product/formats.hpp"
#include "core/product/panels.hpp"
#include "core/product/rows.hpp"
#include "core/product/sliced.hpp"
#include "core/product/stencil.hpp"
#include "core/product/timing.hpp"
#include "core/product/windows.hpp"

namespace nonzero {

template <class Backend, class S>
Formatted<S> Formats<Backend, S>::plain(Backend& backend, CsrView<S> master) {
    return {ProductFormat::csr, plainStorage(backend, master)};
}

template <class Backend, class S>
Formatted<S> Formats<Backend, S>::make(Backend& backend, CsrView<S> master, ProductFormat format,
                                       Index vectors) {
    if (format == ProductFormat::csr)
        return plain(backend, master);
    const Survey survey = surveyOf(backend, master);
    return format == ProductFormat::automatic ? fastest(backend, master, survey, vectors)
                                              : build(backend, master, format, survey, vectors);
}

template <class Backend, class S>
Formatted<S> Formats<Backend, S>::likely(Backend& backend, CsrView<S> master) {
    constexpr Index fillsTheDevice = 200'000; // rows
    const bool large = master.shape.rows >= fillsTheDevice;
    const Survey survey = large ? surveyOf(backend, master) : Survey();
    const bool grid = survey.repeatedPatterns >= 0.8;
    try {
        if (grid || (large && Backend::mostLanes > 1))
            return build(backend, master, grid ? ProductFormat::stencil : ProductFormat::sliced, survey, 1);
    } catch (const Declined&) {
        return build(backend, master, ProductFormat::rows, survey, 1);
    }
    return build(backend, master, ProductFormat::rows, survey, 1);
}

template <class Backend, class S>
Formatted<S> Formats<Backend, S>::build(Backend& backend, CsrView<S> master, ProductFormat format,
                                        const Survey& survey, Index vectors) try {
    using Unpacked = rows::Unpacked<Backend, S>;
    if (format == ProductFormat::rows)
        return {format, std::make_unique<Unpacked>(
                            backend, master, Lanes::forProduct(master, survey.longestRow, Backend::mostLanes),
                            "CSR, fused")};
    if (master.shape.rows > std::numeric_limits<Index>::max() - sliced::windowRows)
        throw Declined("it has too many rows");
    if constexpr (isComplex<S>) {
        throw Declined("it holds real values only");
    } else {
        if (format == ProductFormat::sliced)
            return {format, std::make_unique<sliced::Packed<Backend, S>>(backend, master)};
        if (format == ProductFormat::panels)
            return {format, std::make_unique<panels::Packed<Backend, S>>(
                                backend, master, survey,
                                panels::planFor(master, survey, vectors, backend.cacheBytes()))};
        if (format == ProductFormat::windows)
            return {format, std::make_unique<windows::Packed<Backend, S>>(backend, master, survey, vectors)};
        if (survey.repeatedRows >= std::max(0.8, survey.repeatedPatterns - 0.05))
            return {format, std::make_unique<stencil::Packed<Backend, S, stencil::SharedTerms<S>>>(
                                backend, master, survey)};
        return {format, std::make_unique<stencil::Packed<Backend, S, stencil::StoredTerms<S>>>(
                            backend, master, survey)};
    }
} catch (const OutOfDeviceMemory& error) {
    throw Declined(error.what());
}

template <class Backend, class S>
Formatted<S> Formats<Backend, S>::fastest(Backend& backend, CsrView<S> master, const Survey& survey,
                                          Index vectors) {
    const auto size = [&](Index length) { return static_cast<std::size_t>(length) * vectors; };
    const bool byLibrary = master.values != nullptr || Backend::mostLanes == 1;
    Formatted<S> best =
        byLibrary ? plain(backend, master) : build(backend, master, ProductFormat::rows, survey, vectors);
    try {
        const Buffer<S> x(backend, size(master.shape.columns));
        const Buffer<S> y(backend, size(master.shape.rows));
        for (Index k = 0; k < vectors; ++k)
            backend.forEach(master.shape.columns, Fill<S>{x.data() + k * x.size() / vectors, 1});
        double lowest = HUGE_VAL;
        const auto costOf = [&](Storage<S>& storage, bool launchesMore, bool fuses) {
            return costInSolve(
                backend, [&] { storage.applyToColumns(x.data(), y.data(), vectors); },
                {storage.footprint().bytes, launchesMore, fuses}, lowest);
        };
        lowest = costOf(*best.storage, Backend::mostLanes > 1 && !isComplex<S> && byLibrary, false);
        for (const auto& alternatives : shortlist(survey, master.entries, vectors, Backend::mostLanes))
            for (const ProductFormat format : alternatives)
                try {
                    Formatted<S> candidate = build(backend, master, format, survey, vectors);
                    const bool fuses = format != ProductFormat::panels && format != ProductFormat::windows;
                    if (const double cost = costOf(*candidate.storage, false, fuses); cost < lowest) {
                        lowest = cost;
                        best = std::move(candidate);
                    }
                    break;
                } catch (const Declined&) {
                    continue;
                }
    } catch (const OutOfDeviceMemory&) {
        return best;
    }
    return best;
}

} // namespace nonzero
