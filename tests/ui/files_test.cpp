#include "core/io/open.hpp"
#include "core/io/save.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"
#include "tests/ui/person.hpp"

#include <QAbstractButton>
#include <QComboBox>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QSignalSpy>

namespace nonzero::test {
namespace {

QString write(const Scratch& scratch, const char* name, const QByteArray& text) {
    return QString::fromStdString(scratch.write(name, text));
}

DenseMatrix shown(Person& person) {
    return toEigen(*person.settle()->answer.system);
}

void acceptOffer(Person& person) {
    const auto before = person.document().loaded().snapshot;
    Person::waitFor("the offer", [&] { return person.find("offer").isVisible(); });
    person.screenshot("changed-on-disk");
    QTest::mouseClick(&person.find("offer"), Qt::LeftButton);
    Person::waitFor("the reload", [&] {
        return person.document().loaded().snapshot != before || QApplication::activeModalWidget() != nullptr;
    });
}

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    static void aDroppedFileOpensAndIsRemembered() {
        const Scratch scratch;
        Person person;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(write(scratch, "R&D", "i;j;v\n1;1;2,5\n2;2;4\n"))});
        const QPoint place = person.window().rect().center();
        QDragEnterEvent enter(place, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton,
                              Qt::ShiftModifier);
        QDropEvent drop(place, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
        QApplication::sendEvent(person.window().windowHandle(), &enter);
        QApplication::sendEvent(person.window().windowHandle(), &drop);
        QCOMPARE(drop.dropAction(), Qt::CopyAction);
        QCOMPARE(shown(person), (DenseMatrix{{2.5, 0}, {0, 4}}));
        VERIFY_CONTAINS(person.textOf("origin"), "decimal commas");

        Person later;
        auto& recent = later.find<QMenu>("recent");
        recent.popup({});
        QVERIFY(recent.actions()[0]->text().endsWith("/R&&D"));
        recent.actions()[0]->trigger();
        recent.close();
        QCOMPARE(shown(later), (DenseMatrix{{2.5, 0}, {0, 4}}));
    }

    static void aChangedFileIsReloadedWithTheEditsReplayed() {
        const Scratch scratch;
        Person person;
        person.window().open(write(scratch, "a", "1 1 2.0\n2 2 4\n"));
        person.settle();
        person.document().drag({Verb::scale, {{0, 2}, {0, 2}}, 5});
        person.document().drag({Verb::scale, {{0, 2}, {0, 2}}, 10});
        person.document().apply(Edit::ofCell(Verb::add, 0, 1, 1));
        write(scratch, "a", "1 1 3.00\n2 2 5\n");
        acceptOffer(person);
        QCOMPARE(shown(person), (DenseMatrix{{30, 1}, {0, 50}}));
        QVERIFY(person.window().isWindowModified());
        person.document().history().setIndex(0);
        QCOMPARE(shown(person), (DenseMatrix{{3, 0}, {0, 5}}));
    }

    static void neitherCancellingAReloadNorEditingDuringOneLosesAStep() {
        const Scratch scratch;
        saveMatrix(*gallery("poisson2d,100"), scratch.path("a.mtx"));
        Person person;
        person.openAndSettle(QString::fromStdString(scratch.path("a.mtx")));
        const Edit doubling{Verb::formula, {{0, 10'000}, {0, 10'000}}, 0, false, {}, "2 * a"};
        for (int step = 0; step < 20; ++step)
            person.document().apply(doubling);
        person.settle();
        for (const int wait : {0, 10, 30}) {
            Person::press(QKeySequence("Ctrl+R"));
            QTest::qWait(wait);
            Person::press(QKeySequence("Esc"));
            QTest::qWait(50);
            QCOMPARE(person.document().steps().size(), 20U);
        }
        const QSignalSpy reloads(&person.document(), &ui::Document::replaced);
        Person::press(QKeySequence("Ctrl+R"));
        person.document().apply(doubling);
        Person::waitFor("the reload", [&] { return !reloads.isEmpty() && person.document().settled(); });
        QVERIFY(person.document().snapshot()->entry(0, 0) == Complex(4 << 21));
    }

    static void editsThatNoLongerFitAreNotLostUnasked() {
        const Scratch scratch;
        Person person;
        person.window().open(write(scratch, "a", "1 1 2.0\n2 2 4\n"));
        person.settle();
        person.typeIntoCell(1, 1, "7");
        write(scratch, "a", "1 1 3.0\n");
        acceptOffer(person);
        VERIFY_CONTAINS(dynamic_cast<QMessageBox&>(Person::dialog()).text(), "cannot be replayed");
        Person::clickButton("Cancel");
        QCOMPARE(shown(person), (DenseMatrix{{2, 0}, {0, 7}}));
    }

    static void aStepThatIsRefusedOnReloadingIsNamedAndTheRestAreOffered() {
        const Scratch scratch;
        Person person;
        person.window().open(write(scratch, "a", "1 1 4.0\n2 2 9\n"));
        person.settle();
        person.document().apply({Verb::formula, {{0, 2}, {0, 2}}, 0, false, {}, "sqrt(a)"});
        person.document().apply(Edit::ofCell(Verb::add, 1, 1, 1));
        person.settle();
        write(scratch, "a", "1 1 -4.0\n2 2 9\n");
        acceptOffer(person);
        VERIFY_CONTAINS(dynamic_cast<QMessageBox&>(Person::dialog()).text(), "step 1: entry (1, 1)");
        const auto& box = dynamic_cast<QMessageBox&>(Person::dialog());
        QCOMPARE(box.standardButton(box.defaultButton()), QMessageBox::Cancel);
        Person::clickButton("Reload with the rest");
        QTRY_COMPARE(person.document().steps().size(), 1U);
        QCOMPARE(shown(person), (DenseMatrix{{-4, 0}, {0, 10}}));
    }

