#pragma once

#include "core/engine/kept_preconditioner.hpp"
#include "core/engine/product_runner.hpp"
#include "core/solve/bicgstab.hpp"
#include "core/solve/cg.hpp"
#include "core/solve/device_sums.hpp"
#include "core/solve/gmres.hpp"
#include "core/solve/lsmr.hpp"
#include "core/solve/minres.hpp"
#include "core/solve/residual_gauge.hpp"
#include "core/solve/richardson.hpp"
#include "core/solve/trail.hpp"

namespace nonzero {

/// d = x + ‖r‖ d. Counts the values that are not finite, which an empty column would hide from the residual.
template <class S>
struct AddCorrection {
    const S* x;
    S* d;
    double norm;
    double unit;

    NZ_SHARED Index operator()(Index i) const { return isFinite(d[i] = x[i] + unit * (norm * d[i])) ? 0 : 1; }
};

template <class S>
struct ApplyPointwise {
    Pointwise<S> m;
    S* z;

    NZ_SHARED void operator()(Index i) const { z[i] = m(i, z[i]); }
};

/// The vectors of a system on one backend, with the method and the preconditioner that were last used on it.
template <class Backend, class S>
class DeviceSystem final : public ResidentSystem {
public:
    /// Queues the upload. x starts as zero.
    DeviceSystem(Backend& backend, DeviceMatrix<S>& a, SnapshotPointer snapshot)
        : backend_(backend), snapshot_(std::move(snapshot)), shape_(snapshot_->shape()), a_(a),
          sums_(a.csr() ? std::make_unique<DeviceSums<Backend, S>>(backend, a)
                        : sumsOnHost<S>(backend, snapshot_)),
          b_(backend, shape_.rows), r_(backend, shape_.rows), x_(backend, shape_.columns),
          d_(backend, shape_.columns), monitor_(backend, 1), gauge_(backend, a, *sums_, b_.data()),
          preconditioner_(backend, a, *sums_, gauge_.rowScales(), experience().factors) {
        backend_.forEach(shape_.rows, Fill<S>{b_.data(), 1});
        uploadRightHandSide({});
        forgetSolution();
    }

    /// The matrix has followed `next`, by this transfer.
    void follow(SnapshotPointer next, const Transfer& transfer) {
        if (transfer.route != Route::nothing)
            preconditioner_.noteEdit();
        const bool sameRightHandSide = next->rightHandSide().values == snapshot_->rightHandSide().values;
        if (next->nodes() != snapshot_->nodes()) {
            dropPreconditioner();
            experience().precedent = {};
        }
        const SnapshotPointer before = std::exchange(snapshot_, std::move(next));
        if (!sameRightHandSide)
            uploadRightHandSide(before->rightHandSide().values);
        if (!sameRightHandSide || transfer.route != Route::nothing)
            facts_.reset();
    }

    ProductTiming timeProduct() {
        backend_.forEach(shape_.columns, Fill<S>{d_.data(), 1});
        return nonzero::timeProduct(backend_, a_.products(false), d_.data(), r_.data(), 1);
    }

    [[nodiscard]] SnapshotPointer snapshot() const override { return snapshot_; }

    Facts prepare(double damping) override {
        if (!facts_)
            facts_ = gauge_.refresh();
        if (damping != gauge_.sizes().damping)
            driver_.reset();
        gauge_.aim(damping);
        return *facts_;
    }

    [[nodiscard]] Sizes sizes() const override { return gauge_.sizes(); }

    void prepareProducts(ProductFormat format, double expectedProducts) override {
        a_.products(false).prepare(format, lastProducts_.value_or(expectedProducts), 1);
    }

    void countProducts(double products, Report& report) override {
        a_.products(false).count(products);
        lastProducts_ = products;
        report.format = a_.products(false).format();
    }

    SetUp setUp(const Recipe& recipe, const Checkpoint& checkpoint) override {
        const RowSummary rows = facts_.value().rows;
        bool built = false;
        auto driver = std::exchange(driver_, nullptr); // it must not outlive its preconditioner
        if (recipe != std::exchange(recipe_, recipe) || recipe.method == Method::lsmr)
            driver.reset(); // LSMR's recording would also depend on the adjoint
        if (recipe.method == Method::lsmr) {
            gauge_.measureMatrix();
            a_.products(true).prepare(ProductFormat::automatic,
                                      lastProducts_.value_or(KeptFormat<Backend, S>::packingCost), 1);
        }
        const auto precondition = [&] {
            if (preconditioner_.follow(recipe, rows))
                return;
            driver.reset();
            preconditioner_.build(recipe, rows, snapshot_->nodes());
            built = true;
        };
        a_.withRoom([&] {
            backend_.interruptibly(checkpoint, precondition);
            const Preconditioner<S>& m = *preconditioner_;
            const Steps steps = m.hasRest() ? Steps::lengthy : Steps::brief;
            if (!driver)
                driver = std::make_unique<Driver>(
                    backend_, monitor_.data(), makeMethod(recipe),
                    m.onDevice() && a_.residency().holding != Holding::streamed ? steps : Steps::waiting);
        });
        driver_ = std::move(driver);
        if (std::exchange(recordedVersion_, a_.products(false).version()) != a_.products(false).version())
            driver_->forgetRecording();
        return {*driver_, built, (*preconditioner_).exact()};
    }

