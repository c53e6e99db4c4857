#include "core/io/edit_script.hpp"
#include "core/matrix/comparing.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"
#include "tests/ui/person.hpp"

#include <QApplication>
#include <QMenu>
#include <QMessageBox>
#include <QStandardPaths>

#include <csignal>
#include <format>

namespace nonzero::test {
namespace {

/// Leaves a history with every kind of line in it.
SnapshotPointer work(Person& person, const QString& source) {
    person.openAndSettle(source);
    person.choose("rightHandSide", "random");
    person.choose("order", "AMD");
    person.settle();
    person.enter("rows", "3:12");
    person.enter("factor", "1.7");
    person.fillIn("Ctrl+3", "a * (1 + 1 / (i + j))");
    person.fillIn("Ctrl+4", "0.1");
    person.choose("method", "GMRES");
    return person.settle()->answer.system;
}

template <class Dialog>
Dialog& awaited() {
    Dialog* dialog = nullptr;
    Person::waitFor("the dialog", [&] {
        return (dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget())) != nullptr;
    });
    return *dialog;
}

void submitReplacing(const std::string& path) {
    dynamic_cast<QFileDialog&>(Person::dialog()).setOption(QFileDialog::DontConfirmOverwrite);
    Person::submit(QString::fromStdString(path));
}

void saveMatrixAs(Person& person, const std::string& path) {
    Person::press(QKeySequence("Ctrl+Shift+S"));
    submitReplacing(path);
    person.returnToWindow();
    Person::waitFor("the save", [&] {
        return person.find("banner").isVisible() ||
               person.window().windowTitle().startsWith(QFileInfo(path.c_str()).fileName());
    });
}

std::string journalPath() {
    const QDir journals(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/journals",
                        "*.nonzero");
    return journals.entryInfoList().at(0).filePath().toStdString();
}

void exportTo(Person& person, const QString& title, const std::string& path) {
    auto& menu = person.find<QMenu>("exports");
    emit menu.aboutToShow();
    for (QAction* action : menu.actions())
        if (action->isVisible() && action->text().remove('&').startsWith(title))
            action->trigger();
    Person::dialog();
    Person::submit(QString::fromStdString(path));
    person.returnToWindow();
    Person::waitFor("the file", [&] { return std::filesystem::exists(path); });
}

/// Workspaces, the journal and exports.
class KeepingTest : public QObject {
    Q_OBJECT

private slots:
    static void aWorkspaceBringsEverythingBack() {
        const Scratch scratch;
        const std::string source = scratch.path("a.mtx");
        const std::string workspace = scratch.path("w.nonzero");
        QCOMPARE(runCli({"convert", "gallery:poisson2d,5", source}).exit, 0);
        std::string checksum;
        {
            Person person;
            checksum = checksumOfSystem(*work(person, QString::fromStdString(source)));
            person.fillIn("Ctrl+S",
                          QString::fromStdString(workspace)); // no matrix file would keep the pinned b
            Person::waitFor("the save", [&] { return !person.document().modified(); });
        }
        Person person;
        Person::open(QString::fromStdString(workspace));
        person.returnToWindow();
        const auto solved = person.settle();
        QCOMPARE(checksumOfSystem(*solved->answer.system), checksum);
        QCOMPARE(solved->answer.report.method, Method::gmres);
        QCOMPARE(person.view().ordering().order, Order::amd);
        QVERIFY(person.view().selection().rows == Range(2, 12) && !person.document().modified());
        QCOMPARE(person.document().history().count(), 4);
        QCOMPARE(runCli({"solve", workspace, "--json"}).objects().at(0)["method"], "gmres");

        QCOMPARE(runCli({"convert", "gallery:convection2d,5", source}).exit, 0);
        VERIFY_CONTAINS(runCli({"solve", workspace}).errors, "a.mtx has changed");
        QCOMPARE(runCli({"solve", workspace, "--replay-anyway"}).exit, 0);
    }

