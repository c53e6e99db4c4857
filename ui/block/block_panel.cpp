#include "ui/block/block_panel.hpp"

#include "core/io/edit_line.hpp"
#include "ui/block/block_model.hpp"
#include "ui/block/entries_model.hpp"
#include "ui/block/scale_slider.hpp"
#include "ui/block/typed.hpp"
#include "ui/block/vectors_model.hpp"
#include "ui/theme/fields.hpp"

#include <QCheckBox>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <QStackedWidget>
#include <QTabBar>
#include <QTableView>

namespace nonzero::ui {

BlockPanel::BlockPanel(View& view, const Solver& solver)
    : view_(view), document_(view.document()), model_(new BlockModel(view, this)),
      sheets_(new QStackedWidget), table_(addSheet("table", tr("Values of the selection"), model_)),
      rows_(new QLineEdit), columns_(new QLineEdit), condition_(new QLineEdit), mode_(new QComboBox),
      factor_(new QLineEdit("1")), cutOff_(yieldingLabel("cutOff", Tone::muted)) {
    auto* const entries = new EntriesModel(view, this);
    QTableView* const list = addSheet("entries", tr("Stored entries of the selection"), entries);
    QTableView* const vectors = addSheet("vectors", tr("b and x"), new VectorsModel(view, solver, this));
    list->verticalHeader()->hide();
    for (const QTableView* sheet : {list, vectors})
        sheet->horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance("0") * 27);
    connect(list, &QTableView::doubleClicked, this, [=, this](const QModelIndex& cell) {
        if (!cell.flags().testFlag(Qt::ItemIsEditable))
            view_.goTo(entries->entryAt(cell.row()));
    });
    cutOff_->setContentsMargins(8, 0, 8, 2);
    cutOff_->hide();

    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(2);
    column->addLayout(makeControls());
    column->addLayout(makeTabs(*entries));
    column->addWidget(sheets_, 1);
    column->addWidget(cutOff_);
    setEnabled(false);

    connect(&document_, &Document::replaced, this, [this] {
        setEnabled(true);
        mode_->setCurrentIndex(mode_->findData(QVariant::fromValue(
            document_.loaded().facts.laplacianLike() ? Verb::scaleCouplings : Verb::scale)));
    });
    connect(&document_, &Document::changed, this, [this] {
        const int width =
            fontMetrics().horizontalAdvance(document_.snapshot()->complex() ? "-0.000123456+1.23456e-10i"
                                                                            : "-1.23456e+10") +
            10;
        if (table_->horizontalHeader()->defaultSectionSize() != width)
            table_->horizontalHeader()->setDefaultSectionSize(width);
    });
    connect(model_, &BlockModel::modelReset, this, &BlockPanel::showSelection);
}

QTableView* BlockPanel::addSheet(const char* objectName, const QString& description, SheetModel* model) {
    auto* const table = new QTableView;
    table->setObjectName(objectName);
    table->setAccessibleName(description);
    table->setModel(model);
    table->setFrameShape(QFrame::NoFrame);
    table->setSelectionMode(QAbstractItemView::ContiguousSelection);
    table->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::AnyKeyPressed |
                           QAbstractItemView::EditKeyPressed);
    table->setTabKeyNavigation(false);
    table->setCornerButtonEnabled(false);
    table->setWordWrap(false);
    // A header that is never clicked or resized keeps no record of each row or column.
    for (QHeaderView* header : {table->horizontalHeader(), table->verticalHeader()}) {
        header->setSectionsClickable(false);
        header->setHighlightSections(false);
        header->setSectionResizeMode(QHeaderView::Fixed);
        // With the table's own, it asks each cell of a marked row whether it can be marked.
        header->setSelectionModel(new QItemSelectionModel(model, header));
    }
    table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    sheets_->addWidget(table);
    return table;
}

