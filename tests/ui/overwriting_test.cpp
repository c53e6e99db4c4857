#include "core/io/edit_script.hpp"
#include "core/matrix/comparing.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suites.hpp"
#include "tests/ui/keeping.hpp"

#include <QAction>

namespace nonzero::test {
namespace {

/// Saving over the opened file.
class OverwritingTest : public QObject {
    Q_OBJECT

private slots:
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
};

const bool added = addSuite<OverwritingTest>("OverwritingTest");

} // namespace
} // namespace nonzero::test

#include "overwriting_test.moc"
