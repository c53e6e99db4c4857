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

    /// Whether a random x comes back from its image, as it cannot unless A has full rank.
    bool recoversX() {
        std::mt19937 bits(1); // NOLINT(cert-msc32-c, cert-msc51-cpp): the same answer each time
        std::uniform_real_distribution<double> uniform(-1, 1);
        const Vector x = Vector::NullaryExpr(columns(), [&] { return Number(uniform(bits)); });
        return (closestTo(a_ * x.cwiseQuotient(scales_)) - x).norm() < 1e-7 * x.norm();
    }

    [[nodiscard]] Conditioning conditioning() const override { return Conditioning::regular; }

    Dense solve(const Dense& b) override {
        const Vector given = valuesOf(cholmod_.vectorOf(b));
        Vector x = wide_ ? shortestFor(given) : closestTo(given);
        return toDense(Eigen::viewAsCholmod(x));
    }

private:
    using Number = std::conditional_t<isComplex<S>, std::complex<double>, double>;
    using Sparse = Eigen::SparseMatrix<Number, Eigen::ColMajor, std::int64_t>;
    using Vector = Eigen::VectorX<Number>;

    struct Pair {
        Vector r;
        Vector x;
    };

    static constexpr double epsilon = std::numeric_limits<double>::epsilon();
    static constexpr double mu = 1e-9; ///< of a usual column's largest entry

    /// What brings heavy columns, as a penalty makes them, down to the usual size, and that to 1. Given full
    /// rank, it leaves x as it is.
    static Vector scalesOf(const Sparse& a) {
        Eigen::VectorXd largest = Eigen::VectorXd::Zero(a.cols());
        for (Eigen::Index j = 0; j < a.cols(); ++j)
            for (typename Sparse::InnerIterator entry(a, j); entry; ++entry)
                largest[j] = std::max(largest[j], std::abs(entry.value()));
        std::vector sizes(largest.begin(), largest.end());
        std::erase(sizes, 0);
        const auto middle = sizes.begin() + (std::ssize(sizes) - 1) / 2;
        std::ranges::nth_element(sizes, middle);
        return largest.cwiseMax(sizes.empty() ? 1 : *middle).cwiseInverse().template cast<Number>();
    }

    static Vector valuesOf(const Cholmod::Vector& vector) {
        return Vector::Map(static_cast<const Number*>(vector->x), static_cast<Eigen::Index>(vector->nrow));
    }

    Vector through(Cholmod::Vector (SparseQr::*step)(cholmod_dense&), Vector y) {
        cholmod_dense view = Eigen::viewAsCholmod(y); // NOLINT(misc-const-correctness): SPQR wants it so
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

    /// Q y, but for the dense rows, which get the last of `both`; its first replace those of y.
    Vector rotatedBack(Vector y, const Vector& both) {
        y.head(columns()) = both.head(columns());
        y = through(&SparseQr::timesQ, y);
        y(dense_) = both.tail(border_.cols());
        return y.head(a_.rows());
    }

    /// Its part outside the range of [I; C] leaves `both`, and is returned. Twice, since most may cancel.
    Vector takeOutside(Vector& both) const {
        Vector outside = Vector::Zero(both.size());
        for (int pass = 0; pass < 2; ++pass) {
            const Vector part = border_ * (border_.adjoint() * both);
            both -= part;
            outside += part;
        }
        return outside;
    }

    /// r + A x = b and Aᴴr = c, but for μ.
    Pair roughly(const Vector& b, const Vector& c) {
        Vector y = Vector::Zero(a_.rows() + columns());
        y.head(a_.rows()) = b;
        y = through(&SparseQr::timesQAdjoint, y);
        Vector ofB(border_.rows());
        ofB << y.head(columns()), b(dense_);
        Vector ofC = Vector::Zero(border_.rows());
        ofC.head(columns()) = through(&SparseQr::overRAdjoint, c).head(columns());
        takeOutside(ofC);
        const Vector outside = takeOutside(ofB);
        Vector r = rotatedBack(y, ofC + outside);
        y.head(columns()) = (ofB - ofC).head(columns());
        return {std::move(r), through(&SparseQr::overR, y)};
    }

    /// What rounding explains becomes 0. In a heavy row it would drown the others.
    static Vector significant(const Vector& rest, const Eigen::VectorXd& terms) {
        return (rest.array().abs() > 4 * epsilon * terms.array()).select(rest, Number(0));
    }

    /// The same, refined after Björck (1967) while `sizeOf` the steps falls.
    template <class SizeOf>
    Pair refined(const Vector& b, const Vector& c, SizeOf sizeOf) {
        constexpr int mostRounds = 30;
        const auto sizes = a_.cwiseAbs();
        Pair found = roughly(b, c);
        auto& [r, x] = found;
        std::array last{HUGE_VAL, HUGE_VAL};
        for (int round = 0; round < mostRounds; ++round) {
            const Pair step = roughly(significant(b - r - a_ * x, r.cwiseAbs() + sizes * x.cwiseAbs()),
                                      significant(c - a_.adjoint() * r, sizes.transpose() * r.cwiseAbs()));
            r += step.r;
            x += step.x;
            const double size = sizeOf(step);
            if (!(size > 100 * epsilon * sizeOf(found) && size < last[0] / 2))
                break;
            last = {last[1], size};
        }
        return found;
    }

    Vector closestTo(const Vector& b) {
        const auto unscaled = [&](const Pair& pair) { return Vector(scales_.cwiseProduct(pair.x)); };
        return unscaled(refined(b, Vector::Zero(columns()),
                                [&](const Pair& pair) { return unscaled(pair).stableNorm(); }));
    }

    /// For the adjoint.
    Vector shortestFor(const Vector& b) {
        const Vector c = scales_.cwiseProduct(b);
        const double unit = std::max(c.stableNorm(), std::numeric_limits<double>::min());
        return unit * refined(Vector::Zero(a_.rows()), c * (1 / unit), [](const Pair& pair) {
                          return pair.r.stableNorm();
                      }).r;
    }

    Sparse a_; ///< tall, and with scaled columns
    bool wide_;
    std::vector<std::int64_t> dense_;
    Vector scales_;
    Eigen::MatrixX<Number> border_; ///< an orthonormal basis of [Cᴴ; -I]
    Cholmod cholmod_;
    SparseQr qr_{cholmod_};
};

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

bool isWide(const Snapshot& system) {
    return system.shape().columns > system.shape().rows;
}

} // namespace

bool hasRowsToSetAside(const Snapshot& system) {
    Cholmod cholmod;
    return !rowsToSetAside(*cholmod.columnsOf(system, isWide(system))).empty();
}

std::unique_ptr<Factors> factoriseBordered(const Snapshot& system, double mostOperations) {
    Cholmod cholmod;
    const Cholmod::Sparse tall = cholmod.columnsOf(system, isWide(system));
    const auto rows = rowsToSetAside(*tall);
    if (isFinite(mostOperations) && operationsOfQr(cholmod, *cholmod.adjointOf(*tall), rows) > mostOperations)
        return nullptr;
    return system.visit([&]<class S>(const Matrix<S>&) -> std::unique_ptr<Factors> {
        auto factors = std::make_unique<BorderedQr<S>>(*tall, isWide(system), rows);
        return factors->recoversX() ? std::move(factors) : nullptr;
    });
}

} // namespace nonzero
