#include "core/io/edit_script.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"
#include "tests/ui/person.hpp"
#include "ui/window/gallery_dialog.hpp"

#include <QAbstractButton>
#include <QComboBox>
#include <QLineEdit>
#include <QMenuBar>
#include <QPushButton>
#include <QSettings>
#include <QSlider>
#include <QTableView>

#include <random>

namespace nonzero::test {
namespace {

void require(bool holds, const char* what) {
    if (!holds)
        throw std::runtime_error(what);
}

/// Whether x is what its report says, for the system that the answer names.
bool isTruthful(const Answer& answer) {
    if (!answer.x || answer.ranked)
        return !answer.x || answer.x->finite();
    const auto& b = answer.system->rightHandSide().values;
    const DenseMatrix wanted = b ? toEigen(b) : DenseMatrix::Ones(answer.system->shape().rows, 1);
    const DenseMatrix a = toEigen(*answer.system);
    const DenseMatrix x = toEigen(*answer.x);
    const double rounding = 1e-14 * (a.cwiseAbs() * x.cwiseAbs()).stableNorm();
    return x.allFinite() && (answer.report.status != Status::solved ||
                             (wanted - a * x).stableNorm() <=
                                 1.01 * answer.report.relativeResidual * wanted.stableNorm() + rounding);
}

/// Works a window at random, mostly without waiting for it.
class Monkey {
public:
    explicit Monkey(unsigned seed) : dice_(seed) {
        for (const char* name : {"poisson2d,6", "convection2d,5", "jump3d,3", "saddle2d,3", "helmholtz2d,5,9",
                                 "arrow,20", "web,40,0.5", "resistors,4"})
            sources_ << QString("gallery:") + name;
        sources_ << ":missing"
                 << "formula:rows=6\ncolumns=9\nw=2\nper_column=2\nrow=mod(j+k,rows)\nvalue=w+j";
        int number = 0;
        for (const char* text :
             {"%%MatrixMarket matrix coordinate complex general\n2 2 3\n1 1 2 1\n2 2 4 0\n1 2 0 1\n",
              "%%MatrixMarket matrix coordinate real general\n3 2 3\n1 1 2\n2 2 4\n3 1 1\n",
              "%%MatrixMarket matrix coordinate real general\n3 3 1\n1 1 2\n",
              "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 1", "3 3 1\n1 2 5\n",
              "ann bob\nbob cy\ncy ann\n"})
            sources_ << QString::fromStdString(scratch_.write(QString("given%1").arg(number++), text));
    }

    void act() {
        if (!person_ || !person_->window().isVisible())
            begin();
        if (auto* const dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget()))
            answer(*dialog);
        else
            (this->*pick(std::array{&Monkey::open, &Monkey::chooseFromMenu, &Monkey::chooseFromMenu,
                                    &Monkey::typeIntoCell, &Monkey::typeIntoCell, &Monkey::typeIntoField,
                                    &Monkey::slide, &Monkey::useMouse, &Monkey::useControl,
                                    &Monkey::undoOrRedo, &Monkey::interrupt}))();
        if (oneIn(3))
            QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        if (oneIn(40))
            checkAtRest();
        require(lies_ == 0, "an answer does not fit its own system");
    }

    int answers = 0;
    int checks = 0;

private:
    int below(qsizetype count) { return static_cast<int>(dice_() % static_cast<std::size_t>(count)); }
    bool oneIn(int count) { return below(count) == 0; }

    template <class Items>
    Items::value_type pick(const Items& items) {
        return items[below(std::ssize(items))];
    }

    /// Null if none is in sight.
    template <class Widget>
    Widget* anyOf(const QWidget& parent) {
        QList<Widget*> all = parent.findChildren<Widget*>();
        all.removeIf([](const Widget* each) { return !each->isVisible() || !each->isEnabled(); });
        return all.isEmpty() ? nullptr : pick(all);
    }

    QString anyText() {
        return pick(QStringList{"2", "-1", "0", "0.5", "7", "1e9", "1e308", "1e-300", "1+2i", "", "x", "1:3",
                                "a*2", "i>j", "3"});
    }

    void begin() {
        person_.reset();
        person_ = std::make_unique<Person>(smallCard(64 << 20));
        QObject::connect(&person_->window().solver(), &ui::Solver::answered,
                         [this](const ui::SolvedPointer& solved) {
                             ++answers;
                             failed_ = false;
                             lies_ += isTruthful(solved->answer) ? 0 : 1;
                         });
        QObject::connect(&person_->window().solver(), &ui::Solver::failed, [this] { failed_ = true; });
        oneIn(2) ? person_->window().welcome() : open();
        if (oneIn(2))
            person_->window().offerRecovery();
    }

    void answer(QDialog& dialog) {
        if (auto* const files = qobject_cast<QFileDialog*>(&dialog); files != nullptr && !oneIn(4)) {
            const bool saving = files->acceptMode() == QFileDialog::AcceptSave;
            files->setOption(QFileDialog::DontConfirmOverwrite);
            files->findChild<QLineEdit*>("fileNameEdit")
                ->setText(QString::fromStdString(
                    scratch_.path(saving ? QString("saved%1").arg(below(3)) : pick(scratch_.files()))));
            dialog.accept();
        } else if (files == nullptr && qobject_cast<ui::GalleryDialog*>(&dialog) == nullptr) {
            for (QLineEdit* field : dialog.findChildren<QLineEdit*>())
                field->setText(anyText());
            if (auto* const button = anyOf<QAbstractButton>(dialog))
                return button->click();
        }
        if (dialog.isVisible())
            dialog.reject();
    }

