#include "ui/facts/facts_panel.hpp"

#include "core/base/numbers.hpp"
#include "ui/theme/labels.hpp"

#include <QVBoxLayout>

namespace nonzero::ui {

FactsPanel::FactsPanel(const Document& document, Examiner& examiner)
    : document_(document), examiner_(examiner), variable_(new QComboBox), format_(plainLabel()),
      overrides_(new QToolButton), table_(new QGridLayout), estimate_(new QToolButton),
      lengths_(new HistogramStrip(tr("row lengths"), lengthsLabel, HistogramStrip::Naming::range)),
      magnitudes_(new HistogramStrip(tr("magnitudes"), magnitudesLabel, HistogramStrip::Naming::lowerEdge)) {
    estimate_->setObjectName("estimate");
    estimate_->setText(tr("Estimate the condition"));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    variable_->setObjectName("variable");
    variable_->setAccessibleName(tr("Which matrix of the file"));
    variable_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    format_->setObjectName("origin");
    format_->setWordWrap(true);
    overrides_->setObjectName("overrides");
    overrides_->setText(tr("Read differently…"));
    setWidget(new QWidget);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    table_->setHorizontalSpacing(12);
    table_->setVerticalSpacing(0);
    table_->setColumnStretch(1, 1);
    auto* const column = new QVBoxLayout(widget());
    column->setContentsMargins(8, 0, 8, 4);
    column->setSpacing(4);
    column->addWidget(variable_);
    column->addWidget(format_);
    column->addLayout(table_);
    for (QWidget* part : std::initializer_list<QWidget*>{estimate_, lengths_, magnitudes_, overrides_}) {
        column->addWidget(part);
        part->hide();
    }
    column->addStretch(1);
    variable_->hide();

    connect(&document, &Document::replaced, this, &FactsPanel::showOrigin);
    connect(overrides_, &QToolButton::clicked, this, &FactsPanel::overridesWanted);
    connect(variable_, &QComboBox::textActivated, this, [this](const QString& name) {
        variable_->setCurrentText(document_.loaded().variable); // until the other has opened
        if (name != document_.loaded().variable)
            emit variableChosen(name);
    });

    connect(estimate_, &QToolButton::clicked, &examiner, &Examiner::estimate);
    connect(&examiner, &Examiner::changed, this, &FactsPanel::follow);
    connect(&examiner, &Examiner::failed, this, [this](const QString& message) {
        display(document_.loaded().facts, {{"Not examined", message.toStdString()}});
    });
}

void FactsPanel::showOrigin() {
    const Loaded& loaded = document_.loaded();
    variable_->clear();
    variable_->addItems(loaded.variables);
    variable_->setCurrentText(loaded.variable);
    variable_->setVisible(loaded.variables.size() > 1);
    overrides_->setVisible(loaded.stamp.exists());
    QString origin = loaded.format;
    if (const Labels& labels = loaded.snapshot->labels())
        origin += ": " + fontMetrics().elidedText(QString::fromStdString(listSome(*labels, 3)),
                                                  Qt::ElideMiddle, 200);
    format_->setText(origin);
    display(loaded.facts, {});
    for (QWidget* part : std::initializer_list<QWidget*>{estimate_, lengths_, magnitudes_})
        part->hide();
}

void FactsPanel::follow() {
    const auto& result = examiner_.result();
    if (!result) {
        if (!document_.snapshot()->sharesMatrix(*document_.loaded().snapshot))
            for (const auto& line : lines_)
                setTone(*line.second, Tone::muted);
        return;
    }
    display(result->facts, describeExamination(*result));
    estimate_->setVisible(!result->estimates && result->facts.rows.largest > 0);
    lengths_->display(result->lengths);
    magnitudes_->display(result->magnitudes);
}

void FactsPanel::display(const Facts& facts, const std::vector<FactLine>& more) {
    emit analysed(facts.rows);
    auto shown = describeSize(*document_.snapshot());
    std::ranges::move(describeFacts(facts), std::back_inserter(shown));
    shown.insert(shown.end(), more.begin(), more.end());
    for (auto row = static_cast<int>(lines_.size()); row < std::ssize(shown); ++row) {
        const auto [label, value] = lines_.emplace_back(plainLabel({}, Tone::muted), plainLabel());
        label->setAlignment(Qt::AlignTop);
        value->setAlignment(Qt::AlignTop);
        value->setWordWrap(true);
        value->setTextInteractionFlags(Qt::TextSelectableByMouse);
        table_->addWidget(label, row, 0);
        table_->addWidget(value, row, 1);
    }
    for (std::size_t k = 0; k < lines_.size(); ++k) {
        const auto [label, value] = lines_[k];
        label->setVisible(k < shown.size());
        value->setVisible(k < shown.size());
        if (k >= shown.size())
            continue;
        const auto& [name, text] = shown[k];
        label->setText(QString::fromStdString(name));
        value->setText(QString::fromStdString(text));
        setTone(*value, Tone::plain);
    }
}

} // namespace nonzero::ui
