#include "core/analysis/panel_reach.hpp"
#include "core/matrix/edit.hpp"
#include "tests/support/backend_suite.hpp"

#include <random>

namespace nonzero::test {
namespace {

/// With some empty rows, and one that is longer than any panel of these tests.
SnapshotPointer lopsided(bool complex) {
    DenseMatrix a = randomMatrix({120, 900}, 0.3, complex, 1);
    a.row(17).setConstant(0.25);
    a.middleRows(40, 3).setZero();
    return systemOf(a);
}

std::size_t vectorBytes(const Snapshot& system) {
    return (system.shape().rows + system.shape().columns) *
           (system.complex() ? sizeof(Complex) : sizeof(double));
}

class StreamingTest : public BackendSuite {
    Q_OBJECT

    static DenseMatrix product(Engine& engine, const DenseMatrix& x, ProductOptions options = {}) {
        return toEigen(engine.multiply(fromEigen(x), options).y);
    }

private slots:
    void productsEqualTheResidentOnesUnderRandomBudgets() {
        std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed)
        for (const auto& system : {lopsided(false), lopsided(true), gallery("web,1500")})
            for (const bool transpose : {false, true}) {
                engine().update(system);
                const Shape shape = transpose ? system->shape().transposed() : system->shape();
                const DenseMatrix x = randomMatrix({shape.columns, 2}, 1, system->complex(), 2);
                const DenseMatrix resident = product(engine(), x, {.transpose = transpose});
                std::optional<DenseMatrix> first;
                for (int round = 0; round < 4; ++round) {
                    const std::size_t budget = baseline() + vectorBytes(*system) + 25'000 + random() % 90'000;
                    const auto small = newEngine(budget);
                    small->update(system);
                    const DenseMatrix streamed = product(*small, x, {.transpose = transpose});
                    QVERIFY(small->residency().streams());
                    QCOMPARE_LE(small->device().peakBytes(), budget);
                    QCOMPARE_LT(relativeError(streamed, resident), 1e-14);
                    QCOMPARE(streamed, first ? *first : first.emplace(streamed));
                }
            }
    }

