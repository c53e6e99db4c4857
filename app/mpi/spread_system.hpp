#pragma once

#include "app/mpi/ranks.hpp"
#include "core/base/stopwatch.hpp"
#include "core/engine/transfer.hpp"
#include "core/io/formats/petsc.hpp"
#include "core/io/open.hpp"
#include "core/matrix/difference.hpp"

#include <format>

namespace nonzero::mpi {

/// A x = b with a run of rows on each rank. Every call is for all ranks at once, and throws InputError on
/// all.
class SpreadSystem {
public:
    /// From a PETSc binary file: A, and b if one follows it. To be `editable`, it holds its rows twice.
    SpreadSystem(const std::string& path, Index blockSize, bool editable)
        : shape_(agreed([&] { return petscShape(path); })), blockSize_(blockSize) {
        if (!shape_.square())
            throw InputError(std::format("{}: the matrix is {} × {}, and must be square", path, shape_.rows,
                                         shape_.columns));
        if (shape_.rows % blockSize != 0)
            throw InputError(
                std::format("the block size {} does not divide the {} rows", blockSize, shape_.rows));
        const auto firstRowOf = [&](std::int64_t rank) {
            return static_cast<Index>(rank * (shape_.rows / blockSize) / rankCount()) * blockSize;
        };
        rows_ = {firstRowOf(ownRank()), firstRowOf(ownRank() + 1)};

        const std::int64_t own = agreed([&] { return petscEntriesIn(path, rows_); });
        std::int64_t upToOwn = 0;
        MPI_Scan(&own, &upToOwn, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
        const PetscRows part = agreed([&] { return readPetscRows(path, rows_, upToOwn - own); });
        assemble(part.a);
        if (editable)
            editable_ = part.a;
        b_ = made<Vec>(MatCreateVecs, a(), nullptr);
        check(VecSet(b(), 1));
        if (part.b) {
            withValues(b(), [&](std::span<double> values) { std::ranges::copy(*part.b, values.begin()); });
            nameOfB_ = ownRightHandSide;
        }
    }

    [[nodiscard]] Mat a() const { return a_.get(); }
    [[nodiscard]] Vec b() const { return b_.get(); }
    [[nodiscard]] Owned<Vec> newVector() const { return made<Vec>(VecDuplicate, b()); }
    [[nodiscard]] Shape shape() const { return shape_; }
    [[nodiscard]] Range ownRows() const { return rows_; }
    [[nodiscard]] const std::string& nameOfB() const { return nameOfB_; }
    [[nodiscard]] std::size_t bytes() const {
        return static_cast<std::size_t>(resultOf<MatInfo>(MatGetInfo, a(), MAT_GLOBAL_SUM).nz_used) *
               entryBytes;
    }

    /// `edit` gets a system in which other ranks' rows are empty. Unless `withB`, it must leave b alone.
    Transfer change(const std::function<Snapshot(const Snapshot&)>& edit, bool withB) {
        const Stopwatch watch;
        const Matrix<double> before = editable_.value();
        RightHandSide whole;
        if (withB) {
            Array<double> values(shape_.rows, 0.0);
            withValues(b(),
                       [&](std::span<double> own) { std::ranges::copy(own, values.begin() + rows_.begin); });
            whole = {nameOfB_, std::make_shared<const Dense>(Dense::column(std::move(values))), adjustments_};
        }
        const Snapshot system = agreed([&] { return edit(Snapshot(before, whole)); });
        if (onAnyRank(system.complex()))
            throw InputError("a complex value was given, and only real systems are solved here");
        const auto& after = std::get<Matrix<double>>(system.matrix());
        if (withB) {
            whole = system.rightHandSide();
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
        const bool reshaped = std::ranges::any_of(cells, [&](const auto& cell) {
            return !cell.value || before.row(cell.row).find(cell.column) < 0;
        });
        if (onAnyRank(tooMany || reshaped)) {
            assemble(after);
            return {Route::whole, bytes(), bytes(), watch.seconds()};
        }
        for (const auto& [row, column, value] : cells)
            check(MatSetValue(a(), row, column, value.value_or(0), INSERT_VALUES));
        finishAssembly(a());
        const auto count = static_cast<std::size_t>(combined(std::ssize(cells), MPI_SUM));
        return {count > 0 ? Route::scatter : Route::nothing, count * entryBytes, bytes(), watch.seconds()};
    }

    /// Tells multigrid the rigid-body modes.
    void placeNodes(const std::string& coordinates) const {
        const Index size = blockSize_;
        const auto places = newVector();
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

private:
    static constexpr std::size_t entryBytes = sizeof(double) + sizeof(PetscInt);

    /// Inserting into an assembled matrix would move all of it for each row.
    void assemble(const Matrix<double>& rows) {
        std::vector<PetscInt> inside; // of each row, the entries in this rank's own columns
        std::vector<PetscInt> outside;
        for (Index i = rows_.begin; i < rows_.end; ++i) {
            const Row<double> row = rows.row(i);
            inside.push_back(row.lowerBound(rows_.end) - row.lowerBound(rows_.begin));
            outside.push_back(row.size - inside.back());
        }
        auto next = made<Mat>(MatCreate, PETSC_COMM_WORLD);
        check(MatSetSizes(next.get(), rows_.size(), rows_.size(), shape_.rows, shape_.columns));
        check(MatSetBlockSize(next.get(), blockSize_));
        check(MatSetType(next.get(), MATAIJ));
        check(MatSeqAIJSetPreallocation(next.get(), 0, inside.data()));
        check(MatMPIAIJSetPreallocation(next.get(), 0, inside.data(), 0, outside.data()));
        std::vector<PetscInt> columns;
        for (PetscInt i = rows_.begin; i < rows_.end; ++i) {
            const Row<double> row = rows.row(static_cast<Index>(i));
            columns.assign(row.columns, row.columns + row.size);
            check(MatSetValues(next.get(), 1, &i, row.size, columns.data(), row.values, INSERT_VALUES));
        }
        finishAssembly(next.get());
        if (a_)
            check(MatSetNearNullSpace(next.get(), resultOf<MatNullSpace>(MatGetNearNullSpace, a())));
        a_ = std::move(next);
    }

    Owned<Mat> a_;
    Owned<Vec> b_;
    Shape shape_;
    Index blockSize_;
    Range rows_{};
    std::string nameOfB_ = "ones";
    std::shared_ptr<const Adjustments> adjustments_;
    std::optional<Matrix<double>> editable_;
};

} // namespace nonzero::mpi
