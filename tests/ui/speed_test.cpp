#include "tests/support/suites.hpp"
#include "tests/ui/person.hpp"
#include "ui/pattern/pattern_plot.hpp"

#include <QComboBox>
#include <QLineEdit>
#include <QSlider>

namespace nonzero::test {
namespace {

double medianOf(std::vector<double> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
}

double millisecondsOf(const ui::SolvedPointer& solved) {
    const Answer& answer = solved->answer;
    const bool loaded = answer.transfer.route == Route::load;
    return 1e3 * ((loaded ? 0 : answer.transfer.findingSeconds + answer.transfer.seconds) +
                  answer.report.setupSeconds + answer.report.solveSeconds);
}

/// Prints what `./dev bench window` measures, for NONZERO_WINDOW_SOURCE, which must be a grid for
/// editToAnswer. It judges no time.
class SpeedTest : public QObject {
    Q_OBJECT

    static QString source() { return qEnvironmentVariable("NONZERO_WINDOW_SOURCE", "gallery:poisson3d,20"); }

private slots:
    static void looking() {
        Person person;
        person.window().resize(1920, 1080);
        const auto& plot = person.find<ui::PatternPlot>("pattern");
        Stopwatch since;
        std::vector<double> pictured;
        QObject::connect(&person.document(), &ui::Document::replaced, &plot, [&] { since = {}; });
        const QObject listener;
        QObject::connect(&plot, &ui::PatternPlot::pictured, &listener,
                         [&] { pictured.push_back(1e3 * since.seconds()); });
        Person::waitFor("the new size", [&] { return since.seconds() > 0.2; });
        const double resizing = person.longestHoldInMilliseconds();
        pictured.clear();
        Person::open(source());
        person.returnToWindow();
        Person::waitFor("the picture", [&] { return !pictured.empty(); });
        const double opening = person.longestHoldInMilliseconds();
        const double first = pictured.front();
        person.window().solver().cancel();

        std::vector<double> frames;
        double slowestRest = 0;
        const QPoint middle =
            person.find("canvas").mapTo(&person.window(), person.find("canvas").rect().center());
        person.find("canvas").setFocus();
        while (plot.viewport().cellSize() < 60) { // a notch closer, a few steps sideways, and a rest
            for (int move = 0; move < 5; ++move) {
                Person::waitFor("the next frame", [&] { return since.seconds() > 0.016; });
                since = {};
                if (move == 0)
                    QTest::wheelEvent(person.window().windowHandle(), middle, {0, 120});
                else
                    QTest::keyClick(person.window().windowHandle(),
                                    move % 2 == 0 ? Qt::Key_Left : Qt::Key_Right);
                QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
                frames.push_back(1e3 * since.seconds());
            }
            Person::waitFor("the picture", [&] { return plot.sharp(); });
            slowestRest = std::max(slowestRest, pictured.back());
        }
        QCOMPARE_LT(plot.viewport().visibleBlock().rows.size(), 20);
        std::ranges::sort(frames);
        qInfo("%s: first picture %.0f ms; frame, 95th percentile, %.1f ms; slowest exact picture %.0f ms; "
              "longest hold, ms: resizing %.0f, opening %.0f, looking %.0f",
              qPrintable(source()), first, frames[frames.size() * 95 / 100], slowestRest, resizing, opening,
              person.longestHoldInMilliseconds());
    }

    static void dragging() {
        Person person;
        person.window().resize(1920, 1080);
        Person::open(source());
        person.returnToWindow();
        const Index middle = person.settle()->answer.system->shape().rows / 2;
        person.view().select({{middle, middle + 1000}, {middle, middle + 1000}});
        Stopwatch since;
        std::vector<double> drawn;
        const QObject listener;
        QObject::connect(&person.window().solver(), &ui::Solver::answered, &listener,
                         [&](const ui::SolvedPointer& solved) {
                             person.find("solution").repaint();
                             if (solved->answer.report.succeeded())
                                 drawn.push_back(1e3 * since.seconds());
                         });
        const auto& slider = person.find<QSlider>("slider");
        QWindow* const screen = person.window().windowHandle();
        QPoint place = slider.mapTo(&person.window(), slider.rect().center() - QPoint(0, 3));
        const auto move = [&] {
            since = {};
            QTest::mouseMove(screen, place += {2, 0});
        };
        QTest::mousePress(screen, Qt::LeftButton, {}, place);
        for (int step = 0; step < 15; ++step) {
            move();
            person.settle();
        }
        const double single = medianOf(std::exchange(drawn, {}));
        const Stopwatch whole;
        for (int step = 0; step < 60; ++step) {
            move();
            Person::waitFor("the next frame", [&] { return since.seconds() > 0.016; });
        }
        const double rate = static_cast<double>(drawn.size()) / whole.seconds();
        QTest::mouseRelease(screen, Qt::LeftButton, {}, place);
        QVERIFY(person.settle()->answer.report.succeeded());
        QCOMPARE(person.document().history().count(), 1);
        qInfo("%s: slider move to solution drawn %.1f ms; a drag gives %.0f solved pictures a second",
              qPrintable(source()), single, rate);
    }

    static void editToAnswer() {
        Person person;
        Person::open(source());
        person.returnToWindow();
        const double first = millisecondsOf(person.settle());
        person.document().chooseRightHandSide("random");
        person.settle();

        const Index side = source().section(',', 1).toInt();
        std::vector<double> answered;
        std::vector<double> drawn;
        for (int run = 0; run < 5; ++run) { // each at another place, so that earlier solutions are of no help
            const Index from =
                person.document().snapshot()->shape().rows / 2 + side * side / 2 + run * side * side;
            person.view().select({{from, from + 1000}, {from, from + 1000}});
            auto& mode = person.find<QComboBox>("mode");
            mode.setCurrentIndex(mode.findData(QVariant::fromValue(Verb::scaleDiagonal)));
            auto& factor = person.find<QLineEdit>("factor");
            factor.setFocus();
            factor.selectAll();
            Person::type("1.1");
            const Stopwatch sinceEnter;
            const QObject listener;
            QObject::connect(&person.window().solver(), &ui::Solver::answered, &listener, [&] {
                person.find("solution").repaint();
                drawn.push_back(1e3 * sinceEnter.seconds());
            });
            Person::press(Qt::Key_Return);
            const auto solved = person.settle();
            QVERIFY(solved->answer.report.succeeded());
            QCOMPARE(solved->answer.transfer.bytes, 12'000U);
            answered.push_back(millisecondsOf(solved));
        }
        qInfo("%s: first solve %.1f ms; edit to answer %.1f ms; to the solution drawn %.1f ms",
              qPrintable(source()), first, medianOf(answered), medianOf(drawn));
    }
};

const bool added = addSuite<SpeedTest>("SpeedTest");

} // namespace
} // namespace nonzero::test

#include "speed_test.moc"
