#include "core/io/edit_line.hpp"
#include "core/io/edit_script.hpp"
#include "core/matrix/comparing.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"

#include <format>
#include <random>

namespace nonzero::test {
namespace {

Snapshot after(const Snapshot& system, std::string_view line) {
    return applyStep(system, std::array{parseEdit(line)});
}

Snapshot afterAll(Snapshot system, std::initializer_list<const char*> lines) {
    for (const char* line : lines)
        system = after(system, line);
    return system;
}

DenseVector bOf(const Snapshot& system) {
    return toEigen(system.rightHandSide().values);
}

class VerbsTest : public QObject {
    Q_OBJECT

private slots:
    static void everyLineReadsBackAsItWasWritten() {
        for (const char* line :
             {"remove 3 4", "remove 1,3:5 2:9 mirrored where a < 0", "formula 1:9 1:9 a * i, j mirrored",
              "pin 4 1.5", "stamp 1 2 -3", "set-b 2:5 1+2i", "set-b 7 0", "rhs random", "flatten",
              "block-size 3", "coordinates \"/A b#1.mtx\""})
            QCOMPARE(formatEdit(parseEdit(line)), line);
    }

    static void faultyLinesAreToldWhy() {
        VERIFY_CONTAINS(
            refusalOf([] { after(after(*gallery("poisson2d,3"), "set 1 1 2i"), "remove 1:9 1:9 where x"); }),
            "\"x\" is not known");
        const auto system = gallery("poisson2d,3");
        for (const auto& [line, cause] : {std::pair("formula 1:9 1:9 a +", "cannot use"),
                                          {"scale 1:9 1:9 2 where a = 4", "=="},
                                          {"formula 1:9 1:9 b", "\"b\" is not known"},
                                          {"formula 1:9 1:9 sqrt(a)", "(1, 2) would not be a number"},
                                          {"pin 1:2 0", "single indices"},
                                          {"stamp 2 2 1", "two different nodes"},
                                          {"remove 1", "remove ROWS COLUMNS"},
                                          {"set 1,000 1 1", "groups thousands"},
                                          {"remove 1:9 1:9 where a < 0,5", "comma"}})
            VERIFY_CONTAINS(refusalOf([&, text = line] { after(*system, text); }), cause);
        VERIFY_CONTAINS(refusalOf([&] { after(after(*system, "set 1 1 1i"), "formula 1:9 1:9 2 * a"); }),
                        "a is complex");
    }

    static void conditionsListsAndFormulasTakeWhatTheyName() {
        const auto system = systemOf(DenseMatrix{{1, 2, 3}, {4, 0, 6}, {7, 8, 9}});
        QCOMPARE(toEigen(after(*system, "formula 1,3 1:3 a * 10 + j where a > 1")),
                 (DenseMatrix{{1, 22, 33}, {4, 0, 6}, {71, 82, 93}}));
        QCOMPARE(toEigen(after(*system, "formula 1 1 re, i + 1"))(0, 0), std::complex(1.0, 2.0));
        const Snapshot lower = after(*system, "remove 1:3 1:3 where j > i");
        QCOMPARE(lower.entries(), 5);
        QCOMPARE(toEigen(lower), DenseMatrix(toEigen(*system).triangularView<Eigen::Lower>()));
    }

    static void mirroredEditsKeepAMatrixHermitian() {
        DenseMatrix a = randomMatrix({12, 12}, 0.6, true, 1);
        a = (a + a.adjoint() + 9 * DenseMatrix::Identity(12, 12)).eval();
        for (const char* line : {"scale 1:8 5:12 3", "set 2 9 1+2i", "remove 1:6 3:9",
                                 "formula 1:12 1:12 re * i, im + j where i != j",
                                 "scale 1:12 1:12 2 where i > j && im > 0", "add 1:4 7:9 2i"}) {
            const DenseMatrix changed =
                toEigen(applyStep(*systemOf(a), keptSymmetric(std::array{parseEdit(line)})));
            QVERIFY2(changed != a && changed == changed.adjoint(), line);
        }
    }

