#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"
#include "tests/ui/person.hpp"
#include "ui/ranks/ranks_panel.hpp"

#include <QAbstractItemModelTester>
#include <QMenu>
#include <QPlainTextEdit>
#include <QSettings>
#include <QSlider>
#include <QTableView>

namespace nonzero::test {
namespace {

class OperatorsTest : public QObject {
    Q_OBJECT

private slots:
    static void cleanup() { QSettings().remove("gpuMegabytes"); }

    static void aBudgetStreamsTheMatrixAndMetisShrinksWhatPanelsRead() {
        Person person(smallCard(noBudget));
        QCOMPARE(person.openAndSettle("gallery:box3d,24")->answer.residency.holding, Holding::resident);
        person.fillIn("Ctrl+Shift+G", "3");
        const auto solved = person.settle();
        QVERIFY(solved->answer.report.succeeded() && solved->answer.residency.streams());
        Person::waitFor("the reach", [&] { return person.textOf("readOut").contains("each reads"); });
        person.screenshot("streamed");
        person.typeIntoCell(0, 0, "99");
        QVERIFY(person.settle()->answer.transfer.bytes < 200);
        person.view().chooseOrder(Order::metis);
        Person::waitFor("the new reach", [&] { return person.textOf("readOut").contains("→"); });
        person.settle();
        person.screenshot("streamed-metis");

        person.document().history().undo();
        const auto larger = person.openAndSettle("gallery:poisson2d,400");
        QVERIFY(larger->answer.report.succeeded());
        VERIFY_CONTAINS(person.textOf("message"), "the CPU goes on");
    }

    static void aNewLinkReranksAndShowsWhoMoved() {
        const Scratch scratch;
        Person person;
        person.openAndSettle(QString::fromStdString(
            scratch.write("web.adj", "ann: bob cat\nbob: cat\ncat: ann\ndan: cat\neve: cat\n")));
        auto& table = person.find<QTableView>("ranks");
        const QAbstractItemModelTester tester(table.model());
        const auto shown = [&](int row, int column) {
            person.settle();
            Person::waitFor("the list",
                            [&] { return person.window().findChild<ui::RanksPanel*>()->current(); });
            return table.model()->index(row, column).data().toString();
        };
        Person::press(QKeySequence("Ctrl+Shift+R"));
        QCOMPARE(shown(0, ui::StandingsModel::node), "cat");
        QVERIFY(table.isVisible());
        person.typeIntoCell(2, 4, "50");
        QCOMPARE(shown(1, ui::StandingsModel::node), "eve");
        QCOMPARE(shown(1, ui::StandingsModel::move), "▲ 2");
        person.screenshot("ranks");
        person.choose("whichRanks", "Moved most by the last edit");
        QCOMPARE(shown(0, ui::StandingsModel::node), "eve");
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, {60, 8});
        QCOMPARE(person.view().selection().rows, (Range{4, 5}));

        const auto workspace = QString::fromStdString(scratch.path("web.nonzero"));
        person.fillIn("Ctrl+Shift+W", workspace);
        Person::waitFor("the save", [&] { return !person.document().modified(); });
        Person::press(QKeySequence("Ctrl+Shift+R"));
        QVERIFY(!person.settle()->answer.ranked);
        QVERIFY(person.openAndSettle(workspace)->answer.ranked);
    }

    static void aFormulaIsWrittenMendedTunedSavedAndStored() {
        const Scratch scratch;
        Person person;
        person.window().welcome();
        Person::press(QKeySequence("Ctrl+Shift+F"));
        auto& editor = person.find<QPlainTextEdit>("formula");
        editor.setPlainText(
            "# é\nrows = 40\ncolumns = 40\nd = 4\nper_row = 2\ncolumn = mod(i + k, 40)\nvalue = k ? 1 : dd");
        Person::waitFor("the verdict", [&] { return person.textOf("verdict").startsWith("Line 7"); });
        QCOMPARE(editor.extraSelections().at(0).cursor.selectedText(), "dd");
        person.screenshot("formula-mistake");
        Person::press(QKeySequence("Ctrl+End"));
        Person::press(Qt::Key_Backspace);
        Person::press(QKeySequence("Ctrl+Return"));
        Person::waitFor("the operator", [&] { return person.document().snapshot()->formula() != nullptr; });
        QCOMPARE_LT(relativeError(toEigen(*person.settle()->answer.x), DenseVector::Constant(40, 0.2)), 1e-8);
        QVERIFY(person.document().modified());

        auto& slider = person.find<QSlider>("slider-d");
        Person::drag(slider, Qt::LeftButton, slider.rect().center(), {slider.width(), slider.height() / 2});
        QCOMPARE_LT(relativeError(toEigen(*person.settle()->answer.x), DenseVector::Constant(40, 1.0 / 9)),
                    1e-8);
        QCOMPARE(person.document().history().count(), 1);
        QCOMPARE(person.document().history().undoText(), "parameter d 8");
        person.fillIn("Ctrl+S", QString::fromStdString(scratch.path("mine.formula")));
        Person::waitFor("the save", [&] { return !person.document().modified(); });
        VERIFY_CONTAINS(contentsOf(scratch.path("mine.formula")), "d = 8\n");

        editor.appendPlainText("rhs = d");
        QVERIFY(person.document().modified() && !person.find("slider-d").isEnabled());
        editor.setFocus();
        Person::press(QKeySequence::Save);
        Person::waitFor("the second save", [&] { return !person.document().modified(); });
        VERIFY_CONTAINS(contentsOf(scratch.path("mine.formula")), "rhs = d");
        person.enter("parameter-d", "3");
        QCOMPARE_LT(relativeError(toEigen(*person.settle()->answer.x), DenseVector::Constant(40, 0.75)),
                    1e-8);

        QTest::mouseClick(&person.find("store"), Qt::LeftButton);
        QCOMPARE(person.settle()->answer.residency.holding, Holding::resident);
        person.document().history().undo();
        QCOMPARE(person.settle()->answer.residency.holding, Holding::computed);
    }

    static void theExamplesSolveAndTheSharpPictureComesBack() {
        Person person;
        const auto examples = person.find<QMenu>("examples").actions();
        QCOMPARE(examples.size(), 2);
        for (QAction* example : examples) {
            const SnapshotPointer before = person.document().snapshot();
            example->trigger();
            Person::waitFor("the example", [&] { return person.document().snapshot() != before; });
            const auto solved = person.settle();
            QVERIFY(solved->answer.report.succeeded());
            person.screenshot("example-" + example->text().first(5));
            if (example->text() != "Deblurring")
                continue;
            QVERIFY(person.find("grid").isVisible());
            QCOMPARE_LT(std::fabs((*solved->answer.x)[69 * 96 + 72].re - 0.6), 1e-5);
        }
    }
};

const bool added = addSuite<OperatorsTest>("OperatorsTest");

} // namespace
} // namespace nonzero::test

#include "operators_test.moc"
