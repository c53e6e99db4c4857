#include "core/io/open.hpp"
#include "core/matrix/builder.hpp"
#include "core/matrix/edit.hpp"
#include "core/rank/leaders.hpp"
#include "tests/support/backend_suite.hpp"
#include "tests/support/files.hpp"

#include <Eigen/SparseLU>

namespace nonzero::test {
namespace {

/// With M = I - α AᵀD⁻¹, the ranks are (1 - α) M⁻¹v + c M⁻¹1, where c makes them sum to 1.
Eigen::VectorXd directRanks(const Snapshot& graph, double damping) {
    const Index n = graph.shape().rows;
    Eigen::VectorXd outflows = Eigen::VectorXd::Zero(n);
    forEachEntry(graph, [&](Index i, Index, Complex value) { outflows[i] += value.re; });
    std::vector<Eigen::Triplet<double>> entries;
    entries.reserve(graph.entries() + n);
    for (Index i = 0; i < n; ++i)
        entries.emplace_back(i, i, 1);
    forEachEntry(graph, [&](Index i, Index j, Complex value) {
        if (value.re > 0)
            entries.emplace_back(j, i, -damping * value.re / outflows[i]);
    });
    Eigen::SparseMatrix<double> m(n, n);
    m.setFromTriplets(entries.begin(), entries.end());
    const Eigen::SparseLU<Eigen::SparseMatrix<double>> factors(m);
    const auto& b = graph.rightHandSide().values;
    const Eigen::VectorXd jumps = b ? Eigen::VectorXd(toEigen(b).real()) : Eigen::VectorXd::Ones(n);
    const Eigen::VectorXd jumped = (1 - damping) / jumps.sum() * factors.solve(jumps);
    const Eigen::VectorXd spread = factors.solve(Eigen::VectorXd::Ones(n));
    return jumped + (1 - jumped.sum()) / spread.sum() * spread;
}

/// Weighted, with nodes that have no links.
SnapshotPointer weightedGraph(const DenseVector& jumps = {}) {
    DenseMatrix a = randomMatrix({200, 200}, 0.03, false, 1).cwiseAbs().cast<std::complex<double>>();
    a.topRows(15).setZero();
    return systemOf(a, jumps);
}

class PageRankTest : public BackendSuite {
    Q_OBJECT

    static Ranking rankOn(Engine& engine, const SnapshotPointer& graph, RankOptions options = {}) {
        SolveObserver nobody;
        return engine.rank(graph, options, nobody);
    }

    static double errorOf(const Ranking& ranking, const Snapshot& graph, double damping = 0.85) {
        const Eigen::VectorXd ranks = toEigen(ranking.ranks).real();
        const bool sound = ranking.report.succeeded() && ranks.minCoeff() >= 0 &&
                           std::fabs(ranks.cast<long double>().sum() - 1) < 1e-14;
        return sound ? (ranks - directRanks(graph, damping)).lpNorm<1>() : HUGE_VAL;
    }

private slots:
    void matchesADirectSolveOnPublicGraphs() {
        if (testData("matrices/graph").isEmpty())
            QSKIP("there are no public matrices");
        for (const char* name :
             {"graph/Petersen.txt", "graph/Wiki-Vote.txt.gz", "graph/facebook_combined.txt.gz",
              "graph/hartford_drug.edgelist", "graph/karate_adjlist.txt", "npz/cora_adj.npz",
              "npz/polblogs.npz", "mtx/karate.mtx"}) {
            const auto graph =
                shared(openSystem(testData(QString("matrices/") + name).toStdString()).snapshot);
            QVERIFY2(errorOf(rankOn(engine(), graph), *graph) < 1e-8, name);
        }
    }

