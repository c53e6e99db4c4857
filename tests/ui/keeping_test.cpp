#include "core/matrix/comparing.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"
#include "tests/ui/keeping.hpp"

#include <QMessageBox>

namespace nonzero::test {
namespace {

/// Workspaces.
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
            QCOMPARE(opened.workspace.steps.size(), steps);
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
};

const bool added = addSuite<KeepingTest>("KeepingTest");

} // namespace
} // namespace nonzero::test

#include "keeping_test.moc"
