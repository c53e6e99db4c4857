#pragma once

#include "core/base/stopwatch.hpp"
#include "core/engine/device_matrix.hpp"
#include "core/formula/kernels.hpp"

namespace nonzero {

/// The operator of a formula. Both products gather, so they repeat to the bit.
template <class Backend>
class FormulaOperator final : public DeviceMatrix<double> {
public:
    FormulaOperator(Backend& backend, ComputedPointer matrix)
        : backend_(backend), matrix_(std::move(matrix)), kernels_(backend.compile(matrix_->definition())),
          loadedBytes_(kernels_->follow(matrix_)) {}

    [[nodiscard]] Shape shape() const override { return matrix_->shape(); }
    [[nodiscard]] Residency residency() const override { return {Holding::computed}; }
    [[nodiscard]] std::size_t bytes() const override { return loadedBytes_; }
    [[nodiscard]] formula::Kernels& kernels() const { return *kernels_; }

    Transfer follow(const Snapshot& next) override {
        if (next.formula()->parameters() == matrix_->parameters())
            return {.wholeBytes = loadedBytes_};
        const Stopwatch sending;
        ++version_;
        const std::size_t sent = kernels_->follow(matrix_ = next.formula());
        backend_.synchronize();
        return {Route::parameters, sent, loadedBytes_, sending.seconds()};
    }

    Multiplier<double>& products(bool adjoint) override { return adjoint ? adjoint_ : forward_; }

private:
    class Side final : public Multiplier<double> {
    public:
        Side(FormulaOperator& owner, bool adjoint) : owner_(owner), adjoint_(adjoint) {}

        [[nodiscard]] Shape shape() const override {
            return adjoint_ ? owner_.shape().transposed() : owner_.shape();
        }
        [[nodiscard]] ProductFormat format() const override { return ProductFormat::automatic; }
        [[nodiscard]] std::uint64_t version() const override { return owner_.version_; }

        [[nodiscard]] Footprint footprint() const override {
            const auto& index = owner_.matrix_->index();
            return {"formula, gathered",
                    along() ? 0 : (index.offsets.size() + index.terms.size()) * sizeof(Index),
                    index.terms.size()};
        }

        void prepare(ProductFormat wanted, double /*products*/, Index /*vectors*/) override {
            if (wanted != ProductFormat::automatic)
                throw InputError(std::string("the format ") + rowOf(productFormats, wanted).name +
                                 " cannot hold a formula, whose entries are not stored");
        }

        void apply(const double* x, double* y, const Epilogue<double>& epilogue) override {
            owner_.kernels_->queue(along() ? formula::Kernel::along : formula::Kernel::across, x, y);
            runEpilogue(owner_.backend_, shape().rows, y, epilogue);
        }

    private:
        [[nodiscard]] bool along() const { return owner_.matrix_->definition().byRows != adjoint_; }

        FormulaOperator& owner_;
        bool adjoint_;
    };

    Backend& backend_;
    ComputedPointer matrix_;
    std::unique_ptr<formula::Kernels> kernels_;
    std::size_t loadedBytes_;
    std::uint64_t version_ = 0;
    Side forward_{*this, false};
    Side adjoint_{*this, true};
};

} // namespace nonzero
