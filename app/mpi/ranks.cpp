#include "app/mpi/ranks.hpp"

#include "core/base/error.hpp"

#include <string>

namespace nonzero::mpi {

void check(PetscErrorCode status) {
    if (status == PETSC_SUCCESS)
        return;
    const char* kind = nullptr;
    const char* cause = nullptr;
    (void)PetscErrorMessage(status, &kind, &cause);
    const std::string words = cause != nullptr && *cause != '\0' ? cause : kind;
    throw std::runtime_error("PETSc: " + words);
}

int ownRank() {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int rankCount() {
    int count = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return count;
}

double combined(double own, MPI_Op operation) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
    return own;
}

void together(const std::function<void()>& work) {
    std::string message;
    try {
        work();
    } catch (const InputError& error) {
        message = error.what();
    }
    const auto first = static_cast<int>(combined(message.empty() ? rankCount() : ownRank(), MPI_MIN));
    if (first == rankCount())
        return;
    message.resize(static_cast<std::size_t>(
        combined(ownRank() == first ? static_cast<double>(message.size()) : 0, MPI_MAX)));
    MPI_Bcast(message.data(), static_cast<int>(message.size()), MPI_CHAR, first, MPI_COMM_WORLD);
    throw InputError(message);
}

} // namespace nonzero::mpi
