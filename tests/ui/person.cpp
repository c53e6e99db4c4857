#include "tests/ui/person.hpp"

#include "core/cpu/cpu_engine.hpp"
#include "ui/charts/solution_panel.hpp"
#include "ui/pattern/pattern_plot.hpp"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QTableView>
#include <QTest>

namespace nonzero::test {
namespace {

/// Lets the event loop run, as it would between two of a person's moves.
void pause(int milliseconds = 2) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

} // namespace

EngineFactory smallCard(std::size_t budget) {
    return [budget](const DeviceOptions& options) {
        if (options.choice == DeviceChoice::cpu)
            return startEngine(options);
        const std::size_t bytes = std::min(budget, options.gpuBudget);
        StartedEngine started = startEngine({DeviceChoice::automatic, bytes});
        return started.whyNoGpu.empty() ? std::move(started) : StartedEngine{makeCpuEngine(bytes), ""};
    };
}

Person::Person(EngineFactory factory) : window_(std::move(factory)) {
    // The offscreen platform warns of each thing that it lacks.
    static const QtMessageHandler usual = qInstallMessageHandler(nullptr);
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& message) {
        if (!message.startsWith("This plugin does not support"))
            usual(type, context, message);
    });
    window_.resize(1366, 738);
    window_.show();
    waitFor("the window", [&] { return window_.isActiveWindow(); });
    pause(20);
    pulse_.setTimerType(Qt::PreciseTimer);
    QObject::connect(&pulse_, &QTimer::timeout, [this] {
        longestHold_ = std::max(longestHold_, sincePulse_.nsecsElapsed());
        sincePulse_.start();
    });
    sincePulse_.start();
    pulse_.start(1);
}

void Person::waitFor(const char* what, const std::function<bool()>& condition) {
    for (const QDeadlineTimer deadline(240'000); !condition(); pause())
        if (deadline.hasExpired())
            throw std::runtime_error(std::string("waited in vain for ") + what);
}

QString Person::textOf(const char* label) {
    return find<QLabel>(label).text();
}

void Person::press(const QKeySequence& keys) {
    waitFor("the keyboard", [] { return QApplication::focusWindow() != nullptr; });
    QTest::keyClick(QApplication::focusWindow(), keys[0].key(), keys[0].keyboardModifiers());
    pause();
}

void Person::type(const QString& text) {
    for (const QChar each : text) {
        QTest::keyClick(QApplication::focusWindow(), each.toLatin1());
        pause();
    }
}

void Person::submit(const QString& text) {
    type(text);
    press(Qt::Key_Return);
    if (auto* const completions = QApplication::activePopupWidget())
        completions->close();
}

void Person::fillIn(const char* keys, const QString& text) {
    press(QKeySequence(keys));
    dialog();
    submit(text);
    returnToWindow();
}

void Person::enter(const char* field, const QString& text) {
    QTest::mouseClick(&find(field), Qt::LeftButton);
    press(QKeySequence::SelectAll);
    type(text);
    press(Qt::Key_Return);
}

void Person::choose(const char* combo, const QString& item) {
    auto& box = find<QComboBox>(combo);
    const int wanted = box.findText(item);
    if (wanted < 0)
        throw std::runtime_error("there is no item " + item.toStdString());
    box.setCurrentIndex(wanted);
    emit box.activated(wanted);
    pause();
}

QWidget& Person::dialog() {
    waitFor("a dialog", [] {
        return QApplication::activeModalWidget() != nullptr &&
               QApplication::activeModalWidget()->isActiveWindow();
    });
    return *QApplication::activeModalWidget();
}

void Person::clickButton(const QString& text) {
    const auto buttons = dialog().findChildren<QAbstractButton*>();
    const auto button = std::ranges::find_if(
        buttons, [&](const QAbstractButton* each) { return each->text().remove('&') == text; });
    if (button == buttons.end())
        throw std::runtime_error("there is no button " + text.toStdString());
    QTest::mouseClick(*button, Qt::LeftButton);
    pause();
}

void Person::returnToWindow() {
    waitFor("the dialog to close", [] { return QApplication::activeModalWidget() == nullptr; });
    window_.activateWindow(); // there is no window manager to do it
    waitFor("the window", [&] { return window_.isActiveWindow(); });
}

void Person::open(const QString& source) {
    const bool generated = source.startsWith("gallery:");
    press(generated ? QKeySequence("Ctrl+G") : QKeySequence::Open);
    dialog();
    if (generated) {
        type(source.section(':', 1).section(',', 0, 0));
        press(Qt::Key_Tab);
    }
    submit(generated ? source.section(',', 1) : source);
}

ui::SolvedPointer Person::openAndSettle(const QString& source) {
    const SnapshotPointer before = document().loaded().snapshot;
    open(source);
    returnToWindow();
    waitFor("the document", [&] { return document().loaded().snapshot != before; });
    return settle();
}

QPoint Person::pixelOf(Index row, Index column) {
    return window_.findChild<ui::PatternPlot*>()
        ->viewport()
        .toPixels({{row, row + 1}, {column, column + 1}})
        .center()
        .toPoint();
}

void Person::drag(QWidget& widget, Qt::MouseButton button, QPoint from, QPoint to) {
    constexpr int moves = 12;
    QWindow* const screen = widget.window()->windowHandle();
    const auto at = [&](int move) {
        return widget.mapTo(widget.window(), from + (to - from) * (static_cast<double>(move) / moves));
    };
    QTest::mouseMove(screen, at(0));
    QTest::mousePress(screen, button, {}, at(0));
    for (int move = 1; move <= moves; ++move) {
        QTest::mouseMove(screen, at(move));
        pause(16);
    }
    QTest::mouseRelease(screen, button, {}, at(moves));
    pause();
}

void Person::scroll(QPoint place, int notches) {
    for (int notch = 0; notch < std::abs(notches); ++notch) {
        QTest::wheelEvent(window_.windowHandle(), find("canvas").mapTo(&window_, place),
                          {0, notches > 0 ? 120 : -120});
        pause(16);
    }
}

void Person::typeIntoCell(int row, int column, const QString& text) {
    auto& table = find<QTableView>("table");
    const QModelIndex cell = table.model()->index(row, column);
    table.scrollTo(cell);
    QTest::mouseClick(window_.windowHandle(), Qt::LeftButton, {},
                      table.viewport()->mapTo(&window_, table.visualRect(cell).center()));
    pause();
    type(text);
    press(Qt::Key_Return);
}

ui::SolvedPointer Person::settle() {
    const auto* const plot = window_.findChild<ui::PatternPlot*>();
    waitFor("the solution", [&] {
        return document().snapshot() && document().settled() && !window_.solver().busy() && plot->sharp() &&
               !view().orderer().busy() && window_.findChild<ui::SolutionPanel*>()->current();
    });
    pause(10);
    const auto& solved = window_.solver().solved();
    if (!solved || solved->answer.system != document().snapshot())
        throw std::runtime_error("the solution is not the document's: " + textOf("details").toStdString());
    return solved;
}

void Person::screenshot(const QString& name, QWidget* window) {
    const QString folder = qEnvironmentVariable("NONZERO_SCREENSHOTS");
    if (folder.isEmpty())
        return;
    pause(300);
    if (!(window != nullptr ? window : &window_)->grab().save(QDir(folder).filePath(name + ".png")))
        throw std::runtime_error("cannot save a screenshot in " + folder.toStdString());
    sincePulse_.start();
}

double Person::longestHoldInMilliseconds() {
    pause();
    return static_cast<double>(std::exchange(longestHold_, 0)) / 1e6;
}

} // namespace nonzero::test
