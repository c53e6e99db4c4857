#include "core/solve/elimination.hpp"

#include <klu.h>

namespace nonzero {
namespace {

class Klu final : public Elimination {
public:
    explicit Klu(const CompressedColumns& a) {
        klu_l_defaults(&common_);
        common_.btf = 0;   // its matching may take a pass over the matrix for each row
        common_.scale = 1; // by sums, which keeps a dense row from becoming a pivot early
        common_.halt_if_singular = 0;
        symbolic_ = klu_l_analyze(a.size, a.offsets, a.rows, &common_);
        check();
    }
    Klu(const Klu&) = delete;
    Klu& operator=(const Klu&) = delete;
    ~Klu() override {
        freeFactors();
        klu_l_free_symbolic(&symbolic_, &common_);
    }

    [[nodiscard]] double operations() const { return symbolic_->est_flops; }

    double eliminate(const CompressedColumns& a) override {
        freeFactors();
        complex_ = a.complex;
        numeric_ =
            (complex_ ? klu_zl_factor : klu_l_factor)(a.offsets, a.rows, a.values, symbolic_, &common_);
        check();
        (complex_ ? klu_zl_rcond : klu_l_rcond)(symbolic_, numeric_, &common_);
        return common_.rcond;
    }

    void solve(const CompressedColumns& a, std::span<double> b) override {
        (complex_ ? klu_zl_solve : klu_l_solve)(symbolic_, numeric_, a.size, 1, b.data(), &common_);
        check();
    }

private:
    void freeFactors() { (complex_ ? klu_zl_free_numeric : klu_l_free_numeric)(&numeric_, &common_); }

    /// A zero pivot is only a warning.
    void check() const {
        if (common_.status == KLU_OUT_OF_MEMORY || common_.status == KLU_TOO_LARGE)
            throw FactorsTooLarge();
        if (common_.status < KLU_OK)
            throw std::runtime_error("KLU failed with status " + std::to_string(common_.status));
    }

    bool complex_ = false;
    klu_l_common common_{};
    klu_l_symbolic* symbolic_ = nullptr;
    klu_l_numeric* numeric_ = nullptr;
};

} // namespace

/// UMFPACK's analysis passes over a dense row once for each column. KLU has no such step, but without dense
/// blocks each of its operations takes about as long as an entry of such a pass.
std::unique_ptr<Elimination> analyseForKlu(const CompressedColumns& a) {
    std::vector<Index> lengths(a.size);
    for (const std::int64_t row : std::span(a.rows, a.offsets[a.size]))
        ++lengths[row];
    const auto size = static_cast<double>(a.size);
    const double longest = std::ranges::max(lengths);
    if (longest <= longestSparseRow(size))
        return nullptr;
    auto klu = std::make_unique<Klu>(a);
    return klu->operations() < size * longest / 2 ? std::move(klu) : nullptr;
}

} // namespace nonzero
