#include "ui/ranks/ranks_panel.hpp"

#include <QHeaderView>
#include <QTableView>
#include <QVBoxLayout>

namespace nonzero::ui {

RanksPanel::RanksPanel(View& view, const Solver& solver)
    : document_(view.document()), solver_(solver), which_(new QComboBox), model_(new StandingsModel(this)) {
    which_->setObjectName("whichRanks");
    which_->setAccessibleName(tr("Which nodes"));
    which_->addItems({tr("Highest ranks"), tr("Moved most by the last edit")});
    auto* const table = new QTableView;
    table->setObjectName("ranks");
    table->setModel(model_);
    table->setFrameShape(QFrame::NoFrame);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table->horizontalHeader()->setSectionResizeMode(StandingsModel::node, QHeaderView::Stretch);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(4, 0, 4, 0);
    column->setSpacing(4);
    column->addWidget(which_);
    column->addWidget(table, 1);

    connect(which_, &QComboBox::currentIndexChanged, this, &RanksPanel::list);
    for (const auto signal : {&QTableView::clicked, &QTableView::activated})
        connect(table, signal, &view, [this, &view](const QModelIndex& index) {
            view.goToRow(model_->lines()[index.row()].standing.node);
        });
    const auto forget = [this] {
        shown_ = earlier_ = nullptr;
        list();
    };
    connect(&document_, &Document::replaced, this, forget);
    connect(&solver, &Solver::failed, this, forget);
    connect(&solver, &Solver::optionsChanged, this, forget);
    connect(&solver, &Solver::answered, this, [this](const SolvedPointer& solved) {
        if (!solved->answer.ranked || !solved->answer.x || solved->answer.report.status == Status::cancelled)
            return;
        earlier_ = std::exchange(shown_, solved);
        list();
    });
}

void RanksPanel::list() {
    constexpr Index listed = 100;
    lister_.drop();
    if (!shown_)
        return model_->show({});
    const auto work = [now = shown_, before = earlier_ ? earlier_ : shown_,
                       movers = which_->currentIndex() == 1, noise = solver_.options().rtol,
                       base = document_.loaded().base](Progress&) {
        const Dense& ranks = *now->answer.x;
        std::vector<StandingsModel::Line> lines;
        for (const Standing& each : movers ? moversOf(ranks, *before->answer.x, listed, noise)
                                           : leadersOf(ranks, *before->answer.x, listed))
            lines.push_back({each, QString::fromStdString(idOf(*now->answer.system, each.node, base))});
        return lines;
    };
    lister_.start(
        work, [this](std::future<std::vector<StandingsModel::Line>> lines) { model_->show(lines.get()); });
}

} // namespace nonzero::ui
