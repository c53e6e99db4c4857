#include "core/base/memory.hpp"
#include "core/solve/elimination.hpp"

#include <umfpack.h>

namespace nonzero {
namespace {

/// UMFPACK has a real and a complex function for each job. Null imaginary arrays mean interleaved values.
class Umfpack final : public Elimination {
public:
    explicit Umfpack(const CompressedColumns& a) {
        umfpack_dl_defaults(control_.data());
        control_[UMFPACK_ORDERING] = UMFPACK_ORDERING_CHOLMOD; // tries METIS where AMD leaves much fill
        std::array<double, UMFPACK_INFO> info{};
        void* made = nullptr;
        check(a.complex ? umfpack_zl_symbolic(a.size, a.size, a.offsets, a.rows, a.values, nullptr, &made,
                                              control_.data(), info.data())
                        : umfpack_dl_symbolic(a.size, a.size, a.offsets, a.rows, a.values, &made,
                                              control_.data(), info.data()));
        symbolic_ = Handle(made, {a.complex ? umfpack_zl_free_symbolic : umfpack_dl_free_symbolic});
        // Its other estimates are bounds that may be far too high.
        if (info[UMFPACK_STRATEGY_USED] == UMFPACK_STRATEGY_SYMMETRIC &&
            info[UMFPACK_SYMMETRIC_LUNZ] * (a.complex ? 16 : 8) > static_cast<double>(availableMemory()))
            throw FactorsTooLarge();
    }

    double eliminate(const CompressedColumns& a) override {
        numeric_.reset();
        std::array<double, UMFPACK_INFO> info{};
        void* made = nullptr;
        check(a.complex ? umfpack_zl_numeric(a.offsets, a.rows, a.values, nullptr, symbolic_.get(), &made,
                                             control_.data(), info.data())
                        : umfpack_dl_numeric(a.offsets, a.rows, a.values, symbolic_.get(), &made,
                                             control_.data(), info.data()));
        numeric_ = Handle(made, {a.complex ? umfpack_zl_free_numeric : umfpack_dl_free_numeric});
        return info[UMFPACK_RCOND];
    }

    void solve(const CompressedColumns& a, std::span<double> b) override {
        const std::vector<double> given(b.begin(), b.end());
        check(a.complex ? umfpack_zl_solve(UMFPACK_A, a.offsets, a.rows, a.values, nullptr, b.data(), nullptr,
                                           given.data(), nullptr, numeric_.get(), control_.data(), nullptr)
                        : umfpack_dl_solve(UMFPACK_A, a.offsets, a.rows, a.values, b.data(), given.data(),
                                           numeric_.get(), control_.data(), nullptr));
    }

private:
    struct Release {
        void (*free)(void**);
        void operator()(void* handle) const { free(&handle); }
    };
    using Handle = std::unique_ptr<void, Release>;

    /// A zero pivot is only a warning.
    static void check(int status) {
        if (status == UMFPACK_ERROR_out_of_memory || status == UMFPACK_ERROR_ordering_failed)
            throw FactorsTooLarge();
        if (status < UMFPACK_OK)
            throw std::runtime_error("UMFPACK failed with status " + std::to_string(status));
    }

    Handle symbolic_{nullptr, {}};
    Handle numeric_{nullptr, {}};
    std::array<double, UMFPACK_CONTROL> control_{};
};

} // namespace

std::unique_ptr<Elimination> analyseForUmfpack(const CompressedColumns& a) {
    return std::make_unique<Umfpack>(a);
}

} // namespace nonzero