    static void aPinKeepsSymmetryAndTheOtherEquations() {
        const auto system = gallery("poisson2d,4");
        const Snapshot pinned = after(*system, "pin 6 2.5");
        const DenseMatrix a = toEigen(pinned);
        QCOMPARE(a, DenseMatrix(a.adjoint()));
        const DenseVector x = denseSolution(a, bOf(pinned));
        QCOMPARE_LT(std::abs(x(5) - 2.5), 1e-14);
        DenseVector rest = toEigen(*system) * x - DenseVector::Ones(16);
        rest(5) = 0;
        QCOMPARE_LT(rest.norm(), 1e-13);
    }

    static void pinningAgainIsAsThoughTheFirstPinHadHadThatValue() {
        const auto system = gallery("jump3d,4");
        for (const char* first : {"pin 6 2.5", "pin 6 1e20", "pin 6 3i"})
            QCOMPARE(bOf(afterAll(*system, {first, "pin 7 1", "equilibrate", "pin 6 9", "pin 6 -0.3"})),
                     bOf(afterAll(*system, {"pin 6 -0.3", "pin 7 1", "equilibrate"})));
        const auto chain = systemOf(DenseMatrix{{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}});
        QCOMPARE(bOf(afterAll(*chain, {"pin 2 1", "set-b 1 10", "pin 2 4"})), (DenseVector{{13, 8, 5}}));
        QCOMPARE(bOf(afterAll(*chain, {"pin 1 1", "set 3 1 -2", "pin 1 2", "pin 1 3"})),
                 (DenseVector{{6, 4, 7}}));
    }

    static void aNewBIsAsThoughItHadComeBeforePinsAndEquilibration() {
        const auto system = gallery("jump3d,4");
        const auto adjusted = [](const Snapshot& start) {
            return afterAll(start, {"pin 6 2.5", "equilibrate", "pin 7 -1", "pin 30 0", "equilibrate"});
        };
        for (const char* rhs : {"rhs ones", "rhs random", "rhs row-sums"})
            QCOMPARE_LT(relativeError(bOf(afterAll(adjusted(*system), {"set-b 1:9 7", rhs})),
                                      bOf(adjusted(after(*system, rhs)))),
                        1e-14);
        QCOMPARE(bOf(afterAll(adjusted(*system), {"flatten", "rhs random"})),
                 bOf(after(*system, "rhs random")));
        QCOMPARE(bOf(afterAll(*system, {"pin 6 1", "rhs random", "pin 6 2"})),
                 bOf(afterAll(*system, {"rhs random", "pin 6 2"})));
    }

    /// The numbers are whole and few, so that no order of the sums rounds.
    static void aRunOfLinesDoesWhatTheyDoOneByOne() {
        std::mt19937 random(11);
        const auto some = [&](int most) { return 1 + static_cast<int>(random() % most); };
        for (int round = 0; round < 300; ++round) {
            const auto start = systemOf((4 * randomMatrix({9, 9}, 0.4, false, round).real())
                                            .array()
                                            .round()
                                            .matrix()
                                            .cast<std::complex<double>>());
            std::vector<Edit> edits;
            Snapshot slowly = *start;
            while (edits.size() < 24) {
                const int kind = some(8);
                for (int left = some(6); left > 0; --left) {
                    const int i = some(9);
                    const std::string value = std::to_string(some(7) - 4) + (some(60) == 1 ? "i" : "");
                    const std::array lines{std::format("stamp {} {} {}", i, (i + some(8) - 1) % 9 + 1, value),
                                           std::format("add {} {} {}", i, some(9), value),
                                           std::format("set-b {} {}", i, value)};
                    const std::string other = kind <= 7 ? lines[some(3) - 1] : "rhs ones";
                    const std::string line = kind <= 4 ? std::format("pin {} {}", i, value) : other;
                    edits.push_back(parseEdit(line));
                    slowly = after(slowly, line);
                }
            }
            edits.push_back(parseEdit("rhs ones"));
            const Snapshot atOnce = applyStep(*start, std::span(edits).first(edits.size() - 1));
            QCOMPARE(toEigen(atOnce), toEigen(slowly));
            QCOMPARE(atOnce.entries(), slowly.entries());
            if (slowly.rightHandSide().adjustments) {
                QCOMPARE(bOf(atOnce), bOf(slowly));
                QCOMPARE(bOf(applyStep(*start, edits)), bOf(after(slowly, "rhs ones")));
            }
        }
    }

