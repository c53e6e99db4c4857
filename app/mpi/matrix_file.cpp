#include "app/mpi/matrix_file.hpp"

#include "core/base/error.hpp"
#include "core/matrix/matrix.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <numeric>
#include <vector>

namespace nonzero::mpi {
namespace {

constexpr std::int64_t indexBytes = sizeof(PetscInt);

std::int64_t sizeOf(const std::string& path) {
    std::error_code failure;
    const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path, failure));
    together([&] {
        if (failure)
            throw InputError(std::format("{}: cannot be read: {}", path, failure.message()));
    });
    return size;
}

/// This rank's share of the numbers that come next.
std::vector<PetscInt> readShare(PetscViewer file, std::int64_t count) {
    std::vector<PetscInt> numbers(count);
    check(PetscViewerBinaryReadAll(file, numbers.data(), count, PETSC_DETERMINE, PETSC_DETERMINE, PETSC_INT));
    return numbers;
}

void checkPattern(PetscViewer file, const std::string& path, std::int64_t rows, PetscInt entries) {
    const std::int64_t first = rows * ownRank() / rankCount();
    const std::vector<PetscInt> lengths = readShare(file, rows * (ownRank() + 1) / rankCount() - first);
    const std::int64_t own = std::reduce(lengths.begin(), lengths.end(), std::int64_t{0});
    const bool addsUp = combined(static_cast<double>(own), MPI_SUM) == entries;
    together([&] {
        if (!addsUp || std::ranges::any_of(lengths, [](PetscInt length) { return length < 0; }))
            throw InputError(
                std::format("{}: the rows' lengths do not add up to its {} entries", path, entries));
    });
    const std::vector<PetscInt> columns = readShare(file, own);
    together([&] {
        std::span rest(columns);
        for (std::int64_t i = 0; i < std::ssize(lengths); rest = rest.subspan(lengths[i++])) {
            const auto row = rest.first(lengths[i]);
            if (std::ranges::any_of(row, [&](PetscInt j) { return j < 0 || j >= rows; }))
                throw InputError(std::format("{}: a column of row {} is out of range", path, first + i + 1));
            if (std::ranges::adjacent_find(row, std::greater_equal()) != row.end())
                throw InputError(std::format("{}: the columns of row {} repeat or are out of order; "
                                             "\"nonzero-cli convert FILE OUT.petsc\" mends that",
                                             path, first + i + 1));
        }
    });
}

/// PETSc's classes are numbered from 1,211,200 up.
bool beginsAnObject(PetscInt number) {
    return number / 100 == MAT_FILE_CLASSID / 100;
}

} // namespace

Owned<PetscViewer> openBinary(const std::string& path) {
    auto file = made<PetscViewer>(PetscViewerCreate, PETSC_COMM_WORLD);
    check(PetscViewerSetType(file.get(), PETSCVIEWERBINARY));
    check(PetscViewerFileSetMode(file.get(), FILE_MODE_READ));
    check(PetscViewerBinarySetSkipInfo(file.get(), PETSC_TRUE)); // a file beside it could set any option
    check(PetscViewerFileSetName(file.get(), path.c_str()));
    return file;
}

MatrixFile checkMatrixFile(const std::string& path) {
    const std::int64_t size = sizeOf(path);
    const auto file = openBinary(path);
    std::array<PetscInt, 4> head{};
    if (size >= std::ssize(head) * indexBytes)
        check(PetscViewerBinaryRead(file.get(), head.data(), 4, nullptr, PETSC_INT));
    const auto [kind, rows, columns, entries] = head;
    if (kind != MAT_FILE_CLASSID || rows < 1 || entries < 0)
        throw InputError(std::format("{}: this is no sparse matrix in PETSc's binary format with {}-bit "
                                     "indices; \"nonzero-cli convert FILE OUT.petsc\" writes one",
                                     path, 8 * indexBytes));
    if (checkedCount(rows, "rows") != columns)
        throw InputError(std::format("{}: the matrix is {} × {}, and must be square", path, rows, columns));
    const std::int64_t end =
        (std::ssize(head) + rows + entries) * indexBytes + entries * std::int64_t{sizeof(double)};
    if (size < end)
        throw InputError(
            std::format("{}: the file ends {} bytes early for its {} entries", path, end - size, entries));
    checkPattern(file.get(), path, rows, entries);

    off_t place = 0;
    if (ownRank() == 0)
        check(PetscBinarySeek(resultOf<int>(PetscViewerBinaryGetDescriptor, file.get()), end,
                              PETSC_BINARY_SEEK_SET, &place));
    std::array<PetscInt, 2> next{};
    if (size >= end + 2 * indexBytes)
        check(PetscViewerBinaryRead(file.get(), next.data(), 2, nullptr, PETSC_INT));
    if (size > end && !beginsAnObject(next[0]))
        throw InputError(path + ": its values are not real doubles");
    return {static_cast<Index>(rows), next == std::array<PetscInt, 2>{VEC_FILE_CLASSID, rows}};
}

} // namespace nonzero::mpi