    void weightsJumpsAndDampingCount() {
        DenseVector jumps = DenseVector::Zero(200);
        jumps.segment(10, 10).setLinSpaced(1, 10);
        for (const auto& graph : {weightedGraph(), weightedGraph(jumps), systemOf(DenseMatrix::Zero(1, 1))})
            for (const double damping : {0.0, 0.5, 0.85, 0.999})
                QCOMPARE_LT(errorOf(rankOn(engine(), graph, {damping}), *graph, damping), 1e-8);
    }

    void aCycleOnWhichKrylovMethodsGainNothingStillConverges() {
        DenseMatrix a = DenseMatrix::Zero(300, 300);
        a.diagonal(1).setOnes();
        a(299, 0) = 1;
        const auto graph = systemOf(a, DenseVector::Unit(300, 0));
        const DenseVector ranks = toEigen(rankOn(engine(), graph).ranks);
        for (Index i = 0; i < 300; ++i)
            QCOMPARE_LT(std::abs(ranks[i] - 0.15 * std::pow(0.85, i)), 1e-8);
    }

    void linksAreAddedAndRemovedFromTheLastRanksAlsoWhileStreaming() {
        for (const std::size_t budget : {noBudget, baseline() + 90'000}) {
            const auto engine = newEngine(budget);
            auto graph = gallery("web,1500");
            const Ranking first = rankOn(*engine, graph);
            QCOMPARE_LT(errorOf(first, *graph), 1e-8);
            QCOMPARE(engine->residency().streams(), budget != noBudget);
            QCOMPARE(rankOn(*engine, graph).report.iterations, 1);
            for (const Edit& edit :
                 {Edit::ofCell(Verb::set, 3, 1400, 1), Edit{Verb::remove, {{9, 10}, {0, 1500}}},
                  Edit::ofCell(Verb::set, 9, 0, 2.5), Edit{Verb::scale, {{0, 1500}, {0, 700}}, 3}}) {
                graph = shared(edited(*graph, edit));
                const Ranking next = rankOn(*engine, graph);
                QCOMPARE_LT(errorOf(next, *graph), 1e-8);
                QVERIFY(edit.operand != Complex(1) || next.transfer.bytes < first.transfer.bytes / 10);
            }
        }
    }

    void whatIsNoGraphIsRefusedWithTheCause() {
        const auto refusal = [&](const SnapshotPointer& graph) {
            return refusalOf([&] { rankOn(engine(), graph); });
        };
        VERIFY_CONTAINS(refusal(gallery("poisson2d,3")), "entry (1, 2) is -1");
        VERIFY_CONTAINS(refusal(systemOf(DenseMatrix::Ones(2, 3))), "square");
        VERIFY_CONTAINS(refusal(weightedGraph(DenseVector::Zero(200))), "all zeros");
        VERIFY_CONTAINS(refusal(weightedGraph(-DenseVector::Unit(200, 4))), "value 5 is -1");
        QCOMPARE(rankOn(engine(), weightedGraph(), {.tolerance = 1e-30}).report.succeeded(), false);
    }

    static void equalRanksShareAPlaceAndMoversAreFound() {
        const Dense before = Dense::column(Array<double>{0.4, 0.1, 0.2, 0.2 + 1e-12, 0.1});
        const Dense now = Dense::column(Array<double>{0.1, 0.45, 0.2, 0.2 - 1e-12, 0.05});
        const auto placesOf = [](const std::vector<Standing>& standings) {
            QStringList all;
            for (const Standing& each : standings)
                all << QString("%1:%2<%3").arg(each.node).arg(each.place).arg(each.placeBefore);
            return all.join(' ');
        };
        QCOMPARE(placesOf(leadersOf(now, before, 4)), "1:1<4 2:2<2 3:2<2 0:4<1");
        QCOMPARE(placesOf(moversOf(now, before, 9, 1e-8)), "1:1<4 0:4<1 4:5<4");
    }
};

const bool added = addSuite<PageRankTest>("PageRankTest");

} // namespace
} // namespace nonzero::test

#include "pagerank_test.moc"
