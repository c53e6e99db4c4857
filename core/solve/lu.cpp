#include "core/solve/elimination.hpp"

namespace nonzero {
namespace {

class Lu final : public Factors {
public:
    void factorise(const Snapshot& system) {
        if (!replaceMatrix(matrix_, cholmod_.columnsOf(system))) {
            elimination_.reset();
            elimination_ = analyseForKlu(columns());
            if (!elimination_)
                elimination_ = analyseForUmfpack(columns());
        }
        columnScales_.clear();
        eliminate();
        if (conditioning_ != Conditioning::regular) {
            equilibrate();
            eliminate();
        }
    }

    [[nodiscard]] Conditioning conditioning() const override { return conditioning_; }

    Dense solve(const Dense& b) override {
        const auto answer = cholmod_.vectorOf(b);
        const std::span x(static_cast<double*>(answer->x), matrix_->nrow * parts());
        elimination_->solve(columns(), x);
        for (std::size_t k = 0; k < columnScales_.size() * parts(); ++k)
            x[k] *= columnScales_[k / parts()];
        return toDense(*answer);
    }

private:
    [[nodiscard]] CompressedColumns columns() const { return CompressedColumns(*matrix_); }
    [[nodiscard]] std::size_t parts() const { return columns().complex ? 2 : 1; }

    void eliminate() {
        const bool regular =
            elimination_->eliminate(columns()) > pivotRatioFloor(static_cast<Index>(matrix_->nrow));
        conditioning_ = regular ? Conditioning::regular : Conditioning::nearlySingular;
    }

    /// Elimination scales only the rows, so small pivots may just be small columns. This scales those by
    /// powers of two, after Ruiz (2001).
    void equilibrate() {
        constexpr int sweeps = 12;
        const std::size_t n = matrix_->nrow;
        const CompressedColumns a = columns();
        const auto forParts = [&](auto visit) {
            for (std::size_t j = 0; j < n; ++j)
                for (std::size_t k = a.offsets[j] * parts(); k < a.offsets[j + 1] * parts(); ++k)
                    visit(a.rows[k / parts()], n + j, a.values[k]);
        };
        std::vector<double> scales(2 * n, 1); // of the rows, then of the columns
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            std::vector<double> largest(2 * n);
            forParts([&](std::size_t i, std::size_t j, double part) {
                for (const std::size_t line : {i, j})
                    largest[line] = std::max(largest[line], std::fabs(part) * scales[i] * scales[j]);
            });
            for (std::size_t line = 0; line < 2 * n; ++line)
                scales[line] =
                    std::ldexp(scales[line], largest[line] > 0 ? -std::ilogb(largest[line]) / 2 : 0);
        }
        forParts([&](std::size_t, std::size_t j, double& part) { part *= scales[j]; });
        columnScales_.assign(scales.begin() + static_cast<std::ptrdiff_t>(n), scales.end());
    }

    Cholmod cholmod_;
    Cholmod::Sparse matrix_;
    std::vector<double> columnScales_; ///< empty if there are none
    std::unique_ptr<Elimination> elimination_;
    Conditioning conditioning_ = Conditioning::regular;
};

} // namespace

std::unique_ptr<Factors> factoriseLu(const Snapshot& system, std::unique_ptr<Factors> earlier) {
    return factorised<Lu>(system, std::move(earlier));
}

} // namespace nonzero
