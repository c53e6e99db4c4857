#include "ui/pattern/pattern_tools.hpp"

#include "core/io/edit_line.hpp"
#include "ui/theme/fields.hpp"

#include <QLineEdit>
#include <QRegularExpression>

namespace nonzero::ui {

PatternTools::PatternTools(View& view) : view_(view), goTo_(new QLineEdit) {
    QComboBox* const colouring = comboOf("colouring", colourings);
    QComboBox* const order = comboOf("order", orders);
    goTo_->setObjectName("goTo");
    goTo_->setPlaceholderText(tr("row, column"));
    goTo_->setFixedWidth(fontMetrics().horizontalAdvance("00000000, 00000000"));
    auto* const row = new QHBoxLayout(this);
    row->setContentsMargins(6, 0, 6, 0);
    row->addStretch();
    addFields(*row, {{tr("Colo&ur"), colouring}, {tr("Or&der"), order}, {tr("&Go to"), goTo_}});
    setEnabled(false);

    connect(colouring, &QComboBox::activated, this,
            [this](int index) { view_.setColouring(colourings[index].id); });
    connect(order, &QComboBox::activated, this, [this](int index) { view_.chooseOrder(orders[index].id); });
    connect(&view.document(), &Document::replaced, goTo_, &QLineEdit::clear);
    connect(goTo_, &QLineEdit::returnPressed, this, &PatternTools::goToTyped);
    connect(&view, &View::sceneChanged, this,
            [=, this] { colouring->setCurrentText(rowOf(colourings, view_.colouring()).title); });
    connect(&view, &View::orderChanged, this, [=, this] {
        setEnabled(true);
        order->setCurrentText(rowOf(orders, view_.ordering().order).title);
        order->setEnabled(view_.document().snapshot()->shape().square());
    });
}

void PatternTools::focusGoTo() {
    goTo_->setFocus();
    goTo_->selectAll();
}

void PatternTools::goToTyped() {
    const QStringList words = goTo_->text().split(QRegularExpression("[ ,;()]+"), Qt::SkipEmptyParts);
    const auto indexOf = [&](const QString& word) {
        return parseRange(word.toStdString(), view_.document().indexBase()).begin;
    };
    try {
        if (words.isEmpty() || words.size() > 2)
            throw InputError("type a row, or a row and a column, with no marks between their thousands");
        view_.goTo({indexOf(words.front()), indexOf(words.back())});
        emit arrived();
    } catch (const InputError& error) {
        emit view_.document().refused(error.what());
    }
}

} // namespace nonzero::ui
