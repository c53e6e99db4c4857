#include "ui/formula/formula_panel.hpp"

#include "ui/formula/formula_editor.hpp"
#include "ui/formula/parameter_slider.hpp"
#include "ui/theme/labels.hpp"

#include <QDir>
#include <QMenu>
#include <QScrollArea>
#include <QShortcut>

namespace nonzero::ui {
namespace {

QString exampleText(const QString& file) {
    QFile example(":/examples/" + file);
    return example.open(QFile::ReadOnly) ? QString::fromUtf8(example.readAll()) : QString();
}

} // namespace

FormulaPanel::FormulaPanel(Document& document)
    : document_(document), editor_(new FormulaEditor), sliders_(new QFormLayout),
      store_(new QPushButton(tr("Store as a matrix"))) {
    auto* const apply = new QPushButton(tr("Apply"));
    auto* const verdict = plainLabel();
    apply->setObjectName("applyFormula");
    apply->setToolTip(tr("Open this text as the operator (Ctrl+Enter)"));
    store_->setObjectName("store");
    store_->setToolTip(tr("Compute all entries once, so that they can be edited"));
    store_->setEnabled(false);
    verdict->setObjectName("verdict");
    verdict->setWordWrap(true);
    auto* const scroll = new QScrollArea;
    scroll->setWidget(new QWidget);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->widget()->setLayout(sliders_);
    sliders_->setContentsMargins(0, 0, 0, 0);
    auto* const buttons = new QHBoxLayout;
    for (QPushButton* button : {apply, examplesButton(), store_})
        buttons->addWidget(button);
    auto* const side = new QVBoxLayout;
    side->addWidget(scroll, 1);
    side->addWidget(verdict);
    side->addLayout(buttons);
    auto* const row = new QHBoxLayout(this);
    row->setContentsMargins(8, 0, 8, 4);
    row->addWidget(editor_, 2);
    row->addLayout(side, 1);
    setFocusProxy(editor_);

    connect(editor_, &FormulaEditor::checked, verdict, [verdict](const QString& text, bool sound) {
        verdict->setText(text);
        setTone(*verdict, sound ? Tone::muted : Tone::bad);
    });
    connect(apply, &QPushButton::clicked, this, [this] { emit applied(editor_->toPlainText(), true); });
    auto* const keys = new QShortcut(tr("Ctrl+Return"), this, apply, &QPushButton::click);
    keys->setContext(Qt::WidgetWithChildrenShortcut);
    connect(store_, &QPushButton::clicked, this, [this] { document_.apply(Edit::ofText(Verb::store, "")); });
    connect(&document, &Document::replaced, this, &FormulaPanel::makeSliders);
    connect(&document, &Document::changed, this, &FormulaPanel::follow);
    editor_->replaceText(exampleText("shifting-band.formula"));
    connect(editor_, &FormulaEditor::typed, this, [=, this] {
        document_.setDraft(editor_->typedIn() ? editor_->toPlainText() : QString());
        scroll->setEnabled(!editor_->typedIn()); // the text would not follow a slider
    });
}

QPushButton* FormulaPanel::examplesButton() {
    auto* const button = new QPushButton(tr("Examples"));
    button->setMenu(new QMenu(button));
    button->menu()->setObjectName("examples");
    for (const QString& file : QDir(":/examples").entryList()) {
        const QString title = QFileInfo(file).baseName().replace('-', ' ');
        button->menu()->addAction(title.first(1).toUpper() + title.sliced(1), this,
                                  [=, this] { emit applied(exampleText(file), false); });
    }
    return button;
}

void FormulaPanel::makeSliders() {
    while (sliders_->rowCount() > 0)
        sliders_->removeRow(0);
    const ComputedPointer formula = document_.loaded().snapshot->formula();
    const QString draft = document_.draft();
    editor_->replaceText(formula ? QString::fromStdString(formula->text())
                                 : exampleText("shifting-band.formula"));
    if (!draft.isEmpty())
        editor_->setPlainText(draft);
    if (!formula)
        return;
    const auto& parameters = formula->definition().parameters;
    for (std::size_t number = 0; number < parameters.size(); ++number) {
        QWidget* const control =
            parameters[number].sizes
                ? static_cast<QWidget*>(plainLabel(tr("sets the size; change it in the text"), Tone::muted))
                : new ParameterSlider(document_, number);
        sliders_->addRow(plainLabel(QString::fromStdString(parameters[number].name)), control);
    }
}

void FormulaPanel::follow() {
    const ComputedPointer formula = document_.snapshot()->formula();
    store_->setEnabled(formula != nullptr);
    if (formula && !editor_->typedIn())
        editor_->replaceText(QString::fromStdString(formula->text()));
}

} // namespace nonzero::ui
