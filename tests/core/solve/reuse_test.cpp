#include "core/matrix/edit.hpp"
#include "core/solve/direct.hpp"
#include "core/study/fill.hpp"
#include "tests/support/backend_suite.hpp"

namespace nonzero::test {
namespace {

constexpr SolveOptions directly{.method = Method::direct, .maxIterations = std::nullopt};

/// What one solve leaves to the next.
class ReuseTest : public BackendSuite {
    Q_OBJECT

    double residualOf(const SnapshotPointer& system) {
        return relativeError(toEigen(*system) * x(), DenseVector::Ones(system->shape().rows));
    }

private slots:
    void aDragNeedsFewerAndFewerIterations() {
        for (const Complex unit : {Complex(1), Complex(1, 0.5)}) {
            const auto system = gallery("poisson2d,20");
            const auto at = [&](int step) {
                return shared(edited(
                    *system, {Verb::scaleDiagonal, {{200, 210}, {200, 210}}, 1 + 0.001 * step * unit}));
            };
            solve(at(1));
            const Index first = solve(at(2)).iterations;
            for (int step = 3; step < 7; ++step)
                solve(at(step));
            QCOMPARE_LT(solve(at(7)).iterations, first / 2);
            QCOMPARE_LT(residualOf(at(7)), 1.01e-8);
        }
    }

    void anUndoNeedsNone() {
        const auto system = gallery("jump3d,8");
        solve(system);
        solve(shared(edited(*system, {Verb::scaleDiagonal, {{200, 210}, {200, 210}}, 2})));
        QCOMPARE_LE(solve(system).iterations, 1);
        QCOMPARE_LT(residualOf(system), 1.01e-8);
    }

    void oldFactorsNeedOneStepMoreThanTheEditsRank() {
        for (const char* name : {"poisson2d,20", "convection2d,20"}) {
            auto system = gallery(name);
            QCOMPARE(solve(system, directly).iterations, 0);
            system = shared(edited(*system, {Verb::scaleDiagonal, {{200, 202}, {200, 202}}, -3}));
            const Report report = solve(system, directly);
            VERIFY_CONTAINS(report.approach.c_str(), "kept");
            QCOMPARE_LE(report.iterations, 3);
            QCOMPARE_LT(residualOf(system), 1.01e-8);
        }
    }

    void aKeptAnalysisFollowsValuesPatternsAndTypes() {
        SolveOptions options = directly;
        options.maxIterations = 0;
        const DenseMatrix tall = randomMatrix({40, 25}, 0.4, false, 1);
        for (auto system : {gallery("poisson2d,5"), gallery("convection2d,5"), systemOf(tall)})
            for (const Edit& edit :
                 {Edit{Verb::scale, {{0, 25}, {0, 25}}, 2}, Edit{Verb::scaleDiagonal, {{0, 25}, {0, 25}}, 3},
                  Edit::ofCell(Verb::set, 0, 24, 0.5), Edit::ofCell(Verb::add, 3, 3, Complex(0, 1)),
                  Edit::ofCell(Verb::add, 3, 3, 1)}) {
                system = shared(edited(*system, edit));
                QVERIFY(solve(system, options).succeeded());
                QCOMPARE_LT(relativeError(x(), denseSolution(toEigen(*system),
                                                             DenseVector::Ones(system->shape().rows))),
                            1e-10);
            }
    }

    void autoBeginsWithWhatWorked() {
        DenseMatrix shift = DenseMatrix::Zero(80, 80);
        shift.diagonal(-1).setOnes();
        shift(0, 79) = 1;
        const auto system = systemOf(shift, DenseVector::Unit(80, 0));
        QVERIFY(!solve(system).notes.empty());
        const Report again = solve(shared(edited(*system, Edit::ofCell(Verb::set, 0, 79, 2))));
        QCOMPARE(statusOf(again), "solved");
        QVERIFY(again.notes.empty());
    }
};

class FillTest : public QObject {
    Q_OBJECT

private slots:
    /// George (1973): nested dissection of a k × k grid leaves at most about 7.75 k² log₂k entries, and no
    /// order leaves fewer than a multiple of that. In space the top separator alone has k⁴ / 2.
    static void theGuessTellsPlanesFromSpace() {
        const double plane = guessFactorEntries(*gallery("poisson2d,750"));
        QCOMPARE_GT(plane, 750.0 * 750);
        QCOMPARE_LT(plane, 7.75 * 750 * 750 * std::log2(750));
        const double space = guessFactorEntries(*gallery("poisson3d,82"));
        QCOMPARE_GT(space, std::pow(82, 4) / 2);
        QCOMPARE_LT(space, 8 * std::pow(82, 4));
    }

    static void theGuessErrsLowAndSeesThatARandomGraphFillsIn() {
        for (const char* name : {"poisson2d,130", "poisson3d,26", "web,17000,0"}) {
            const SnapshotPointer system = gallery(name);
            const auto entries =
                static_cast<double>(factorEntries(*system, *orderingOf(*system, Order::amd)));
            QCOMPARE_LT(guessFactorEntries(*system), entries);
            QCOMPARE_GT(guessFactorEntries(*system), entries / 50);
        }
    }
};

const bool added = addSuite<ReuseTest>("ReuseTest") && addSuite<FillTest>("FillTest");

} // namespace
} // namespace nonzero::test

#include "reuse_test.moc"