QLayout* BlockPanel::makeTabs(EntriesModel& entries) {
    auto* const tabs = new QTabBar;
    tabs->setObjectName("sheets");
    tabs->setDrawBase(false);
    for (const QString& title : {tr("Table"), tr("Entries"), tr("b and x")})
        tabs->addTab(title);
    QLabel* const count = yieldingLabel("entryCount", Tone::muted);
    auto* const symmetric = new QCheckBox(tr("&Keep symmetric"));
    symmetric->setObjectName("symmetric");
    symmetric->setToolTip(tr("An edit also changes the mirror image of each entry: to its conjugate, unless "
                             "the matrix is complex symmetric."));
    condition_->setObjectName("condition");
    condition_->setPlaceholderText(tr("such as abs(i - j) > 100, or a < 0"));
    condition_->setToolTip(
        tr("Narrows the selection to the entries that meet this. The row i and the column j count from 1."));
    condition_->setMinimumWidth(fontMetrics().horizontalAdvance("0") * 32);

    connect(tabs, &QTabBar::currentChanged, this, [=, this, &entries](int tab) {
        sheets_->setCurrentIndex(tab);
        count->clear();
        entries.setWatched(tab == 1);
    });
    connect(&view_, &View::entriesPicked, tabs, [tabs] { tabs->setCurrentIndex(1); });
    connect(&entries, &EntriesModel::counted, count, &QLabel::setText);
    connect(symmetric, &QCheckBox::clicked, &view_, &View::keepSymmetric);
    connect(&view_, &View::symmetryChanged, this, [=, this] {
        const Loaded& loaded = document_.loaded();
        symmetric->setText(loaded.facts.complex && loaded.symmetry != Mirror::equal ? tr("&Keep Hermitian")
                                                                                    : tr("&Keep symmetric"));
        symmetric->setChecked(view_.keepsSymmetric());
        symmetric->setEnabled(document_.snapshot()->shape().square());
    });
    connect(condition_, &QLineEdit::editingFinished, this, [=, this] {
        try {
            view_.setCondition(typedFormula(condition_->text()));
            if (!view_.condition().empty())
                tabs->setCurrentIndex(1);
        } catch (const InputError& error) {
            emit document_.refused(error.what());
            if (!condition_->hasFocus())
                showSelection();
        }
    });

    auto* const row = new QHBoxLayout;
    row->setContentsMargins(8, 0, 8, 0);
    row->setSpacing(6);
    row->addWidget(tabs);
    addFields(*row, {{tr("&Where"), condition_}});
    QLabel* const fromOne = plainLabel(tr("i, j from 1"), Tone::muted);
    row->addWidget(fromOne);
    const auto showBase = [=, this] { fromOne->setVisible(document_.indexBase() == 0); };
    connect(&document_, &Document::indexBaseChanged, fromOne, showBase);
    connect(&document_, &Document::replaced, fromOne, showBase);
    fromOne->hide();
    row->addWidget(count, 1);
    row->addWidget(symmetric);
    return row;
}

QTableView& BlockPanel::sheet() const {
    return dynamic_cast<QTableView&>(*sheets_->currentWidget());
}

std::optional<Block> BlockPanel::marked() const {
    const QItemSelection chosen = sheet().selectionModel()->selection();
    if (window()->focusWidget() != &sheet() || chosen.isEmpty())
        return std::nullopt;
    return Block{{chosen[0].top(), chosen[0].bottom() + 1}, {chosen[0].left(), chosen[0].right() + 1}};
}

Target BlockPanel::target() const {
    const auto cells = marked();
    return cells ? dynamic_cast<const SheetModel&>(*sheet().model()).targetOf(*cells)
                 : targetIn(view_, view_.selection());
}

void BlockPanel::finishTyping() {
    if (sheet().isAncestorOf(window()->focusWidget()))
        sheet().setFocus();
}

void BlockPanel::selectAll() {
    if (window()->focusWidget() == &sheet())
        return sheet().selectAll();
    view_.select(view_.everything());
    view_.setCondition("");
}

void BlockPanel::onSheet(const std::function<void(SheetModel&, std::optional<Block>)>& act) {
    try {
        const auto cells = marked();
        act(cells ? dynamic_cast<SheetModel&>(*sheet().model()) : *model_, cells);
    } catch (const InputError& error) {
        emit document_.refused(error.what());
    }
}

void BlockPanel::copy() {
    onSheet([](const SheetModel& model, std::optional<Block> cells) {
        QGuiApplication::clipboard()->setText(
            model.copy(cells.value_or(Block{{0, model.rowCount({})}, {0, model.columnCount({})}})));
    });
}

void BlockPanel::paste() {
    onSheet([](SheetModel& model, std::optional<Block> cells) {
        model.paste(cells.value_or(Block()), QGuiApplication::clipboard()->text());
    });
}

/// A stray Delete in some list must not take the whole selection.
void BlockPanel::remove() {
    onSheet([this](const SheetModel&, std::optional<Block> cells) {
        const bool inList = qobject_cast<QAbstractItemView*>(window()->focusWidget()) != nullptr ||
                            qobject_cast<QTabBar*>(window()->focusWidget()) != nullptr;
        if (!cells && (inList || (view_.selection() == view_.everything() && view_.condition().empty())))
            throw InputError("To remove entries, select them in the pattern or mark them in a sheet.");
        view_.apply(target().edits({.verb = Verb::remove, .block = {}}));
    });
}

