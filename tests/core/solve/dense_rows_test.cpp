#include "core/matrix/builder.hpp"
#include "core/matrix/edit.hpp"
#include "tests/support/backend_suite.hpp"

namespace nonzero::test {
namespace {

/// The Laplacians of `parts` grids with free edges, times `factor`, above a row of `weight`s.
template <class S>
Matrix<S> gridsOverASum(Index side, Index parts, S factor, double weight) {
    const Index n = parts * side * side;
    Triplets<S> cells;
    const auto add = [&](Index i, Index j, S value) {
        cells.rows.push_back(i);
        cells.columns.push_back(j);
        cells.values.push_back(value);
    };
    const auto link = [&](Index i, Index j) {
        add(i, i, factor);
        add(j, j, factor);
        add(i, j, -factor);
        add(j, i, -factor);
    };
    for (Index i = 0; i < n; ++i) {
        if (i % side > 0)
            link(i, i - 1);
        if (i / side % side > 0)
            link(i, i - side);
        add(n, i, weight);
    }
    return buildMatrix<S>({n + 1, n}, {cells});
}

DenseVector times(const Snapshot& a, const DenseVector& x) {
    DenseVector y = DenseVector::Zero(a.shape().rows);
    forEachEntry(a,
                 [&](Index i, Index j, Complex value) { y[i] += std::complex(value.re, value.im) * x[j]; });
    return y;
}

SnapshotPointer withB(const Snapshot& a, const DenseVector& b) {
    return shared(a.with(RightHandSide{"given", std::make_shared<const Dense>(fromEigen(b))}));
}

DenseVector wave(Index n) {
    return DenseVector::NullaryExpr(
        n, [&](Eigen::Index i) { return 1 + std::sin(6.0 * static_cast<double>(i) / n); });
}

const SolveOptions directly{.method = Method::direct, .maxIterations = std::nullopt};

class DenseRowsTest : public BackendSuite {
    Q_OBJECT

private slots:
    /// A constant is orthogonal to the Laplacian's range, so adding one to those rows of b leaves x.
    void aSumFixesTheConstantOfAFloatingGrid() {
        for (const double weight : {1e-4, 1.0, 1e9})
            for (const double misfit : {0.0, 0.5})
                for (const Snapshot& a : {Snapshot(gridsOverASum(40, 1, 1.0, weight)),
                                          Snapshot(gridsOverASum(40, 1, Complex(2, 1), weight))}) {
                    DenseVector b = times(a, wave(1600));
                    b.head(1600).array() += misfit;
                    QVERIFY(solve(withB(a, b), directly).succeeded());
                    QCOMPARE_LT(relativeError(x(), wave(1600)), 1e-9);
                }
    }

    /// The shortest x is the one in the range of Aᴴ.
    void aWideMatrixWithADenseColumnGetsTheShortestX() {
        const Matrix<Complex> tall = gridsOverASum(40, 1, Complex(2, 1), 3);
        const Snapshot wide(adjointOf(tall));
        const DenseVector expected = times(Snapshot(tall), wave(1600));
        QCOMPARE(statusOf(solve(withB(wide, times(wide, expected)), directly)), "solved");
        QCOMPARE_LT(relativeError(x(), expected), 1e-9);
    }

    void oneSumForTwoFloatingGridsStillGivesTheShortestX() {
        const Snapshot a(gridsOverASum(23, 2, 1.0, 1));
        const DenseVector expected = wave(23 * 23).replicate(2, 1);
        DenseVector b = times(a, expected);
        b.head(23 * 23).array() += 0.5;
        QCOMPARE(statusOf(solve(withB(a, b), directly)), "least_squares");
        QCOMPARE_LT(relativeError(x(), expected), 1e-6);
    }

    void aColumnThatOnlyTheSumHoldsIsFound() {
        const Snapshot a =
            edited(Snapshot(gridsOverASum(40, 1, 1.0, 1)), {Verb::scale, {{0, 1600}, {7, 8}}, 1e-18});
        QCOMPARE(statusOf(solve(withB(a, times(a, wave(1600))), directly)), "solved");
        QCOMPARE_LT(relativeError(x(), wave(1600)), 1e-8);
        const SolveOptions tightly{.method = Method::direct, .rtol = 1e-13, .maxIterations = std::nullopt};
        const DenseVector misfit = times(a, wave(1600)).array() + 0.5;
        QCOMPARE(statusOf(solve(withB(a, misfit), tightly)), "least_squares");
    }

    void aPenaltyDoesNotMakeTheOtherColumnsLookDependent() {
        for (const double penalty : {1e10, 1e20, 3e30}) {
            Snapshot a =
                edited(Snapshot(gridsOverASum(40, 1, 1.0, 1)), {Verb::remove, {{1600, 1601}, {0, 1600}}});
            a = edited(a, Edit::ofCell(Verb::set, 1600, 800, penalty));
            QCOMPARE(statusOf(solve(withB(a, times(a, wave(1600))), {})), "solved");
            QCOMPARE_LT(relativeError(x(), wave(1600)), 1e-8);
        }
    }

    void dampingSurvivesRefinement() {
        DenseMatrix a = toEigen(*gallery("poisson2d,10"));
        a(0, 0) = 1e12;
        const DenseVector b = DenseVector::Unit(100, 0) * 1e12 + DenseVector::Ones(100);
        DenseMatrix rest(198, 99); // with the first unknown at 1, as the penalty has it
        rest << a.bottomRightCorner(99, 99), 0.1 * DenseMatrix::Identity(99, 99);
        DenseVector moved = DenseVector::Zero(198);
        moved.head(99) = b.tail(99) - a.col(0).tail(99);
        solve(systemOf(a, b), {.rtol = 1e-15, .maxIterations = std::nullopt, .damping = 0.1});
        QCOMPARE_LT(relativeError(x().tail(99), denseSolution(rest, moved)), 1e-6);
    }

    void cancellingWhileLightRowsFailIsNoSuccess() {
        struct Impatient : SolveObserver {
            std::atomic<bool> factorising = false;
            void began(const std::string& approach) override { factorising = approach == "QR"; }
            bool cancelled() override { return factorising; }
        } impatient;
        const Snapshot a(gridsOverASum(142, 1, 1.0, 1e4));
        engine().update(withB(a, times(a, wave(142 * 142))));
        QCOMPARE(statusOf(engine().solve({}, impatient)), "cancelled");
    }

    /// QR would have to fill in, since the matrix lacks full rank.
    void aHeavySumOverTwoLargeGridsIsLeftToLsmr() {
        const Snapshot a(gridsOverASum(101, 2, 1.0, 1e4));
        const Report report = solve(withB(a, times(a, wave(2 * 101 * 101))), {.maxIterations = 1500});
        QCOMPARE(statusOf(report), "solved");
        QCOMPARE(report.method, Method::lsmr);
        QVERIFY(report.notes.back().starts_with("A few heavy rows"));
    }

    void aHeavySumDoesNotHideTheGridOfALargeSystem() {
        const Snapshot a(gridsOverASum(142, 1, 1.0, 1e4));
        QCOMPARE(statusOf(solve(withB(a, times(a, wave(142 * 142))), {})), "solved");
        QCOMPARE_LT(relativeError(x(), wave(142 * 142)), 1e-6);
    }
};

const bool added = addSuite<DenseRowsTest>("DenseRowsTest");

} // namespace
} // namespace nonzero::test

#include "dense_rows_test.moc"
