#include "ui/solve/solve_panel.hpp"

#include "core/base/numbers.hpp"
#include "core/base/units.hpp"
#include "core/matrix/right_hand_sides.hpp"
#include "ui/theme/fields.hpp"

#include <QComboBox>
#include <QFileInfo>
#include <QGridLayout>
#include <QLineEdit>
#include <QScrollArea>
#include <QTextDocument>

#include <ranges>

namespace nonzero::ui {

SolvePanel::SolvePanel(Document& document, Solver& solver, const Examiner& examiner)
    : document_(document), solver_(solver), method_(comboOf("method", methods)),
      preconditioning_(comboOf("preconditioner", preconditionings)), rightHandSide_(new QComboBox),
      tolerance_(new QLineEdit(QString::number(solver.options().rtol))), damping_(new QLineEdit("0")),
      status_(yieldingLabel("status")), details_(plainLabel()) {
    rightHandSide_->setObjectName("rightHandSide");
    rightHandSide_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    tolerance_->setObjectName("tolerance");
    damping_->setObjectName("damping");
    method_->addItem(tr("PageRank"));
    QFont strong = status_->font();
    strong.setWeight(QFont::DemiBold);
    strong.setPointSizeF(1.15 * strong.pointSizeF());
    status_->setFont(strong);
    details_->setObjectName("details");
    details_->setWordWrap(true);
    details_->setAlignment(Qt::AlignTop);
    details_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* const scroll = new QScrollArea; // so that a long story does not move the charts
    scroll->setWidget(makeStory(examiner));
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    scroll->setMinimumHeight(2 * fontMetrics().lineSpacing() + 2);

    auto* const grid = new QGridLayout(this);
    grid->setContentsMargins(8, 0, 8, 4);
    grid->setVerticalSpacing(4);
    int place = 0;
    for (const auto& [text, field] :
         std::initializer_list<std::pair<QString, QWidget*>>{{tr("&Method"), method_},
                                                             {tr("&Precond."), preconditioning_},
                                                             {tr("&b"), rightHandSide_},
                                                             {tr("&Tolerance"), tolerance_}}) {
        auto* const label = plainLabel(text, Tone::muted);
        label->setBuddy(field);
        grid->addWidget(label, place / 4, place % 4);
        grid->addWidget(field, place / 4, place % 4 + 1);
        grid->setColumnStretch(place % 4 + 1, 1);
        place += 2;
        if (field == preconditioning_)
            preconditioningLabel_ = label;
    }
    grid->addWidget(damping_, 0, 3);
    setTabOrder(preconditioning_, damping_);
    showOptions(solver.options());
    connect(&solver, &Solver::optionsChanged, this, [this] { showOptions(solver_.options()); });
    grid->addWidget(status_, 2, 0, 1, 4);
    grid->addWidget(scroll, 3, 0, 1, 4);
    grid->setRowStretch(3, 1);

    connect(method_, &QComboBox::activated, this, &SolvePanel::sendOptions);
    connect(preconditioning_, &QComboBox::activated, this, &SolvePanel::sendOptions);
    connect(tolerance_, &QLineEdit::editingFinished, this, &SolvePanel::sendOptions);
    connect(damping_, &QLineEdit::editingFinished, this, &SolvePanel::sendOptions);
    connect(rightHandSide_, &QComboBox::activated, this, [this](int index) {
        const auto rules = rightHandSideRules();
        if (index < std::ssize(rules))
            document_.chooseRightHandSide(rules[index].name);
        else if (index == rightHandSide_->count() - 1)
            emit rightHandSideFileWanted();
        showRightHandSide();
    });
    connect(&document, &Document::changed, this, &SolvePanel::showRightHandSide);
    connect(&document, &Document::replaced, this, [this] { showOutcome({}, true, {}); });
    connect(&solver, &Solver::progressed, this, [this](const SolveProgress& progress) {
        if (progress.sinceStart.seconds() < 0.1 && !status_->text().isEmpty())
            return; // the answer may be about to come
        showOutcome(tr("Solving…"), true, QString::fromStdString(progress.activity));
        setTone(*status_, Tone::muted);
        if (!progress.residuals.empty())
            details_->setText(
                tr("%1, iteration %2, down to %3")
                    .arg(details_->text(),
                         QString::fromStdString(formatCount(std::ssize(progress.residuals) - 1)),
                         QString::number(progress.residuals.back(), 'e', 1)));
    });
    connect(&solver, &Solver::answered, this, [this](const SolvedPointer& solved) {
        if (solved->answer.x)
            showReport(solved->answer);
        else if (!solver_.busy())
            showOutcome(tr("Cancelled"), false, {});
    });
    connect(&solver, &Solver::failed, this,
            [this](const QString& message) { showOutcome(tr("Not solved"), false, message); });
}

/// The details, and above them, after a failed solve, its likeliest cause.
QWidget* SolvePanel::makeStory(const Examiner& examiner) {
    auto* const story = new QWidget;
    auto* const cause = new Link;
    cause->setObjectName("cause");
    cause->hide();
    auto* const column = new QVBoxLayout(story);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(2);
    column->addWidget(cause);
    column->addWidget(details_, 1);
    const auto follow = [=, this, &examiner] {
        const auto& result = examiner.result();
        const SolvedPointer& solved = solver_.solved();
        const bool failed = solved && !solver_.busy() && !solved->answer.ranked &&
                            !solved->answer.report.succeeded() &&
                            solved->answer.report.status != Status::cancelled;
        cause->setVisible(failed && result && !result->findings.empty() && !result->findings[0].harmless);
        if (!cause->isHidden())
            cause->setSentence(QString::fromStdString(result->findings[0].sentence), Tone::bad);
    };
    connect(&examiner, &Examiner::changed, cause, follow);
    connect(&solver_, &Solver::busyChanged, cause, follow);
    connect(cause, &QLabel::linkActivated, this,
            [this, &examiner] { emit causeChosen(examiner.result()->findings.at(0)); });
    return story;
}

void SolvePanel::sendOptions() {
    SolveOptions options = solver_.options();
    std::optional<double> rankDamping = solver_.rankDamping();
    const std::string typed = damping_->text().trimmed().toStdString();
    try {
        if (method_->currentIndex() == std::ssize(methods)) {
            rankDamping = rankDamping ? parseRankDamping(typed) : RankOptions().damping;
        } else {
            const Method before = std::exchange(options.method, methods[method_->currentIndex()].id);
            const bool sameField = !std::exchange(rankDamping, std::nullopt) && before == options.method;
            const bool damped = options.method == Method::lsmr;
            options.preconditioning = damped || isSplitting(options.method)
                                          ? Preconditioning::automatic
                                          : preconditionings[preconditioning_->currentIndex()].id;
            options.damping = damped && sameField ? parseDamping(typed) : 0;
            if (options.method == Method::sor && sameField)
                options.omega = parseOmega(typed);
        }
        options.rtol = parseTolerance(tolerance_->text().trimmed().toStdString());
    } catch (const InputError& error) {
        emit document_.refused(error.what());
    }
    if (options != solver_.options() || rankDamping != solver_.rankDamping())
        solver_.setOptions(options, rankDamping);
    else
        showOptions(options);
}

/// LSMR and PageRank have a damping in place of a preconditioner, and SOR has ω.
void SolvePanel::showOptions(const SolveOptions& options) {
    const Method method = options.method;
    const std::optional<double> ranking = solver_.rankDamping();
    method_->setCurrentText(ranking ? tr("PageRank") : rowOf(methods, method).title);
    preconditioning_->setCurrentText(rowOf(preconditionings, options.preconditioning).title);
    tolerance_->setText(QString::fromStdString(formatScalar(options.rtol)));
    const bool relaxed = method == Method::sor && !ranking;
    damping_->setText(
        QString::fromStdString(formatScalar(ranking.value_or(relaxed ? options.omega : options.damping))));
    const QString meaning = relaxed ? tr("Between 0 and 2; 1 is Gauss-Seidel")
                                    : tr("λ, for the x that minimises ‖b − A x‖² + λ²‖x‖²");
    damping_->setToolTip(ranking ? tr("The chance of following a link") : meaning);
    rightHandSide_->setToolTip(ranking ? tr("How likely a jump is to land on each node") : QString());
    const bool damped = method == Method::lsmr || relaxed || ranking;
    preconditioning_->setEnabled(method != Method::direct && !isSplitting(method));
    preconditioning_->setVisible(!damped);
    damping_->setVisible(damped);
    const QString title = relaxed ? tr("Omega") : tr("Dam&ping");
    preconditioningLabel_->setText(damped ? title : tr("&Precond."));
    preconditioningLabel_->setBuddy(damped ? static_cast<QWidget*>(damping_) : preconditioning_);
}

void SolvePanel::showRightHandSide() {
    const std::string& source = document_.snapshot()->rightHandSide().name;
    QStringList items;
    for (const auto& rule : rightHandSideRules())
        items << rule.name;
    const auto* const rule = findNamed(rightHandSideRules(), source);
    const auto current = rule != nullptr ? rule - rightHandSideRules().data() : items.size();
    if (rule == nullptr)
        items << QFileInfo(QFile::decodeName(source.c_str())).fileName();
    rightHandSide_->clear();
    rightHandSide_->addItems(items << tr("From a file…"));
    rightHandSide_->setCurrentIndex(static_cast<int>(current));
}

void SolvePanel::showReport(const Answer& answer) {
    const Report& report = answer.report;
    QString details =
        QString::fromStdString(answer.ranked ? describeRanking(report) : describeOutcome(report)) + ".";
    for (const auto& note : std::views::reverse(report.notes))
        details += " " + QString::fromStdString(note);
    QString status =
        answer.ranked && report.succeeded() ? tr("Ranked") : rowOf(statuses, report.status).title;
    if (report.succeeded())
        status += tr(" in %1").arg(
            QString::fromStdString(formatSeconds(report.setupSeconds + report.solveSeconds)));
    showOutcome(status, report.succeeded(), details);
}

void SolvePanel::showOutcome(const QString& status, bool good, const QString& details) {
    status_->setText(status);
    setTone(*status_, good ? Tone::good : Tone::bad);
    details_->setText(details);
    status_->setToolTip(Qt::convertFromPlainText(details));
}

} // namespace nonzero::ui