void BlockPanel::focusCondition() {
    condition_->setFocus();
    condition_->selectAll();
}

QLayout* BlockPanel::makeControls() {
    auto* const slider = new ScaleSlider;
    slider->setObjectName("slider");
    slider->setMinimumWidth(120);
    rows_->setObjectName("rows");
    columns_->setObjectName("columns");
    for (QLineEdit* range : {rows_, columns_}) {
        range->setToolTip(
            tr("An index or an inclusive range, such as 10:20. In another order, these are places in it."));
        range->setFixedWidth(fontMetrics().horizontalAdvance("00000000:00000000") + 4);
        connect(range, &QLineEdit::editingFinished, this, &BlockPanel::selectTyped);
    }
    mode_->setObjectName("mode");
    for (const Verb verb : {Verb::scaleCouplings, Verb::scaleDiagonal, Verb::scale})
        mode_->addItem(rowOf(verbs, verb).title, QVariant::fromValue(verb));
    mode_->setToolTip(tr("Scaling the couplings also adjusts the diagonal, so that each row keeps its sum."));
    factor_->setObjectName("factor");
    factor_->setFixedWidth(fontMetrics().horizontalAdvance("0.00000") + 8);
    factor_->setToolTip(tr("Type a factor and press Enter."));
    connect(factor_, &QLineEdit::returnPressed, this, &BlockPanel::scaleByTyped);
    connect(slider, &ScaleSlider::dragged, this, [this](double factor) {
        factor_->setText(QString::number(factor));
        view_.drag(scaling(factor));
    });
    connect(slider, &ScaleSlider::dropped, this, [this] {
        factor_->setText("1");
        document_.endDrag();
    });

    auto* const row = new QHBoxLayout;
    row->setContentsMargins(8, 0, 8, 2);
    row->setSpacing(6);
    addFields(
        *row,
        {{tr("&Rows"), rows_}, {tr("&Columns"), columns_}, {tr("Sc&ale"), mode_}, {tr("b&y"), factor_}});
    row->addWidget(slider, 1);
    return row;
}

void BlockPanel::focusRanges() {
    rows_->setFocus();
    rows_->selectAll();
}

void BlockPanel::showSelection() {
    const auto text = [&](Range range) {
        return QString::fromStdString(formatRange(range, document_.indexBase()));
    };
    const Block selection = view_.selection();
    condition_->setText(QString::fromStdString(view_.condition()));
    if (view_.condition() == "i == j")
        mode_->setCurrentIndex(mode_->findData(QVariant::fromValue(Verb::scaleDiagonal)));
    for (const auto& [field, range] : {std::pair(rows_, selection.rows), {columns_, selection.columns}})
        if (field->text() != text(range))
            field->setText(text(range));
    cutOff_->setVisible(model_->shown() != selection);
    cutOff_->setText(tr("The table shows rows %1 and columns %2. The slider scales the whole selection.")
                         .arg(text(model_->shown().rows), text(model_->shown().columns)));

    const QModelIndex first = model_->firstEntry();
    table_->setCurrentIndex(first);
    table_->scrollTo(model_->index(first.row(), model_->columnCount({}) - 1),
                     QAbstractItemView::PositionAtTop);
    table_->scrollTo(model_->index(first.row(), std::max(0, first.column() - 1)),
                     QAbstractItemView::PositionAtTop);
}

void BlockPanel::selectTyped() {
    static const QRegularExpression thousands(",(?=[0-9]{3}\\b)");
    const auto typed = [&](const QLineEdit& field) {
        return parseRange(field.text().remove(' ').remove(thousands).toStdString(), document_.indexBase());
    };
    try {
        view_.select({typed(*rows_), typed(*columns_)});
    } catch (const InputError& error) {
        emit document_.refused(error.what());
        showSelection();
    }
}

void BlockPanel::scaleByTyped() {
    try {
        view_.apply({scaling(typedNumber(factor_->text()))});
        factor_->setText("1");
    } catch (const InputError& error) {
        emit document_.refused(error.what());
    }
    factor_->selectAll();
}

Edit BlockPanel::scaling(Complex factor) const {
    return view_.editOfSelection(mode_->currentData().value<Verb>(), factor);
}

} // namespace nonzero::ui
