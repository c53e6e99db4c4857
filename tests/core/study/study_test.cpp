#include "core/matrix/edit.hpp"
#include "core/study/fill.hpp"
#include "core/study/levels.hpp"
#include "core/study/race.hpp"
#include "core/study/watch.hpp"
#include "tests/support/backend_suite.hpp"

#include <Eigen/Cholesky>

#include <numbers>
#include <set>

namespace nonzero::test {
namespace {

class StudyTest : public BackendSuite {
    Q_OBJECT

private slots:
    void aStepOfEachSplittingIsTheTextbooks() {
        for (const auto& system : {gallery("convection2d,5"), systemOf(randomMatrix({20, 20}, 0.2, true, 1) +
                                                                       6 * DenseMatrix::Identity(20, 20))})
            for (const auto& [method, omega] :
                 {std::pair(Method::jacobi, 1.0), {Method::gaussSeidel, 1.0}, {Method::sor, 1.1}}) {
                const DenseMatrix a = toEigen(*system);
                DenseMatrix m = method == Method::jacobi ? DenseMatrix::Zero(a.rows(), a.cols())
                                                         : DenseMatrix(a.triangularView<Eigen::Lower>());
                m.diagonal() = a.diagonal() / omega;
                const SolveOptions options{.method = method, .omega = 1.1};
                const auto watch = Watch::of(system, options);
                DenseVector expected = DenseVector::Zero(a.rows());
                for (int step = 0; step < 3; ++step) {
                    watch->step();
                    expected +=
                        m.triangularView<Eigen::Lower>().solve(DenseVector::Ones(a.rows()) - a * expected);
                }
                QCOMPARE_LT(relativeError(toEigen(*watch->now().x), expected), 1e-13);
                while (watch->now().ending.empty())
                    watch->step();
                engine().update(system);
                engine().forgetSolution();
                const Report report = solve(system, options);
                QCOMPARE(statusOf(report), "solved");
                QCOMPARE(report.iterations, watch->now().iteration);
            }
    }

    void aSplittingSaysWhenItCannotWork() {
        VERIFY_CONTAINS(solve(gallery("saddle2d,3"), {.method = Method::sor}).notes.at(0).c_str(),
                        "has zeros");
        VERIFY_CONTAINS(
            solve(systemOf(DenseMatrix{{1, 3}, {3, 1}}), {.method = Method::jacobi}).notes.at(0).c_str(),
            "diverged");
    }

    void betterMethodsWinTheRaceByIterations() {
        std::map<std::string, Index> iterations;
        for (const Lap& lap :
             raceMethods(engine(), gallery("poisson2d,14"), {}, Progress::unwatched(), 600)) {
            QCOMPARE(statusOf(lap.report), "solved");
            QVERIFY(std::ranges::is_sorted(lap.seconds) &&
                    std::ssize(lap.seconds) == lap.report.iterations + 1);
            iterations[lap.report.approach] = lap.report.iterations;
        }
        QCOMPARE_LT(std::abs(iterations.at("Jacobi") - 2 * iterations.at("Gauss-Seidel")),
                    10); // Young's theorem
        QCOMPARE_LT(10 * iterations.at("CG"), iterations.at("Steepest descent"));
        QCOMPARE_LT(iterations.at("CG with AMG"), iterations.at("CG"));
    }
};

class WatchTest : public QObject {
    Q_OBJECT

private slots:
    static void theTrueResidualFollowsTheRecurrenceAtEveryStepOfEveryMethod() {
        const auto system =
            shared(edited(*gallery("resistors,6"), {Verb::scaleDiagonal, {{0, 36}, {0, 36}}, 1.05}));
        for (const Method method :
             {Method::cg, Method::minres, Method::bicgstab, Method::gmres, Method::lsmr, Method::steepest}) {
            const auto watch =
                Watch::of(system, {.method = method, .preconditioning = Preconditioning::none, .restart = 7});
            while (watch->now().ending.empty()) {
                watch->step();
                QCOMPARE_LT(std::fabs(watch->now().residual - watch->now().recurrence), 1e-7);
            }
            QCOMPARE(watch->now().ending, "converged");
            QCOMPARE_LT(watch->now().error.value(), 1e-6);
        }
    }