    void open() { person_->window().open(pick(sources_)); }

    void chooseFromMenu() {
        QAction* action = pick(person_->window().menuBar()->actions());
        while (action->isEnabled() && action->menu() != nullptr && !action->menu()->isEmpty())
            action = pick(action->menu()->actions());
        if (action->isEnabled() && !action->text().contains("About") && !action->text().contains("Manual"))
            action->trigger();
    }

    void typeIntoCell() {
        QAbstractItemModel& cells = *person_->find<QTableView>("table").model();
        if (cells.rowCount() > 0 && cells.columnCount() > 0)
            cells.setData(cells.index(below(cells.rowCount()), below(cells.columnCount())), anyText());
    }

    void typeIntoField() {
        if (auto* const field = anyOf<QLineEdit>(person_->window())) {
            field->selectAll();
            QTest::keyClicks(field, anyText());
            QTest::keyClick(field, Qt::Key_Return);
        }
    }

    void slide() {
        if (auto* const slider = anyOf<QSlider>(person_->window())) {
            slider->setSliderDown(!oneIn(3));
            slider->setSliderPosition(slider->minimum() + below(slider->maximum() - slider->minimum() + 1));
        }
    }

    void useMouse() {
        QWidget& canvas = person_->find("canvas");
        const auto anywhere = [&] { return QPoint(below(canvas.width() + 1), below(canvas.height() + 1)); };
        const Qt::MouseButton button = oneIn(4) ? Qt::RightButton : Qt::LeftButton;
        const QPoint end = anywhere();
        QTest::mousePress(&canvas, button, {}, anywhere());
        QTest::mouseMove(&canvas, end);
        QTest::mouseRelease(&canvas, button, {}, end);
        QWheelEvent wheel(end, canvas.mapToGlobal(end), {}, {0, 120 * (below(3) - 1)}, {}, {},
                          Qt::NoScrollPhase, false);
        QApplication::sendEvent(&canvas, &wheel);
    }

    void useControl() {
        if (auto* const box = anyOf<QComboBox>(person_->window());
            box != nullptr && box->count() > 0 && oneIn(2)) {
            box->setCurrentIndex(below(box->count()));
            emit box->activated(box->currentIndex());
        } else if (auto* const button = anyOf<QPushButton>(person_->window())) {
            button->click();
        }
    }

    void undoOrRedo() {
        oneIn(3) ? person_->document().history().redo() : person_->document().history().undo();
    }

    void interrupt() {
        ui::Solver& solver = person_->window().solver();
        if (oneIn(30))
            person_->window().close();
        else
            oneIn(2) ? solver.cancel() : solver.setDeviceChoice(pick(deviceChoices).id);
    }

    /// Once nothing is under way, all that is shown is of the document as it is.
    void checkAtRest() {
        ui::Document& document = person_->document();
        const ui::Solver& solver = person_->window().solver();
        Person::waitFor("rest", [&] { return document.settled() && !solver.busy(); });
        if (!document.snapshot())
            return;
        ++checks;
        const Snapshot& shown = *document.snapshot();
        const auto& solved = solver.solved();
        require(failed_ || (solved && solved->answer.system == document.snapshot()) ||
                    person_->textOf("status") == "Cancelled",
                "x is of another revision");
        if (const QString status = person_->textOf("status"); status.startsWith("Solved"))
            require(solved && solved->answer.system == document.snapshot() &&
                        solved->answer.report.succeeded(),
                    "the status is of another revision");
        if (const auto& found = person_->window().examiner().result())
            require(found->facts.shape == shown.shape() &&
                        found->facts.rows.smallest == computeFacts(shown).rows.smallest,
                    "the findings are of another revision");
        Snapshot replayed = *document.loaded().snapshot;
        for (const auto& step : document.steps())
            if (step->front().verb < Verb::rhs) // a file that gave b may have been saved over
                replayed = applyStep(replayed, *step);
        require(toEigen(replayed) == toEigen(shown), "the history does not lead to the matrix");
    }

    std::mt19937 dice_;
    Scratch scratch_;
    QStringList sources_;
    int lies_ = 0;
    bool failed_ = false;
    std::unique_ptr<Person> person_;
};

class MonkeyTest : public QObject {
    Q_OBJECT

private slots:
    static void whatIsShownBelongsToTheRevisionShown() {
        const int actions = qEnvironmentVariable("NONZERO_MONKEY_ACTIONS", "1500").toInt();
        Monkey monkey(qEnvironmentVariableIntValue("NONZERO_MONKEY_SEED"));
        for (int done = 0; done < actions; ++done)
            try {
                monkey.act();
            } catch (const std::exception& error) {
                QFAIL(qPrintable(QString("action %1: %2").arg(done).arg(error.what())));
            }
        qInfo("%d actions, %d answers, %d checks at rest", actions, monkey.answers, monkey.checks);
        QCOMPARE_GT(monkey.answers, actions / 100);
    }

    static void cleanup() {
        QSettings().clear();
        for (const QString& journal : ui::Journal::orphans())
            QFile::remove(journal);
    }
};

const bool added = addSuite<MonkeyTest>("MonkeyTest");

} // namespace
} // namespace nonzero::test

#include "monkey_test.moc"
