#include "core/io/open.hpp"
#include "core/matrix/edit.hpp"
#include "tests/support/backend_suite.hpp"

namespace nonzero::test {
namespace {

/// The Laplacian of a path: singular, with the constants as its null space.
DenseMatrix pathLaplacian(Index size) {
    DenseMatrix a = DenseMatrix::Zero(size, size);
    for (Index i = 0; i + 1 < size; ++i)
        a.block(i, i, 2, 2) += DenseMatrix{{1, -1}, {-1, 1}} / (i + 3.0);
    return a;
}

QString notesOf(const Report& report) {
    QString all;
    for (const auto& note : report.notes)
        all += QString::fromStdString(note);
    return all;
}

class StatusTest : public BackendSuite {
    Q_OBJECT

private slots:
    void aPenaltyDoesNotHideTheOtherRows() {
        DenseMatrix a = toEigen(*gallery("poisson2d,12"));
        DenseVector b = DenseVector::Zero(144);
        DenseMatrix pinned = a;
        for (Index i = 0; i < 12; ++i) {
            a(i, i) = 1e20;
            b(i) = 1e20 * (1 + 0.1 * i);
            pinned.row(i) = DenseMatrix::Identity(144, 144).row(i);
        }
        for (const auto& method : methods) {
            SolveOptions options;
            options.method = method.id;
            const Report report = solve(systemOf(a, b), options);
            if (method.id == Method::lsmr &&
                !report.succeeded()) // it has no preconditioner to even out the rows
                continue;
            QCOMPARE(statusOf(report), "solved");
            QCOMPARE_LT(relativeError(x(), denseSolution(pinned, b / 1e20)), 1e-4);
        }
    }

    void theScaleOfTheNumbersDoesNotMatter() {
        const DenseMatrix a = toEigen(*gallery("poisson2d,5"));
        const DenseVector ones = DenseVector::Ones(25);
        for (const auto& [ofA, ofB] :
             {std::pair{1.0, 1e-250}, {1.0, 1e250}, {1e200, 1e200}, {1e-200, 1e-190}}) {
            QCOMPARE(statusOf(solve(systemOf(ofA * a, ofB * ones))), "solved");
            QCOMPARE_LT(relativeError(x() * (ofA / ofB), denseSolution(a, ones)), 1e-7);
        }
    }

    void aZeroRightHandSideGivesZeroWhateverCameBefore() {
        const auto system = gallery("poisson2d,5");
        solve(system);
        const Report report = solve(
            shared(system->matrix(),
                   RightHandSide{"zero", std::make_shared<const Dense>(fromEigen(DenseVector::Zero(25)))}));
        QCOMPARE(statusOf(report), "solved");
        QCOMPARE(x().norm(), 0.0);
    }

    void autoFallsBackToADirectSolve() {
        DenseMatrix shift = DenseMatrix::Zero(80, 80); // stalls GMRES(30), and breaks BiCGSTAB
        shift.diagonal(-1).setOnes();
        shift(0, 79) = 1;
        const Report report = solve(systemOf(shift, DenseVector::Unit(80, 0)));
        QCOMPARE(statusOf(report), "solved");
        QCOMPARE(report.method, Method::direct);
        VERIFY_CONTAINS(notesOf(report), "GMRES(30) with Jacobi stagnated");
        QCOMPARE(x(), DenseVector(DenseVector::Unit(80, 79)));
    }

    void autoSurvivesHarshEditsAndTheirUndoing() {
        const auto system = gallery("poisson2d,15");
        const Block block{{50, 120}, {50, 120}};
        for (const Edit& edit : {Edit{Verb::scale, block, 1e6},
                                 {Verb::scaleDiagonal, block, -1},
                                 {Verb::scaleDiagonal, block, 0.8},
                                 {Verb::scaleDiagonal, block, 0},
                                 {Verb::scale, block, Complex(0, 1)}})
            for (const auto& each : {shared(edited(*system, edit)), system}) {
                QCOMPARE(statusOf(solve(each)), "solved");
                QCOMPARE_LT(relativeError(toEigen(*each) * x(), DenseVector::Ones(225)), 1.01e-8);
            }
    }

