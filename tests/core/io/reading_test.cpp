#include "tests/core/io/samples.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"

namespace nonzero::test {
namespace {

QByteArray market(const char* kind, const char* rest) {
    return QByteArray("%%MatrixMarket matrix ") + kind + "\n" + rest;
}

class ReadingTest : public QObject {
    Q_OBJECT

private slots:
    static void matrixMarketIsMirroredAsItsBannerSays() {
        using namespace std::complex_literals;
        QCOMPARE(matrixIn(market("coordinate real symmetric", "2 2 2\n1 1 3\n2 1 4\n")),
                 (DenseMatrix{{3, 4}, {4, 0}}));
        QCOMPARE(matrixIn(market("coordinate integer skew-symmetric", "2 2 1\n2 1 4\n")),
                 (DenseMatrix{{0, -4}, {4, 0}}));
        QCOMPARE(matrixIn(market("coordinate complex hermitian", "2 2 1\n2 1 4 1\n")),
                 (DenseMatrix{{0, 4.0 - 1i}, {4.0 + 1i, 0}}));
        QCOMPARE(matrixIn(market("coordinate pattern symmetric", "3 3 2\n2 1\n2 3\n")),
                 (DenseMatrix{{0, 1, 0}, {1, 0, 1}, {0, 1, 0}}));
        QCOMPARE(matrixIn(market("array real general", "2 2\n1\n2\n3\n4\n")), (DenseMatrix{{1, 3}, {2, 4}}));
        QCOMPARE(matrixIn(market("array real symmetric", "2 2\n1\n2\n3\n")), (DenseMatrix{{1, 2}, {2, 3}}));
    }

    static void lineEndsAndMarksDoNotMatter() {
        const QByteArray clean = market("coordinate real general", "% note\n2 2 2\n1 1 1.5\n2 2 -2\n");
        const QString wide = QChar(0xFEFF) + QString(clean);
        for (const QByteArray& text :
             {QByteArray(clean).replace("\n", "\r\n"), QByteArray(clean).replace("\n", "\r"), clean.trimmed(),
              clean.toUpper(), QByteArray(clean).replace("\n", " \t\n\n"), wide.toUtf8(),
              QByteArray(reinterpret_cast<const char*>(wide.utf16()), 2 * wide.size())})
            QCOMPARE(matrixIn(text), (DenseMatrix{{1.5, 0}, {0, -2}}));
    }

    static void tripletsCountFromZeroUnlessTheyProveOtherwise() {
        QCOMPARE(matrixIn("2 3 2\n0 1 5\n1 2 6\n"), (DenseMatrix{{0, 5, 0}, {0, 0, 6}}));
        QCOMPARE(matrixIn("2 3 2\n1 2 5\n2.0e0 3 6\n"), (DenseMatrix{{0, 5, 0}, {0, 0, 6}}));
        QVERIFY_THROWS_EXCEPTION(Ambiguity, openBytes("2 2 1\n1 1 5\n"));
        QCOMPARE(matrixIn("2 2 1\n1 1 5\n", {0}), (DenseMatrix{{0, 0}, {0, 5}}));
        QCOMPARE(matrixIn("2 2 1\n1 1 5\n", {1}), (DenseMatrix{{5, 0}, {0, 0}}));
    }

    static void matrixMarketCountsFromZeroOnRequestIfItCan() {
        QCOMPARE(matrixIn(market("coordinate real general", "1 2 1\n0 1 5\n"), {0}), (DenseMatrix{{0, 5}}));
        const Opened opened = openBytes(market("coordinate real general", "1 2 1\n1 2 5\n"), {0});
        QCOMPARE(toEigen(opened.snapshot), (DenseMatrix{{0, 5}}));
        VERIFY_CONTAINS(QString::fromStdString(opened.format), "counted from 1");
    }

    static void aHugeSparseMatrixIsNeverDense() {
        const Snapshot system = openBytes("3000000 3000000 1\n0 2999999 2\n").snapshot;
        QCOMPARE(system.entries(), 1);
        QVERIFY(system.entry(0, 2'999'999) == Complex(2));
    }

    static void vectorsComeFromEitherFormat() {
        const Scratch scratch;
        const DenseMatrix expected{{0}, {7}, {8}};
        QCOMPARE(toEigen(openVectors(scratch.write("a", "3 1 2\n1 0 7\n2 0 8\n"), 3)), expected);
        QCOMPARE(toEigen(openVectors(scratch.write("b", market("array real general", "1 3\n0 7 8\n")), 3)),
                 expected);
        VERIFY_CONTAINS(refusalOf([&] { openVectors(scratch.path("a"), 4); }),
                        "is 3 × 1, but this matrix needs vectors of 4");
    }

    static void rightHandSidesAreAsNamed() {
        const auto system = systemOf(DenseMatrix{{1, 2}, {0, -5}});
        QCOMPARE(toEigen(withRightHandSide(*system, "row-sums").rightHandSide().values),
                 (DenseMatrix{{3}, {-5}}));
        const auto random = [] {
            return toEigen(withRightHandSide(*gallery("poisson2d,300"), "random").rightHandSide().values);
        };
        QCOMPARE(random(), random());
        QVERIFY(random().real().minCoeff() >= 0 && random().real().maxCoeff() < 1);
        QCOMPARE_LT(std::abs(random().mean() - 0.5), 0.005);
    }