    static void aSourceThatHasMovedIsLocated() {
        const Scratch scratch;
        const std::string source = scratch.path("a.mtx");
        const std::string moved = scratch.path("b.mtx");
        const std::string workspace = scratch.path("w.nonzero");
        QCOMPARE(runCli({"convert", "gallery:poisson2d,5", source}).exit, 0);
        Person person;
        const std::string checksum = checksumOfSystem(*work(person, QString::fromStdString(source)));
        person.fillIn("Ctrl+S", QString::fromStdString(workspace));
        Person::waitFor("the save", [&] { return !person.document().modified(); });
        person.openAndSettle("gallery:poisson2d,3");
        std::filesystem::rename(source, moved);
        VERIFY_CONTAINS(runCli({"solve", workspace}).errors, "--source FILE");
        QCOMPARE(runCli({"solve", workspace, "--source", moved}).exit, 0);
        VERIFY_CONTAINS(runCli({"solve", workspace, "--source", "gallery:jump3d,3"}).errors,
                        "is not the matrix");

        Person::open(QString::fromStdString(workspace));
        awaited<QMessageBox>();
        Person::clickButton("Locate it…");
        awaited<QFileDialog>();
        Person::dialog();
        Person::submit(QString::fromStdString(moved));
        person.returnToWindow();
        Person::waitFor("the edits", [&] { return person.document().modified(); });
        QCOMPARE(checksumOfSystem(*person.settle()->answer.system), checksum);
        Person::press(QKeySequence::Save);
        Person::waitFor("the save", [&] { return !person.document().modified(); });
        QCOMPARE(runCli({"solve", workspace}).exit, 0);
    }

    static void aWorkspaceGetsCopiesOfFilesThatAreLost_data() {
        QTest::addColumn<QByteArray>("source");
        QTest::addColumn<QString>("lost");
        const QByteArray stored =
            "%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 2\n2 1 -1\n2 2 3\n";
        QTest::newRow("the source") << stored << "a";
        QTest::newRow("b") << stored << "b";
        QTest::newRow("a formula")
            << QByteArray("rows = 2\ncolumns = 2\nper_row = 1\ncolumn = i\nvalue = 2 + i\nrhs = 5 - i\n")
            << "a";
    }
    static void aWorkspaceGetsCopiesOfFilesThatAreLost() {
        QFETCH(const QByteArray, source);
        QFETCH(const QString, lost);
        for (const bool deleted : {true, false}) {
            const Scratch scratch;
            const std::string workspace = scratch.path("w.nonzero");
            Person person;
            person.openAndSettle(QString::fromStdString(scratch.write("a", source)));
            person.document().apply(Edit::ofText(Verb::store, ""));
            person.document().apply(Edit::ofCell(Verb::pin, 0, 0, 4));
            person.document().chooseRightHandSide(QString::fromStdString(scratch.write("b", "7\n8\n")));
            const std::string checksum = checksumOfSystem(*person.settle()->answer.system);
            const auto steps = person.document().steps().size();
            person.fillIn("Ctrl+S", QString::fromStdString(workspace));
            Person::waitFor("the save", [&] { return !person.document().modified(); });

            const std::string path = scratch.write(lost, "1\n2.5\n");
            QVERIFY(!deleted || std::filesystem::remove(path));
            QVERIFY(!person.window().close());
            VERIFY_CONTAINS(awaited<QMessageBox>().text(), "workspace needs " + QString::fromStdString(path));
            Person::clickButton("Save…");
            Person::waitFor("the offer", [] { return awaited<QMessageBox>().text().contains("Copies"); });
            Person::clickButton("Save with copies");
            Person::waitFor("the end", [&] { return !person.window().isVisible(); });
            const OpenedWorkspace opened = openWorkspace(workspace);
            QCOMPARE(checksumOfSystem(opened.last()), checksum);
            QCOMPARE(opened.states.size(), steps);
            QCOMPARE(opened.workspace.source == scratch.path("a"), lost == "b");
            const std::string copy = scratch.path("w-files/b-1.mtx");
            VERIFY_CONTAINS(runCli({"solve", workspace, "-o", copy}).errors, "choose another name");
        }
    }

    static void aWorkspaceIsStillGuardedAfterASaveOfTheMatrix() {
        for (const char* name : {"a.mtx", "m.mtx"}) {
            const Scratch scratch;
            const std::string source = scratch.path("a.mtx");
            QCOMPARE(runCli({"convert", "gallery:poisson2d,5", source}).exit, 0);
            Person person;
            person.openAndSettle(QString::fromStdString(source));
            person.document().apply(Edit::ofCell(Verb::add, 0, 0, 1));
            person.fillIn("Ctrl+Shift+W", QString::fromStdString(scratch.path("w.nonzero")));
            Person::waitFor("the save", [&] { return !person.document().modified(); });
            saveMatrixAs(person, scratch.path(name));
            person.choose("rightHandSide", "random");
            person.settle();
            QVERIFY(!person.document().modified());
            if (scratch.path(name) != source)
                std::filesystem::remove(source);
            QVERIFY(!person.window().close());
            VERIFY_CONTAINS(awaited<QMessageBox>().text(), "workspace needs");
        }
    }

