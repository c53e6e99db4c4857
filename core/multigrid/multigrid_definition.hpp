#pragma once

#include "core/multigrid/hubs.hpp"
#include "core/multigrid/level.hpp"
#include "core/multigrid/multigrid.hpp"
#include "core/multigrid/single_copy.hpp"

namespace nonzero {
namespace multigrid {

/// The hierarchy is built on σA, where σ is a power of two that makes most of the diagonal positive and
/// centres the rows' sizes in the range of a float.
template <class Backend>
class Cycle final : public Preconditioner<double> {
public:
    Cycle(Backend& backend, const Operator<double>& a, const RowSummary& rows, const Nodes& nodes,
          Record* record)
        : backend_(backend), a_(a), n_(a.shape().rows),
          dominant_(rows.undominatedRows <= RowSummary::fewOf(n_)),
          sigma_(std::ldexp(rows.negativeDiagonals > rows.positiveDiagonals ? -1.0 : 1.0,
                            rows.largest > 0 ? -(std::ilogb(rows.largest) + std::ilogb(rows.weakestRow)) / 2
                                             : 0)) {
        if (const char* const reason = whyNot(rows))
            throw Unsuitable(reason);
        hubs_ = hubsOf(backend, a.csr().value(), rows.longestRow);
        if (hubs_.count == 0 || rows.longestRow <= longestAggregatedHub)
            try {
                build(rows, nodes, record);
                return;
            } catch (const Unsuitable&) {
                if (hubs_.count == 0)
                    throw;
            }
        withoutHubs_.emplace(backend, a.shape(), 0);
        build(rows, nodes, record);
    }

    bool follow(const RowSummary& rows, const Edits& edits) override try {
        if (edits.many || whyNot(rows) != nullptr ||
            hubsOf(backend_, a_.csr().value(), rows.longestRow) != hubs_)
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
        finest_->follow(convert(refreshSource(), rows), now);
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
    void build(const RowSummary& rows, const Nodes& nodes, Record* record) {
        if (record != nullptr)
            record->levels.clear();
        const CsrView<double> source = refreshSource();
        if (!dominant_ && rows.likeSignedRows <= RowSummary::fewOf(n_) && nodes.blockSize == 1)
            scales_ = balancingScales(backend_, source, sigma_);
        const CsrView<float> single = convert(source, rows);
        finest_ = std::make_unique<Level<Backend>>(backend_, single, modesOf(backend_, n_, nodes),
                                                   3.0 * single.entries + 1e5, record);
    }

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

    /// The matrix that the hierarchy stands for.
    CsrView<double> refreshSource() {
        if (!withoutHubs_)
            return a_.csr().value();
        copyWithoutHubs(backend_, a_.csr().value(), *withoutHubs_);
        return withoutHubs_->view();
    }

    CsrView<float> convert(const CsrView<double>& source, const RowSummary& rows) {
        if (values_.size() != static_cast<std::size_t>(source.entries))
            values_ = Buffer<float>(backend_, source.entries);
        if (const Lanes lanes = Lanes::suiting(source, Backend::mostLanes); scales_.size() > 0)
            backend_.forEach(lanes.items(n_),
                             ConvertScaled{source, lanes, scales_.data(), sigma_, values_.data()});
        else
            backend_.forEach(source.entries, Convert<double, float>{source.values, values_.data(), sigma_});
        const CsrView<float> single{source.shape, source.entries, source.rowOffsets, source.columns,
                                    values_.data()};
        if (rightSigned(rows) < n_ || (dominant_ && rows.undominatedRows > 0))
            backend_.forEach(n_, Mend{single, values_.data(), dominant_});
        return single;
    }

    Backend& backend_;
    const Operator<double>& a_;
    Index n_;
    bool dominant_;
    double sigma_;
    Hubs hubs_;
    std::optional<DeviceCsr<double>> withoutHubs_;
    Buffer<double> scales_; ///< empty unless A needs balancing
    Buffer<float> values_;  ///< on the source's pattern
    std::unique_ptr<Level<Backend>> finest_;
    std::vector<bool> edited_;
    std::size_t editedCount_ = 0;
};

} // namespace multigrid

template <class Backend>
std::unique_ptr<Preconditioner<double>> makeMultigrid(Backend& backend, const Operator<double>& a,
                                                      const RowSummary& rows, const Nodes& nodes,
                                                      multigrid::Record* record) {
    return std::make_unique<multigrid::Cycle<Backend>>(backend, a, rows, nodes, record);
}

} // namespace nonzero
