#include "app/mpi/spread_system.hpp"

#include "app/mpi/matrix_file.hpp"
#include "core/base/stopwatch.hpp"
#include "core/io/open.hpp"
#include "core/matrix/difference.hpp"

#include <format>

namespace nonzero::mpi {

SpreadSystem::SpreadSystem(const std::string& path, Index blockSize)
    : a_(made<Mat>(MatCreate, PETSC_COMM_WORLD)) {
    const auto [rows, hasB] = checkMatrixFile(path);
    if (rows % blockSize != 0)
        throw InputError(std::format("the block size {} does not divide the {} rows", blockSize, rows));
    shape_ = {rows, rows};
    const auto file = openBinary(path);
    check(MatSetType(a(), MATAIJ));
    check(MatSetBlockSize(a(), blockSize));
    check(MatLoad(a(), file.get()));
    b_ = made<Vec>(MatCreateVecs, a(), nullptr);
    check(hasB ? VecLoad(b(), file.get()) : VecSet(b(), 1));
    nameOfB_ = hasB ? ownRightHandSide : nameOfB_;
    std::array<PetscInt, 2> range{};
    check(MatGetOwnershipRange(a(), range.data(), &range[1]));
    rows_ = {static_cast<Index>(range[0]), static_cast<Index>(range[1])};
    if (!isFinite(resultOf<double>(MatNorm, a(), NORM_INFINITY) + resultOf<double>(VecNorm, b(), NORM_1)))
        throw InputError(path + ": some value is not finite");
}

std::size_t SpreadSystem::bytes() const {
    return static_cast<std::size_t>(resultOf<MatInfo>(MatGetInfo, a(), MAT_GLOBAL_SUM).nz_used) *
           (sizeof(double) + sizeof(PetscInt));
}

/// The other ranks' rows all share one empty page.
Matrix<double> SpreadSystem::copyOfOwnRows() const {
    constexpr Index rowsEach = 256;
    const auto emptyPage = [](Index rows) {
        return std::make_shared<const PatternPage>(Array<Index>(rows + 1, 0), Array<Index>());
    };
    std::vector<Matrix<double>::NewPage> pages;
    const auto skip = [&, usual = emptyPage(16 * rowsEach)](Index rows) {
        for (; rows > 0; rows -= 16 * rowsEach)
            pages.push_back({rows >= 16 * rowsEach ? usual : emptyPage(rows), nullptr});
    };
    skip(rows_.begin);
    for (Index i = rows_.begin; i < rows_.end;) {
        Array<Index> offsets{0};
        Array<Index> entries;
        Array<double> values;
        for (const Index end = i + std::min(rowsEach, rows_.end - i); i < end; ++i) {
            withRow(a(), i, [&](std::span<const PetscInt> columns, std::span<const double> row) {
                entries.insert(entries.end(), columns.begin(), columns.end());
                values.insert(values.end(), row.begin(), row.end());
            });
            offsets.push_back(static_cast<Index>(values.size()));
        }
        pages.push_back({std::make_shared<const PatternPage>(offsets, entries),
                         std::make_shared<const Array<double>>(values)});
    }
    skip(shape_.rows - rows_.end);
    return {shape_, pages};
}

/// Inserting into an assembled matrix would move all of it for each row.
void SpreadSystem::rebuildFrom(const Matrix<double>& rows) {
    std::vector<PetscInt> offsets{0};
    std::vector<PetscInt> columns;
    std::vector<double> values;
    for (Index i = rows_.begin; i < rows_.end; ++i) {
        const Row<double> row = rows.row(i);
        for (Index k = 0; k < row.size; ++k) {
            columns.push_back(row.columns[k]);
            values.push_back(row.value(k));
        }
        offsets.push_back(static_cast<PetscInt>(columns.size()));
    }
    auto next = made<Mat>(MatCreate, PETSC_COMM_WORLD);
    check(MatSetSizes(next.get(), rows_.size(), rows_.size(), shape_.rows, shape_.columns));
    check(MatSetBlockSizesFromMats(next.get(), a(), a()));
    check(MatSetType(next.get(), MATAIJ));
    check(MatSeqAIJSetPreallocationCSR(next.get(), offsets.data(), columns.data(), values.data()));
    check(MatMPIAIJSetPreallocationCSR(next.get(), offsets.data(), columns.data(), values.data()));
    check(MatSetNearNullSpace(next.get(), resultOf<MatNullSpace>(MatGetNearNullSpace, a())));
    a_ = std::move(next);
}

Transfer SpreadSystem::change(const std::function<Snapshot(const Snapshot&)>& edit, bool withB) {
    const Stopwatch watch;
    const Matrix<double> before = editable_ ? *editable_ : copyOfOwnRows();
    RightHandSide whole;
    if (withB) {
        Array<double> values(shape_.rows, 0.0);
        withValues(b(), [&](std::span<double> own) { std::ranges::copy(own, values.begin() + rows_.begin); });
        whole = {nameOfB_, std::make_shared<const Dense>(Dense::column(std::move(values))), adjustments_};
    }
    Matrix<double> after = before;
    together([&] {
        const Snapshot system = edit(Snapshot(before, whole));
        if (system.complex())
            throw InputError("a complex value was given, and only real systems are solved here");
        after = std::get<Matrix<double>>(system.matrix());
        whole = system.rightHandSide();
    });
    if (withB) {
        nameOfB_ = whole.name;
        adjustments_ = whole.adjustments;
        withValues(b(), [&](std::span<double> own) {
            for (Index i = 0; i < rows_.size(); ++i)
                own[i] = whole.values[rows_.begin + i].re;
        });
    }
    editable_ = after;
    auto cells =
        changedCells(before, after, after.entries() / 4).value_or(std::vector<ChangedCell<double>>());
    const bool tooMany = cells.empty() && !before.unsharedPages(after).empty();
    std::erase_if(cells, [&](const auto& cell) { return !rows_.contains(cell.row); });
    const bool reshaped = std::ranges::any_of(
        cells, [&](const auto& cell) { return !cell.value || before.row(cell.row).find(cell.column) < 0; });
    if (combined(tooMany || reshaped ? 1 : 0, MPI_MAX) > 0) {
        rebuildFrom(after);
        return {Route::whole, bytes(), bytes(), watch.seconds()};
    }
    for (const auto& [row, column, value] : cells)
        check(MatSetValue(a(), row, column, value.value_or(0), INSERT_VALUES));
    check(MatAssemblyBegin(a(), MAT_FINAL_ASSEMBLY));
    check(MatAssemblyEnd(a(), MAT_FINAL_ASSEMBLY));
    const auto count = static_cast<std::size_t>(combined(static_cast<double>(cells.size()), MPI_SUM));
    return {count > 0 ? Route::scatter : Route::nothing, count * (sizeof(double) + sizeof(PetscInt)), bytes(),
            watch.seconds()};
}

void SpreadSystem::placeNodes(const std::string& coordinates) const {
    const auto size = static_cast<Index>(resultOf<PetscInt>(MatGetBlockSize, a()));
    const auto places = made<Vec>(VecDuplicate, b());
    together([&] {
        const Dense all = openVectors(coordinates, shape_.rows / size);
        if (all.shape != Shape{shape_.rows / size, size} || size < 2 || size > 3)
            throw InputError(
                coordinates +
                ": expected a row for each node, with as many coordinates as --block-size says: 2 or 3");
        withValues(places.get(), [&](std::span<double> own) {
            for (Index i = rows_.begin; i < rows_.end; ++i)
                own[i - rows_.begin] = all[i % size * all.shape.rows + i / size].re;
        });
    });
    check(MatSetNearNullSpace(a(), made<MatNullSpace>(MatNullSpaceCreateRigidBody, places.get()).get()));
}

} // namespace nonzero::mpi