    static void copiesHoldAFilesOwnBAndNodes() {
        const Scratch scratch;
        const auto beam = gallery("beam3d,2");
        const auto system = shared(withRightHandSide(*beam, "random"));
        saveWorkspaceWithCopies({}, std::array{system}, scratch.path("w.nonzero"));
        saveWorkspaceWithCopies({}, std::array{beam}, scratch.path("w.other"));
        QCOMPARE(checksumOfSystem(openWorkspace(scratch.path("w.nonzero")).last()),
                 checksumOfSystem(*system));
    }

    static void aWorkspaceAfterASaveOfAGeneratedMatrixHasItsSteps() {
        const Scratch scratch;
        Person person;
        const SnapshotPointer system = work(person, "gallery:poisson2d,5");
        saveMatrixAs(person, scratch.path("b.mtx"));
        person.fillIn("Ctrl+S", QString::fromStdString(scratch.path("w.nonzero")));
        Person::waitFor("the save", [&] { return !person.document().modified(); });
        QCOMPARE(checksumOfSystem(openWorkspace(scratch.path("w.nonzero")).last()),
                 checksumOfSystem(*system));

        person.choose("rightHandSide", "ones");
        person.settle();
        QVERIFY(person.document().modified());
        person.document().history().undo();
        person.document().apply(Edit::ofCell(Verb::add, 3, 3, 1));
        saveMatrixAs(person, scratch.path("c.mtx"));
        QVERIFY(person.document().modified()); // no one file holds this A and b
    }

    static void aFileThatHoldsMoreThanTheMatrixIsNotSavedOver() {
        const Scratch scratch;
        const std::string source = scratch.write("g.edges", "ann bob\nbob cy\ncy ann\n");
        Person person;
        person.openAndSettle(QString::fromStdString(source));
        person.document().apply(Edit::ofCell(Verb::set, 0, 0, 1));
        saveMatrixAs(person, source);
        Person::waitFor("the refusal", [&] { return person.find("banner").isVisible(); });
        QVERIFY(person.document().modified() && contentsOf(source).startsWith("ann bob"));
    }

    static void theSolutionIsNotSavedOverTheSource() {
        const Scratch scratch;
        const std::string source = scratch.path("a.mtx");
        QCOMPARE(runCli({"convert", "gallery:poisson2d,5", source}).exit, 0);
        Person person;
        person.openAndSettle(QString::fromStdString(source));
        for (QAction* action : person.window().findChildren<QAction*>())
            if (action->text() == "Save the so&lution…")
                action->trigger();
        submitReplacing(source);
        Person::waitFor("the refusal", [&] { return person.find("banner").isVisible(); });
        QCOMPARE(openSystem(source).snapshot.shape(), Shape(25, 25));
    }

    static void aSaveOverTheSourceLeavesBUnsavedAndTheScriptFitting() {
        const Scratch scratch;
        const std::string source = scratch.path("a.mtx");
        QCOMPARE(runCli({"convert", "gallery:poisson2d,5", source}).exit, 0);
        Person person;
        const SnapshotPointer system = work(person, QString::fromStdString(source));
        person.fillIn("Ctrl+S", QString::fromStdString(scratch.path("w.nonzero")));
        Person::waitFor("the save", [&] { return !person.document().modified(); });
        saveMatrixAs(person, source);
        QVERIFY(person.document().modified());
        exportTo(person, "Edit script", scratch.path("e.edits"));
        const EditScript script(scratch.path("e.edits"), system->shape());
        QCOMPARE(checksumOfSystem(script.applyAll(openSystem(source).snapshot)), checksumOfSystem(*system));
    }

    static void theJournalKnowsWhenTheFileOfBHasChanged() {
        const Scratch scratch;
        Person person;
        person.openAndSettle("gallery:poisson2d,2");
        person.document().chooseRightHandSide(QString::fromStdString(scratch.write("b.txt", "1\n2\n3\n4\n")));
        person.document().apply(Edit::ofCell(Verb::add, 0, 0, 1));
        person.settle();
        Person::waitFor("the journal", [&] { return !person.window().journal().writing(); });
        QCOMPARE(refusalOf([] { openWorkspace(journalPath()); }), "accepted");
        std::ignore = scratch.write("b.txt", "1\n2\n3\n5\n");
        VERIFY_CONTAINS(refusalOf([] { openWorkspace(journalPath()); }), "the file of b");
        std::filesystem::remove(scratch.path("b.txt"));
        VERIFY_CONTAINS(refusalOf([] { openWorkspace(journalPath()); }),
                        "b.txt, which it reads, is not there");
        QVERIFY(openWorkspace(journalPath(), {.replayAnyway = true}).last().entry(0, 0) == Complex(5));
    }

