#include "ui/lab/lab_panel.hpp"

#include "core/base/units.hpp"
#include "core/io/atomic_file.hpp"
#include "ui/lab/lab_charts.hpp"
#include "ui/theme/fields.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QPushButton>
#include <QStandardItemModel>
#include <QTableView>

namespace nonzero::ui {
namespace {

QTableView* tableOf(KernelModel& model) {
    auto* const table = new QTableView;
    table->setObjectName("kernels");
    table->setModel(&model);
    table->setFrameShape(QFrame::NoFrame);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->setIconSize({9, 9});
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 5);
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    for (int column = 1; column < model.columnCount({}); ++column)
        table->setColumnWidth(column, std::max(table->horizontalHeader()->sectionSizeHint(column) + 10,
                                               table->fontMetrics().horizontalAdvance("000,000,00")));
    table->horizontalHeader()->setStyleSheet(
        "QHeaderView::up-arrow, QHeaderView::down-arrow { subcontrol-position: center left; }");
    table->sortByColumn(1, Qt::AscendingOrder);
    table->setSortingEnabled(true);
    QObject::connect(&model, &KernelModel::modelReset, table, [table, &model] {
        table->clearSpans();
        for (int row = 0; row < model.rowCount({}); ++row)
            if (!model.kernels()[row].declined.empty())
                table->setSpan(row, 1, 1, model.columnCount({}) - 1);
    });
    return table;
}

void offerOnlyFitting(const QComboBox& formats, const KernelModel& model) {
    const auto& items = dynamic_cast<const QStandardItemModel&>(*formats.model());
    for (int row = 0; const auto& format : productFormats) {
        const auto kernel = std::ranges::find(model.kernels(), format.id, &KernelResult::format);
        items.item(row++)->setEnabled(kernel == model.kernels().end() || kernel->declined.empty());
    }
}

} // namespace

LabPanel::LabPanel(const Document& document, Solver& solver)
    : document_(document), solver_(solver), model_(new KernelModel(this)), updates_(new UpdateChart),
      run_(new QPushButton(tr("&Run"))), export_(new QPushButton(tr("Export &CSV…"))),
      status_(yieldingLabel("labStatus", Tone::muted)) {
    auto* const format = comboOf("format", productFormats);
    auto* const formatLabel = plainLabel(tr("Solve &with"), Tone::muted);
    formatLabel->setBuddy(format);
    connect(&solver, &Solver::optionsChanged, format, [format, &solver] {
        format->setCurrentText(rowOf(productFormats, solver.options().format).title);
    });
    connect(model_, &KernelModel::modelReset, format, [=, this] { offerOnlyFitting(*format, *model_); });
    run_->setObjectName("runLab");
    export_->setObjectName("exportLab");
    export_->setEnabled(false);

    auto* const controls = new QHBoxLayout;
    controls->addWidget(run_);
    controls->addWidget(status_, 1);
    controls->addWidget(formatLabel);
    controls->addWidget(format);
    controls->addWidget(export_);
    auto* const charts = new QHBoxLayout;
    charts->addWidget(new KernelChart(*model_), 2);
    charts->addWidget(updates_, 3);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(8, 4, 8, 8);
    column->addLayout(controls);
    column->addWidget(tableOf(*model_), 6);
    column->addLayout(charts, 5);

    connect(run_, &QPushButton::clicked, this, [this] { running_ ? solver_.cancel() : start(); });
    connect(export_, &QPushButton::clicked, this, &LabPanel::exportCsv);
    connect(format, &QComboBox::activated, this, [this](int index) {
        SolveOptions options = solver_.options();
        options.format = productFormats[index].id;
        solver_.setOptions(options);
    });
    connect(&solver, &Solver::comparing, this,
            [this](const QString& activity) { status_->setText(tr("Now %1…").arg(activity)); });
    connect(&solver, &Solver::compared, this, &LabPanel::finish);
    const auto outdate = [this] {
        if (std::exchange(current_, false) && !running_)
            status_->setText(tr("These figures are from before the last change."));
    };
    connect(&document, &Document::changed, this, outdate);
    connect(&solver, &Solver::deviceChoiceChanged, this, outdate);
    connect(&document, &Document::replaced, this, [this] {
        current_ = false;
        display({});
        status_->setText(tr("Run times every kernel on this matrix."));
    });
}

void LabPanel::refresh() {
    if (!running_ && !current_)
        start();
}

void LabPanel::start() {
    if (!document_.snapshot())
        return;
    running_ = current_ = true;
    run_->setText(tr("&Stop"));
    status_->setText(tr("Waiting for the solve…"));
    solver_.compareKernels();
}

void LabPanel::finish(const std::optional<Comparison>& comparison, const QString& failure) {
    running_ = false;
    run_->setText(tr("&Run"));
    if (!comparison || !current_) {
        status_->setText(tr("Not finished: %1.").arg(current_ ? failure : tr("the matrix has changed")));
        current_ = false;
        return;
    }
    display(*comparison);
    status_->setText(tr("Each result was checked on the CPU. A large copy runs at %1.")
                         .arg(QString::fromStdString(formatSpeed(comparison->copySpeed))));
}

void LabPanel::display(const Comparison& comparison) {
    comparison_ = comparison;
    model_->show(comparison.kernels);
    updates_->display(comparison);
    export_->setEnabled(!comparison.kernels.empty());
}

void LabPanel::exportCsv() {
    auto* const dialog = new QFileDialog(this, tr("Export the table"), "kernels.csv", tr("CSV (*.csv)"));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("csv");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) {
        try {
            writeFile(QFile::encodeName(path).toStdString(), kernelsAsCsv(comparison_));
            status_->setText(tr("Saved %1").arg(path));
        } catch (const InputError& error) {
            status_->setText(error.what());
        }
    });
    dialog->open();
}

} // namespace nonzero::ui
