#include "app/mpi/measures.hpp"

#include "core/solve/attempt.hpp"

namespace nonzero::mpi {
namespace {

double normOf(Vec v) {
    return resultOf<double>(VecNorm, v, NORM_2);
}

Owned<Vec> magnitudesOf(Vec v) {
    auto sizes = made<Vec>(VecDuplicate, v);
    check(VecCopy(v, sizes.get()));
    check(VecAbs(sizes.get()));
    return sizes;
}

} // namespace

/// By comparing A u with Aᵀu for a random u.
bool isSymmetric(const SpreadSystem& system) {
    const auto u = made<Vec>(VecDuplicate, system.b());
    const auto image = made<Vec>(VecDuplicate, system.b());
    check(VecSetRandom(u.get(), nullptr));
    check(MatMultTranspose(system.a(), u.get(), image.get()));
    const double size = normOf(image.get());
    check(VecScale(image.get(), -1));
    check(MatMultAdd(system.a(), u.get(), image.get(), image.get()));
    return normOf(image.get()) <= 1e-12 * size;
}

bool hasZeroOnDiagonal(const SpreadSystem& system) {
    const auto diagonal = made<Vec>(VecDuplicate, system.b());
    check(MatGetDiagonal(system.a(), diagonal.get()));
    check(VecAbs(diagonal.get()));
    return resultOf<double>(VecMin, diagonal.get(), nullptr) == 0;
}

Residual measure(const SpreadSystem& system, Vec x, Vec r, double rtol) {
    check(MatResidual(system.a(), system.b(), x, r));
    const auto scales = made<Vec>(VecDuplicate, x);
    const auto scaled = made<Vec>(VecDuplicate, x);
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

double backwardError(const SpreadSystem& system, Vec x, Vec r) {
    const auto sizes = made<Mat>(MatDuplicate, system.a(), MAT_SHARE_NONZERO_PATTERN);
    for (PetscInt i = system.ownRows().begin; i < system.ownRows().end; ++i)
        withRow(system.a(), i, [&](std::span<const PetscInt> columns, std::span<const double> values) {
            for (std::size_t k = 0; k < columns.size(); ++k)
                check(MatSetValue(sizes.get(), i, columns[k], std::fabs(values[k]), INSERT_VALUES));
        });
    finishAssembly(sizes.get());
    const auto terms = magnitudesOf(system.b());
    check(MatMultAdd(sizes.get(), magnitudesOf(x).get(), terms.get(), terms.get()));
    return normOf(r) / normOf(terms.get());
}

} // namespace nonzero::mpi