    void singlePrecisionStreamsToo() {
        const auto system = lopsided(false);
        const auto small = newEngine(baseline() + 60'000);
        small->update(system);
        const DenseMatrix x = randomMatrix({900, 1}, 1, false, 3);
        QCOMPARE_LT(relativeError(product(*small, x, {.singlePrecision = true}), toEigen(*system) * x), 1e-5);
    }

    void productsFollowRandomEditsAndUndos() {
        std::mt19937 random(8); // NOLINT(bugprone-random-generator-seed)
        const auto below = [&](Index bound) { return static_cast<Index>(random() % bound); };
        for (const auto& start : {lopsided(true), gallery("web,1500")}) {
            const auto small = newEngine(baseline() + 150'000);
            const auto [rows, columns] = start->shape();
            const DenseMatrix x = randomMatrix({columns, 1}, 1, false, 4);
            const DenseMatrix y = randomMatrix({rows, 1}, 1, false, 5);
            std::vector history{start};
            for (int step = 0; step < 14; ++step) {
                const Index row = below(rows);
                const std::array edits{Edit::ofCell(Verb::set, row, below(columns), 1),
                                       Edit::ofCell(Verb::set, row, below(columns), 1e20),
                                       Edit{Verb::remove, {{row, row + 1}, {0, columns}}},
                                       Edit{Verb::scale, {{0, rows}, {0, 1 + below(columns)}}, 0.5}};
                if (step % 4 == 3)
                    history.pop_back();
                else
                    history.push_back(shared(edited(*history.back(), edits[below(4)])));
                small->update(history.back());
                const DenseMatrix a = toEigen(*history.back());
                QCOMPARE_LT(relativeError(product(*small, x), a * x), 1e-13);
                QCOMPARE_LT(relativeError(product(*small, y, {.transpose = true}), a.transpose() * y), 1e-13);
            }
            QVERIFY(small->residency().streams());
        }
    }

    void aSmallEditSendsOnlyItsRow() {
        const auto system = gallery("box3d,12");
        const auto small = newEngine(baseline() + 200'000);
        small->update(system);
        product(*small, DenseMatrix::Ones(1728, 1));
        QCOMPARE(small->update(shared(edited(*system, Edit::ofCell(Verb::set, 0, 0, 50)))).bytes,
                 8U * 12 + 3 * 4);
    }

    void krylovMethodsSolveAndResolveWhileStreaming() {
        auto system = gallery("box3d,12");
        const auto small = newEngine(baseline() + 400'000);
        SolveObserver nobody;
        for (const Method method :
             {Method::automatic, Method::minres, Method::bicgstab, Method::gmres, Method::lsmr}) {
            small->update(system);
            const Report report =
                small->solve({.method = method, .maxIterations = 500, .restart = 5}, nobody);
            QCOMPARE(statusOf(report), "solved");
            QVERIFY(small->residency().streams());
            QCOMPARE_LT(relativeError(toEigen(*system) * toEigen(small->solution()), DenseVector::Ones(1728)),
                        1e-8);
            system = shared(edited(*system, {Verb::scaleDiagonal, {{5, 9}, {5, 9}}, 2}));
        }
        system = shared(edited(*system, Edit::ofCell(Verb::set, 1700, 3, 0.1)));
        small->update(system);
        QCOMPARE(small->solve({}, nobody).method, Method::bicgstab);
        const Report refused = small->solve(
            {.preconditioning = Preconditioning::amg, .rtol = 1e-12, .maxIterations = 9}, nobody);
        VERIFY_CONTAINS(refused.notes.at(0).c_str(), "it is streamed");
        VERIFY_CONTAINS(
            refusalOf([&] { small->solve({.format = ProductFormat::sliced, .maxIterations = 9}, nobody); }),
            "does not fit");
    }

    void aMatrixThatFitsWithoutTheMethodsVectorsIsStreamedFromThenOn() {
        const auto system = gallery("box3d,12");
        const auto small = newEngine(baseline() + 560'000);
        small->update(system);
        QCOMPARE(small->residency().holding, Holding::resident);
        SolveObserver nobody;
        QCOMPARE(
            statusOf(small->solve({.method = Method::gmres, .maxIterations = 500, .restart = 10}, nobody)),
            "solved");
        QCOMPARE(small->residency().holding, Holding::streamed);
    }

    void aPatternHasNoValuesOnTheDeviceUntilAnEditBringsOne() {
        auto system = gallery("web,1500");
        const std::size_t patternBytes = (system->entries() + 1501) * sizeof(Index);
        QCOMPARE(engine().update(system).bytes, patternBytes);
        const std::size_t before = engine().device().bytesInUse();
        QCOMPARE_LT(before, baseline() + patternBytes + 4 * vectorBytes(*system));
        system = shared(edited(*system, Edit::ofCell(Verb::set, 1, 1499, 1)));
        engine().update(system);
        QCOMPARE_LT(engine().device().bytesInUse(), before + 100);
        system = shared(edited(*system, Edit::ofCell(Verb::set, 1, 1499, 2)));
        engine().update(system);
        QVERIFY(identical(engine().readBack(), system->matrix()));
    }

    static void panelsOfABandReadTheirOwnPartOfX() {
        DenseMatrix a = DenseMatrix::Identity(40, 40);
        a.diagonal(1).setOnes();
        a(39, 0) = 1;
        for (const bool transposed : {false, true}) {
            const PanelReach reach = reachOfPanels(*systemOf(a), {}, 4, transposed);
            QCOMPARE(reach.edges, (std::vector{0, 10, 20, 30, 40}));
            QCOMPARE(reach.share, 11.0 / 40);
        }
    }
};

const bool added = addSuite<StreamingTest>("StreamingTest");

} // namespace
} // namespace nonzero::test

#include "streaming_test.moc"
