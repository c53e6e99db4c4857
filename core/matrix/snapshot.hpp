#pragma once

#include "core/formula/computed_matrix.hpp"
#include "core/matrix/paged_vector.hpp"

#include <optional>
#include <string>

namespace nonzero {

struct Adjustments;

struct RightHandSide {
    std::string name = "ones"; ///< where it came from
    PagedVector values;
    std::shared_ptr<const Adjustments> adjustments = nullptr; ///< null until a pin or an equilibration
};

/// The name of a right-hand side that came with its matrix.
inline constexpr const char* ownRightHandSide = "the file's own";

/// The names of a graph's nodes, one for each row and column.
using Labels = std::shared_ptr<const std::vector<std::string>>;

/// How the unknowns belong to the nodes of a mesh, for multigrid.
struct Nodes {
    static constexpr Index largestBlock = 8;

    Index blockSize = 1;                      ///< neighbouring unknowns to a node
    std::shared_ptr<const Dense> coordinates; ///< a row for each node; null if they are not known

    friend bool operator==(const Nodes&, const Nodes&) = default;
};

/// An immutable system A x = b, which any thread may read. A complex b makes a stored A complex.
class Snapshot {
public:
    using Entries = std::variant<AnyMatrix, ComputedPointer>;

    /// Throws InputError if b does not fit A.
    explicit Snapshot(Entries matrix, RightHandSide rightHandSide = {}, Labels labels = nullptr);

    // The same system but for one part.
    [[nodiscard]] Snapshot with(Entries matrix) const;
    [[nodiscard]] Snapshot with(RightHandSide rightHandSide) const;

    /// Throws InputError if they do not fit A.
    [[nodiscard]] Snapshot with(Nodes nodes) const;

    /// No two snapshots of one process have the same.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    [[nodiscard]] const Entries& source() const { return matrix_; }

    /// Null if the entries are stored.
    [[nodiscard]] ComputedPointer formula() const {
        return std::holds_alternative<ComputedPointer>(matrix_) ? std::get<ComputedPointer>(matrix_)
                                                                : nullptr;
    }

    /// Not for a formula.
    [[nodiscard]] const AnyMatrix& matrix() const { return std::get<AnyMatrix>(matrix_); }

    /// Itself, or with a formula's entries computed and stored.
    [[nodiscard]] Snapshot stored() const { return formula() ? with(formula()->stored()) : *this; }

    [[nodiscard]] const RightHandSide& rightHandSide() const { return rightHandSide_; }

    /// Null if rows and columns have only their numbers.
    [[nodiscard]] const Labels& labels() const { return labels_; }

    [[nodiscard]] const Nodes& nodes() const { return nodes_; }

    /// The visitor gets a Matrix: for a formula, one that is made for this call.
    template <class Visitor>
    decltype(auto) visit(const Visitor& visitor) const {
        if (formula())
            return std::visit(visitor, static_cast<const AnyMatrix&>(formula()->stored()));
        return std::visit(visitor, matrix());
    }

    /// The visitor gets a Matrix or a ComputedMatrix.
    template <class Visitor>
    decltype(auto) visitRows(const Visitor& visitor) const {
        const auto* const computed = std::get_if<ComputedPointer>(&matrix_);
        return computed != nullptr ? visitor(**computed) : visit(visitor);
    }

    [[nodiscard]] bool complex() const {
        return !formula() && std::holds_alternative<Matrix<Complex>>(matrix());
    }
    [[nodiscard]] Shape shape() const;
    [[nodiscard]] Index entries() const;
    [[nodiscard]] Index entriesInRows(Range rows) const;

    /// So many rows hold some thousands of entries, on average.
    [[nodiscard]] Index rowsPerTask() const {
        return static_cast<Index>(1 + (std::int64_t{shape().rows} << 13) /
                                          (std::int64_t{shape().rows} + entries()));
    }

    /// Nothing for a cell that is not stored.
    [[nodiscard]] std::optional<Complex> entry(Index row, Index column) const;

    /// Whether both were edited from the same loaded matrix.
    [[nodiscard]] bool related(const Snapshot& other) const;

    /// Whether both have the very same pages of A, or the same formula and parameters.
    [[nodiscard]] bool sharesMatrix(const Snapshot& other) const;

private:
    std::uint64_t revision_;
    Entries matrix_;
    RightHandSide rightHandSide_;
    Labels labels_;
    Nodes nodes_;
};

using SnapshotPointer = std::shared_ptr<const Snapshot>;

/// Makes a real matrix complex, and leaves a complex one as it is.
void makeComplex(AnyMatrix& matrix);

/// Throws InputError, naming the vector, unless it is one column of `length` values.
void requireVector(Shape vector, Index length, const std::string& name);

} // namespace nonzero