    void cgSaysWhyItDoesNotSuit() {
        SolveOptions options;
        options.method = Method::cg;
        const Report unsymmetric = solve(gallery("convection2d,5"), options);
        QCOMPARE(statusOf(unsymmetric), "unsuitable");
        VERIFY_CONTAINS(notesOf(unsymmetric), "symmetric");
        const Report indefinite =
            solve(systemOf(DenseMatrix{{1, 3}, {3, 2}}, DenseVector::Unit(2, 0)), options);
        QCOMPARE(statusOf(indefinite), "breakdown");
        VERIFY_CONTAINS(notesOf(indefinite), "definite");
    }

    void otherMethodsSayWhyTheyDoNotSuit() {
        const auto tall = systemOf(randomMatrix({9, 4}, 1, false, 1));
        const auto reason = [&](const SnapshotPointer& system, Method method, Preconditioning preconditioning,
                                double damping) {
            const Report report = solve(system, {.method = method,
                                                 .preconditioning = preconditioning,
                                                 .maxIterations = std::nullopt,
                                                 .damping = damping});
            return report.status == Status::unsuitable ? notesOf(report) : QString();
        };
        VERIFY_CONTAINS(reason(gallery("convection2d,5"), Method::minres, Preconditioning::none, 0),
                        "symmetric");
        VERIFY_CONTAINS(reason(tall, Method::gmres, Preconditioning::ilu, 0), "square");
        VERIFY_CONTAINS(reason(tall, Method::lsmr, Preconditioning::jacobi, 0), "no preconditioner");
        VERIFY_CONTAINS(reason(gallery("poisson2d,3"), Method::cg, Preconditioning::none, 1), "Only LSMR");
    }

    void anInconsistentSystemIsNeverSolved() {
        for (const DenseMatrix& a :
             {pathLaplacian(30), DenseMatrix(DenseMatrix::Zero(3, 3)), DenseMatrix{{1, 0}, {2, 0}}})
            for (const auto& method : methods) {
                SolveOptions options;
                options.method = method.id;
                const Report report = solve(systemOf(a), options);
                QVERIFY(!report.succeeded());
                QVERIFY(x().allFinite());
                if (report.method == Method::direct)
                    QCOMPARE(statusOf(report), "singular");
            }
    }

    void aDirectSolveOfASingularSystemSaysThatXIsOneOfMany() {
        const DenseMatrix a = pathLaplacian(30);
        SolveOptions options;
        options.method = Method::direct;
        const Report report = solve(systemOf(a, a * randomMatrix({30, 1}, 1, false, 1)), options);
        QCOMPARE(statusOf(report), "solved");
        VERIFY_CONTAINS(notesOf(report), "one of many");
    }

    void aToleranceBelowRoundingEndsAtThePrecisionLimit() {
        SolveOptions options;
        options.rtol = 1e-30;
        const Report report = solve(gallery("jump3d,5"), options);
        QCOMPARE(statusOf(report), "precision_limit");
        QCOMPARE_LT(report.relativeResidual, 1e-13);
        QCOMPARE_LT(report.backwardError.value_or(1), 3e-16);
    }

    void rectangularSystemsGetTheLeastSquaresAnswerOfLeastNorm() {
        for (const bool complex : {false, true})
            for (const Shape shape : {Shape{40, 15}, Shape{15, 40}})
                for (const Index rank : {15, 9}) {
                    const DenseMatrix a = randomMatrix({shape.rows, rank}, 0.6, complex, 1) *
                                          randomMatrix({rank, shape.columns}, 0.6, complex, 2);
                    const DenseVector b = randomMatrix({shape.rows, 1}, 1, complex, 3);
                    QCOMPARE(statusOf(solve(systemOf(a, b))),
                             rank == shape.rows ? "solved" : "least_squares");
                    QCOMPARE_LT(relativeError(x(), denseSolution(a, b)), 1e-9);
                }
    }

