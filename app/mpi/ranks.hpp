#pragma once

#include <petscksp.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>

// PETSc's handles and statuses as C++, and what all ranks must agree on.

namespace nonzero::mpi {

static_assert(std::is_same_v<PetscScalar, double>, "nonzero-mpi needs a PETSc of real doubles");

/// Throws std::runtime_error with PETSc's message. That may happen on one rank alone.
void check(PetscErrorCode status);

struct Destroy {
    void operator()(void* handle) const { (void)PetscObjectDestroy(reinterpret_cast<PetscObject*>(&handle)); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy>;

/// Calls a function whose last parameter receives its result.
template <class Result, class Function, class... Arguments>
Result resultOf(Function function, Arguments... arguments) {
    Result result{};
    check(function(arguments..., &result));
    return result;
}

template <class Handle, class Function, class... Arguments>
Owned<Handle> made(Function function, Arguments... arguments) {
    return Owned<Handle>(resultOf<Handle>(function, arguments...));
}

/// Calls use(values) with this rank's part.
template <class Use>
void withValues(Vec vector, Use use) {
    auto* values = resultOf<double*>(VecGetArray, vector);
    use(std::span(values, resultOf<PetscInt>(VecGetLocalSize, vector)));
    check(VecRestoreArray(vector, &values));
}

/// Calls use(columns, values) with one of this rank's rows.
template <class Use>
void withRow(Mat a, PetscInt row, Use use) {
    PetscInt size = 0;
    const PetscInt* columns = nullptr;
    const double* values = nullptr;
    check(MatGetRow(a, row, &size, &columns, &values));
    use(std::span(columns, size), std::span(values, size));
    check(MatRestoreRow(a, row, &size, &columns, &values));
}

inline void finishAssembly(Mat a) {
    check(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
    check(MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY));
}

int ownRank();
int rankCount();
double combined(double own, MPI_Op operation);
inline bool onAnyRank(bool here) {
    return combined(here ? 1 : 0, MPI_MAX) > 0;
}

/// If `work` throws InputError on any rank, all throw the first such. It must not wait for other ranks.
void together(const std::function<void()>& work);

/// The same, for work that has a result.
template <class Work>
auto agreed(Work work) {
    std::optional<decltype(work())> result;
    together([&] { result = work(); });
    return std::move(result).value();
}

} // namespace nonzero::mpi
