#include "core/io/open.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suites.hpp"
#include "tests/ui/person.hpp"

#include <QLineEdit>
#include <QMessageBox>

namespace nonzero::test {
namespace {

constexpr const char* twoByTwo = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 2\n2 2 4\n";

QString openEdited(Person& person, const Scratch& scratch) {
    const QString path = QString::fromStdString(scratch.write("a.mtx", twoByTwo));
    person.window().open(path);
    person.settle();
    person.typeIntoCell(0, 0, "7");
    person.settle();
    return path;
}

/// Nothing that the window does loses work.
class SafetyTest : public QObject {
    Q_OBJECT

private slots:
    static void startsWithASolvedExampleAndAHint() {
        Person person;
        person.window().welcome();
        QVERIFY(person.settle()->answer.report.succeeded());
        QVERIFY(person.find("banner").isVisible());
        QCOMPARE(person.window().size(), QSize(1366, 738));
        person.screenshot("welcome");
        QVERIFY(person.window().close());
    }

    static void aBadFileLeavesTheDocumentAsItWas() {
        const Scratch scratch;
        Person person;
        openEdited(person, scratch);
        const auto before = person.document().snapshot();
        Person::open(QString::fromStdString(scratch.write("<b>short.mtx", QByteArray(twoByTwo).chopped(6))));
        QTRY_VERIFY(person.find("banner").isVisible());
        VERIFY_CONTAINS(person.textOf("message"),
                        "<b>short.mtx:3: the file ends early: line 2 promises 2 entries, and 1 were found");
        QCOMPARE(person.document().snapshot(), before);
        QCOMPARE(person.document().history().count(), 1);
        person.screenshot("bad-file");
    }

    static void loadingCanBeCancelled() {
        Person person;
        person.window().welcome();
        const auto before = person.settle()->answer.system;
        person.window().open("gallery:jump3d,200");
        Person::press(Qt::Key_Escape);
        QTRY_VERIFY(person.textOf("message").contains("cancelled"));
        QCOMPARE(person.document().snapshot(), before);
    }

    static void anAmbiguousFileIsAskedAbout() {
        const Scratch scratch;
        Person person;
        person.window().open(QString::fromStdString(scratch.write("a", "3 3 1\n1 2 5\n")));
        Person::clickButton("Count from 1");
        QVERIFY(person.settle()->answer.system->entry(0, 1) == Complex(5));
    }

    static void savingNeverTakesTheOpenedFileUnasked() {
        const Scratch scratch;
        Person person;
        const QString opened = openEdited(person, scratch);
        const auto savedCorner = [&] {
            return openSystem(scratch.path("a-edited.mtx")).snapshot.entry(0, 0).value_or(0).re;
        };
        Person::press(QKeySequence::Save);
        Person::dialog();
        Person::press(Qt::Key_Return);
        person.returnToWindow();
        QTRY_VERIFY(!person.window().isWindowModified());
        QCOMPARE(savedCorner(), 7.0);

        person.typeIntoCell(0, 0, "8");
        QTRY_VERIFY(person.window().isWindowModified());
        Person::press(QKeySequence::Save);
        QTRY_VERIFY(!person.window().isWindowModified());
        QCOMPARE(savedCorner(), 8.0);
        QCOMPARE(contentsOf(opened.toStdString()), twoByTwo);
    }

    static void aFullDiskKeepsTheWindowOpenAndTheEditsUnsaved() {
        const Scratch scratch;
        Person person;
        openEdited(person, scratch);
        Person::press(QKeySequence("Ctrl+Q"));
        Person::clickButton("Save…");
        QTRY_VERIFY(qobject_cast<QFileDialog*>(&Person::dialog()) != nullptr);
        std::filesystem::create_symlink("/dev/full", scratch.path("a-edited.mtx")); // the suggested name
        qobject_cast<QFileDialog*>(&Person::dialog())->setOption(QFileDialog::DontConfirmOverwrite);
        Person::press(Qt::Key_Return);
        QTRY_VERIFY(person.textOf("message").contains("No space left"));
        QVERIFY(person.window().isVisible() && person.document().modified());
        QVERIFY(person.document().snapshot()->entry(0, 0) == Complex(7));
    }

    static void closingOrOpeningWithEditsAsksFirst() {
        const Scratch scratch;
        Person person;
        openEdited(person, scratch);
        person.window().open("gallery:poisson2d,3");
        Person::clickButton("Cancel");
        person.returnToWindow();
        QVERIFY(person.document().snapshot()->entry(0, 0) == Complex(7));

        Person::press(QKeySequence("Ctrl+Q"));
        Person::clickButton("Cancel");
        person.returnToWindow();
        QVERIFY(person.window().isVisible());

        Person::press(QKeySequence("Ctrl+Q"));
        Person::clickButton("Save…");
        QTRY_VERIFY(qobject_cast<QFileDialog*>(&Person::dialog()) != nullptr);
        Person::press(Qt::Key_Return);
        QTRY_VERIFY(!person.window().isVisible());
        QVERIFY(scratch.files().contains("a-edited.mtx"));
    }

    static void aBadValueIsRefusedWithItsCause() {
        const Scratch scratch;
        Person person;
        openEdited(person, scratch);
        person.typeIntoCell(1, 1, "1,5");
        QTRY_VERIFY(person.textOf("message").contains("decimal mark"));
        QVERIFY(person.document().snapshot()->entry(1, 1) == Complex(4));
    }

    static void theKeyboardAloneSelectsAndScales() {
        Person person;
        person.window().welcome();
        Person::press(QKeySequence("Ctrl+L"));
        for (const char* text : {"3:4", "1:9", "e", "2.5"}) {
            Person::type(text);
            Person::press(text[0] == '2' ? Qt::Key_Return : Qt::Key_Tab);
        }
        QCOMPARE(person.document().history().undoText(), "scale 3:4 1:9 2.5 mirrored");
        Person::press(Qt::Key_Tab);
        Person::press(Qt::Key_Right);
        QCOMPARE(person.document().history().undoText(), "scale 3:4 1:9 1.1 mirrored");
    }

    static void aFullGpuThatWasDemandedOffersTheCpuAndKeepsTheEdits() {
        Person person(smallCard(300'000));
        person.window().solver().setDeviceChoice(DeviceChoice::gpu);
        person.window().open("gallery:poisson2d,100");
        QTRY_VERIFY_WITH_TIMEOUT(person.find("offer").isVisible(), 30'000);
        VERIFY_CONTAINS(person.textOf("message"), "out of memory");
        person.typeIntoCell(0, 0, "9");
        QTRY_VERIFY_WITH_TIMEOUT(!person.window().solver().busy(), 30'000);
        person.screenshot("full-gpu");
        QTest::mouseClick(&person.find("offer"), Qt::LeftButton);
        const auto solved = person.settle();
        QVERIFY(solved->answer.report.succeeded());
        QVERIFY(solved->answer.system->entry(0, 0) == Complex(9));
        QVERIFY(person.textOf("device").startsWith("CPU"));
    }
};

const bool added = addSuite<SafetyTest>("SafetyTest");

} // namespace
} // namespace nonzero::test

#include "safety_test.moc"