    void theRankOfASparseProductIsFound() {
        for (unsigned seed = 0; seed < 6; ++seed) {
            const DenseMatrix tall = randomMatrix({150, 30}, 0.1, seed % 3 == 0, seed) *
                                     randomMatrix({30, 60}, 0.1, false, seed + 9);
            const DenseMatrix a = seed % 2 == 0 ? tall : DenseMatrix(tall.adjoint());
            const DenseVector b = randomMatrix({static_cast<Index>(a.rows()), 1}, 1, false, 3);
            QCOMPARE(statusOf(solve(systemOf(a, b))), "least_squares");
            QCOMPARE_LT(relativeError(x(), denseSolution(a, b)), 1e-9);
        }
    }

    void aHeavyRowDoesNotMakeZeroAnAnswer() {
        for (const Method method : {Method::automatic, Method::lsmr}) {
            QVERIFY(solve(systemOf(DenseMatrix{{1, 0}, {0, 1}, {1e9, 0}}, DenseVector{{1, 1, 0}}),
                          {.method = method, .maxIterations = std::nullopt})
                        .succeeded());
            QCOMPARE_LT(relativeError(x(), DenseVector{{0, 1}}), 1e-6);
        }
    }

    void autoSolvesAnIllConditionedDampedSystem() {
        const DenseVector sizes =
            DenseVector::NullaryExpr(60, [](Eigen::Index i) { return std::pow(1.4, i - 20); });
        QCOMPARE(
            statusOf(solve(systemOf(sizes.asDiagonal()), {.maxIterations = std::nullopt, .damping = 0.1})),
            "least_squares");
        QCOMPARE_LT(relativeError(x(), (sizes.array() / (sizes.array().square() + 0.01)).matrix()), 1e-9);
    }

    void scaledColumnsAreNotTakenForSingularity() {
        const DenseVector scales =
            DenseVector::NullaryExpr(25, [](Eigen::Index i) { return std::pow(10, i * 7 % 25 - 12); });
        const DenseMatrix a = toEigen(*gallery("poisson2d,5"));
        const Report report = solve(systemOf(scales.asDiagonal() * a * scales.asDiagonal()),
                                    {.method = Method::direct, .maxIterations = std::nullopt});
        QCOMPARE_NE(statusOf(report), "singular");
        QCOMPARE_LT(relativeError(scales.asDiagonal() * x(), denseSolution(a, scales.cwiseInverse())), 1e-10);
    }

    /// A chain with free ends, whose mean is fixed by a last, dense row.
    void aBorderedSystemIsFactorisedOrFoundSingular() {
        constexpr int n = 300;
        for (const std::complex<double> weight : {std::complex(1.0), {1, 2}}) {
            DenseMatrix a = DenseMatrix::Zero(n + 1, n + 1);
            for (int i = 1; i < n; ++i)
                a.block<2, 2>(i - 1, i - 1) += weight * Eigen::Matrix2cd{{1, -1}, {-1, 1}};
            a.row(n).head(n).setOnes();
            a.col(n).head(n).setLinSpaced(1, 2);
            const SolveOptions direct{.method = Method::direct, .maxIterations = std::nullopt};
            QCOMPARE(statusOf(solve(systemOf(a), direct)), "solved");
            QCOMPARE_LT(relativeError(x(), denseSolution(a, DenseVector::Ones(n + 1))), 1e-9);
            a.row(7).setZero();
            QCOMPARE(statusOf(solve(systemOf(a), direct)), "singular");
        }
    }

    void aLargeSystemWithARowOfZerosIsNotFactorised() {
        const auto system =
            shared(edited(*gallery("poisson2d,142"), {Verb::scale, {{77, 78}, {0, 142 * 142}}, 0}));
        const Report report = solve(system, {.maxIterations = 3});
        QCOMPARE(statusOf(report), "singular");
        VERIFY_CONTAINS(notesOf(report), "row 78 is all zeros");
    }

    void anEmptyRowSparesTheRestOfXUnlessNearlyAllAreEmpty() {
        constexpr Index n = 142 * 142;
        const auto without = [&](Range range) {
            const Snapshot system = edited(*gallery("poisson2d,142"), {Verb::remove, {range, {0, n}}});
            return solve(shared(edited(system, {Verb::remove, {{0, n}, range}})), {});
        };
        const Report one = without({5, 6});
        QCOMPARE(statusOf(one), "singular");
        QCOMPARE_LT(one.relativeResidual, 0.05);
        const Report most = without({5, n});
        QCOMPARE(statusOf(most), "singular");
        QCOMPARE(most.iterations, 0);
    }