    static void theJournalOutlivesASaveOverTheSource() {
        const Scratch scratch;
        const std::string source = scratch.path("a.mtx");
        QCOMPARE(runCli({"convert", "gallery:poisson2d,5", source}).exit, 0);
        Person person;
        work(person, QString::fromStdString(source));
        saveMatrixAs(person, source);
        Person::waitFor("the save", [&] { return person.document().history().isClean(); });
        for (int undone = 0; undone < 3; ++undone, person.document().history().undo()) {
            person.document().apply(Edit::ofCell(Verb::add, 3, 3, 1));
            const SnapshotPointer system = person.settle()->answer.system;
            Person::waitFor("the journal", [&] { return !person.window().journal().writing(); });
            QCOMPARE(checksumOfSystem(openWorkspace(journalPath()).last()), checksumOfSystem(*system));
            person.document().history().undo();
        }
    }

    /// Only as the child of the next test.
    static void editAndDie() {
        if (!qEnvironmentVariableIsSet("NONZERO_TEST_JOURNALS"))
            QSKIP("it ends the process");
        Person person;
        work(person, "gallery:poisson2d,5");
        Person::waitFor("the journal", [&] { return !person.window().journal().writing(); });
        QCOMPARE(std::raise(SIGKILL), 0);
    }

    static void editsAreOfferedBackAfterAKill() {
        QProcess child;
        child.setEnvironment(QProcess::systemEnvironment()
                             << "NONZERO_TEST_JOURNALS=" + qEnvironmentVariable("XDG_DATA_HOME"));
        child.start(QCoreApplication::applicationFilePath(), {"KeepingTest", "editAndDie"});
        QVERIFY(child.waitForFinished(60'000) && child.exitStatus() == QProcess::CrashExit);
        std::string expected;
        {
            Person other;
            expected = checksumOfSystem(*work(other, "gallery:poisson2d,5"));
            QCOMPARE(ui::Journal::orphans().size(), 1); // a living window's is not offered
        }
        Person person;
        person.window().offerRecovery();
        Person::clickButton("Recover them");
        person.returnToWindow();
        QCOMPARE(checksumOfSystem(*person.settle()->answer.system), expected);
        QVERIFY(person.document().modified());
        QTRY_VERIFY(ui::Journal::orphans().isEmpty());
    }

    static void exportsHoldWhatIsShown() {
        const Scratch scratch;
        Person person;
        const SnapshotPointer system = work(person, "gallery:poisson2d,5");
        exportTo(person, "Edit script", scratch.path("e.edits"));
        const Snapshot replayed =
            EditScript(scratch.path("e.edits"), system->shape()).applyAll(*gallery("poisson2d,5"));
        QVERIFY(identical(replayed.matrix(), system->matrix()));
        QCOMPARE(checksumOfSystem(replayed), checksumOfSystem(*system));
        exportTo(person, "For a cluster", scratch.path("c.sh"));
        VERIFY_CONTAINS(contentsOf(scratch.path("c.sh")), R"(solve "$in/A.petsc" --rhs "$in/b.mtx")");

        for (const QString title : {"Pattern", "Residual", "Solution", "Time"})
            for (const auto& [type, mark] : {std::pair(".png", "PNG"),
                                             {".svg", "<clipPath"},
                                             {"-text.svg", "<text"},
                                             {".pdf", "%PDF"},
                                             {".csv", "\n"}}) {
                const std::string path = scratch.path(title + type);
                exportTo(person, title, path);
                QVERIFY2(contentsOf(path).contains(mark), path.c_str());
            }
        QVERIFY(identical(openSystem(scratch.path("Pattern.csv")).snapshot.matrix(), system->matrix()));
        VERIFY_CONTAINS(contentsOf(scratch.path("Time.csv")),
                        "\nsolve," + QString::fromStdString(
                                         std::format("{}", person.settle()->answer.report.solveSeconds)));
        QCOMPARE(contentsOf(scratch.path("Solution.csv")).count('\n'), 26);
    }

    static void spyDrawsRowOneAtTheTop() {
        const Scratch scratch;
        const std::string file = scratch.write(
            "a.mtx", "%%MatrixMarket matrix coordinate real general\n3001 6000 2\n1 6000 1\n3001 1 1e-30\n");
        QCOMPARE(runCli({"spy", file, "-o", scratch.path("a.png")}).exit, 0);
        const QImage image(QString::fromStdString(scratch.path("a.png")));
        QCOMPARE(image.size(), QSize(1024, 512));
        QCOMPARE_LE(image.pixelColor(1023, 0).red(), 255 - 48);
        QCOMPARE_LE(image.pixelColor(0, 511).red(), 255 - 48);
        QCOMPARE(image.pixelColor(0, 0), QColor(Qt::white));
    }
};

const bool added = addSuite<KeepingTest>("KeepingTest");

} // namespace
} // namespace nonzero::test

#include "keeping_test.moc"
