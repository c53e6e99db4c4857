#pragma once

#include "core/engine/stored_matrix.hpp"
#include "core/multigrid/multigrid.hpp"
#include "core/solve/earlier_factors.hpp"
#include "core/solve/incomplete.hpp"
#include "core/solve/jacobi.hpp"

namespace nonzero {

/// The preconditioner that was last asked for, which outlives edits where it can.
template <class Backend, class S>
class KeptPreconditioner {
public:
    KeptPreconditioner(Backend& backend, DeviceMatrix<S>& a, EntrySums<S>& sums, const double* rowScales,
                       KeptFactors& factors)
        : backend_(backend), a_(a), stored_(dynamic_cast<StoredMatrix<Backend, S>*>(&a)), sums_(sums),
          rowScales_(rowScales), factors_(factors) {}

    void noteEdit() { behind_ = true; }
    void drop() { kept_.reset(); }

    /// Brings the one that is kept up to date, or else drops it. Returns whether it is still there.
    bool follow(const Recipe& wanted, const RowSummary& rows) {
        const Edits edits = stored_ != nullptr ? stored_->takeEdits() : Edits();
        const bool same =
            wanted.preconditioning == made_.preconditioning &&
            (wanted.preconditioning != Preconditioning::sweep || (wanted == made_ && !behind_)) &&
            (wanted.preconditioning != Preconditioning::ilu || wanted.hermitian() == made_.hermitian());
        // If following throws, it has not seen these edits, and must not stay.
        auto kept = std::exchange(kept_, nullptr);
        if (kept && same && (!std::exchange(behind_, false) || kept->follow(rows, edits)))
            kept_ = std::move(kept);
        return kept_ != nullptr;
    }

    /// Throws Unsuitable.
    void build(const Recipe& wanted, const RowSummary& rows, const Nodes& nodes) {
        made_ = wanted;
        behind_ = false;
        kept_ = make(rows, nodes);
    }

    Preconditioner<S>& operator*() const { return *kept_; }

private:
    std::unique_ptr<Preconditioner<S>> make(const RowSummary& rows, [[maybe_unused]] const Nodes& nodes) {
        switch (made_.preconditioning) {
        case Preconditioning::jacobi:
            return std::make_unique<Jacobi<Backend, S>>(backend_, a_.shape().rows, sums_, rowScales_);
        case Preconditioning::ilu:
            return unlessTooLarge([&] {
                return std::make_unique<Incomplete<S>>(
                    backend_, factoriseIncompletely(stored().host(), rows, made_.hermitian(), backend_),
                    a_.shape());
            });
        case Preconditioning::amg:
            if constexpr (isComplex<S>)
                throw Unsuitable("it is complex");
            else
                return unlessTooLarge([&] {
                    stored().storeValues();
                    return makeMultigrid(backend_, a_, rows, nodes);
                });
        case Preconditioning::sweep:
            return unlessTooLarge([&] {
                return std::make_unique<Incomplete<S>>(backend_, sweepFactors(stored().host(), made_.omega),
                                                       a_.shape());
            });
        case Preconditioning::factors:
            return std::make_unique<EarlierFactors<S>>(backend_, a_.shape().rows, factors_);
        case Preconditioning::automatic:
        case Preconditioning::none:
            break;
        }
        return std::make_unique<Preconditioner<S>>();
    }

    [[nodiscard]] StoredMatrix<Backend, S>& stored() const {
        if (stored_ == nullptr)
            throw Unsuitable(std::string("it is ") + rowOf(holdings, a_.residency().holding).title +
                             ", not stored on the device");
        return *stored_;
    }

    template <class Make>
    static std::unique_ptr<Preconditioner<S>> unlessTooLarge(Make make) try {
        return make();
    } catch (const OutOfDeviceMemory&) {
        throw Unsuitable("it would not fit in memory");
    }

    Backend& backend_;
    DeviceMatrix<S>& a_;
    StoredMatrix<Backend, S>* stored_; ///< the same, or null
    EntrySums<S>& sums_;
    const double* rowScales_;
    KeptFactors& factors_;
    Recipe made_{};
    std::unique_ptr<Preconditioner<S>> kept_;
    bool behind_ = false;
};

} // namespace nonzero
