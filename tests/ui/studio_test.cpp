#include "tests/support/files.hpp"
#include "tests/support/suites.hpp"
#include "tests/ui/person.hpp"
#include "ui/lessons/lesson_panel.hpp"
#include "ui/pattern/pattern_plot.hpp"
#include "ui/window/studio.hpp"

#include <QAbstractTextDocumentLayout>
#include <QComboBox>
#include <QScrollBar>
#include <QTextBlock>

namespace nonzero::test {
namespace {

void clickLink(QTextBrowser& text, const QString& target) {
    for (QTextBlock block = text.document()->begin(); block.isValid(); block = block.next())
        for (const QTextLayout::FormatRange& part : block.textFormats())
            if (part.format.anchorHref() == target) {
                QTextCursor cursor(block);
                cursor.setPosition(block.position() + part.start + 1);
                text.setTextCursor(cursor);
                return QTest::mouseClick(text.viewport(), Qt::LeftButton, {}, text.cursorRect().center());
            }
    throw std::runtime_error("there is no link to " + target.toStdString());
}

/// Opens a lesson, and does the first action of each of these steps.
ui::LessonPanel& follow(Person& person, const QString& path, std::initializer_list<int> steps) {
    person.window().findChild<ui::Studio*>()->openLesson(path);
    auto& panel = *person.window().findChild<ui::LessonPanel*>();
    Person::waitFor("the lesson", [&] { return panel.lesson().path == path; });
    person.settle();
    for (const int step : steps) {
        emit panel.actionChosen(step, 0);
        QTest::qWait(300);
        person.settle();
    }
    return panel;
}

/// Follows every link of every step, and returns the claims that did not come true.
QStringList play(Person& person, const QString& path) {
    const ui::LessonPanel& panel = follow(person, path, {});
    QStringList unmet;
    for (int number = 1; const ui::Lesson::Step& step : panel.lesson().steps) {
        for (qsizetype action = 0; action < step.actions.size(); ++action)
            clickLink(person.find<QTextBrowser>("lesson"), QString("do:%1").arg(action));
        if (step.claims.isEmpty() || !QTest::qWaitFor([&] { return panel.unmet().isEmpty(); }, 60'000))
            unmet << QString("step %1: %2").arg(number).arg(panel.unmet().join("; "));
        QTest::qWait(220);
        person.settle();
        person.screenshot(QString("lesson-%1-%2").arg(QFileInfo(path).baseName()).arg(number++));
        person.find("labDock").hide();
        QTest::mouseClick(&person.find("nextStep"), Qt::LeftButton);
    }
    return unmet;
}

class StudioTest : public QObject {
    Q_OBJECT

private slots:
    static void everyLessonsClaimsComeTrue_data() {
        QTest::addColumn<QString>("path");
        const QStringList paths = ui::Lesson::known();
        QCOMPARE(paths.size(), 6);
        for (const QString& path : paths)
            QTest::newRow(qPrintable(QFileInfo(path).baseName())) << path;
    }
    static void everyLessonsClaimsComeTrue() {
        QFETCH(const QString, path);
        Person person;
        const QStringList unmet = play(person, path);
        QVERIFY2(unmet.isEmpty(), qPrintable(unmet.join("\n   ")));
    }

    static void aLecturersLessonNeedsOnlyMarkdownAndAWorkspace() {
        const Scratch scratch;
        Person person;
        person.openAndSettle("gallery:arrow,9");
        person.fillIn("Ctrl+Shift+W", QString::fromStdString(scratch.path("own.nonzero")));
        Person::waitFor("the save", [&] { return scratch.files().contains("own.nonzero"); });
        const auto path = QString::fromStdString(scratch.write(
            "own.md",
            "# Mine\r\n\r\n## One\r\n[Look](<do:show fill>): [L has 45 entries](sees:fillNote).\r\n"));
        QCOMPARE(play(person, path), QStringList());
        follow(person, QString::fromStdString(scratch.write("bad.md", "# Bad\n## One\n[Go](do:dance)\n")),
               {0});
        VERIFY_CONTAINS(person.textOf("message"), "\"dance\" is none of open");
    }

    static void aLessonLeavesTheReadersMatrixAndMethodAlone() {
        Person person;
        follow(person, ui::Lesson::known()[3], {2});
        QCOMPARE(person.openAndSettle("gallery:convection2d,3")->answer.report.method, Method::bicgstab);
        follow(person, ui::Lesson::known()[0], {});
        person.openAndSettle("gallery:convection2d,3");
        emit person.window().findChild<ui::LessonPanel*>()->actionChosen(2, 0);
        Person::waitFor("the edit", [&] { return person.document().history().count() == 1; });
        QCOMPARE(person.document().loaded().source, "gallery:poisson2d,3");
    }

    static void stepsHoldInAnyOrder() {
        Person person;
        follow(person, ui::Lesson::known()[2], {4, 3});
        Person::waitFor(
            "CG", [&] { return person.textOf("watchState").startsWith("CG: converged after 3 steps"); });
        follow(person, ui::Lesson::known()[4], {3});
        Person::waitFor("the plate's fill", [&] { return person.textOf("fillNote").contains("19,315"); });
    }

    static void aFailedSolveShowsItsCauseWhoseRemedyIsOneUndoableClick() {
        const Scratch scratch;
        Person person;
        person.openAndSettle(QString::fromStdString(scratch.write(
            "a.txt", "5 5 9\n0 0 2\n1 1 1\n1 3 -1\n3 1 -1\n3 3 1\n2 2 2\n4 4 2\n0 2 1\n2 0 1\n")));
        Person::waitFor("the cause", [&] { return person.find("cause").isVisible(); });
        VERIFY_CONTAINS(person.textOf("cause"), "Rows 2 and 4 sum to zero");
        QTest::mouseClick(&person.find("cause"), Qt::LeftButton, {}, {20, 8});
        Person::waitFor("the entries", [&] { return person.textOf("entryCount") == "4 entries"; });
        QCOMPARE(person.find<QComboBox>("quantity").currentText(), "Near-null");
        person.settle();
        person.screenshot("findings");
        QVERIFY(person.find("remedy-floating").isVisible());
        QTest::mouseClick(&person.find("remedy-floating"), Qt::LeftButton);
        QVERIFY(person.settle()->answer.report.succeeded());
        QVERIFY(!person.find("cause").isVisible());
        Person::press(QKeySequence::Undo);
        QVERIFY(!person.settle()->answer.report.succeeded());
    }

    static void aLargeMatrixIsEstimatedOnRequest() {
        Person person;
        person.openAndSettle("gallery:poisson2d,100");
        const ui::Examiner& examiner = person.window().examiner();
        Person::waitFor("the findings", [&] { return examiner.result() != nullptr; });
        QVERIFY(!examiner.result()->estimates && !person.find("estimate").visibleRegion().isEmpty());
        QTest::mouseClick(&person.find("estimate"), Qt::LeftButton);
        Person::waitFor("the estimates", [&] { return examiner.result()->estimates.has_value(); });
        QCOMPARE_LT(std::fabs(examiner.result()->estimates.value().condition - 4133.6),
                    20.0); // cot²(π / 202)
        person.screenshot("facts");
        Person::press(QKeySequence("Ctrl+G"));
        person.screenshot("gallery", &Person::dialog());
    }

    static void aMethodPlaysPausesAndStartsAgainAfterAnEdit() {
        Person person;
        person.openAndSettle("gallery:convection2d,12");
        Person::press(Qt::Key_F6);
        const auto shows = [&](const char* words) {
            Person::waitFor(words, [&] { return person.textOf("watchState").contains(words); });
        };
        shows("after 0 steps");
        QTest::mouseClick(&person.find("play"), Qt::LeftButton);
        shows("after 3 steps");
        QTest::mouseClick(&person.find("play"), Qt::LeftButton);
        QTest::mouseClick(&person.find("step"), Qt::LeftButton);
        shows("after 4 steps");
        QTest::qWait(600);
        VERIFY_CONTAINS(person.textOf("watchState"), "BiCGSTAB with Jacobi: after 4 steps");
        person.screenshot("watch");
        person.typeIntoCell(0, 0, "20");
        shows("after 0 steps");
    }
};

const bool added = addSuite<StudioTest>("StudioTest");

} // namespace
} // namespace nonzero::test

#include "studio_test.moc"