    void dropPreconditioner() override {
        driver_.reset();
        preconditioner_.drop();
    }

    Dense solution() override { return Dense::column(downloaded(backend_, x_)); }
    void setSolution(const Dense& x) override { uploadColumn(backend_, x_.data(), x); }
    void forgetSolution() override {
        backend_.forEach(shape_.columns, Fill<S>{x_.data(), 0});
        trail_.clear();
    }
    Residual measure() override { return gauge_.measure(x_.data(), r_.data()); }

    Residual measureCorrected() override {
        const Sizes& sizes = gauge_.sizes();
        if (sumOnHost(backend_, shape_.columns,
                      AddCorrection<S>{x_.data(), d_.data(), sizes.norm, sizes.unit}) > 0)
            return {HUGE_VAL};
        return gauge_.measure(d_.data(), r_.data());
    }

    void acceptCorrected() override { backend_.forEach(shape_.columns, Copy<S>{x_.data(), d_.data()}); }
    bool extrapolate() override {
        return trail_.propose(backend_, a_, b_.data(), x_.data(), r_.data(), gauge_.sizes(), d_.data());
    }
    double backwardError() override { return gauge_.backwardError(x_.data()); }
    Dense unitResidual() override { return Dense::column(downloaded(backend_, r_)); }
    Dense correction() override { return Dense::column(downloaded(backend_, d_)); }

    Dense preconditioned(const Dense& vector) override {
        const Buffer<S> z(backend_, shape_.rows);
        uploadColumn(backend_, z.data(), vector);
        backend_.forEach(shape_.rows, ApplyPointwise<S>{(*preconditioner_).pointwise(), z.data()});
        (*preconditioner_).applyRest(z.data());
        return Dense::column(downloaded(backend_, z));
    }

    void setCorrection(const Dense& d) override { uploadColumn(backend_, d_.data(), d); }

private:
    /// Only where it differs from what the device holds.
    void uploadRightHandSide(const PagedVector& held) {
        const PagedVector& b = snapshot_->rightHandSide().values;
        for (const Range rows : b.unshared(held, shape_.rows))
            uploadWith(backend_, b_.data() + rows.begin, rows.size(),
                       [&](std::size_t first, std::span<S> staged) { b.copyTo(rows.begin + first, staged); });
    }

    std::unique_ptr<IterativeMethod> makeMethod(const Recipe& recipe) {
        const Problem<Backend, S> problem{backend_,  a_,        *preconditioner_,
                                          r_.data(), d_.data(), monitor_.data()};
        switch (recipe.method) {
        case Method::cg:
            return std::make_unique<cg::Method<Backend, S>>(problem);
        case Method::minres:
            return std::make_unique<minres::Method<Backend, S>>(problem);
        case Method::lsmr:
            return std::make_unique<lsmr::Method<Backend, S>>(problem, gauge_.sizes(), x_.data());
        case Method::bicgstab:
            return std::make_unique<bicgstab::Method<Backend, S>>(problem);
        case Method::gmres:
            return std::make_unique<gmres::Method<Backend, S>>(problem, recipe.restart);
        case Method::jacobi:
        case Method::gaussSeidel:
        case Method::sor:
        case Method::steepest:
            return std::make_unique<richardson::Method<Backend, S>>(problem,
                                                                    recipe.method == Method::steepest);
        case Method::automatic:
        case Method::direct:
            break;
        }
        throw std::logic_error("not an iterative method");
    }

    Backend& backend_;
    SnapshotPointer snapshot_;
    Shape shape_;
    DeviceMatrix<S>& a_;
    std::unique_ptr<EntrySums<S>> sums_;
    Buffer<S> b_;
    Buffer<S> r_;
    Buffer<S> x_;
    Buffer<S> d_;
    Buffer<Monitor> monitor_;
    ResidualGauge<Backend, S> gauge_;
    trail::Trail<Backend, S> trail_;
    std::optional<Facts> facts_;
    Recipe recipe_{};
    KeptPreconditioner<Backend, S> preconditioner_;
    std::unique_ptr<Driver> driver_;
    std::uint64_t recordedVersion_ = 0; ///< of the format, when the driver last ran
    std::optional<double> lastProducts_;
};

} // namespace nonzero
