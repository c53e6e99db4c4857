#pragma once

#include "core/base/memory.hpp"
#include "core/engine/dense_transfer.hpp"
#include "core/engine/device_matrix.hpp"
#include "core/engine/engine.hpp"
#include "core/product/timing.hpp"

// Products outside a solve, and their times.

namespace nonzero {

/// Overwrites y.
template <class S>
ProductTiming timeProduct(Device& device, Multiplier<S>& a, const S* x, S* y, Index vectors) {
    const double seconds = secondsEach(device, [&] { a.applyToColumns(x, y, vectors); });
    const Footprint footprint = a.footprint();
    const Shape shape = a.shape();
    return {a.format(), footprint.kernel, seconds,
            footprint.bytes + (static_cast<std::size_t>(shape.rows) + shape.columns) * vectors * sizeof(S)};
}

template <class S>
struct Conjugate {
    S* values;
    NZ_SHARED void operator()(Index i) const { values[i] = conjugate(values[i]); }
};

/// The time is that of a group of up to eight vectors, scaled to all of them.
template <class Backend, class S>
Product multiplyOn(Backend& backend, DeviceMatrix<S>& matrix, const Dense& vectors,
                   const ProductOptions& options) {
    using HostScalar = std::conditional_t<isComplex<S>, Complex, double>;
    Multiplier<S>& a = matrix.products(options.transpose);
    const auto inputs = static_cast<std::size_t>(a.shape().columns);
    const auto outputs = static_cast<std::size_t>(a.shape().rows);
    const Index all = vectors.shape.columns;
    const Index group = matrix.csr() ? std::min(all, 8) : 1;
    requireMemory(outputs * all * (sizeof(S) + sizeof(HostScalar)), "the product");
    Array<S> result(outputs * all);
    const auto x = matrix.withRoom([&] { return Buffer<S>(backend, inputs * group); });
    const auto y = matrix.withRoom([&] { return Buffer<S>(backend, outputs * group); });
    const double choosing = secondsEach(backend, [&] { a.prepare(options.format, HUGE_VAL, group); }, 1);

    const auto conjugateIfTransposing = [&](S* values, std::size_t size) { // Aᵀx = conj(Aᴴ conj(x))
        if (isComplex<S> && options.transpose)
            backend.forEach(static_cast<Index>(size), Conjugate<S>{values});
    };
    for (Index first = 0; first < all; first += group) {
        const Index count = std::min(group, all - first);
        for (Index k = 0; k < count; ++k) {
            uploadColumn(backend, x.data() + k * inputs, vectors, first + k);
            conjugateIfTransposing(x.data() + k * inputs, inputs);
        }
        a.applyToColumns(x.data(), y.data(), count);
        for (Index k = 0; k < count; ++k)
            conjugateIfTransposing(y.data() + k * outputs, outputs);
        download(backend, result.data() + outputs * first, y.data(), outputs * count);
    }
    ProductTiming timing = timeProduct(backend, a, x.data(), y.data(), group);
    timing.seconds *= static_cast<double>(all) / group;
    timing.bytes = timing.bytes * all / group;
    return {{{a.shape().rows, all}, Array<HostScalar>(result.begin(), result.end())}, timing, choosing};
}

} // namespace nonzero
