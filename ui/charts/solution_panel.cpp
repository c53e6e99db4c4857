#include "ui/charts/solution_panel.hpp"

#include "ui/charts/grid_chart.hpp"
#include "ui/charts/solution_chart.hpp"
#include "ui/theme/fields.hpp"

#include <ranges>

namespace nonzero::ui {
namespace {

enum class Quantity : std::uint8_t { x, change, residual, nullVector };

constexpr auto quantities =
    std::to_array<Choice<Quantity>>({{Quantity::x, "x", "x"},
                                     {Quantity::change, "change in x", "Change"},
                                     {Quantity::residual, "b − A x", "Residual"},
                                     {Quantity::nullVector, "near-null vector", "Near-null"}});

/// For x as a line this costs nothing.
Field fieldOf(Quantity quantity, const SolvedPointer& solved, const SolvedPointer& earlier,
              const std::shared_ptr<const Dense>& offered, Progress& progress) {
    Field field;
    field.name = rowOf(quantities, quantity).name;
    field.indexName =
        quantity == Quantity::residual ? SolutionPanel::tr("row") : SolutionPanel::tr("unknown");
    if (quantity == Quantity::nullVector)
        return Field::of(field.name, offered);
    if (!solved)
        field.whyNone = SolutionPanel::tr("There is no x yet");
    else if (quantity == Quantity::change && !earlier)
        field.whyNone = SolutionPanel::tr("The change in x shows after the next edit");
    else if (quantity == Quantity::residual && solved->answer.ranked)
        field.whyNone = SolutionPanel::tr("Ranks have no residual by row");
    if (!field.whyNone.isEmpty())
        return field;
    const Answer& answer = solved->answer;
    if (answer.ranked) {
        field.name.replace("x", SolutionPanel::tr("rank"));
        field.indexName = SolutionPanel::tr("node");
    }
    if (quantity == Quantity::x) {
        field.values = answer.x;
        field.parts = {solved, &solved->parts};
        if (earlier && earlier->answer.report.succeeded())
            field.earlier = {earlier, &earlier->parts};
        return field;
    }
    field.values = std::make_shared<const Dense>(quantity == Quantity::change
                                                     ? changeBetween(*earlier->answer.x, *answer.x)
                                                     : residualsOf(*answer.system, *answer.x, progress));
    field.parts = std::make_shared<const std::vector<Envelope>>(Envelope::partsOf(field.values));
    field.largest = std::ranges::max(std::views::iota(0, field.values->shape.rows), {},
                                     [&](Index i) { return squaredMagnitude((*field.values)[i]); });
    if (squaredMagnitude((*field.values)[*field.largest]) == 0)
        field.largest.reset();
    if (quantity == Quantity::change && !earlier->answer.report.succeeded())
        field.indexName = SolutionPanel::tr("%1 (unsolved before)").arg(field.indexName);
    return field;
}

} // namespace

SolutionPanel::SolutionPanel(View& view, const Solver& solver)
    : view_(view), quantity_(comboOf("quantity", quantities)), form_(new QComboBox), gridText_(new QLineEdit),
      depth_(new QSpinBox), line_(new SolutionChart), charts_{line_, new GridChart} {
    form_->setObjectName("form");
    form_->addItems({tr("Line"), tr("Image")});
    gridText_->setObjectName("grid");
    gridText_->setPlaceholderText(tr("grid"));
    gridText_->setToolTip(tr("The nodes along x, y and z, of which x runs fastest"));
    depth_->setObjectName("depth");
    depth_->setPrefix("z = ");
    auto* const row = new QHBoxLayout;
    row->setContentsMargins(8, 0, 8, 2);
    row->setSpacing(6);
    for (QWidget* control : std::initializer_list<QWidget*>{quantity_, form_, gridText_, depth_})
        row->addWidget(control);
    row->addStretch();
    auto* const stack = new QStackedWidget;
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addLayout(row);
    column->addWidget(stack, 1);
    for (FieldChart* chart : charts_) {
        stack->addWidget(chart);
        connect(chart, &FieldChart::picked, &view, &View::goToRow);
        connect(&view.document(), &Document::indexBaseChanged, chart,
                [chart, &view] { chart->setIndexBase(view.document().indexBase()); });
    }
    setGrid(std::nullopt);

    connect(quantity_, &QComboBox::currentIndexChanged, this, &SolutionPanel::prepare);
    connect(depth_, &QSpinBox::valueChanged, this, &SolutionPanel::prepare);
    connect(gridText_, &QLineEdit::editingFinished, this, &SolutionPanel::takeTypedGrid);
    connect(form_, &QComboBox::currentIndexChanged, this, [=, this](int form) {
        stack->setCurrentIndex(form);
        setGrid(grid_);
    });
    connect(&view.document(), &Document::replaced, this, [this] {
        shown_ = earlier_ = nullptr;
        preparer_.drop();
        if (quantities[quantity_->currentIndex()].id == Quantity::change) // there is none yet
            quantity_->setCurrentIndex(0);
        const auto grid = guessGrid(*view_.document().snapshot());
        const auto formula = view_.document().snapshot()->formula();
        if (!grid || (formula && !formula->definition().solution.program.empty()))
            form_->setCurrentIndex(grid ? 1 : 0);
        setGrid(grid);
        line_->showAll();
        if (const auto& kept = view_.document().loaded().workspace.view; kept.contains("solution"))
            restore(QString::fromStdString(kept.at("solution")).split(';'));
    });
    followSolver(solver);
    followFindings();
}

/// A near-null vector is one matrix's, so it goes with the next edit.
void SolutionPanel::followFindings() {
    const auto offer = [this](const std::shared_ptr<const Dense>& vector) {
        constexpr int last = static_cast<int>(Quantity::nullVector);
        offered_ = vector;
        if (!vector && quantity_->currentIndex() == last)
            quantity_->setCurrentIndex(0);
        quantity_->removeItem(last);
        if (vector) {
            quantity_->addItem(quantities[last].title);
            quantity_->setCurrentIndex(last);
        }
    };
    offer(nullptr);
    connect(&view_, &View::nullVectorOffered, this, offer);
    connect(&view_.document(), &Document::changed, this, [=] { offer(nullptr); });
}

void SolutionPanel::followSolver(const Solver& solver) {
    connect(&solver, &Solver::progressed, this, [this](const SolveProgress& progress) {
        if (progress.sinceStart.seconds() > 0.2)
            setTrusted(false);
    });
    connect(&solver, &Solver::failed, this, [this] { setTrusted(false); });
    connect(&solver, &Solver::answered, this, [this, &solver](const SolvedPointer& solved) {
        setTrusted(solved == solver.solved() && solved->answer.report.succeeded());
        if (solved != solver.solved())
            return;
        // A whole drag is one edit, so its change is from where it began.
        const int drag = view_.document().lastDrag();
        const bool sameDrag = shown_ && std::exchange(dragShown_, drag) == drag && drag > 0;
        if (!shown_ || shown_->answer.ranked != solved->answer.ranked)
            earlier_ = nullptr;
        else if (!sameDrag && shown_->answer.system != solved->answer.system)
            earlier_ = shown_;
        shown_ = solved;
        prepare();
    });
}

void SolutionPanel::restore(const QStringList& settings) {
    quantity_->setCurrentText(settings.value(0));
    form_->setCurrentText(settings.value(1));
    gridText_->setText(settings.value(2));
    takeTypedGrid();
    depth_->setValue(settings.value(3).toInt());
}

void SolutionPanel::showAsImage() {
    form_->setCurrentIndex(1);
}

void SolutionPanel::setGrid(std::optional<Grid> grid) {
    const bool image = form_->currentIndex() == 1;
    const bool another = std::exchange(grid_, grid) != grid;
    const Index depth = grid ? grid->depth : 1;
    gridText_->setText(grid ? QString::fromStdString(formatGrid(*grid)) : QString());
    gridText_->setVisible(image);
    depth_->setVisible(image && depth > 1);
    if (const QSignalBlocker quietly(depth_); another) {
        depth_->setRange(1, depth);
        depth_->setValue(depth / 2 + 1);
    }
    prepare();
}

void SolutionPanel::takeTypedGrid() {
    const Document& document = view_.document();
    try {
        if (document.snapshot() && !gridText_->text().isEmpty())
            setGrid(parseGrid(gridText_->text().toStdString(), document.snapshot()->shape().columns));
    } catch (const InputError& error) {
        emit view_.document().refused(error.what());
    }
}

/// A field that is under way is finished first, so that a long drag still shows some.
void SolutionPanel::prepare() {
    constexpr Index mostDots = 400;
    view_.note("solution", QStringList{quantity_->currentText(), form_->currentText(), gridText_->text(),
                                       QString::number(depth_->value())}
                               .join(';'));
    outdated_ = preparer_.busy();
    if (outdated_)
        return;
    const Quantity quantity = quantities[quantity_->currentIndex()].id;
    const auto work = [quantity, offered = offered_, solved = shown_, earlier = earlier_,
                       grid = form_->currentIndex() == 1 ? grid_ : std::nullopt,
                       z = depth_->value() - 1](Progress& progress) {
        Field field = fieldOf(quantity, solved, earlier, offered, progress);
        if (grid && field.values && field.values->shape.rows == grid->indexAt(0, 0, grid->depth)) {
            field.grid = *grid;
            field.slice = sliceOf(*field.values, *grid, z, mostDots);
        }
        return sharedAndFreedAside(std::move(field));
    };
    if ((!shown_ && !offered_) || (quantity == Quantity::x && form_->currentIndex() == 0))
        return display(work(Progress::unwatched()));
    preparer_.start(work, [this](std::future<std::shared_ptr<const Field>> field) {
        display(field.get());
        if (outdated_)
            prepare();
    });
}

void SolutionPanel::display(const std::shared_ptr<const Field>& field) {
    for (FieldChart* chart : charts_)
        chart->display(field);
}

void SolutionPanel::setTrusted(bool trusted) {
    for (FieldChart* chart : charts_)
        chart->setTrusted(trusted);
}

} // namespace nonzero::ui
