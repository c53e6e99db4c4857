#include "core/base/memory.hpp"
#include "core/solve/sparse_qr.hpp"

#define EIGEN_DONT_PARALLELIZE
#include <Eigen/CholmodSupport>
#include <Eigen/QR>

#include <random>

// One dense row would fill all of R, so such rows D are set aside, after Heath (1982). With Q R the factors
// of the other rows, y = R x and C = D R⁻¹, what is left is least squares for [I; C] y. That is a projection,
// away from the few columns of [Cᴴ; -I]. The other rows may lack full rank, as where D fixes a mean, so μI
// goes below them, and refinement takes its effect out again.

namespace nonzero {
namespace {

template <class S>
class BorderedQr final : public Factors {
public:
    /// `tall` is A, or Aᴴ if A is `wide`.
    BorderedQr(cholmod_sparse& tall, bool wide, std::vector<std::int64_t> denseRows)
        : a_(Eigen::viewAsEigen<Number, std::int64_t>(tall)), wide_(wide), dense_(std::move(denseRows)) {
        Sparse rest = a_;
        rest.prune(
            [&](std::int64_t i, std::int64_t, Number) { return !std::ranges::binary_search(dense_, i); });
        scales_ = scalesOf(rest);
        a_ = a_ * scales_.asDiagonal();
        Sparse flat = (rest * scales_.asDiagonal()).transpose();
        flat.conservativeResize(columns(), a_.rows() + columns());
        Sparse below(columns(), columns());
        below.setIdentity();
        flat.rightCols(columns()) = mu * below;
        const Sparse stacked = flat.transpose();
        cholmod_sparse view = Eigen::viewAsCholmod(stacked);
        qr_.renew(view, SPQR_NO_TOL);
        findBorder();
    }

    /// Inverse iteration for the largest μ² / (σ² + μ²), which is 1 unless A has full rank.
    bool hasFullRank() {
        std::mt19937 bits(1); // NOLINT(cert-msc32-c, cert-msc51-cpp): the same answer each time
        Vector z =
            Vector::NullaryExpr(columns(), [&] { return Number(static_cast<double>(bits()) * 0x1p-31 - 1); });
        for (int step = 0; step < 2; ++step) {
            Vector y = Vector::Zero(a_.rows() + columns());
            y.tail(columns()) = z.stableNormalized();
            z = mu * inverseOn(y);
        }
        return z.norm() < 1e-4;
    }

    [[nodiscard]] Conditioning conditioning() const override { return Conditioning::regular; }

    Dense solve(const Dense& b) override {
        const Vector given = valuesOf(cholmod_.vectorOf(b));
        Vector x = Vector::Zero(wide_ ? a_.rows() : columns());
        for (int round = 0; round < 4; ++round) {
            if (wide_) {
                x += adjointInverseOn(scales_.asDiagonal() * given - a_.adjoint() * x).head(a_.rows());
            } else {
                Vector r = Vector::Zero(a_.rows() + columns());
                r.head(a_.rows()) = given - a_ * x;
                x += inverseOn(r);
            }
        }
        if (!wide_)
            x = scales_.asDiagonal() * x;
        return toDense(Eigen::viewAsCholmod(x));
    }

private:
    using Number = std::conditional_t<isComplex<S>, std::complex<double>, double>;
    using Sparse = Eigen::SparseMatrix<Number, Eigen::ColMajor, std::int64_t>;
    using Vector = Eigen::VectorX<Number>;

    static constexpr double mu = 1e-9; ///< of a column's largest entry

    /// What makes each column's largest entry 1; that leaves x as it is, given full rank.
    static Vector scalesOf(const Sparse& a) {
        Eigen::VectorXd largest = Eigen::VectorXd::Zero(a.cols());
        for (Eigen::Index j = 0; j < a.cols(); ++j)
            for (typename Sparse::InnerIterator entry(a, j); entry; ++entry)
                largest[j] = std::max(largest[j], std::abs(entry.value()));
        const double usual = largest.maxCoeff() > 0 ? largest.maxCoeff() : 1;
        return largest.unaryExpr([&](double size) { return Number(1 / (size > 0 ? size : usual)); });
    }

    static Vector valuesOf(const Cholmod::Vector& vector) {
        return Vector::Map(static_cast<const Number*>(vector->x), static_cast<Eigen::Index>(vector->nrow));
    }

    Vector through(Cholmod::Vector (SparseQr::*step)(cholmod_dense&), Vector y) {
        cholmod_dense view = Eigen::viewAsCholmod(y);
        return valuesOf((qr_.*step)(view));
    }

    [[nodiscard]] Eigen::Index columns() const { return a_.cols(); }

    void findBorder() {
        const auto count = std::ssize(dense_);
        const Sparse adjoint = a_.adjoint();
        border_.setZero(columns() + count, count);
        for (Eigen::Index k = 0; k < count; ++k) {
            border_.col(k).head(columns()) =
                through(&SparseQr::overRAdjoint, adjoint.col(dense_[k])).head(columns());
            border_(columns() + k, k) = -1;
        }
        const Eigen::HouseholderQR<Eigen::MatrixX<Number>> factors(border_);
        border_ = factors.householderQ() * border_.setIdentity();
    }

    /// Onto the range of [I; C]. Twice, since most may cancel.
    void project(Vector& y, Vector& ofDense) const {
        Vector both(border_.rows());
        both << y.head(columns()), ofDense;
        for (int pass = 0; pass < 2; ++pass)
            both -= border_ * (border_.adjoint() * both);
        y.head(columns()) = both.head(columns());
        ofDense = both.tail(border_.cols());
    }

    /// [A; μI]⁺ r
    Vector inverseOn(const Vector& r) {
        Vector y = through(&SparseQr::timesQAdjoint, r);
        Vector ofDense = r(dense_);
        project(y, ofDense);
        return through(&SparseQr::overR, y);
    }

    Vector adjointInverseOn(const Vector& z) {
        Vector y = through(&SparseQr::overRAdjoint, z);
        Vector ofDense = Vector::Zero(border_.cols());
        project(y, ofDense);
        Vector x = through(&SparseQr::timesQ, y);
        x(dense_) = ofDense;
        return x;
    }

    Sparse a_; ///< tall, and with scaled columns
    bool wide_;
    std::vector<std::int64_t> dense_;
    Vector scales_;
    Eigen::MatrixX<Number> border_; ///< an orthonormal basis of [Cᴴ; -I]
    Cholmod cholmod_;
    SparseQr qr_{cholmod_};
};

} // namespace

std::vector<std::int64_t> rowsToSetAside(const cholmod_sparse& tall) {
    constexpr double smallest = 1000;
    const auto n = static_cast<double>(tall.ncol);
    std::vector<std::int64_t> rows = denseRowsOf(tall);
    const auto count = static_cast<double>(rows.size());
    if (n < smallest || count > n / 10 ||
        3 * n * count * sizeof(Complex) > static_cast<double>(availableMemory()))
        rows.clear();
    return rows;
}

std::unique_ptr<Factors> factoriseAroundDenseRows(const Snapshot& system) {
    Cholmod cholmod;
    const bool wide = system.shape().columns > system.shape().rows;
    const Cholmod::Sparse tall = cholmod.columnsOf(system, wide);
    const auto rows = rowsToSetAside(*tall);
    if (rows.empty())
        return nullptr;
    return system.visit([&]<class S>(const Matrix<S>&) -> std::unique_ptr<Factors> {
        auto factors = std::make_unique<BorderedQr<S>>(*tall, wide, rows);
        return factors->hasFullRank() ? std::move(factors) : nullptr;
    });
}

} // namespace nonzero