    /// The last equation fixes the sum of x, and is weighted so as to hold exactly.
    void aHeavyEquationDoesNotHideTheOthersFromLsmr() {
        DenseMatrix a(145, 144);
        const DenseVector expected = randomMatrix({144, 1}, 1, false, 3);
        for (const double weight : {1e2, 1e5, 1e8}) {
            a << toEigen(*gallery("poisson2d,12")), DenseMatrix::Constant(1, 144, weight);
            const Report report =
                solve(systemOf(a, a * expected), {.method = Method::lsmr, .maxIterations = 20'000});
            QCOMPARE(statusOf(report), "solved");
            QCOMPARE_LT(relativeError(x(), expected), 1e-4);
        }
    }

    void aDenseRowIsNotLeftToFillTheFactorsOfQr() {
        const SolveOptions damped{.maxIterations = std::nullopt, .damping = 0.1};
        QCOMPARE(solve(gallery("poisson2d,70"), damped).method, Method::direct);
        const Report report = solve(gallery("arrow,4900"), damped);
        QVERIFY(report.succeeded());
        QCOMPARE(report.method, Method::lsmr);

        constexpr Index n = 64 * 64; // a chain, whose sum a heavy last equation fixes
        std::vector<Index> lengths(n + 1, 2);
        lengths[0] = 1;
        lengths[n] = n;
        const Matrix<double> a({n + 1, n}, lengths, true, [](Index i, Index* columns, double* values) {
            const Index first = i == n ? 0 : std::max(i - 1, 0);
            for (Index j = first; j <= std::min(i, n - 1); ++j) {
                columns[j - first] = j;
                const double usual = j == i ? 1.1 : -1;
                values[j - first] = i == n ? 1e6 : usual;
            }
        });
        const auto system = shared(withRightHandSide(Snapshot(a), "row-sums"));
        QCOMPARE(statusOf(solve(system, {})), "solved");
        QCOMPARE_LT(relativeError(x(), DenseVector::Ones(n)), 1e-7);
    }

    void aNarrowBandThatIterationsCannotCrossIsFactorised() {
        constexpr Index n = 30'000; // xᵢ - xᵢ₋₁ = 1
        std::vector<Index> lengths(n, 2);
        lengths[0] = 1;
        const Matrix<double> a({n, n}, lengths, true, [](Index i, Index* columns, double* values) {
            for (Index j = std::max(i - 1, 0); j <= i; ++j) {
                *columns++ = j;
                *values++ = j == i ? 1 : -1;
            }
        });
        QCOMPARE_LT(solve(shared(a)).iterations, 500);
        QCOMPARE_LT(relativeError(x(), DenseVector::LinSpaced(n, 1, n)), 1e-9);
    }

    void aCycleIsNotTakenForSingular() {
        for (const int shift : {1, 119}) {
            DenseMatrix a = 5 * DenseMatrix::Identity(120, 120);
            for (int i = 0; i < 120; ++i)
                a(i, (i + shift) % 120) = 2;
            const Report report =
                solve(systemOf(a), {.method = Method::direct, .maxIterations = std::nullopt});
            QVERIFY(report.succeeded() && !report.oneOfMany);
            QCOMPARE_LT(relativeError(x(), DenseVector::Constant(120, 1 / 7.0)), 1e-14);
        }
    }

    void aUselessStartingVectorIsDropped() {
        engine().update(gallery("poisson2d,4"));
        engine().setSolution(fromEigen(DenseVector::Constant(16, 1e308)));
        SolveObserver nobody;
        const Report report = engine().solve({}, nobody);
        QCOMPARE(statusOf(report), "solved");
        QCOMPARE(report.method, Method::cg);
    }
};

const bool added = addSuite<StatusTest>("StatusTest");

} // namespace
} // namespace nonzero::test

#include "status_test.moc"
