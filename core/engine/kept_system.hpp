#pragma once

#include "core/engine/device_system.hpp"
#include "core/formula/formula_operator.hpp"
#include "core/lab/lab.hpp"
#include "core/stream/streamed_products.hpp"

namespace nonzero {

/// A system's matrix and vectors on a backend. Whenever memory runs out, a stored matrix gives way to a
/// streamed one, and the work begins again.
template <class Backend, class S>
class KeptSystem {
public:
    KeptSystem(Backend& backend, SnapshotPointer snapshot, ProductFormat inherited)
        : backend_(backend), snapshot_(std::move(snapshot)) {
        if constexpr (!isComplex<S>)
            if (const auto formula = snapshot_->formula()) {
                a_ = std::make_unique<FormulaOperator<Backend>>(backend, formula);
                return;
            }
        load(inherited);
    }

    [[nodiscard]] const Snapshot& snapshot() const { return *snapshot_; }
    [[nodiscard]] const DeviceMatrix<S>& matrix() const { return *a_; }
    [[nodiscard]] ProductFormat pinnedFormat() const {
        return stored() != nullptr ? stored()->format().wanted() : ProductFormat::automatic;
    }

    /// `next` is related to the present snapshot, and has its scalar type.
    Transfer follow(SnapshotPointer next) {
        snapshot_ = std::move(next);
        const Transfer transfer = streamIfShort([&] { return a_->follow(*snapshot_); });
        if (vectors_)
            vectors_->follow(snapshot_, transfer);
        return transfer;
    }

    /// Products alone need none of the vectors, so they are made for the first work that does.
    template <class Work>
    decltype(auto) withVectors(Work work) {
        return streamIfShort([&]() -> decltype(auto) { return work(vectors()); });
    }

    /// A fresh start is also a chance to find that a streamed matrix fits after all.
    void forgetSolution() {
        if (a_->residency().holding == Holding::streamed && 3 * a_->bytes() < backend_.bytesLeft()) {
            vectors_.reset();
            a_.reset();
            load(ProductFormat::automatic);
        }
        x_.reset();
        if (vectors_)
            vectors_->forgetSolution();
    }

    Product multiply(const Dense& x, const ProductOptions& options) {
        if (!options.singlePrecision)
            return streamIfShort([&] { return multiplyOn(backend_, *a_, x, options); });
        if constexpr (!isComplex<S>) {
            if (!snapshot_->formula())
                return multiplyInFloat(x, options);
        }
        throw InputError("single precision is for real, stored matrices and real vectors only");
    }

    Comparison compareKernels(const Announce& announce) {
        if constexpr (!isComplex<S>)
            if (const auto* const computed = dynamic_cast<FormulaOperator<Backend>*>(a_.get()))
                return nonzero::compareKernels(backend_, Stored(backend_, matrixOf<S>(*snapshot_)), announce,
                                               entrantsOf(*computed));
        if (stored() == nullptr)
            throw InputError("the kernel lab needs the whole matrix on the device, and this one is streamed");
        return nonzero::compareKernels(backend_, *stored(), announce);
    }

    /// Throws unless it is stored.
    AnyMatrix readBack() { return downloaded(backend_, a_->csr().value()); }

private:
    using Stored = StoredMatrix<Backend, S>;

    [[nodiscard]] Stored* stored() const { return dynamic_cast<Stored*>(a_.get()); }

    void load(ProductFormat inherited) {
        streamIfShort([&] {
            if (a_)
                return;
            auto whole = std::make_unique<Stored>(backend_, matrixOf<S>(*snapshot_));
            whole->format().inherit(inherited);
            a_ = std::move(whole);
            vectors();
        });
    }

    DeviceSystem<Backend, S>& vectors() {
        if (!vectors_) {
            vectors_ = std::make_unique<DeviceSystem<Backend, S>>(backend_, *a_, snapshot_);
            if (const auto x = std::exchange(x_, std::nullopt))
                vectors_->setSolution(*x);
        }
        return *vectors_;
    }

    template <class Work>
    decltype(auto) streamIfShort(Work work) {
        try {
            return work();
        } catch (const OutOfDeviceMemory&) {
            if (backend_.isHost() || (a_ && stored() == nullptr))
                throw;
        }
        stream();
        return work();
    }

    void stream() {
        if (vectors_)
            x_ = vectors_->solution();
        vectors_.reset();
        a_.reset();
        backend_.returnUnused();
        a_ = std::make_unique<StreamedMatrix<Backend, S>>(backend_, matrixOf<S>(*snapshot_));
    }

    Product multiplyInFloat(const Dense& x, const ProductOptions& options) {
        const Matrix<float> rounded = matrixOf<float>(*snapshot_);
        try {
            StoredMatrix<Backend, float> whole(backend_, rounded);
            return multiplyOn(backend_, whole, x, options);
        } catch (const OutOfDeviceMemory&) {
            if (backend_.isHost())
                throw;
        }
        stream();
        StreamedMatrix<Backend, float> streamed(backend_, rounded);
        return multiplyOn(backend_, streamed, x, options);
    }

    std::vector<Entrant<S>> entrantsOf(const FormulaOperator<Backend>& computed) {
        const auto scatter = [&computed, entries = static_cast<std::size_t>(snapshot_->entries())] {
            return Converted<S>{{"", 0, entries}, [&computed](const S* x, S* y) {
                                    computed.kernels().queue(formula::Kernel::scatter, x, y);
                                }};
        };
        const auto gather = [this] {
            return Converted<S>{a_->products(false).footprint(),
                                [this](const S* x, S* y) { a_->apply(x, y); }};
        };
        return {{"formula with atomicAdd", Origin::textbook, scatter},
                {"formula, gathered", Origin::ours, gather}};
    }

    Backend& backend_;
    SnapshotPointer snapshot_;
    std::unique_ptr<DeviceMatrix<S>> a_;
    std::unique_ptr<DeviceSystem<Backend, S>> vectors_;
    std::optional<Dense> x_; ///< while there are no vectors
};

} // namespace nonzero
