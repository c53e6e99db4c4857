#pragma once

#include "app/mpi/ranks.hpp"
#include "core/engine/transfer.hpp"
#include "core/io/edit_script.hpp"

namespace nonzero::mpi {

/// A x = b with a run of rows on each rank. Every call is for all ranks at once, and throws InputError on
/// all.
class SpreadSystem {
public:
    /// From a PETSc binary file: A, and b if one follows it. To be `editable`, it holds its rows twice.
    SpreadSystem(const std::string& path, Index blockSize, bool editable);

    [[nodiscard]] Mat a() const { return a_.get(); }
    [[nodiscard]] Vec b() const { return b_.get(); }
    [[nodiscard]] Shape shape() const { return shape_; }
    [[nodiscard]] Range ownRows() const { return rows_; }
    [[nodiscard]] const std::string& nameOfB() const { return nameOfB_; }
    [[nodiscard]] std::size_t bytes() const;

    /// `edit` gets a system in which other ranks' rows are empty. Unless `withB`, it must leave b alone.
    Transfer change(const std::function<Snapshot(const Snapshot&)>& edit, bool withB);

    /// Tells multigrid the rigid-body modes.
    void placeNodes(const std::string& coordinates) const;

private:
    void assemble(const Matrix<double>& rows);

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
