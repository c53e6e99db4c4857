#include "core/matrix/edit.hpp"
#include "tests/support/backend_suite.hpp"

namespace nonzero::test {
namespace {

class Recorder final : public SolveObserver {
public:
    std::vector<double> residuals;
    std::size_t cancelAfter = SIZE_MAX;

    void progressed(std::span<const double> more) override {
        residuals.insert(residuals.end(), more.begin(), more.end());
    }
    bool cancelled() override { return residuals.size() > cancelAfter; }
};

/// Random, with a dominant diagonal that varies, so that Jacobi matters.
DenseMatrix wellPosed(Index size, bool hermitian, bool complex) {
    DenseMatrix a = randomMatrix({size, size}, 0.1, complex, 1);
    if (hermitian)
        a = (a + a.adjoint()).eval();
    a.diagonal() = (0.5 * a.cwiseAbs().rowwise().sum() + Eigen::VectorXd::LinSpaced(size, 1, 30))
                       .cast<std::complex<double>>();
    return a;
}

SolveOptions by(Method method, Preconditioning preconditioning = Preconditioning::none) {
    SolveOptions options;
    options.method = method;
    options.preconditioning = preconditioning;
    return options;
}

class MethodsTest : public BackendSuite {
    Q_OBJECT

    static void addIterativeMethods() {
        QTest::addColumn<Method>("method");
        for (const auto& method : methods)
            if (method.id > Method::automatic && method.id < Method::lsmr)
                QTest::newRow(method.name) << method.id;
    }

private slots:
    static void agreesWithTheDenseSolution_data() {
        addIterativeMethods();
        QTest::newRow("direct") << Method::direct;
    }
    void agreesWithTheDenseSolution() {
        QFETCH(const Method, method);
        for (const auto& preconditioning : std::span(preconditionings).first(4)) // AMG has its own suite
            for (const bool complex : {false, true})
                for (const bool hermitian : {true, method == Method::cg || method == Method::minres}) {
                    const DenseMatrix a = wellPosed(77, hermitian, complex);
                    const DenseVector b = randomMatrix({77, 1}, 1, complex, 2);
                    SolveOptions options = by(method, preconditioning.id);
                    options.rtol = 1e-11;
                    options.restart = 5;
                    const Report report = solve(systemOf(a, b), options);
                    QCOMPARE(statusOf(report), "solved");
                    QCOMPARE(report.method, method);
                    QCOMPARE_LT(relativeError(x(), denseSolution(a, b)), 1e-9);
                    QCOMPARE_LT(std::fabs(report.relativeResidual - relativeError(a * x(), b)), 1e-14);
                }
    }

    static void needsOneStepForEachDistinctEigenvalue_data() { addIterativeMethods(); }
    void needsOneStepForEachDistinctEigenvalue() {
        QFETCH(const Method, method);
        const DenseMatrix a = DenseVector::NullaryExpr(300, [](Eigen::Index i) {
                                  return 1.0 + static_cast<double>(i % 4);
                              }).asDiagonal();
        QCOMPARE(solve(systemOf(a), by(method)).iterations, 4);
        QCOMPARE(solve(systemOf(a), by(method, Preconditioning::jacobi)).iterations, 1);
    }

    static void stopsExactlyAtTheLimit_data() { addIterativeMethods(); }
    void stopsExactlyAtTheLimit() {
        QFETCH(const Method, method);
        SolveOptions options = by(method);
        options.restart = 5;
        for (const Index limit : {0, 1, 10, 23}) {
            options.maxIterations = limit;
            engine().update(gallery("poisson2d,40"));
            Recorder recorder;
            const Report report = engine().solve(options, recorder);
            QCOMPARE(statusOf(report), "iteration_limit");
            QCOMPARE(report.iterations, limit);
            QCOMPARE(std::ssize(recorder.residuals), limit + 1);
            if (method != Method::bicgstab) // whose x is kept only if it is better
                QCOMPARE_LT(std::fabs(recorder.residuals.back() / report.relativeResidual - 1), 1e-9);
        }
    }

    static void restartsFromTheLastSolutionAfterAnEdit_data() { addIterativeMethods(); }
    void restartsFromTheLastSolutionAfterAnEdit() {
        QFETCH(const Method, method);
        auto system = gallery("poisson2d,16");
        const SolveOptions options = by(method, Preconditioning::jacobi);
        const Index cold = solve(system, options).iterations;
        QCOMPARE(solve(system, options).iterations, 0);
        system = shared(edited(*system, Edit::ofCell(Verb::add, 100, 100, 1e-6)));
        QCOMPARE_LT(solve(system, options).iterations, cold);

        // These move the arrays that recorded steps read, and change the preconditioner.
        for (const Edit& edit : {Edit::ofCell(Verb::set, 3, 200, -0.5), Edit::ofCell(Verb::set, 200, 3, -0.5),
                                 Edit::ofCell(Verb::set, 3, 3, 50)})
            system = shared(edited(*system, edit));
        QCOMPARE(statusOf(solve(system, options)), "solved");
        QCOMPARE_LT(relativeError(toEigen(*system) * x(), DenseVector::Ones(256)), 1e-8);
    }

