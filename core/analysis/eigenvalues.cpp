#include "core/analysis/eigenvalues.hpp"

#include <Eigen/Eigenvalues>

namespace nonzero {

std::vector<Complex> eigenvaluesOf(std::span<const Complex> matrix, Index size, bool hermitian) {
    const Eigen::Map<const Eigen::MatrixXcd> a(reinterpret_cast<const std::complex<double>*>(matrix.data()),
                                               size, size);
    std::vector<Complex> values;
    if (size == 0 || !a.allFinite())
        return values;
    const double unit = std::max(a.cwiseAbs().maxCoeff(), std::numeric_limits<double>::min());
    const Eigen::ComplexSchur<Eigen::MatrixXcd> schur(a * (1 / unit), false);
    for (Index i = 0; i < size && schur.info() == Eigen::Success; ++i)
        values.push_back(unit *
                         Complex(schur.matrixT()(i, i).real(), hermitian ? 0 : schur.matrixT()(i, i).imag()));
    std::ranges::sort(values, {}, &Complex::re);
    return values;
}

std::vector<double> eigenvaluesOf(std::span<const double> diagonal, std::span<const double> beside) {
    using Vector = Eigen::Map<const Eigen::VectorXd>;
    const Vector main(diagonal.data(), std::ssize(diagonal));
    const Vector next(beside.data(), main.size() - 1);
    const double unit = std::max(
        {main.lpNorm<Eigen::Infinity>(), next.lpNorm<Eigen::Infinity>(), std::numeric_limits<double>::min()});
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
    solver.computeFromTridiagonal(main / unit, next / unit, Eigen::EigenvaluesOnly);
    const Eigen::VectorXd values = unit * solver.eigenvalues();
    return {values.begin(), values.end()};
}

} // namespace nonzero
