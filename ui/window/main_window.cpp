#include "ui/window/main_window.hpp"

#include "ui/block/block_panel.hpp"
#include "ui/charts/residual_chart.hpp"
#include "ui/charts/solution_panel.hpp"
#include "ui/charts/timing_chart.hpp"
#include "ui/facts/facts_panel.hpp"
#include "ui/facts/findings_panel.hpp"
#include "ui/formula/formula_panel.hpp"
#include "ui/lab/lab_panel.hpp"
#include "ui/pattern/pattern_panel.hpp"
#include "ui/ranks/ranks_panel.hpp"
#include "ui/solve/solve_panel.hpp"
#include "ui/theme/theme.hpp"
#include "ui/window/banner.hpp"
#include "ui/window/dialogs.hpp"
#include "ui/window/status_bar.hpp"
#include "ui/window/studio.hpp"

#include <QDockWidget>
#include <QDropEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QSettings>
#include <QToolBar>
#include <QUndoView>

namespace nonzero::ui {

MainWindow::MainWindow(EngineFactory factory)
    : view_(document_), solver_(document_, std::move(factory)), examiner_(document_, solver_),
      files_(view_, solver_, *this), journal_(document_, [this] { return files_.forJournal(); }),
      comparer_(view_), banner_(new Banner), pattern_(new PatternPanel(view_, solver_)),
      block_(new BlockPanel(view_, solver_)), solution_(new SolutionPanel(view_, solver_)),
      centre_(new QTabWidget),
      status_(
          new StatusBar(solver_, {&files_.loader(), &files_.saver(), &document_.resolver(), &view_.orderer(),
                                  &comparer_.job(), &view_.filler(), &examiner_.estimator()})) {
    setWindowIcon(applicationIcon());
    setWindowTitle("Nonzero[*]");
    setStatusBar(status_);
    setAcceptDrops(true);
    auto* const centre = new QWidget;
    auto* const column = new QVBoxLayout(centre);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(banner_);
    column->addWidget(centre_, 1);
    centre_->setDocumentMode(true);
    centre_->setTabBarAutoHide(true);
    centre_->addTab(pattern_, tr("Pattern"));
    centre_->setTabsClosable(true);
    for (const auto side : {QTabBar::LeftSide, QTabBar::RightSide})
        centre_->tabBar()->setTabButton(0, side, nullptr);
    setCentralWidget(centre);
    resize(QSize(1500, 920).boundedTo(screen()->availableSize() - QSize(0, 30)));
    addDocks();
    addMenus();
    connectMessages();
    pattern_->setFocus();

    ensurePolished();
    layout()->activate(); // tabs can be raised only once they exist
    findChild<QDockWidget*>("factsDock")->raise();
    firstLayout_ = saveState();
    restoreGeometry(QSettings().value("geometry").toByteArray());
    restoreState(QSettings().value("layout").toByteArray());
}

MainWindow::~MainWindow() {
    // The panels must go before the document that they watch.
    delete studio_;
    delete status_;
    qDeleteAll(findChildren<QDockWidget*>());
    qDeleteAll(findChildren<QToolBar*>());
    for (const QWidget* const part : std::initializer_list<QWidget*>{centralWidget(), menuBar()})
        delete part;
    while (auto* const dialog = findChild<QDialog*>(Qt::FindDirectChildrenOnly))
        delete dialog;
}

QDockWidget* MainWindow::addDock(Qt::DockWidgetArea area, const char* name, const QString& title,
                                 QWidget* panel) {
    auto* const dock = new QDockWidget(title, this);
    dock->setObjectName(name);
    dock->setWidget(panel);
    addDockWidget(area, dock);
    return dock;
}

void MainWindow::addDocks() {
    auto* const history = new QUndoView(&document_.history());
    history->setEmptyLabel(tr("As opened"));
    history->setFrameShape(QFrame::NoFrame);
    history->setUniformItemSizes(true);
    history->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    history->setTextElideMode(Qt::ElideMiddle); // the verb and the operand matter most
    auto* const facts = new FactsPanel(document_, examiner_);
    connect(facts, &FactsPanel::analysed, &view_, &View::widenRange);
    connect(facts, &FactsPanel::variableChosen, &files_, &Files::openVariable);
    connect(facts, &FactsPanel::overridesWanted, &files_, &Files::askForOverrides);
    auto* const solve = new SolvePanel(document_, solver_, examiner_);
    connect(solve, &SolvePanel::rightHandSideFileWanted, &files_, &Files::askForRightHandSide);

    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    const QList left{addDock(Qt::LeftDockWidgetArea, "factsDock", tr("Matrix"), facts),
                     addDock(Qt::LeftDockWidgetArea, "historyDock", tr("History"), history)};
    const QList right{
        addDock(Qt::RightDockWidgetArea, "solveDock", tr("Solve"), solve),
        addDock(Qt::RightDockWidgetArea, "residualDock", tr("Residual"),
                new ResidualChart(document_, solver_)),
        addDock(Qt::RightDockWidgetArea, "solutionDock", tr("Solution"), solution_),
        addDock(Qt::RightDockWidgetArea, "timingDock", tr("Time"), new TimingChart(document_, solver_))};
    QDockWidget* const bottom = addDock(Qt::BottomDockWidgetArea, "blockDock", tr("Selection"), block_);
    resizeDocks({left[0], right[0]}, {265, 400}, Qt::Horizontal);
    resizeDocks(left, {400, 130}, Qt::Vertical);
    resizeDocks(right, {150, 210, 290, 120}, Qt::Vertical);
    resizeDocks({bottom}, {height() * 33 / 100}, Qt::Vertical);

    auto* const findings = new FindingsPanel(view_, examiner_);
    QDockWidget* const findingsDock =
        addDock(Qt::LeftDockWidgetArea, "findingsDock", tr("Findings"), findings);
    tabifyDockWidget(left[0], findingsDock);
    connect(findings, &FindingsPanel::counted, findingsDock, [findingsDock](int count) {
        findingsDock->setWindowTitle(count > 0 ? tr("Findings (%1)").arg(count) : tr("Findings"));
    });
    connect(solve, &SolvePanel::causeChosen, this, [=, this](const Finding& finding) {
        present(*findingsDock, true);
        FindingsPanel::reveal(view_, finding);
    });
    addRareDocks(*left[0], *bottom);
}

/// These come forward when they have something to show, or are asked for.
void MainWindow::addRareDocks(QDockWidget& left, QDockWidget& bottom) {
    studio_ = new Studio(*this, *centre_, left, bottom, view_, solver_, files_);
    for (Background* job : studio_->jobs())
        status_->watch(*job);
    auto* const formula = new FormulaPanel(document_);
    connect(formula, &FormulaPanel::applied, this,
            [this](const QString& text, bool own) { files_.openFormula(text, own); });
    formulaDock_ = addDock(Qt::BottomDockWidgetArea, "formulaDock", tr("Formula"), formula);
    ranksDock_ = addDock(Qt::LeftDockWidgetArea, "ranksDock", tr("Ranks"), new RanksPanel(view_, solver_));
    for (const auto& [under, dock] : {std::pair(&bottom, formulaDock_), std::pair(&left, ranksDock_)}) {
        tabifyDockWidget(under, dock);
        dock->hide();
    }
    connect(&document_, &Document::replaced, this, [this] {
        present(*formulaDock_, document_.loaded().snapshot->formula() || !document_.draft().isEmpty());
    });
    connect(&solver_, &Solver::optionsChanged, this,
            [this] { present(*ranksDock_, solver_.rankDamping().has_value()); });

    lab_ = new LabPanel(document_, solver_);
    QDockWidget* const labDock = addDock(Qt::BottomDockWidgetArea, "labDock", tr("Kernel lab"), lab_);
    labDock->setFloating(true);
    labDock->resize(QSize(1060, 700).boundedTo(size()));
    labDock->hide();
}

void MainWindow::present(QDockWidget& dock, bool wanted) {
    dock.setVisible(wanted);
    if (wanted)
        dock.raise();
}

void MainWindow::connectMessages() {
    const auto complain = [this](const QString& message) { banner_->say(message, Tone::bad); };
    connect(&files_, &Files::failed, this, complain);
    connect(&files_, &Files::refused, this,
            [this](const QString& message, const Files::Then& readDifferently) {
                banner_->complain(message, tr("Read &differently…"), readDifferently);
            });
    connect(&files_, &Files::saved, this, [this](const QString& path) {
        banner_->retire();
        status_->mention(tr("Saved %1").arg(path));
    });
    connect(&files_, &Files::changeOverwritten, banner_, &Banner::hide);
    connect(&files_, &Files::changedOnDisk, this, [this](const QString& name) {
        banner_->say(tr("%1 has changed on disk.").arg(name), Tone::plain,
                     document_.history().canUndo() ? tr("&Reload and replay my edits") : tr("&Reload"),
                     [this] { files_.reload(); });
    });
    connect(&document_, &Document::changedNothing, this, [=] { complain(tr("That changed no entry.")); });
    connect(&journal_, &Journal::failed, this, complain);
    connect(&comparer_, &Comparer::compared, this, [this](const QString& summary, bool canApply) {
        banner_->say(summary, Tone::plain, canApply ? tr("Apply the d&ifference") : QString(),
                     [this] { comparer_.applyDifference(); });
    });
    connect(&document_, &Document::refused, this, complain);
    connect(&document_, &Document::replaced, banner_, &Banner::hide);
    connect(&document_, &Document::changed, banner_, &Banner::retire);
    connect(&solver_, &Solver::deviceChanged, this, [this](const DeviceStatus& status) {
        if (status.outgrown)
            banner_->say(tr("The GPU is out of memory even for the vectors, so the CPU goes on."),
                         Tone::plain);
    });
    connect(&solver_, &Solver::failed, this, [=, this](const QString& message, bool gpuFault) {
        if (!gpuFault)
            return complain(message);
        banner_->say(tr("%1. The matrix and your edits are safe.").arg(message), Tone::bad,
                     tr("Go &on on the CPU"), [this] { solver_.setDeviceChoice(DeviceChoice::cpu); });
    });
    connect(&document_, &Document::modifiedChanged, this, [this] {
        if (document_.snapshot())
            setWindowTitle(files_.name().replace("[*]", "[*][*]") + "[*] – Nonzero");
        setWindowModified(document_.modified());
    });
}

void MainWindow::welcome() {
    document_.replace(Loaded::from("gallery:poisson2d,12"));
    view_.select({{48, 96}, {48, 96}});
    solution_->showAsImage();
    banner_->say(tr("This is heat flow on a 12 × 12 plate. Drag the slider below, or type into a cell, and "
                    "watch the solution follow. Ctrl+O opens your own matrix."),
                 Tone::plain);
}

void MainWindow::offerRecovery() {
    const QStringList journals = Journal::orphans();
    if (journals.isEmpty())
        return;
    const QString& path = journals.front();
    auto* const box = question(
        *this, tr("Nonzero ended on %1 with edits that were not saved: %2.")
                   .arg(QLocale().toString(QFileInfo(path).lastModified(), QLocale::ShortFormat),
                        QString::fromStdString(describeWorkspace(QFile::encodeName(path).toStdString()))));
    box->button(QMessageBox::Cancel)->setText(tr("&Later"));
    QPushButton* const recover = box->addButton(tr("&Recover them"), QMessageBox::AcceptRole);
    box->setDefaultButton(recover);
    connect(recover, &QPushButton::clicked, this, [=, this] { open(path); });
    connect(box->addButton(tr("&Discard"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
            [=] { QFile::remove(path); });
    box->open();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) {
        event->setDropAction(Qt::CopyAction); // after a move, a file manager would delete the file
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    const QList<QUrl> urls = event->mimeData()->urls();
    event->setDropAction(Qt::CopyAction);
    event->accept();
    if (urls.size() == 1)
        open(urls[0].toLocalFile());
    else
        banner_->say(tr("Drop one file at a time."), Tone::bad);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    block_->finishTyping();
    event->setAccepted(mayClose_ || files_.safeToLeave());
    if (event->isAccepted()) {
        journal_.close();
        QSettings().setValue("geometry", saveGeometry());
        QSettings().setValue("layout", saveState());
        return;
    }
    files_.whenSafeToLeave([this] {
        mayClose_ = true;
        QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
    });
}

} // namespace nonzero::ui
