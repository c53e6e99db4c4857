#pragma once

#include "core/base/parallel.hpp"
#include "core/matrix/snapshot.hpp"

#include <numeric>

// Plain vector algebra on the host, for analyses that leave the device to the solves.

namespace nonzero::host {

inline constexpr std::size_t grain = 1 << 15;

template <class S>
Array<S> valuesOf(Dense dense) {
    if (auto* const own = std::get_if<Array<S>>(&dense.values))
        return std::move(*own);
    Array<S> converted(dense.shape.rows);
    for (std::size_t i = 0; i < converted.size(); ++i)
        converted[i] = scalarCast<S>(dense[i]);
    return converted;
}

/// uᴴv
template <class S>
S dot(const Array<S>& u, const Array<S>& v) {
    std::vector<S> sums(groupsOf(u.size(), grain));
    parallelRanges(u.size(), grain, [&](std::size_t begin, std::size_t end) {
        S sum = 0;
        for (std::size_t i = begin; i < end; ++i)
            sum += conjugate(u[i]) * v[i];
        sums[begin / grain] = sum;
    });
    return std::accumulate(sums.begin(), sums.end(), S{0});
}

template <class S>
double norm(const Array<S>& v) {
    return std::sqrt(realPart(dot(v, v)));
}

/// v = keep · v + factor · u
template <class S>
void combine(double keep, Array<S>& v, S factor, const Array<S>& u) {
    parallelRanges(v.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            v[i] = keep * v[i] + factor * u[i];
    });
}

template <class S>
void scale(Array<S>& v, double factor) {
    combine(factor, v, S{0}, v);
}

/// A x. S is the system's scalar type.
template <class S>
Array<S> product(const Snapshot& system, const Array<S>& x) {
    Array<S> y(system.shape().rows);
    system.visitRows([&](const auto& a) {
        parallelRanges(y.size(), 4 * static_cast<std::size_t>(system.rowsPerTask()),
                       [&](std::size_t begin, std::size_t end) {
                           for (std::size_t i = begin; i < end; ++i) {
                               const auto row = a.row(static_cast<Index>(i));
                               S sum = 0;
                               for (Index k = 0; k < row.size; ++k)
                                   sum += scalarCast<S>(row.value(k)) * x[row.columns[k]];
                               y[i] = sum;
                           }
                       });
    });
    return y;
}

} // namespace nonzero::host
