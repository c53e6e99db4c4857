#include "core/base/memory.hpp"
#include "core/solve/elimination.hpp"

#include <umfpack.h>

namespace nonzero {
namespace {

/// Orders A + Aᵀ or AᵀA. UMFPACK_ORDERING_CHOLMOD would too, but does not survive being abandoned. `sizes`
/// are those of the Cholesky factor: its longest column, its entries and its operations.
int orderColumns(std::int64_t rows, std::int64_t columns, std::int64_t symmetric, std::int64_t* offsets,
                 std::int64_t* indices, std::int64_t* order, void* /*parameters*/, double* sizes) try {
    cholmod_sparse pattern{};
    pattern.nrow = rows;
    pattern.ncol = columns;
    pattern.nzmax = offsets[columns];
    pattern.p = offsets;
    pattern.i = indices;
    pattern.stype = symmetric != 0 && rows == columns ? 1 : 0;
    pattern.itype = CHOLMOD_LONG;
    pattern.packed = 1;
    Cholmod cholmod;
    cholmod.common()->supernodal = CHOLMOD_SIMPLICIAL;
    const Cholmod::Sparse transposed = pattern.stype == 0 ? cholmod.adjointOf(pattern) : nullptr;
    const auto factor = cholmod.analyse(transposed ? *transposed : pattern);
    std::copy_n(static_cast<const std::int64_t*>(factor->Perm), columns, order);
    const std::span lengths(static_cast<const std::int64_t*>(factor->ColCount), columns);
    sizes[0] = static_cast<double>(lengths.empty() ? 1 : std::ranges::max(lengths));
    sizes[1] = cholmod.common()->lnz;
    sizes[2] = cholmod.common()->fl;
    return 1;
} catch (const FactorsTooLarge&) {
    return 0;
}

/// UMFPACK has a real and a complex function for each job. Null imaginary arrays mean interleaved values.
class Umfpack final : public Elimination {
public:
    explicit Umfpack(const CompressedColumns& a) {
        umfpack_dl_defaults(control_.data());
        control_[UMFPACK_ORDERING] = UMFPACK_ORDERING_USER;
        std::array<double, UMFPACK_INFO> info{};
        void* made = nullptr;
        check(a.complex ? umfpack_zl_fsymbolic(a.size, a.size, a.offsets, a.rows, a.values, nullptr,
                                               orderColumns, nullptr, &made, control_.data(), info.data())
                        : umfpack_dl_fsymbolic(a.size, a.size, a.offsets, a.rows, a.values, orderColumns,
                                               nullptr, &made, control_.data(), info.data()));
        symbolic_ = Handle(made, {a.complex ? umfpack_zl_free_symbolic : umfpack_dl_free_symbolic});
        // Its other estimates are bounds that may be far too high.
        if (info[UMFPACK_STRATEGY_USED] == UMFPACK_STRATEGY_SYMMETRIC &&
            info[UMFPACK_SYMMETRIC_LUNZ] * (a.complex ? 16 : 8) > static_cast<double>(availableMemory()))
            throw FactorsTooLarge();
    }

    /// Pivots that are chosen for sparsity can grow without bound, as around a cycle. Rows are scaled to 1.
    double eliminate(const CompressedColumns& a) override {
        constexpr double mostGrowth = 1e4;
        std::array<double, UMFPACK_INFO> info{};
        factorise(a, info);
        if (!(info[UMFPACK_UMAX] <= mostGrowth) && control_[UMFPACK_PIVOT_TOLERANCE] < 1) {
            control_[UMFPACK_PIVOT_TOLERANCE] = control_[UMFPACK_SYM_PIVOT_TOLERANCE] = 1;
            factorise(a, info);
        }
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

    void factorise(const CompressedColumns& a, std::array<double, UMFPACK_INFO>& info) {
        numeric_.reset();
        void* made = nullptr;
        check(a.complex ? umfpack_zl_numeric(a.offsets, a.rows, a.values, nullptr, symbolic_.get(), &made,
                                             control_.data(), info.data())
                        : umfpack_dl_numeric(a.offsets, a.rows, a.values, symbolic_.get(), &made,
                                             control_.data(), info.data()));
        numeric_ = Handle(made, {a.complex ? umfpack_zl_free_numeric : umfpack_dl_free_numeric});
    }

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
