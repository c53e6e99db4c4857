#pragma once

#include "core/formula/definition.hpp"
#include "core/matrix/dense.hpp"
#include "core/matrix/matrix.hpp"

#include <optional>

namespace nonzero {

class ComputedMatrix;
using ComputedPointer = std::shared_ptr<const ComputedMatrix>;

/// A formula with values for its parameters. It holds no entries, only an index of the terms at each place.
/// Terms that meet in one cell add up. Any thread may read it.
class ComputedMatrix {
public:
    using Scalar = double;
    using Visit = std::function<void(const formula::Terms&)>;

    /// Terms are numbered line · termsEach + k.
    struct TermIndex {
        Array<Index> offsets; ///< of each place, then the number of terms
        Array<Index> terms;   ///< ascending at each place
        Index cells = 0;
    };

    /// Computes every term once, and throws formula::Mistake for the first that is out of range or not
    /// finite. `index` is that of other values, if they put the terms in the same places.
    ComputedMatrix(std::shared_ptr<const formula::Definition> definition, std::vector<double> parameters,
                   std::shared_ptr<const TermIndex> index, Progress& progress);

    static ComputedPointer of(std::string text, Progress& progress = Progress::unwatched());

    /// Throws InputError.
    [[nodiscard]] ComputedPointer with(const std::string& parameter, double value, Progress& progress) const;

    [[nodiscard]] const formula::Definition& definition() const { return *definition_; }
    [[nodiscard]] const std::vector<double>& parameters() const { return parameters_; }
    [[nodiscard]] const TermIndex& index() const { return *index_; }
    [[nodiscard]] std::string text() const { return definition_->textWith(parameters_); }

    [[nodiscard]] Shape shape() const { return definition_->shape; }
    [[nodiscard]] Index entries() const { return index_->cells; }

    /// In terms, not cells.
    [[nodiscard]] Index rowOffset(Index row) const {
        return definition_->byRows ? row * definition_->termsEach : index_->offsets[row];
    }

    /// It lasts until this thread has asked for two more rows.
    [[nodiscard]] Row<double> row(Index i) const;
    [[nodiscard]] std::optional<double> entry(Index i, Index j) const;
    [[nodiscard]] double valueAt(Index i, Index j) const { return entry(i, j).value_or(0); }

    /// Visits terms in the order of their numbers, and in that of the index.
    void forTerms(Range numbers, const Visit& visit) const;
    void forIndexed(Range positions, const Visit& visit) const;

    /// b, if the text gives it or a solution. Throws formula::Mistake.
    [[nodiscard]] std::shared_ptr<const Dense> rightHandSide() const;

    /// For what cannot do without stored entries.
    [[nodiscard]] AnyMatrix stored() const;

private:
    void requireFiniteSums() const;
    void locate(formula::Terms& terms) const;
    [[noreturn]] void blame(const formula::Rule& rule, const formula::Terms& terms, int n,
                            const std::string& cause) const;

    std::shared_ptr<const formula::Definition> definition_;
    std::vector<double> parameters_;
    formula::Program place_; ///< these two are tabulated
    formula::Program value_;
    std::shared_ptr<const TermIndex> index_;
};

} // namespace nonzero
