#include "core/matrix/comparing.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"
#include "tests/ui/person.hpp"
#include "ui/charts/chart.hpp"
#include "ui/pattern/pattern_plot.hpp"

#include <QClipboard>

namespace nonzero::test {
namespace {

void selectRanges(Person& person, const QString& rows, const QString& columns) {
    person.enter("rows", rows);
    person.enter("columns", columns);
    person.find("canvas").setFocus();
}

/// The operations of the window, each by mouse and keys.
class WorkbenchTest : public QObject {
    Q_OBJECT

private slots:
    static void eachOperationAndItsUndo() {
        Person person;
        person.openAndSettle("gallery:poisson2d,3");
        const SnapshotPointer opened = person.document().snapshot();
        using Cells = std::initializer_list<std::tuple<Index, Index, std::complex<double>>>;
        const auto expect = [&](Cells cells) { // from 1, and mirrored
            DenseMatrix expected = toEigen(*opened);
            for (const auto& [i, j, value] : cells) {
                expected(j - 1, i - 1) = std::conj(value);
                expected(i - 1, j - 1) = value;
            }
            const bool right = toEigen(*person.settle()->answer.system) == expected;
            person.find("canvas").setFocus();
            Person::press(QKeySequence::Undo);
            return right && person.settle()->answer.system == opened;
        };
        selectRanges(person, "1", "2:4");
        person.fillIn("Ctrl+1", "-0.5");
        QVERIFY(expect({{1, 2, -0.5}, {1, 4, -0.5}}));
        person.fillIn("Ctrl+2", "1+1i");
        QVERIFY(expect({{1, 2, {0, 1}}, {1, 4, {0, 1}}}));
        person.fillIn("Ctrl+3", "a / j");
        QVERIFY(expect({{1, 2, -0.5}, {1, 4, -0.25}}));
        Person::press(Qt::Key_Delete);
        QCOMPARE(person.document().snapshot()->entries(), 29);
        QVERIFY(expect({{1, 2, 0}, {1, 4, 0}}));
        person.fillIn("Ctrl+5", "2");
        QVERIFY(expect({{1, 1, 6}, {2, 2, 6}, {1, 2, -3}}));
        person.fillIn("Ctrl+4", "7");
        QCOMPARE_LT(std::fabs((*person.settle()->answer.x)[0].re - 7), 1e-6);
        QVERIFY(expect({{1, 2, 0}, {1, 4, 0}}));

        Person::press(QKeySequence::Copy);
        QCOMPARE(QGuiApplication::clipboard()->text(), "-1\t\t-1\n");
        QGuiApplication::clipboard()->setText("0.5\t0.25\t\t0\r\n");
        Person::press(QKeySequence::Paste);
        QVERIFY(expect({{1, 2, 0.5}, {1, 3, 0.25}, {1, 4, 0}}));
        QGuiApplication::clipboard()->setText("0.5\tx\n");
        Person::press(QKeySequence::Paste);
        QCOMPARE(person.document().snapshot(), opened);

        Person::press(QKeySequence("Ctrl+D"));
        person.enter("condition", "i == j && i > 7");
        person.fillIn("Ctrl+2", "1");
        QVERIFY(expect({{8, 8, 5}, {9, 9, 5}}));
        QTest::mouseClick(&person.find("symmetric"), Qt::LeftButton, {}, {8, 8});
        person.enter("goTo", "2, 9");
        person.fillIn("Ctrl+1", "3");
        QVERIFY(person.document().snapshot()->entry(1, 8) == Complex(3) &&
                !person.document().snapshot()->entry(8, 1));
    }

    static void operationsTakeTheMarkedCellsAndNoMore() {
        Person person;
        person.openAndSettle("gallery:poisson2d,3");
        const QUndoStack& history = person.document().history();
        const auto click = [&](int tab, const char* name, int row, int column) {
            person.find<QTabBar>("sheets").setCurrentIndex(tab);
            const auto& sheet = person.find<QTableView>(name);
            Person::waitFor("the sheet", [&] { return sheet.model()->rowCount() > row; });
            QTest::mouseClick(
                person.window().windowHandle(), Qt::LeftButton, {},
                sheet.viewport()->mapTo(&person.window(),
                                        sheet.visualRect(sheet.model()->index(row, column)).center()));
        };
        Person::press(Qt::Key_Delete);
        QCOMPARE(history.count(), 0);
        click(0, "table", 1, 1);
        person.fillIn("Ctrl+1", "7");
        QCOMPARE(history.undoText(), "set 2 2 7");
        click(2, "vectors", 2, 0);
        person.fillIn("Ctrl+1", "5");
        QCOMPARE(history.undoText(), "set-b 3 5");
        click(1, "entries", 1, 2);
        Person::press(Qt::Key_Delete);
        Person::waitFor("the list", [&] { return person.textOf("entryCount") == "31 entries"; });
        Person::press(Qt::Key_Delete);
        QCOMPARE(person.settle()->answer.system->entries(), 31);
    }

