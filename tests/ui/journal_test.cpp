#include "core/matrix/comparing.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suites.hpp"
#include "tests/ui/keeping.hpp"

#include <QStandardPaths>
#include <csignal>

namespace nonzero::test {
namespace {

std::string journalPath() {
    const QDir journals(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/journals",
                        "*.nonzero");
    return journals.entryInfoList().at(0).filePath().toStdString();
}

/// Unsaved edits, after a crash.
class JournalTest : public QObject {
    Q_OBJECT

private slots:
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

    static void recoveredWorkIsSavedToItsWorkspaceUnlessThatHasChanged() {
        const Scratch scratch;
        const std::string workspace = scratch.path("w.nonzero");
        for (const bool replaced : {false, true}) {
            QString orphan;
            {
                Person person;
                person.openAndSettle("gallery:poisson2d,3");
                std::filesystem::remove(workspace);
                person.fillIn("Ctrl+Shift+W", QString::fromStdString(workspace));
                Person::waitFor("the save",
                                [&] { return person.window().windowTitle().startsWith("w.nonzero"); });
                person.document().apply(Edit::ofCell(Verb::add, 0, 0, 1));
                Person::waitFor("the journal", [&] { return !person.window().journal().writing(); });
                orphan = QFileInfo(journalPath().c_str()).dir().filePath("orphan.nonzero");
                QVERIFY(QFile::copy(journalPath().c_str(), orphan));
            }
            if (replaced)
                std::filesystem::last_write_time(workspace,
                                                 std::chrono::file_clock::now() - std::chrono::hours(1));
            Person person;
            person.window().offerRecovery();
            Person::clickButton("Recover them");
            person.returnToWindow();
            QVERIFY(person.settle()->answer.system->entry(0, 0) == Complex(5));
            QCOMPARE(person.window().windowTitle().startsWith("w.nonzero"), !replaced);
            QTRY_VERIFY(!QFile::exists(orphan));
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
        child.start(QCoreApplication::applicationFilePath(), {"JournalTest", "editAndDie"});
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
};

const bool added = addSuite<JournalTest>("JournalTest");

} // namespace
} // namespace nonzero::test

#include "journal_test.moc"