    static void anEditOfBSharesThePagesThatItLeavesAlone() {
        const Snapshot start = after(*gallery("poisson2d,100"), "rhs random");
        const auto unshared = [](const Snapshot& before, const char* line) {
            return after(before, line).rightHandSide().values.unshared(before.rightHandSide().values, 10'000);
        };
        QVERIFY(unshared(start, "set-b 1024:1025 2") == (std::vector<Range>{{0, 2048}}));
        QVERIFY(unshared(start, "pin 9999 2") == (std::vector<Range>{{9216, 10'000}}));
        QVERIFY(unshared(afterAll(start, {"pin 5 1", "equilibrate", "pin 9999 2"}), "pin 5 3") ==
                (std::vector<Range>{{0, 1024}}));
    }

    /// Such an edit passes by the pages that hold none of its columns.
    static void anEditOfAColumnFindsEntriesThatWereInsertedFarFromTheRest() {
        const Snapshot start = afterAll(*gallery("poisson2d,100"), {"set 3 9000 5", "set 9990 2 7"});
        QVERIFY(after(start, "scale 1:10000 9000 2").entry(2, 8999) == Complex(10));
        QVERIFY(after(start, "pin 2 3").rightHandSide().values[9989] == Complex(1 - 7 * 3));
    }

    static void aStampAddsAConductance() {
        QCOMPARE(toEigen(after(*systemOf(DenseMatrix::Identity(3, 3)), "stamp 1 3 2")),
                 (DenseMatrix{{3, 0, -2}, {0, 1, 0}, {-2, 0, 3}}));
        QCOMPARE(bOf(after(*systemOf(DenseMatrix::Identity(3, 3)), "set-b 1,3 7")), (DenseVector{{7, 1, 7}}));
        const std::array run{parseEdit("set-b 1:2 5"), parseEdit("set-b 2 2i"), parseEdit("add 1 1 1"),
                             parseEdit("set-b 3 0")};
        QCOMPARE(bOf(applyStep(*systemOf(DenseMatrix::Identity(3, 3)), run)), (DenseVector{{5, {0, 2}, 0}}));
    }

    static void graphsThatNumberTheirNodesDifferentlyAreNotCompared() {
        const auto graph = [](std::vector<std::string> names) {
            return Snapshot(gallery("poisson2d,2")->matrix(), {},
                            std::make_shared<const std::vector<std::string>>(std::move(names)));
        };
        QCOMPARE(compareMatrices(graph({"a", "b", "c", "d"}), graph({"a", "b", "c", "d"})).cells, 0);
        VERIFY_CONTAINS(
            refusalOf([&] { compareMatrices(graph({"a", "b", "c", "d"}), graph({"b", "a", "c", "d"})); }),
            "another order");
    }

    static void theDifferenceTurnsOneMatrixIntoTheOther() {
        for (unsigned seed = 0; seed < 4; ++seed) {
            const auto from = systemOf(randomMatrix({150, 120}, 0.3, false, seed));
            const auto to = systemOf(randomMatrix({150, 120}, 0.1 * (seed + 1), seed % 2 == 1, seed + 7));
            const Snapshot changed = applyStep(*from, compareMatrices(*from, *to).edits);
            QVERIFY(identical(changed.matrix(), to->matrix()));
            QCOMPARE(checksumOfMatrix(changed), checksumOfMatrix(*to));
            QCOMPARE_NE(checksumOfMatrix(*from), checksumOfMatrix(*to));
        }
    }
};

const bool added = addSuite<VerbsTest>("VerbsTest");

} // namespace
} // namespace nonzero::test

#include "verbs_test.moc"
