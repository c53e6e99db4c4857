#pragma once

#include "core/multigrid/level.hpp"
#include "core/multigrid/single_copy.hpp"
#include "core/solve/preconditioner.hpp"

namespace nonzero::multigrid {

/// Gives a matrix as it is now: an edit of its pattern moves its arrays.
using Source = std::function<CsrView<double>()>;

/// The hierarchy is built on σA, where σ is a power of two that makes most of the diagonal positive and
/// centres the rows' sizes in the range of a float.
template <class Backend>
class Cycle final : public Preconditioner<double> {
public:
    Cycle(Backend& backend, Source source, const RowSummary& rows, const Nodes& nodes, Record* record)
        : backend_(backend), source_(std::move(source)), n_(source_().shape.rows),
          dominant_(rows.undominatedRows <= RowSummary::fewOf(n_)),
          sigma_(std::ldexp(rows.negativeDiagonals > rows.positiveDiagonals ? -1.0 : 1.0,
                            rows.largest > 0 ? -(std::ilogb(rows.largest) + std::ilogb(rows.weakestRow)) / 2
                                             : 0)) {
        if (const char* const reason = whyNot(rows))
            throw Unsuitable(reason);
        if (!dominant_ && rows.likeSignedRows <= RowSummary::fewOf(n_) && nodes.blockSize == 1)
            scales_ = balancingScales(backend, source_(), sigma_);
        const CsrView<float> single = convert(rows);
        finest_ = std::make_unique<Level<Backend>>(backend, single, modesOf(backend, n_, nodes),
                                                   3.0 * single.entries + 1e5, record);
    }

    bool follow(const RowSummary& rows, const Edits& edits) override try {
        if (edits.many || whyNot(rows) != nullptr)
            return false;
        std::vector<Index> now(edits.rows.size());
        std::ranges::transform(edits.rows, now.begin(), &EditedRow::row);
        edited_.resize(n_);
        for (const Index row : now) {
            editedCount_ += edited_[row] ? 0 : 1;
            edited_[row] = true;
        }
        if (editedCount_ > fewRowsOf(n_))
            return false;
        finest_->follow(convert(rows), now);
        return true;
    } catch (const Unsuitable&) {
        return false;
    }

    [[nodiscard]] bool exact() const override { return editedCount_ == 0; }
    [[nodiscard]] bool hasRest() const override { return true; }

    void applyRest(double* z) override {
        backend_.forEach(n_, Convert<double, float>{z, finest_->rightHandSide(), 1, scales_.data()});
        finest_->cycle();
        backend_.forEach(n_, Convert<float, double>{finest_->solution(), z, sigma_, scales_.data()});
    }

private:
    [[nodiscard]] Index rightSigned(const RowSummary& rows) const {
        return sigma_ > 0 ? rows.positiveDiagonals : rows.negativeDiagonals;
    }

    [[nodiscard]] const char* whyNot(const RowSummary& rows) const {
        constexpr double widest = 1e16;
        if (n_ - rightSigned(rows) > RowSummary::fewOf(n_))
            return "its diagonal has many zeros, or both signs";
        if (std::fabs(sigma_) * rows.largest > widest || std::fabs(sigma_) * rows.weakestRow < 1 / widest)
            return "its rows differ too much in size";
        return n_ >= static_cast<Index>(Graph::undecided) ? "it has too many rows" : nullptr;
    }

    CsrView<float> convert(const RowSummary& rows) {
        const CsrView<double> master = source_();
        if (values_.size() != static_cast<std::size_t>(master.entries))
            values_ = Buffer<float>(backend_, master.entries);
        if (const Lanes lanes = Lanes::suiting(master, Backend::mostLanes); scales_.size() > 0)
            backend_.forEach(lanes.items(n_),
                             ConvertScaled{master, lanes, scales_.data(), sigma_, values_.data()});
        else
            backend_.forEach(master.entries, Convert<double, float>{master.values, values_.data(), sigma_});
        const CsrView<float> single{master.shape, master.entries, master.rowOffsets, master.columns,
                                    values_.data()};
        if (rightSigned(rows) < n_ || (dominant_ && rows.undominatedRows > 0))
            backend_.forEach(n_, Mend{single, values_.data(), dominant_});
        return single;
    }

    Backend& backend_;
    Source source_;
    Index n_;
    bool dominant_;
    double sigma_;
    Buffer<double> scales_; ///< empty unless A needs balancing
    Buffer<float> values_;  ///< on the master's pattern
    std::unique_ptr<Level<Backend>> finest_;
    std::vector<bool> edited_;
    std::size_t editedCount_ = 0;
};

} // namespace nonzero::multigrid