    static void aComplexSymmetricMatrixStaysSo() {
        const Scratch scratch;
        Person person;
        person.openAndSettle(
            scratch
                .write(
                    "a.mtx",
                    "%%MatrixMarket matrix coordinate complex symmetric\n2 2 3\n1 1 4 0\n2 1 1 2\n2 2 5 1\n")
                .c_str());
        person.typeIntoCell(0, 1, "3+3i");
        QVERIFY(person.settle()->answer.system->entry(1, 0) == Complex(3, 3));
    }

    static void aStrayEntryIsFoundAndRemoved() {
        const Scratch scratch;
        const std::string file = scratch.path("stray.mtx");
        QCOMPARE(runCli({"convert", "gallery:poisson3d,40", file, "--edits",
                         scratch.write("e", "set 50123 7456 1e-9")})
                     .exit,
                 0);
        Person person;
        person.openAndSettle(QString::fromStdString(file));
        const QImage picture = person.find("canvas").grab().toImage();
        const QPoint stray = person.pixelOf(50'122, 7455);
        int darkest = 255;
        for (int k = 0; k < 25; ++k)
            darkest = std::min(darkest, picture.pixelColor(stray + QPoint(k % 5 - 2, k / 5 - 2)).red());
        QCOMPARE_LE(darkest, 255 - 48);

        person.enter("condition", "abs(i - j) > 1600");
        Person::waitFor("the count", [&] { return person.textOf("entryCount") == "1 entry"; });
        person.screenshot("stray");
        person.find("canvas").setFocus();
        Person::press(Qt::Key_Delete);
        QVERIFY(identical(person.settle()->answer.system->matrix(), gallery("poisson3d,40")->matrix()));
    }

    static void editsInAnotherOrderReachTheOriginalCells() {
        Person person;
        person.openAndSettle("gallery:cloud3d,400");
        const SnapshotPointer opened = person.document().snapshot();
        person.choose("order", "RCM");
        person.settle();
        VERIFY_CONTAINS(person.textOf("readOut"), "Bandwidth");
        selectRanges(person, "101:140", "101:140");
        person.fillIn("Ctrl+3", "2 * a");
        const SnapshotPointer changed = person.settle()->answer.system;
        forEachEntry(*opened, [&](Index i, Index j, Complex value) {
            const Range places{100, 140};
            const Permutation& order = person.view().ordering().rows;
            QVERIFY(
                changed->entry(i, j) ==
                (places.contains(order.placeOf(i)) && places.contains(order.placeOf(j)) ? 2 * value : value));
        });
        QCOMPARE(person.find<QTableView>("table").model()->headerData(0, Qt::Vertical).toInt(),
                 person.view().cellAt(100, 100).row + 1);
        person.scroll(person.pixelOf(120, 120), 3);
        person.choose("colouring", "Magnitude");
        person.screenshot("order");

        const auto& plot = person.find<ui::PatternPlot>("pattern");
        QTest::mouseClick(&person.find("canvas"), Qt::LeftButton, {},
                          (plot.mapArea().bottomRight() - QPointF(3, 3)).toPoint());
        QVERIFY(plot.viewport().visibleBlock().rows.contains(399));
    }

    static void aPinMakesAFloatingSystemSolvable() {
        if (testData("matrices").isEmpty())
            QSKIP("there is no matrices/ folder of test data");
        Person person;
        person.openAndSettle(testData("matrices/mat/unit_square.mat"));
        QVERIFY(!person.settle()->answer.report.succeeded());
        person.fillIn("Ctrl+4", "0");
        QVERIFY(person.settle()->answer.report.succeeded());
        person.screenshot("pin");
    }

    static void aPinHoldsForAnotherBAndTakesAnotherValue() {
        Person person;
        person.openAndSettle("gallery:poisson2d,4");
        const DenseMatrix a = toEigen(*person.document().snapshot());
        person.enter("goTo", "1, 1");
        person.fillIn("Ctrl+4", "2");
        person.settle();
        person.choose("rightHandSide", "row-sums");
        QCOMPARE_LT(std::abs(toEigen(*person.settle()->answer.x)(0) - 2.0), 1e-6);
        person.fillIn("Ctrl+4", "-3");
        const DenseVector x = toEigen(*person.settle()->answer.x);
        QCOMPARE_LT(std::abs(x(0) + 3.0), 1e-6);
        QCOMPARE_LT((a * (x - DenseVector::Ones(16))).tail(15).norm(), 1e-6);
        person.fillIn("Ctrl+4", ""); // it offers the value that the unknown has
        QCOMPARE_LT(std::abs(toEigen(*person.settle()->answer.x)(0) + 3.0), 1e-6);
    }

    static void aLongEarlierRunDoesNotSquashTheNewestResiduals() {
        Person person;
        person.openAndSettle("gallery:poisson2d,100");
        person.choose("preconditioner", "None");
        person.window().solver().solveFromZero();
        const Index steps = person.settle()->answer.report.iterations;
        const QCPAxis& axis = *person.find<ui::Chart>("residuals").xAxis;
        QCOMPARE_GT(steps, 150);
        QTRY_COMPARE_GE(axis.range().upper, steps);
        person.choose("preconditioner", "AMG");
        person.window().solver().solveFromZero();
        person.settle();
        QTRY_COMPARE_LT(axis.range().upper, 0.75 * steps);
    }

    static void takingALineOutShowsWhichUnknownMovedMost() {
        if (testData("matrices").isEmpty())
            QSKIP("there is no matrices/ folder of test data");
        Person person;
        person.openAndSettle(testData("matrices/mtx/1138_bus.mtx.gz"));
        const DenseVector before = toEigen(*person.settle()->answer.x);
        person.enter("goTo", "1, 5");
        person.fillIn("Ctrl+5", "");
        const auto solved = person.settle();
        QVERIFY(solved->answer.system->entry(4, 0) == Complex(0));
        person.choose("quantity", "Change");
        person.window().solver().solveFromZero(); // which is no edit
        person.settle();
        Eigen::Index most = 0;
        const DenseVector change = toEigen(*solved->answer.x) - before;
        change.cwiseAbs().maxCoeff(&most);
        auto& chart = person.find<ui::Chart>("solution");
        QTest::mouseClick(
            &chart, Qt::LeftButton, {},
            chart.graph()->coordsToPixels(static_cast<double>(most) + 1, change(most).real()).toPoint());
        QCOMPARE_GT(std::abs(change(person.view().selection().rows.begin)), 0.9 * std::abs(change(most)));
        QTest::mouseClick(&person.find("sheets"), Qt::LeftButton, {},
                          person.find<QTabBar>("sheets").tabRect(1).center());
        person.screenshot("line");
    }

    static void theOfferedConductanceFollowsTheTypedNodes() {
        Person person;
        const auto before = person.openAndSettle("gallery:resistors,5")->answer.system;
        person.enter("goTo", "7, 8");
        Person::press(QKeySequence("Ctrl+5"));
        Person::dialog();
        Person::press(QKeySequence("Shift+Tab"));
        Person::submit("12");
        person.returnToWindow();
        const auto after = person.settle()->answer.system;
        QVERIFY(before->entry(6, 11) != before->entry(6, 7));
        QVERIFY(after->entry(6, 11) == Complex(0) && after->entry(6, 7) == before->entry(6, 7));
    }

    static void aClickOnTheImageGoesToItsRow() {
        Person person;
        person.openAndSettle("gallery:jump3d,30");
        person.choose("form", "Image");
        person.settle();
        auto& chart = person.find<ui::Chart>("solutionImage");
        QTest::mouseClick(&chart, Qt::LeftButton, {},
                          {qRound(chart.xAxis->coordToPixel(4)), qRound(chart.yAxis->coordToPixel(21))});
        QCOMPARE(person.view().selection().rows.begin, 3 + 30 * (20 + 30 * 15));
        person.screenshot("image");
    }

    static void theDifferenceFromAnotherFileIsOneEdit() {
        const Scratch scratch;
        const std::string other = scratch.path("other.npz");
        QCOMPARE(runCli({"convert", "gallery:poisson2d,4", other, "--edits",
                         scratch.write("e", "set 1 9 0.5\nremove 2 3\nscale 5 5 2")})
                     .exit,
                 0);
        Person person;
        person.openAndSettle("gallery:poisson2d,4");
        person.fillIn("Ctrl+Shift+M", QString::fromStdString(other));
        Person::waitFor("the comparison", [&] { return person.view().colouring() == Colouring::difference; });
        person.screenshot("compare");
        person.choose("colouring", "Fill");
        Person::waitFor("the fill", [&] { return !person.view().filler().busy(); });
        Person::press(QKeySequence("Alt+I"));
        Person::waitFor("the edit", [&] { return person.document().history().count() == 1; });
        QVERIFY(identical(person.settle()->answer.system->matrix(), openSystem(other).snapshot.matrix()));
    }
};

const bool added = addSuite<WorkbenchTest>("WorkbenchTest");

} // namespace
} // namespace nonzero::test

#include "workbench_test.moc"