    static void givesTheSameBitsEveryTime_data() { addIterativeMethods(); }
    void givesTheSameBitsEveryTime() {
        QFETCH(const Method, method);
        SolveOptions options = by(method, Preconditioning::jacobi);
        options.format = ProductFormat::csr; // timing decides the automatic choice
        solve(gallery("jump3d,14"), options);
        const DenseVector first = x();
        solve(gallery("jump3d,14"), options);
        QCOMPARE(x(), first);
    }

    static void incompleteFactorsOfATridiagonalMatrixAreComplete_data() { addIterativeMethods(); }
    void incompleteFactorsOfATridiagonalMatrixAreComplete() {
        QFETCH(const Method, method);
        for (const std::complex<double> beside : {std::complex(-1.0), std::complex(0.6, 0.8)}) {
            DenseMatrix a = 2.1 * DenseMatrix::Identity(90, 90);
            a.diagonal(1).setConstant(beside);
            a.diagonal(-1).setConstant(std::conj(beside));
            const Report report = solve(systemOf(a), by(method, Preconditioning::ilu));
            QCOMPARE(statusOf(report), "solved");
            QCOMPARE(report.iterations, 1);
        }
    }

    void incompleteFactorsSurviveBadPivots() {
        const DenseMatrix kershaw{
            {3, -2, 0, 2}, {-2, 3, -2, 0}, {0, -2, 3, -2}, {2, 0, -2, 3}}; // definite, but IC(0) is not
        const DenseMatrix absent{{0, 1, 0}, {1, 0, 2}, {0, 2, 1}};
        const DenseMatrix cancelled{{1, 1, 0}, {1, 1, 1}, {0, 1, 1}};
        for (const auto& [a, method] : {std::pair{kershaw, Method::cg},
                                        {absent, Method::gmres},
                                        {absent, Method::minres},
                                        {cancelled, Method::gmres}}) {
            QCOMPARE(statusOf(solve(systemOf(a), by(method, Preconditioning::ilu))), "solved");
            QCOMPARE_LT(relativeError(x(), denseSolution(a, DenseVector::Ones(a.rows()))), 1e-7);
        }
    }

    void autoTakesMinresForAnIndefiniteMatrix() {
        for (const bool complex : {false, true}) {
            DenseMatrix a = wellPosed(77, true, complex);
            a.diagonal().head(30) *= -1;
            QCOMPARE(solve(systemOf(a)).method, Method::minres);
            QCOMPARE_LT(relativeError(x(), denseSolution(a, DenseVector::Ones(77))), 1e-6);
        }
    }

    void lsmrFindsTheDampedSolutionOfLeastNorm() {
        SolveOptions options = by(Method::lsmr);
        options.rtol = 1e-12;
        for (const bool complex : {false, true})
            for (const Shape shape : {Shape{60, 25}, Shape{25, 60}, Shape{25, 25}})
                for (const double damping : {0.0, 0.7}) {
                    DenseMatrix a = randomMatrix(shape, 0.6, complex, 1);
                    if (!shape.square())
                        a.col(3) = a.col(4); // which makes the tall one deficient
                    DenseMatrix stacked(shape.rows + shape.columns, shape.columns);
                    stacked << a, damping * DenseMatrix::Identity(shape.columns, shape.columns);
                    DenseVector b = DenseVector::Zero(stacked.rows());
                    b.head(shape.rows) = randomMatrix({shape.rows, 1}, 1, complex, 3);
                    options.damping = damping;
                    const Report report = solve(systemOf(a, b.head(shape.rows)), options);
                    QCOMPARE(statusOf(report),
                             damping == 0 && shape.rows <= shape.columns ? "solved" : "least_squares");
                    QCOMPARE_LT(relativeError(x(), denseSolution(stacked, b)), 1e-8);
                }
    }

    void matchesTheClosedFormOfTheSecondDifference() {
        constexpr int n = 600; // more steps than the monitor's history holds
        DenseMatrix a = 2 * DenseMatrix::Identity(n, n);
        a.diagonal(1).setConstant(-1);
        a.diagonal(-1).setConstant(-1);
        const DenseVector parabola = DenseVector::NullaryExpr(
            n, [](Eigen::Index i) { return static_cast<double>((i + 1) * (n - i)) / 2; });
        for (const double sign : {1.0, -1.0}) {
            const Report report = solve(systemOf(sign * a));
            QCOMPARE(report.method, Method::cg);
            QCOMPARE(report.iterations, n / 2);
            QCOMPARE_LT(relativeError(x(), sign * parabola), 1e-10);
        }
    }

    void cancellingKeepsTheProgressMade() {
        engine().update(gallery("poisson2d,60"));
        Recorder recorder;
        recorder.cancelAfter = 30;
        const Report report = engine().solve(
            {.preconditioning = Preconditioning::jacobi, .maxIterations = std::nullopt}, recorder);
        QCOMPARE(statusOf(report), "cancelled");
        QCOMPARE(report.method, Method::cg);
        QCOMPARE_GT(x().real().minCoeff(), 0.0);
    }
};

const bool added = addSuite<MethodsTest>("MethodsTest");

} // namespace
} // namespace nonzero::test

#include "methods_test.moc"