    static void aBadFileNamesItsLineAndCause_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("message");
        const auto general = [](const char* rest) { return market("coordinate real general", rest); };
        QTest::newRow("short") << general("2 2 3\n1 1 1\n\n")
                               << "a.txt:3: the file ends early: line 2 promises 3 entries, and 1 were found";
        QTest::newRow("empty promise") << general("9 9 2000000000\n") << "promises 2000000000 entries, and 0";
        QTest::newRow("surplus") << general("2 2 1\n1 1 1\n2 2 1\n1 2 1\n")
                                 << "a.txt:4: the file has too many entries";
        QTest::newRow("row") << general("2 2 1\n3 1 1\n") << "a.txt:3: row 3 is out of range";
        QTest::newRow("zero") << general("2 2 1\n1 0 1\n")
                              << "a.txt:3: column 0 is out of range: there are 2 columns, counted from 1";
        QTest::newRow("fraction") << general("2 2 1\n1.5 1 1\n") << "\"1.5\" is not a row number";
        QTest::newRow("nan") << general("2 2 1\n1 1 NaN\n") << "a.txt:3: \"NaN\" is not a finite number";
        QTest::newRow("comma") << general("2 2 1\n1 1 1,5\n") << "decimal mark";
        QTest::newRow("no value") << general("2 2 1\n1 1\n") << "a.txt:3: a value is missing";
        QTest::newRow("extra value") << general("2 2 1\n1 1 1 2\n") << "\"2\" follows a complete entry";
        QTest::newRow("no sizes") << general("") << "found the end of the file";
        QTest::newRow("too large") << general("3000000000 1 0\n")
                                   << "a.txt:2: 3,000,000,000 rows are past the limit";
        QTest::newRow("banner") << market("coordinate quaternion general", "1 1 0\n")
                                << "a.txt:1: the banner has \"quaternion\"";
        QTest::newRow("both triangles") << market("coordinate real symmetric", "2 2 2\n2 1 1\n1 2 1\n")
                                        << "a.txt:4: both (1, 2) and (2, 1)";
        QTest::newRow("oblong symmetric")
            << market("coordinate real symmetric", "2 3 0\n") << "must be square";
        QTest::newRow("skew diagonal")
            << market("coordinate real skew-symmetric", "2 2 1\n2 2 1\n") << "a.txt:3: a skew-symmetric";
        QTest::newRow("Hermitian diagonal")
            << market("coordinate complex hermitian", "1 1 1\n1 1 1 5\n") << "a.txt:3: a Hermitian";
        QTest::newRow("cut header") << QByteArray("A title").leftJustified(80) +
                                           "\n            20             1  "
                                    << "within a Harwell-Boeing header";
        QTest::newRow("HDF5") << QByteArray("\x89HDF\r\n\x1A\n") << "is an HDF5 file";
        QTest::newRow("pickle") << QByteArray("\x80\x04\x95") << "is a Python pickle";
        QTest::newRow("short array") << market("array real general", "2 2\n1\n2\n3\n")
                                     << "promises 4 entries, and 3";
        QTest::newRow("both bases") << QByteArray("2 2 2\n0 0 1\n2 1 1\n")
                                    << "a.txt:3: row 2 is out of range";
        QTest::newRow("empty") << QByteArray() << "a.txt: the file is empty";
        QTest::newRow("binary") << QByteArray("\x89PNG\r\n") << "a.txt:1: \"\\x89PNG";
    }
    static void aBadFileNamesItsLineAndCause() {
        QFETCH(const QByteArray, text);
        QFETCH(const QString, message);
        VERIFY_CONTAINS(refusalOf([&] { openBytes(text); }), message);
    }

    static void theFirstBadLineOfALongFileIsTheOneNamed() {
        const QByteArray good = QByteArray("1 1 1.25\n").repeated(300'000);
        VERIFY_CONTAINS(refusalOf([&] { openBytes("1 1 600002\n" + good + "x\n" + good + "y\n"); }),
                        "a.txt:300002: \"x\"");
    }

    static void aMissingFileOrAFolderIsNamed() {
        const Scratch scratch;
        VERIFY_CONTAINS(refusalOf([&] { openSystem(scratch.path("absent.mtx")); }),
                        "absent.mtx: No such file");
        VERIFY_CONTAINS(refusalOf([&] { openSystem(scratch.path("")); }), "is a folder");
    }

    static void loadingCanBeCancelled() {
        Progress progress;
        progress.cancel();
        QVERIFY_THROWS_EXCEPTION(Cancelled, openSystem("gallery:poisson2d,50", {}, progress));
        QVERIFY_THROWS_EXCEPTION(Cancelled, openSystem(Scratch().write("a", "1 1 1\n0 0 1\n"), {}, progress));
    }
};

const bool added = addSuite<ReadingTest>("ReadingTest");

} // namespace
} // namespace nonzero::test

#include "reading_test.moc"
