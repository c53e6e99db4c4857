#pragma once

#include "core/multigrid/block_prolongator.hpp"
#include "core/multigrid/coarsest.hpp"
#include "core/multigrid/galerkin.hpp"
#include "core/multigrid/prolongator.hpp"
#include "core/multigrid/smoother.hpp"
#include "core/product/formats.hpp"

#include <optional>

namespace nonzero::multigrid {

struct DenseProduct {
    Lanes lanes;
    Index n;
    const float* matrix;
    const float* b;
    float* x;

    NZ_SHARED void operator()(Index item) const {
        const Index i = lanes.rowOf(item);
        float sum = 0;
        for (Index j = lanes.laneOf(item); i < n && j < n; j += lanes.count())
            sum += matrix[i * n + j] * b[j];
        sum = lanes.sum(sum);
        if (i < n && lanes.laneOf(item) == 0)
            x[i] = sum;
    }
};

/// One level of the hierarchy, which owns those below it. Its matrix belongs to the level above.
template <class Backend>
class Level {
public:
    static constexpr Index largestDense = 128;
    using Algebra = SparseAlgebra<Backend>;

    /// `room` is how many more entries the coarser levels may have. `record` may be null.
    Level(Backend& backend, CsrView<float> a, Modes modes, double room, Record* record, bool finest = true)
        : backend_(backend), a_(a), b_(backend, a.shape.rows), x_(backend, a.shape.rows) {
        const Index n = a.shape.rows;
        if (record != nullptr)
            record->levels.push_back({downloaded(backend, a), std::nullopt});
        if (n <= largestDense) {
            inverse_ = Buffer<float>(backend, n * n);
            refresh();
            return;
        }
        spare_ = Buffer<float>(backend, n);
        weights_ = Buffer<float>(backend, n);
        refresh();
        product_ = Formats<Backend, float>::likely(backend, a).storage;
        const bool blocks = modes.blockSize > 1;
        if (blocks)
            gain_ = gainOf(backend, *product_, weights_.data());
        DeviceCsr<float> p = blocks ? blockProlongatorOf(backend, a, weights_.data(), gain_, modes, record)
                                    : prolongatorOf(backend, a, finest, record);
        if (p.shape.columns == 0 || p.shape.columns > 0.8 * n)
            return;
        DeviceCsr<float> r = Algebra::transpose(backend, p.view());
        DeviceCsr<float> coarse = coarseMatrix(backend, r.view(), a, p.view(), room);
        room -= coarse.view().entries;
        auto prolong = Formats<Backend, float>::likely(backend, p.view()).storage;
        auto restrict = Formats<Backend, float>::likely(backend, r.view()).storage;
        auto next = std::make_unique<Level>(backend, coarse.view(), std::move(modes), room, record, false);
        below_.emplace(std::move(p), std::move(r), std::move(coarse), std::move(prolong), std::move(restrict),
                       std::move(next));
    }

    [[nodiscard]] float* rightHandSide() const { return b_.data(); }
    [[nodiscard]] const float* solution() const { return x_.data(); }

    /// The matrix has new values or entries in these rows. The prolongators stay. Throws Unsuitable.
    void follow(CsrView<float> a, std::span<const Index> rows) {
        a_ = a;
        if (product_) {
            std::vector<EditedRow> edited(
                rows.size()); // the likely formats do not ask for lengths, or mind repeats
            std::ranges::transform(rows, edited.begin(), [](Index row) { return EditedRow{row, 0}; });
            product_->rebind(a);
            product_->detach(edited);
        }
        refresh();
        if (below_ && !rows.empty())
            below_->level->follow(below_->a.view(), followInCoarse(backend_, below_->r.view(), a,
                                                                   below_->p.view(), below_->a, rows));
    }

    /// x ≈ A⁻¹ b by one V-cycle, which is symmetric if A is.
    void cycle() {
        const Index n = a_.shape.rows;
        if (!product_) {
            const Lanes lanes = Lanes::all(Backend::mostLanes);
            return backend_.forEach(lanes.items(n),
                                    DenseProduct{lanes, n, inverse_.data(), b_.data(), x_.data()});
        }
        // An odd number of steps changes sides, and the last must end in x.
        float* u = spare_.data();
        float* v = x_.data();
        const auto step = [&](float omega) {
            product_->apply(u, v, RelaxEpilogue<float>{v, b_.data(), u, weights_.data(), gain_ * omega});
            std::swap(u, v);
        };
        backend_.forEach(n, FirstStep{b_.data(), weights_.data(), gain_ * omegas[0], u});
        std::for_each(omegas.begin() + 1, omegas.end(), step);
        if (below_) {
            product_->apply(u, v, RelaxEpilogue<float>{v, b_.data()});
            below_->restrict->apply(v, below_->level->rightHandSide(), {});
            below_->level->cycle();
            below_->prolong->apply(below_->level->solution(), u,
                                   RelaxEpilogue<float>{u, nullptr, u, nullptr, -1});
        }
        std::for_each(omegas.rbegin(), omegas.rend(), step);
    }

private:
    struct Below {
        DeviceCsr<float> p;
        DeviceCsr<float> r;
        DeviceCsr<float> a;
        std::unique_ptr<Storage<float>> prolong;
        std::unique_ptr<Storage<float>> restrict;
        std::unique_ptr<Level> level;
    };

    void refresh() {
        if (inverse_.size() > 0)
            return invertCoarsest(backend_, a_, inverse_.data());
        const Lanes lanes = Lanes::suiting(a_, Backend::mostLanes);
        backend_.forEach(lanes.items(a_.shape.rows), Weigh{a_, lanes, weights_.data()});
    }

    Backend& backend_;
    CsrView<float> a_;
    Buffer<float> b_;
    Buffer<float> x_;
    Buffer<float> spare_;
    Buffer<float> weights_;
    Buffer<float> inverse_; ///< of the coarsest level only
    float gain_ = 1;
    std::unique_ptr<Storage<float>> product_;
    std::optional<Below> below_;
};

} // namespace nonzero::multigrid
