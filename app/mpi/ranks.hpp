#pragma once

#include "core/base/error.hpp"

#include <petscksp.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

// PETSc's handles and statuses as C++, and what all ranks must agree on.

namespace nonzero::mpi {

static_assert(std::is_same_v<PetscScalar, double>, "nonzero-mpi needs a PETSc of real doubles");

/// Throws std::runtime_error with PETSc's message. That may happen on one rank alone.
inline void check(PetscErrorCode status) {
    if (status == PETSC_SUCCESS)
        return;
    const char* kind = nullptr;
    const char* cause = nullptr;
    (void)PetscErrorMessage(status, &kind, &cause);
    throw std::runtime_error(std::string("PETSc: ") + (cause != nullptr && *cause != '\0' ? cause : kind));
}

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

inline void finishAssembly(Mat a) {
    check(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
    check(MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY));
}

inline int ownRank() {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

inline int rankCount() {
    int count = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return count;
}

inline std::int64_t combined(std::int64_t own, MPI_Op operation) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_INT64_T, operation, MPI_COMM_WORLD);
    return own;
}

inline bool onAnyRank(bool here) {
    return combined(here ? 1 : 0, MPI_MAX) > 0;
}

/// If `work` throws InputError on any rank, all throw the first such. It must not wait for other ranks.
inline void together(const std::function<void()>& work) {
    std::string message;
    try {
        work();
    } catch (const InputError& error) {
        message = error.what();
    }
    const auto first = static_cast<int>(combined(message.empty() ? rankCount() : ownRank(), MPI_MIN));
    if (first == rankCount())
        return;
    message.resize(combined(ownRank() == first ? std::ssize(message) : 0, MPI_MAX));
    MPI_Bcast(message.data(), static_cast<int>(message.size()), MPI_CHAR, first, MPI_COMM_WORLD);
    throw InputError(message);
}

/// The same, for work that has a result.
template <class Work>
auto agreed(Work work) {
    std::optional<decltype(work())> result;
    together([&] { result = work(); });
    return std::move(result).value();
}

} // namespace nonzero::mpi
