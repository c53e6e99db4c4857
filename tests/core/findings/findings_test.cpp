#include "core/findings/examination.hpp"
#include "core/io/edit_line.hpp"
#include "core/io/edit_script.hpp"
#include "core/io/open.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"

#include <Eigen/Dense>

namespace nonzero::test {
namespace {

Snapshot after(const Snapshot& system, const QStringList& lines) {
    std::vector<Edit> edits;
    for (const QString& line : lines)
        edits.push_back(parseEdit(line.toStdString()));
    return applyStep(system, edits);
}

QString likeliest(const Examination& found) {
    return found.findings.empty() ? "nothing" : QString::fromStdString(found.findings[0].sentence);
}

class FindingsTest : public QObject {
    Q_OBJECT

private slots:
    static void eachSingularPublicMatrixHasItsCauseNamed() {
        if (testData("matrices").isEmpty())
            QSKIP("there are no public matrices");
        for (const auto& [file, cause] : {std::pair("mat/unit_square.mat", "Every row sums to zero"),
                                          {"mtx/zenios.mtx", "are all zeros"},
                                          {"mat/laser.mat", "structural rank is 3,000 of 3,002"}}) {
            const Examination found =
                examine(openSystem(testData(QString("matrices/") + file).toStdString()).snapshot);
            VERIFY_CONTAINS(likeliest(found), cause);
            QVERIFY(found.findings[0].singular);
        }
    }

    static void faultsPlantedInAMillionUnknownsAreNamedAndMended_data() {
        QTest::addColumn<QStringList>("lines");
        QTest::addColumn<QString>("cause");
        QTest::newRow("row") << QStringList{"scale 500500:500500 1:1000000 0"} << "Row 500500 is all zeros";
        QTest::newRow("column") << QStringList{"remove 1:1000000 7:7"} << "Unknown 7 appears in no equation";
        QTest::newRow("island") << QStringList{"set 1:2 3:1000000 0 mirrored", "set 1 1 1", "set 2 2 1"}
                                << "Rows 1 and 2 sum to zero throughout 1 component";
        QTest::newRow("rank") << QStringList{"remove 4000:4002 1:1000000", "set 4000 9 1", "set 4001 9 2",
                                             "set 4002 4002 1"}
                              << "rank is 999,999 of 1,000,000: rows 4000 and 4001 hold only unknown 9";
        QTest::newRow("symmetry") << QStringList{"set 70000 70001 -1.5"}
                                  << "Only entry (70000, 70001) breaks the symmetry";
        QTest::newRow("scale") << QStringList{"scale 123:123 1:1000000 1e-12"}
                               << "Row 123 is badly scaled, by up to 1e12";
        QTest::newRow("diagonal") << QStringList{"remove 5555 5555"} << "missing in row 5555";
    }
    static void faultsPlantedInAMillionUnknownsAreNamedAndMended() {
        QFETCH(const QStringList, lines);
        QFETCH(const QString, cause);
        static const SnapshotPointer mesh = gallery("poisson2d,1000");
        const Snapshot faulty = after(*mesh, lines);
        const Examination found = examine(faulty);
        VERIFY_CONTAINS(likeliest(found), cause);
        if (const Finding& finding = found.findings[0]; !finding.remedy.empty())
            QVERIFY(findNamed(examine(applyStep(faulty, finding.remedy)).findings, finding.name) == nullptr);
    }