    static void editsSavedOverTheFileAreNeitherNewsNorReplayed() {
        const Scratch scratch;
        Person person;
        person.window().open(write(scratch, "a.csv", "1,1,2.0\n"));
        person.settle();
        person.document().apply(Edit::ofCell(Verb::add, 0, 0, 1));
        Person::press(QKeySequence::Save);
        Person::dialog();
        Person::press(QKeySequence::SelectAll);
        Person::type("a.csv");
        QTimer confirm; // the question about replacing it has an event loop of its own
        QObject::connect(&confirm, &QTimer::timeout, [] {
            if (auto* const box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
                box->button(QMessageBox::Yes)->click();
        });
        confirm.start(20);
        Person::press(Qt::Key_Return);
        QTRY_VERIFY(!person.window().isWindowModified());
        QCOMPARE(contentsOf(scratch.path("a.csv")), "row,column,value\n1,1,3\n");
        QTest::qWait(1300);
        QVERIFY(!person.find("offer").isVisible());

        person.document().apply(Edit::ofCell(Verb::scale, 0, 0, 2));
        write(scratch, "a.csv", "1,1,30.0\n");
        acceptOffer(person);
        QCOMPARE(shown(person), (DenseMatrix{{60}}));
    }

    static void savingAsksBeforeItOverwritesAChangeOnDisk() {
        const Scratch scratch;
        Person person;
        person.window().open(write(scratch, "a", "1 1 2.0\n"));
        person.settle();
        Person::press(QKeySequence::Save);
        Person::clickButton("Save");
        QTRY_VERIFY(person.window().windowTitle().contains("a-edited.mtx"));
        person.returnToWindow();
        write(scratch, "a-edited.mtx", "another's work");
        Person::press(QKeySequence::Save);
        VERIFY_CONTAINS(dynamic_cast<QMessageBox&>(Person::dialog()).text(), "has changed on disk");
        QCOMPARE(contentsOf(scratch.path("a-edited.mtx")), "another's work");
        Person::clickButton("Overwrite");
        QTRY_VERIFY(contentsOf(scratch.path("a-edited.mtx")).startsWith("%%MatrixMarket"));
    }

    static void aRefusedFileCanBeReadDifferently() {
        const Scratch scratch;
        Person person;
        person.window().open(write(scratch, "a", "1 -1 2\n3 4 5\n"));
        QTRY_VERIFY(person.find("offer").isVisible());
        QTest::mouseClick(&person.find("offer"), Qt::LeftButton);
        Person::dialog().findChild<QComboBox*>("format")->setCurrentText("Column or dense table of numbers");
        Person::clickButton("Read again");
        QTRY_VERIFY(person.textOf("origin").contains("dense table"));
        QCOMPARE(toEigen(*person.document().snapshot()), (DenseMatrix{{1, -1, 2}, {3, 4, 5}}));
    }

    static void theChosenTypeNamesTheSavedFile() {
        const Scratch scratch;
        Person person;
        person.window().open(write(scratch, "a", "1 1 2.0\n"));
        person.settle();
        Person::press(QKeySequence::Save);
        auto* const type = Person::dialog().findChild<QComboBox*>("fileTypeCombo");
        type->setFocus();
        Person::press(Qt::Key_Down);
        Person::clickButton("Save");
        QTRY_COMPARE(person.textOf("activity").toStdString(), "Saved " + scratch.path("a-edited.mtx.gz"));
        QCOMPARE(toEigen(openSystem(scratch.path("a-edited.mtx.gz")).snapshot), (DenseMatrix{{2}}));
    }

    static void whatWasInferredCanBeOverridden() {
        const Scratch scratch;
        Person person;
        person.window().open(write(scratch, "a", "i j v\n1 1 2.0\n2 1 3\n2 2 4\n"));
        person.settle();
        QTest::mouseClick(&person.find("overrides"), Qt::LeftButton);
        Person::dialog().findChild<QComboBox*>("symmetry")->setCurrentText("Mirrored");
        Person::clickButton("Read again");
        QTRY_VERIFY(person.textOf("origin").contains("1 entry mirrored"));
        QCOMPARE(shown(person), (DenseMatrix{{2, 3}, {3, 4}}));
    }

    static void theOtherMatricesOfAFileAreOffered() {
        const Scratch scratch;
        const auto oneByOne = [](const char* twoBytes) { // a dense PETSc matrix, with the start of its value
            return QByteArray::fromHex(QByteArray("00127b50 00000001 00000001 ffffffff") + twoBytes +
                                       "000000000000");
        };
        Person person;
        person.window().open(write(scratch, "two", oneByOne("4000") + oneByOne("4010")));
        QCOMPARE(shown(person), (DenseMatrix{{2}}));
        QTest::keyClick(&person.find("variable"), Qt::Key_Down);
        QTRY_COMPARE(person.find<QComboBox>("variable").currentText(), "A2");
        QCOMPARE(shown(person), (DenseMatrix{{4}}));
    }
};

const bool added = addSuite<FilesTest>("FilesTest");

} // namespace
} // namespace nonzero::test

#include "files_test.moc"
