#include "core/io/open.hpp"
#include "core/matrix/builder.hpp"
#include "core/matrix/edit.hpp"
#include "core/matrix/stencil.hpp"
#include "tests/support/backend_suite.hpp"

namespace nonzero::test {
namespace {

constexpr Index side = 200;
constexpr Index n = side * side;

Matrix<double> floatingGrid() {
    const auto weight = [](const GridPoint&, const GridPoint* neighbour, int, int) {
        return neighbour != nullptr ? 1.0 : 0.0;
    };
    return stencilMatrix(2, side, weight, Progress::unwatched());
}

/// Joins `hub` to every other one of the nodes.
SnapshotPointer withHub(const Snapshot& system, Index hub, double conductance) {
    std::vector<Edit> edits;
    for (Index i = 1 - hub % 2; i < system.shape().rows; i += 2)
        for (const auto [from, to] : {std::pair(i, hub), std::pair(hub, i)}) {
            edits.push_back(Edit::ofCell(Verb::add, from, from, conductance));
            edits.push_back(Edit::ofCell(Verb::add, from, to, -conductance));
        }
    AnyMatrix matrix = system.matrix();
    applyEdits(matrix, edits);
    return shared(system.with(matrix));
}

double relativeResidual(const Snapshot& system, const DenseVector& x) {
    DenseVector r = DenseVector::Ones(n);
    forEachEntry(system,
                 [&](Index i, Index j, Complex value) { r[i] -= std::complex(value.re, value.im) * x[j]; });
    return r.norm() / side;
}

class HubsTest : public BackendSuite {
    Q_OBJECT

private slots:
    void multigridFollowsAsHubsComeChangeAndGo() {
        const auto grid = gallery("poisson2d,200");
        const auto one = withHub(*grid, 5000, 1e-3);
        const auto two = withHub(*one, 7, 1e-2);
        for (const auto& system : {grid, one, shared(edited(*one, Edit::ofCell(Verb::add, 5000, 5000, 3))),
                                   shared(edited(*one, Edit::ofCell(Verb::add, 41, 41, 3))), two, grid}) {
            const Report report = solve(system);
            QCOMPARE(statusOf(report), "solved");
            QVERIFY(report.preconditioning == Preconditioning::amg);
            QCOMPARE_LT(report.iterations, 50);
            QCOMPARE_LT(relativeResidual(*system, x()), 1.1e-8);
        }
    }

    void aHubAcrossALargeGridCostsFewIterations() {
        const Report report = solve(withHub(*gallery("poisson2d,260"), 0, 1e-3));
        QCOMPARE(statusOf(report), "solved");
        QCOMPARE_LT(report.iterations, 30);
    }

    void multigridTakesAConstraintOnTheMean() {
        AnyMatrix matrix = edited(*gallery("poisson2d,200"), Edit::ofCell(Verb::pin, 0, 0, 0)).matrix();
        std::vector edits{Edit::ofCell(Verb::set, 0, 0, 0)};
        for (Index i = 1; i < n; ++i)
            edits.insert(edits.end(), {Edit::ofCell(Verb::set, 0, i, 1), Edit::ofCell(Verb::set, i, 0, 1)});
        applyEdits(matrix, edits);
        const Report report = solve(shared(matrix));
        QCOMPARE(statusOf(report), "solved");
        QVERIFY(report.preconditioning == Preconditioning::amg);
        QCOMPARE_LT(std::abs(x().tail(n - 1).sum() - 1.0), 1e-5);
    }

    void aHubOfAFewHundredEntriesKeepsMultigridToo() {
        std::vector<Edit> edits;
        for (Index i = 61; i < n; i += 61)
            edits.push_back(Edit::ofCell(Verb::stamp, 0, i, 1));
        AnyMatrix matrix = gallery("poisson2d,200")->matrix();
        applyEdits(matrix, edits);
        const Report report = solve(shared(matrix));
        QVERIFY(report.succeeded() && report.preconditioning == Preconditioning::amg);
        QCOMPARE_LT(report.iterations, 40);
    }

    void constraintsOnAFloatingGridCostFewIterations() {
        for (const Index count : {1, 4}) {
            Triplets<double> cells;
            const auto add = [&](Index i, Index j, double value) {
                cells.rows.push_back(i);
                cells.columns.push_back(j);
                cells.values.push_back(value);
            };
            forEachEntry(Snapshot(floatingGrid()),
                         [&](Index i, Index j, Complex value) { add(i, j, value.re); });
            for (Index i = 0; i < n; ++i) {
                add(i, n + i / (n / count), 1);
                add(n + i / (n / count), i, 1);
            }
            const Report report = solve(shared(
                withRightHandSide(Snapshot(buildMatrix<double>({n + count, n + count}, {cells})), "random")));
            QVERIFY(report.succeeded() && report.preconditioning == Preconditioning::amg);
            QCOMPARE_LT(report.iterations, 90);
        }
    }

    void aTinyLeakFromAHubIsNoProofOfSingularity() {
        const auto floating = withHub(Snapshot(floatingGrid()), 0, 1);
        const Report report = solve(floating);
        QCOMPARE(statusOf(report), "singular");
        QCOMPARE_LE(report.relativeResidual, 1 + 1e-12);
        const Snapshot leaking = edited(*floating, Edit::ofCell(Verb::add, 0, 0, 0x1p-26));
        QVERIFY(!solve(shared(withRightHandSide(leaking, "row-sums")),
                       {.rtol = 10, .maxIterations = std::nullopt})
                     .oneOfMany);
    }

    void oneEntryAnywhereInALongRowBreaksSymmetry() {
        const SolveOptions byCg{.method = Method::cg, .maxIterations = std::nullopt};
        const auto system = withHub(*gallery("poisson2d,200"), 5001, 1e-3);
        QCOMPARE(statusOf(solve(system, byCg)), "solved");
        for (const Index column : {1, 777, n - 1})
            QCOMPARE(
                statusOf(solve(shared(edited(*system, Edit::ofCell(Verb::set, 5001, column, -1e-3))), byCg)),
                "unsuitable");
    }

    void aLongRowIsSummedOnceWhereverItBegins() {
        Array<double> b(n, 0.0);
        b[1] = 1;
        b[n - 1] = -1;
        const auto floating =
            shared(floatingGrid(), RightHandSide{"b", std::make_shared<const Dense>(Dense::column(b))});
        for (const Index hub : {0, 333, n - 2}) {
            const Report report = solve(withHub(*floating, hub, 0.125));
            QCOMPARE(statusOf(report), "solved");
            VERIFY_CONTAINS(report.notes.back().c_str(), "one of many");
        }
    }

    void aRowThatBecomesLongEndsTheStencil() {
        const auto grid = gallery("poisson2d,200");
        const Dense ones = Dense::column(Array<double>(n, 1.0));
        engine().update(grid);
        engine().multiply(ones, {});
        engine().update(withHub(*grid, 0, 0.5));
        const Product product = engine().multiply(ones, {});
        QVERIFY(product.timing.format == ProductFormat::csr ||
                product.timing.format == ProductFormat::panels);
        QCOMPARE(product.y[0].re, 2.0);
    }
};

const bool added = addSuite<HubsTest>("HubsTest");

} // namespace
} // namespace nonzero::test

#include "hubs_test.moc"
