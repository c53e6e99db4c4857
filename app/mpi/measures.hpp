#pragma once

#include "app/mpi/spread_system.hpp"
#include "core/solve/attempt.hpp"

// Questions about a system and an x, which all ranks ask at once.

namespace nonzero::mpi {

inline double normOf(Vec v) {
    return resultOf<double>(VecNorm, v, NORM_2);
}

/// By comparing A u with Aᵀu for a random u.
inline bool isSymmetric(const SpreadSystem& system) {
    const auto u = system.newVector();
    const auto image = system.newVector();
    check(VecSetRandom(u.get(), nullptr));
    check(MatMultTranspose(system.a(), u.get(), image.get()));
    const double size = normOf(image.get());
    check(VecScale(image.get(), -1));
    check(MatMultAdd(system.a(), u.get(), image.get(), image.get()));
    return normOf(image.get()) <= 1e-12 * size;
}

inline bool hasZeroOnDiagonal(const SpreadSystem& system) {
    const auto diagonal = system.newVector();
    check(MatGetDiagonal(system.a(), diagonal.get()));
    check(VecAbs(diagonal.get()));
    return resultOf<double>(VecMin, diagonal.get(), nullptr) == 0;
}

struct Residual {
    double relative;
    double excess; ///< by what factor it misses "solved"
};

/// Leaves b - A x in r.
inline Residual measure(const SpreadSystem& system, Vec x, Vec r, double rtol) {
    check(MatResidual(system.a(), system.b(), x, r));
    const auto scales = system.newVector();
    const auto scaled = system.newVector();
    check(MatGetRowMaxAbs(system.a(), scales.get(), nullptr));
    withValues(scales.get(), [](std::span<double> largest) { std::ranges::replace(largest, 0.0, 1.0); });
    const auto scaledNorm = [&](Vec v) {
        check(VecPointwiseDivide(scaled.get(), v, scales.get()));
        return normOf(scaled.get());
    };
    const auto ratio = [](double part, double whole) { return part == 0 ? 0 : part / whole; };
    const double relative = ratio(normOf(r), normOf(system.b()));
    const double rowwise = ratio(scaledNorm(r), scaledNorm(system.b()));
    return {relative, isFinite(relative + rowwise) ? std::max(relative, rowwise / Attempt::scaledSlack) / rtol
                                                   : HUGE_VAL};
}

/// ‖r‖ / ‖ |A| |x| + |b| ‖
inline double backwardError(const SpreadSystem& system, Vec x, Vec r) {
    const auto terms = made<Mat>(MatDuplicate, system.a(), MAT_COPY_VALUES);
    const auto sums = system.newVector();
    const auto sizes = system.newVector();
    check(MatDiagonalScale(terms.get(), nullptr, x));
    check(MatGetRowSumAbs(terms.get(), sums.get()));
    check(VecPointwiseMaxAbs(sizes.get(), system.b(), system.b()));
    check(VecAXPY(sums.get(), 1, sizes.get()));
    return normOf(r) / normOf(sums.get());
}

} // namespace nonzero::mpi