    static void aSoundMatrixHasNoFindingsAndItsFactsAreRight() {
        const Examination found = examine(*gallery("poisson2d,100"));
        QCOMPARE(likeliest(found), "nothing");
        QCOMPARE(found.definiteness(), std::pair(std::string("positive definite"), true));
        QCOMPARE(found.lengths.first, 1);
        QCOMPARE(found.lengths.counts, (std::vector<std::int64_t>{4, 9996}));
        QCOMPARE(found.magnitudes.counts, std::vector<std::int64_t>{49'600});
        QVERIFY(found.symmetricPattern && !found.estimates);
        QCOMPARE(examine(*gallery("saddle2d,5")).definiteness().first, "indefinite");
    }

    static void structuralRankAndComponentsAreThoseOfRandomValues() {
        for (unsigned seed = 0; seed < 60; ++seed) {
            const Index rows = 5 + static_cast<Index>(seed % 30);
            const DenseMatrix a =
                randomMatrix({rows, seed % 3 == 0 ? 40 - rows : rows}, 0.03 + 0.002 * seed, false, seed);
            const Examination found = examine(*systemOf(a));
            QCOMPARE(found.structuralRank, a.fullPivLu().rank());
            if (a.rows() != a.cols())
                continue;
            Eigen::MatrixXd laplacian = -(a.cwiseAbs() + a.cwiseAbs().transpose()).cwiseSign();
            laplacian.diagonal() -= laplacian.rowwise().sum();
            QCOMPARE(found.components,
                     std::optional<Index>(
                         rows - Eigen::FullPivLU<Eigen::MatrixXd>(laplacian).setThreshold(1e-10).rank()));
        }
    }

    static void estimatesAgreeWithDenseResults() {
        const DenseMatrix complex = randomMatrix({40, 40}, 0.3, true, 1);
        for (const auto& system :
             {gallery("poisson2d,12"), gallery("helmholtz2d,10,20"), gallery("convection2d,10"),
              gallery("saddle2d,5"), gallery("resistors,10"), gallery("spectrum,51,1e6,51"),
              systemOf(complex), systemOf(complex + complex.adjoint()),
              systemOf(randomMatrix({60, 25}, 0.3, false, 2)),
              systemOf(randomMatrix({25, 60}, 0.3, false, 3)),
              systemOf(-1e200 * toEigen(*gallery("poisson2d,5"))),
              systemOf(DenseMatrix::Constant(1, 1, 3))}) {
            const Examination found = examine(*system);
            const double unit = found.facts.rows.largest;
            const DenseMatrix a = toEigen(*system) / unit;
            const DenseMatrix gram =
                a.rows() > a.cols() ? DenseMatrix(a.adjoint() * a) : DenseMatrix(a * a.adjoint());
            const Eigen::VectorXd values =
                Eigen::SelfAdjointEigenSolver<DenseMatrix>(found.facts.hermitian() ? a : gram).eigenvalues();
            const Eigen::VectorXd exact =
                found.facts.hermitian() ? values : Eigen::VectorXd(values.cwiseSqrt());
            const Estimates& estimates = found.estimates.value();
            QCOMPARE_LT(std::fabs(estimates.lowest / unit / exact.minCoeff() - 1), 0.01);
            QCOMPARE_LT(std::fabs(estimates.highest / unit / exact.maxCoeff() - 1), 0.01);
            QCOMPARE_LT(
                std::fabs(estimates.condition * exact.cwiseAbs().minCoeff() / exact.cwiseAbs().maxCoeff() -
                          1),
                0.02);
            QCOMPARE(estimates.indefinite, exact.minCoeff() * exact.maxCoeff() < 0);
            QVERIFY(estimates.settled && !estimates.singular);
        }
    }

    static void dependentColumnsGiveANullVector() {
        for (const bool symmetric : {false, true}) {
            DenseMatrix a = toEigen(*gallery("poisson2d,6"));
            a.col(20) = 2.0 * a.col(3);
            if (symmetric)
                a = a.adjoint() * a;
            const Examination found = examine(*systemOf(a));
            VERIFY_CONTAINS(likeliest(found),
                            "singular to rounding: it takes a vector that lies mostly on unknowns 4 and 21");
            QCOMPARE_LT((a * toEigen(*found.findings[0].nullVector)).norm(), 1e-9);
        }
    }

    static void aMissingGroundIsFoundInRoundedDigits() {
        DenseMatrix a = toEigen(*gallery("resistors,8"));
        a.diagonal() -= a.rowwise().sum();
        for (const int digits : {6, 9, 13}) {
            const DenseMatrix rounded = a.unaryExpr([&](auto value) {
                return std::complex(QString::number(value.real(), 'g', digits).toDouble(), 0.0);
            });
            const Examination found = examine(*systemOf(rounded));
            QCOMPARE(found.findings.at(0).name, "floating");
            QVERIFY(examine(applyStep(*systemOf(rounded), found.findings[0].remedy)).findings.empty());
        }
        a.diagonal() *= 1 + 1e-6;
        QCOMPARE(likeliest(examine(*systemOf(a))), "nothing");
        QCOMPARE(likeliest(examine(*systemOf(4e307 * toEigen(*gallery("poisson2d,4"))))), "nothing");
    }

    static void aRemedyIsOfferedOnlyWhereItKeepsTheEquations() {
        const SnapshotPointer mesh = gallery("poisson2d,12");
        QCOMPARE(likeliest(examine(after(*mesh, {"set 1 1 4+1i"}))), "nothing"); // complex symmetric
        for (const char* const line : {"set 1 1 1e30", "scale 1:144 40:40 3"}) {
            const Examination found = examine(after(*mesh, {line}));
            QCOMPARE(found.findings.size(), 1U);
            QVERIFY(found.findings[0].remedy.empty());
        }
        const Snapshot crossed = after(*mesh, {"remove 3:3 1:144", "remove 1:144 20:20"});
        QVERIFY(examine(applyStep(crossed, examine(crossed).findings[0].remedy)).structuralRank == 144);
    }

    static void brokenPairsAreSelectedAndNoOthers() {
        const Snapshot system = after(*gallery("poisson2d,10"), {"set 3 4 -2", "set 13 14 -2"});
        QCOMPARE(findEntries(system, {{0, 100}, {0, 100}}, examine(system).findings.at(0).entries, 9).first,
                 (std::vector<Cell>{{2, 3}, {3, 2}, {12, 13}, {13, 12}}));
    }

    static void aHugeEigenvalueHidesNoSmallOne() {
        const Examination found = examine(*systemOf(DenseMatrix{{1, 2, 0}, {2, 1, 0}, {0, 0, 1e30}}));
        QVERIFY(found.estimates.value().indefinite);
        QCOMPARE_LT(std::fabs(found.estimates.value().lowest + 1), 1e-6);
    }

    static void equilibratingLeavesXAsItIs() {
        const Snapshot scaled = after(*gallery("convection2d,4"), {"scale 3:3 1:16 1e15", "rhs random"});
        const Snapshot even = after(scaled, {"equilibrate"});
        const DenseMatrix a = toEigen(even);
        QVERIFY(a.cwiseAbs().rowwise().maxCoeff().minCoeff() >= 1 && a.cwiseAbs().maxCoeff() < 2);
        const DenseVector x = denseSolution(a, toEigen(even.rightHandSide().values));
        const DenseVector r = toEigen(scaled) * x - toEigen(scaled.rightHandSide().values);
        QCOMPARE_LT(r.cwiseAbs().cwiseQuotient(toEigen(scaled).cwiseAbs().rowwise().maxCoeff()).norm(),
                    1e-14);
    }
};

const bool added = addSuite<FindingsTest>("FindingsTest");

} // namespace
} // namespace nonzero::test

#include "findings_test.moc"