    static void cgStaysUnderItsBoundWhileRitzValuesFindThePrescribedSpectrum() {
        const auto watch = Watch::of(gallery("spectrum,61,81,5"),
                                     {.method = Method::cg, .preconditioning = Preconditioning::none});
        while (watch->now().ending.empty()) {
            watch->step();
            QCOMPARE_LT(std::fabs(watch->stage().condition.value() - 81), 1e-9);
            QCOMPARE_LE(watch->now().error.value(), 2 * std::pow(0.8, watch->now().iteration));
        }
        QCOMPARE(watch->now().ritzValues.size(), 5U);
        for (int k = 0; k < 5; ++k)
            QCOMPARE_LT(magnitude(watch->now().ritzValues[k] - Complex(1 + 20 * k)), 1e-8);
        QCOMPARE(Moment::boundOfCg(81, 2), 2 * 0.64);
    }

    static void aLargerMatrixHasItsBoundFromTheFirstStep() {
        for (const Preconditioning kind : {Preconditioning::none, Preconditioning::jacobi}) {
            const auto watch =
                Watch::of(gallery("poisson2d,40"), {.method = Method::cg, .preconditioning = kind});
            QCOMPARE_LT(
                std::fabs(watch->stage().condition.value() * std::pow(std::tan(std::numbers::pi / 82), 2) -
                          1),
                0.01);
        }
    }

    static void aRecurrenceThatLeavesTheTrueResidualBehindIsNotCalledConverged() {
        const auto watch = Watch::of(gallery("resistors,12"), {.method = Method::cg, .rtol = 1e-17});
        while (watch->now().ending.empty())
            watch->step();
        QCOMPARE(watch->now().ending, "converged in the recurrence alone");
    }

    static void theLaplaciansSpectrumHasItsClosedFormBeforeAndAfterJacobi() {
        const Stage stage = Watch::of(gallery("poisson2d,7"),
                                      {.method = Method::cg, .preconditioning = Preconditioning::jacobi})
                                ->stage();
        const double lowest = 4 - 4 * std::cos(std::numbers::pi / 8);
        QCOMPARE_LT(std::fabs(stage.eigenvalues.front().re - lowest), 1e-12);
        QCOMPARE_LT(std::fabs(stage.preconditionedEigenvalues.front().re - lowest / 4), 1e-12);
        QCOMPARE(stage.discs.at(24).radius, 4.0);
    }

    static void theFillIsThatOfADenseFactorUnderEachOrder() {
        const auto system = gallery("resistors,7");
        for (const auto& [order, entries] : fillUnderEachOrder(*system)) {
            const OrderingPointer ordering = orderingOf(*system, order);
            std::vector<Index> indices(49);
            for (Index place = 0; place < 49; ++place)
                indices[place] = ordering->rows.indexAt(place);
            const DenseMatrix l = DenseMatrix(toEigen(*system)(indices, indices)).llt().matrixL();
            QCOMPARE(entries, (l.cwiseAbs().array() > 0).count());
            const DenseMatrix drawn = toEigen(filledPattern(*system, *ordering))(indices, indices);
            QCOMPARE(Eigen::MatrixXd(drawn.real()),
                     Eigen::MatrixXd((l + l.adjoint()).cwiseAbs().cwiseSign()));
        }
    }

    static void eachNodeOfACoarseLevelIsAnAggregate() {
        for (const auto& [name, unknownsEach] : {std::pair("poisson2d,60", 1), {"beam3d,4", 6}}) {
            const auto levels = multigridLevels(*gallery(name));
            QCOMPARE_GT(levels.size(), 1U);
            for (const auto& [matrix, aggregateOf] : std::span(levels).subspan(1)) {
                std::set<Index> nodes(aggregateOf.begin(), aggregateOf.end());
                nodes.erase(-1);
                QCOMPARE(unknownsEach * std::ssize(nodes), matrix->shape().rows);
            }
        }
    }
};

const bool added = addSuite<StudyTest>("StudyTest") && addSuite<WatchTest>("WatchTest");

} // namespace
} // namespace nonzero::test

#include "study_test.moc"
