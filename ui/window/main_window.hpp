#pragma once

#include "ui/document/examiner.hpp"
#include "ui/window/comparer.hpp"
#include "ui/window/files.hpp"
#include "ui/window/journal.hpp"

#include <QMainWindow>

namespace nonzero::ui {

class Banner;
class BlockPanel;
class LabPanel;
class PatternPanel;
class SolutionPanel;
class StatusBar;
class Studio;

/// Owns the document and arranges the panels around it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(EngineFactory factory = startEngine);
    MainWindow(const MainWindow&) = delete;
    MainWindow& operator=(const MainWindow&) = delete;
    ~MainWindow() override;

    void open(const QString& source) { files_.open(source); }

    /// Opens a small gallery system, with a block selected and a hint on what to try.
    void welcome();

    /// If a window ended with unsaved edits, asks whether to bring them back.
    void offerRecovery();

    View& view() { return view_; }
    [[nodiscard]] const Journal& journal() const { return journal_; }
    Document& document() { return document_; }
    Solver& solver() { return solver_; }
    [[nodiscard]] const Examiner& examiner() const { return examiner_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addDocks();
    void addRareDocks(QDockWidget& left, QDockWidget& bottom);
    QDockWidget* addDock(Qt::DockWidgetArea area, const char* name, const QString& title, QWidget* panel);
    void addMenus();
    void addFileMenu(QToolBar& tools);
    void addEditMenu(QToolBar& tools);
    void needsDocument(const QList<QAction*>& actions);
    void addOpeningActions(QMenu& file);
    void addViewSettings(QMenu& view);
    void addSolveMenu(QToolBar& tools);
    void addDeviceSettings(QMenu& solve);
    void connectMessages();
    static void present(QDockWidget& dock, bool wanted);

    Document document_;
    View view_;
    Solver solver_;
    Examiner examiner_;
    Files files_;
    Journal journal_;
    Comparer comparer_;
    Banner* banner_;
    PatternPanel* pattern_;
    BlockPanel* block_;
    SolutionPanel* solution_;
    QTabWidget* centre_;
    Studio* studio_ = nullptr;
    LabPanel* lab_ = nullptr;
    QDockWidget* formulaDock_ = nullptr;
    QDockWidget* ranksDock_ = nullptr;
    StatusBar* status_;
    QByteArray firstLayout_;
    bool mayClose_ = false;
};

} // namespace nonzero::ui
