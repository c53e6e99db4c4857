#include "ui/block/block_panel.hpp"
#include "ui/lab/lab_panel.hpp"
#include "ui/pattern/pattern_panel.hpp"
#include "ui/pattern/pattern_tools.hpp"
#include "ui/theme/theme.hpp"
#include "ui/window/banner.hpp"
#include "ui/window/dialogs.hpp"
#include "ui/window/edit_menu.hpp"
#include "ui/window/export_menu.hpp"
#include "ui/window/main_window.hpp"
#include "ui/window/recent_files.hpp"
#include "ui/window/status_bar.hpp"
#include "ui/window/studio.hpp"

#include <QActionGroup>
#include <QCoreApplication>
#include <QDesktopServices>
#include <QDir>
#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QToolBar>

namespace nonzero::ui {
namespace {

/// A submenu of choices, one of which is remembered under `key` and applied now.
void addSetting(QMenu& parent, const QString& title, const QString& key, const QStringList& choices,
                int usual, const std::function<void(int)>& apply) {
    QMenu* const menu = parent.addMenu(title);
    auto* const group = new QActionGroup(menu);
    const int saved =
        std::clamp(QSettings().value(key, usual).toInt(), 0, static_cast<int>(choices.size()) - 1);
    for (int choice = 0; choice < choices.size(); ++choice) {
        QAction* const action = group->addAction(menu->addAction(choices[choice], [=] {
            QSettings().setValue(key, choice);
            apply(choice);
        }));
        action->setCheckable(true);
        action->setChecked(choice == saved);
    }
    apply(saved);
}

} // namespace

void MainWindow::addMenus() {
    QToolBar* const tools = addToolBar(tr("Toolbar"));
    tools->setObjectName("tools");
    tools->setMovable(false);

    addFileMenu(*tools);
    addEditMenu(*tools);

    QMenu* const view = menuBar()->addMenu(tr("&View"));
    tools->addSeparator();
    tools->addAction(view->addAction(tr("&Whole matrix"), tr("Ctrl+0"), pattern_, &PatternPanel::showAll));
    tools->addAction(
        view->addAction(tr("&Zoom to selection"), tr("Ctrl+E"), pattern_, &PatternPanel::showSelection));
    auto* const patternTools = new PatternTools(view_);
    connect(patternTools, &PatternTools::arrived, pattern_, qOverload<>(&QWidget::setFocus));
    view->addAction(tr("&Go to a cell"), tr("Ctrl+J"), patternTools, &PatternTools::focusGoTo);
    view->addSeparator();
    view->addAction(tr("Compare with the matrix as &opened"), tr("Ctrl+M"), this,
                    [this] { comparer_.compareWith({}); });
    view->addAction(tr("Compare with a &file…"), tr("Ctrl+Shift+M"), this, [this] {
        files_.askForMatrix(tr("Compare with"), [this](const QString& path) { comparer_.compareWith(path); });
    });
    needsDocument(view->actions());
    view->addSeparator();
    addViewSettings(*view);
    addSolveMenu(*tools);
    studio_->fillMenu(*menuBar()->addMenu(tr("Stud&y")));
    patternTools->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    tools->addWidget(patternTools);

    QMenu* const help = menuBar()->addMenu(tr("&Help"));
    const QDir prefix(QCoreApplication::applicationDirPath() + "/../.."); // or the checkout
    help->addAction(tr("&Manual"), QKeySequence::HelpContents, this, [=] {
        const QString installed = prefix.filePath("share/doc/nonzero/README.md");
        QDesktopServices::openUrl(
            QUrl::fromLocalFile(QFile::exists(installed) ? installed : prefix.filePath("README.md")));
    });
    help->addAction(tr("&About Nonzero"), this, [this] {
        QMessageBox::about(this, tr("About Nonzero"),
                           tr("Nonzero %1\nA workbench for sparse linear systems.\n\nFree software under the "
                              "GNU General Public License, version 3 or later. "
                              "It uses Qt, Qwt, QCustomPlot, SuiteSparse and cuSPARSE.")
                               .arg(NONZERO_VERSION));
    });
}

void MainWindow::needsDocument(const QList<QAction*>& actions) {
    for (QAction* action : actions) {
        action->setEnabled(false);
        connect(&document_, &Document::replaced, action, [action] { action->setEnabled(true); });
    }
}

void MainWindow::addFileMenu(QToolBar& tools) {
    QMenu* const file = menuBar()->addMenu(tr("&File"));
    tools.addAction(file->addAction(tr("&Open…"), QKeySequence::Open, &files_, &Files::askToOpen));
    tools.addAction(file->addAction(tr("&Gallery…"), tr("Ctrl+G"), &files_, &Files::askForGallery));
    file->addAction(tr("&Formula"), tr("Ctrl+Shift+F"), this, [this] {
        present(*formulaDock_, true);
        formulaDock_->widget()->setFocus();
    });
    addOpeningActions(*file);
    file->addSeparator();
    QList saving{file->addAction(tr("&Save"), QKeySequence::Save, this,
                                 [this] {
                                     block_->finishTyping();
                                     files_.save();
                                 }),
                 file->addAction(tr("Save &as…"), tr("Ctrl+Shift+S"), this, [this] { files_.saveAs(); }),
                 file->addAction(tr("Save the &workspace…"), tr("Ctrl+Shift+W"), this,
                                 [this] { files_.saveWorkspaceAs(); }),
                 file->addAction(tr("Save the so&lution…"), &files_, &Files::saveSolution)};
    QMenu* const exports = file->addMenu(tr("E&xport"));
    exports->setObjectName("exports");
    addExports(*exports, *this, view_, solver_, files_);
    needsDocument(saving << exports->menuAction());
    tools.addAction(saving[0]);
    file->addSeparator();
    file->addAction(tr("&Quit"), tr("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::addEditMenu(QToolBar& tools) {
    QMenu* const edit = menuBar()->addMenu(tr("&Edit"));
    QAction* const undo = document_.history().createUndoAction(this);
    QAction* const redo = document_.history().createRedoAction(this);
    undo->setShortcut(QKeySequence::Undo);
    undo->setIconText(tr("Undo"));
    redo->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});
    redo->setIconText(tr("Redo"));
    edit->addActions({undo, redo});
    tools.addSeparator();
    tools.addActions({undo, redo});

    edit->addSeparator();
    edit->addAction(tr("&Copy"), QKeySequence::Copy, block_, &BlockPanel::copy);
    edit->addAction(tr("&Paste"), QKeySequence::Paste, block_, &BlockPanel::paste);
    edit->addAction(tr("Re&move the entries"), QKeySequence(Qt::Key_Delete), block_, &BlockPanel::remove);
    QMenu* const select = edit->addMenu(tr("Se&lect"));
    select->addAction(tr("A&ll"), QKeySequence::SelectAll, block_, &BlockPanel::selectAll);
    addSelectingActions(*select, view_);
    select->addAction(tr("By r&anges"), tr("Ctrl+L"), block_, &BlockPanel::focusRanges);
    select->addAction(tr("By a co&ndition"), QKeySequence::Find, block_, &BlockPanel::focusCondition);
    edit->addSeparator();
    addOperations(*edit, view_, *block_);
    needsDocument(edit->actions().sliced(2) + select->actions());
}

void MainWindow::addOpeningActions(QMenu& file) {
    auto* const recent = new RecentFiles(&file);
    file.addMenu(recent);
    connect(recent, &RecentFiles::chosen, this, &MainWindow::open);
    for (QAction* action :
         {file.addAction(tr("R&eload and replay the edits"), tr("Ctrl+R"), &files_, &Files::reload),
          file.addAction(tr("Read &differently…"), &files_, &Files::askForOverrides)}) {
        action->setEnabled(false);
        connect(&document_, &Document::replaced, action,
                [=, this] { action->setEnabled(document_.loaded().stamp.exists()); });
    }
}

void MainWindow::addViewSettings(QMenu& view) {
    addSetting(view, tr("&Count indices from"), "indexBase", {"0", "1"}, 1,
               [this](int base) { document_.setIndexBase(base); });
    addSetting(view, tr("&Theme"), "theme", {tr("As the system"), tr("Light"), tr("Dark")}, 0,
               [](int choice) {
                   applyTheme(std::array{Qt::ColorScheme::Unknown, Qt::ColorScheme::Light,
                                         Qt::ColorScheme::Dark}[choice]);
               });
    QMenu* const panels = view.addMenu(tr("&Panels"));
    for (const QDockWidget* dock : findChildren<QDockWidget*>())
        panels->addAction(dock->toggleViewAction());
    panels->addSeparator();
    panels->addAction(tr("&Reset the layout"), this, [this] { restoreState(firstLayout_); });
}

void MainWindow::addSolveMenu(QToolBar& tools) {
    QMenu* const solve = menuBar()->addMenu(tr("&Solve"));
    tools.addSeparator();
    tools.addAction(solve->addAction(tr("Solve from &zero"), tr("F5"), &solver_, &Solver::solveFromZero));
    solve->addAction(tr("&Cancel"), QKeySequence::Cancel, status_, &StatusBar::cancel);
    tools.addAction(solve->addAction(tr("&Kernel lab"), tr("Ctrl+K"), this, [this] {
        QWidget* const dock = lab_->parentWidget();
        dock->show();
        dock->raise();
        dock->activateWindow();
        lab_->refresh();
    }));
    needsDocument({solve->actions().front(), solve->actions().back()});
    connect(studio_, &Studio::labWanted, solve->actions().back(), &QAction::trigger);
    QAction* const ranking = solve->addAction(tr("&PageRank"), tr("Ctrl+Shift+R"), this, [this](bool wanted) {
        solver_.setOptions(solver_.options(), wanted ? std::optional(RankOptions().damping) : std::nullopt);
    });
    ranking->setCheckable(true);
    connect(&solver_, &Solver::optionsChanged, ranking,
            [=, this] { ranking->setChecked(solver_.rankDamping().has_value()); });
    QMenu* const nodes = solve->addMenu(tr("&Nodes, for multigrid"));
    needsDocument({nodes->menuAction()});
    nodes->addAction(tr("&Coordinates from a file…"), &files_, &Files::askForCoordinates);
    for (Index size = 1; size <= Nodes::largestBlock; ++size) {
        QAction* const action = nodes->addAction(tr("Blocks of &%1").arg(size), this,
                                                 [=, this] { document_.apply(Edit::ofBlockSize(size)); });
        action->setCheckable(true);
        connect(nodes, &QMenu::aboutToShow, action,
                [=, this] { action->setChecked(document_.snapshot()->nodes().blockSize == size); });
    }
    addDeviceSettings(*solve);
}

void MainWindow::addDeviceSettings(QMenu& solve) {
    solve.addSection(tr("Device"));
    auto* const devices = new QActionGroup(this);
    for (const auto& choice : deviceChoices) {
        QAction* const action = devices->addAction(solve.addAction(choice.title, this, [this, choice] {
            banner_->hide();
            solver_.setDeviceChoice(choice.id);
        }));
        action->setCheckable(true);
        const auto follow = [=, this] { action->setChecked(solver_.deviceChoice() == choice.id); };
        connect(&solver_, &Solver::deviceChoiceChanged, action, follow);
        follow();
    }
    const auto limit = [this](qlonglong megabytes) {
        QSettings().setValue("gpuMegabytes", megabytes);
        solver_.setGpuBudget(megabytes > 0 ? static_cast<std::size_t>(megabytes) << 20 : noBudget);
    };
    limit(QSettings().value("gpuMegabytes").toLongLong());
    solve.addAction(tr("GPU &memory…"), tr("Ctrl+Shift+G"), this, [=, this] {
        const QString now =
            solver_.gpuBudget() == noBudget ? QString() : QString::number(solver_.gpuBudget() >> 20);
        askForValues(*this, tr("GPU memory"),
                     tr("The most that Nonzero may use. A matrix that needs more is streamed. Leave it empty "
                        "for no limit."),
                     {{tr("&MiB"), now}}, [=](const QStringList& typed) {
                         const qlonglong megabytes = typed[0].trimmed().toLongLong();
                         if (!typed[0].trimmed().isEmpty() && (megabytes < 1 || megabytes > 1 << 30))
                             throw InputError("expected a whole number of mebibytes, such as 512");
                         limit(megabytes);
                     });
    });
}

} // namespace nonzero::ui
