#pragma once

#include "ui/window/main_window.hpp"

#include <QElapsedTimer>

namespace nonzero::test {

/// The real GPU with this budget, or less if the window sets one; where there is none, a stand-in.
EngineFactory smallCard(std::size_t budget);

/// A main window, and the mouse and keys to work it. Steps that cannot be taken throw, which fails the test.
class Person {
public:
    explicit Person(EngineFactory factory = startEngine);

    ui::MainWindow& window() { return window_; }
    ui::View& view() { return window_.view(); }
    ui::Document& document() { return window_.document(); }

    template <class Widget = QWidget>
    Widget& find(const char* name) {
        auto* const widget = window_.findChild<Widget*>(name);
        if (widget == nullptr)
            throw std::runtime_error(std::string("there is no widget named ") + name);
        return *widget;
    }
    QString textOf(const char* label);

    /// To whatever has the keyboard.
    static void press(const QKeySequence& keys);
    static void type(const QString& text);

    /// Types into a dialog, and confirms.
    static void submit(const QString& text);

    /// Opens a form by its keys, types into its last field and those after it, and confirms.
    void fillIn(const char* keys, const QString& text);

    /// Replaces a field's text, and presses Enter.
    void enter(const char* field, const QString& text);
    void choose(const char* combo, const QString& item);

    /// Waits for a modal dialog to get the keyboard.
    static QWidget& dialog();
    static void clickButton(const QString& text);

    void returnToWindow();

    /// Through Ctrl+O, or through Ctrl+G for the gallery.
    static void open(const QString& source);

    ui::SolvedPointer openAndSettle(const QString& source);

    /// The pixel of the canvas at the middle of a cell.
    QPoint pixelOf(Index row, Index column);
    static void drag(QWidget& widget, Qt::MouseButton button, QPoint from, QPoint to);
    void scroll(QPoint place, int notches);
    void typeIntoCell(int row, int column, const QString& text);

    /// Waits until the picture and the solution are those of the document as it is.
    ui::SolvedPointer settle();

    /// If NONZERO_SCREENSHOTS names a folder, saves a picture of the window there.
    void screenshot(const QString& name, QWidget* window = nullptr);

    /// The longest time, since the last call, for which a 1 ms timer on the GUI thread could not fire.
    double longestHoldInMilliseconds();

    static void waitFor(const char* what, const std::function<bool()>& condition);

private:
    ui::MainWindow window_;
    QTimer pulse_;
    QElapsedTimer sincePulse_;
    qint64 longestHold_ = 0;
};

} // namespace nonzero::test
