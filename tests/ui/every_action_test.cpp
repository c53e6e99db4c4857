#include "tests/support/files.hpp"
#include "tests/support/suites.hpp"
#include "tests/ui/person.hpp"

#include <QSlider>

#include <ctime>

namespace nonzero::test {
namespace {

/// Until the process all but rests, which takes no knowledge of what is at work.
double secondsUntilRest() {
    constexpr int look = 60; // ms
    const Stopwatch since;
    for (;;) {
        const double seconds = since.seconds();
        const std::clock_t before = std::clock();
        Person::waitFor("a look", [&] { return since.seconds() > seconds + look / 1e3; });
        if ((std::clock() - before) * 1000 / CLOCKS_PER_SEC < look / 2)
            return seconds;
    }
}

/// Prints, for `./dev bench window`, how long each action takes on NONZERO_WINDOW_SOURCE, and holds the GUI
/// thread. It judges no time.
class EveryActionTest : public QObject {
    Q_OBJECT

private slots:
    static void eachComesToRest() {
        const Scratch scratch;
        Person person;
        const auto time = [&](const QString& name, const std::function<void()>& action) {
            person.longestHoldInMilliseconds();
            const Stopwatch acting;
            action();
            const double seconds = acting.seconds();
            const double rest = secondsUntilRest();
            qInfo("%-20s %7.0f ms, held %4.0f ms", qPrintable(name), 1e3 * (seconds + rest),
                  person.longestHoldInMilliseconds());
        };
        const auto press = [&](const char* keys) { time(keys, [&] { Person::press(QKeySequence(keys)); }); };
        const auto choose = [&](const char* combo, const char* item) {
            time(item, [&] { person.choose(combo, item); });
        };
        const auto slide = [&] {
            time("slide",
                 [&] { person.window().findChild<QSlider*>()->triggerAction(QSlider::SliderSingleStepAdd); });
        };

        time("open", [&] {
            person.window().open(qEnvironmentVariable("NONZERO_WINDOW_SOURCE", "gallery:resistors,12"));
        });
        const SnapshotPointer opened = person.settle()->answer.system;
        const Index rows = opened->shape().rows;
        for (const auto& colouring : std::span(colourings).subspan(1, 4))
            choose("colouring", colouring.title);
        for (const char* quantity : {"Residual", "Change", "x"})
            choose("quantity", quantity);
        time("type", [&] { person.typeIntoCell(0, 0, "9999"); });
        time("condition", [&] { person.enter("condition", "i > j"); });
        time("no condition", [&] { person.enter("condition", "1"); });
        person.find("canvas").setFocus();
        for (const char* keys : {"Ctrl+D", "Ctrl+A", "Ctrl+M", "Ctrl+Z", "Ctrl+Y"})
            press(keys);
        slide();
        time("pin", [&] { person.fillIn("Ctrl+4", "1"); });
        time("workspace",
             [&] { person.fillIn("Ctrl+Shift+W", QString::fromStdString(scratch.path("w.nonzero"))); });
        time("save", [&] { person.fillIn("Ctrl+Shift+S", QString::fromStdString(scratch.path("a.mtx"))); });
        for (const auto& order : std::span(orders).subspan(1)) {
            choose("order", order.title);
            time("select half", [&] { person.view().select({{0, rows / 2}, {0, rows / 2}}); });
            slide();
        }
        choose("order", "Natural");
        for (const char* keys : {"F5", "F6", "F7", "F8", "F9", "Ctrl+K"})
            press(keys);
        person.document().history().setIndex(0);
        QCOMPARE(person.settle()->answer.system, opened);
    }
};

const bool added = addSuite<EveryActionTest>("EveryActionTest");

} // namespace
} // namespace nonzero::test

#include "every_action_test.moc"
