#include "ui/window/edit_menu.hpp"

#include "core/io/edit_line.hpp"
#include "core/matrix/adjustments.hpp"
#include "ui/block/typed.hpp"
#include "ui/window/dialogs.hpp"

#include <QMenu>

namespace nonzero::ui {
namespace {

QString tr(const char* text) {
    return QMenu::tr(text);
}

QString shown(const View& view, Index index) {
    return QString::number(index + view.document().indexBase());
}

Index typedIndex(const View& view, const QString& text) {
    const Range range = parseRange(text.trimmed().toStdString(), view.document().indexBase());
    if (range.size() > 1)
        throw InputError("give one index, not a range");
    return range.begin;
}

Edit typedCell(const View& view, Verb verb, const QString& row, const QString& column, const QString& value) {
    Edit edit = Edit::ofCell(verb, typedIndex(view, row), typedIndex(view, column), typedNumber(value));
    requireFitting(edit, view.document().snapshot()->shape());
    return edit;
}

void requireSquare(const View& view) {
    if (!view.document().snapshot()->shape().square())
        throw InputError("pins and stamps need a square matrix");
}

void askToPin(View& view, QWidget& window, const Target& target) {
    requireSquare(view);
    const auto pinnedValue = [&view](const QStringList& typed) {
        const Index unknown = typedIndex(view, typed[0]);
        Complex value = 0;
        if (const auto& done = view.document().snapshot()->rightHandSide().adjustments)
            for (const Adjustments::Pin& pin : done->pins)
                if (pin.unknown == unknown)
                    value = pin.value;
        return textOf(value, Qt::EditRole);
    };
    askForValues(
        window, tr("Pin an unknown"),
        tr("Its equation becomes that value, and its column moves to b, so that a symmetric matrix "
           "stays so. Pin it again to change the value."),
        {{tr("&Unknown"), shown(view, target.corner.row)}, {tr("&Value"), {}}},
        [&view](const QStringList& typed) {
            view.apply({typedCell(view, Verb::pin, typed[0], typed[0], typed[1])});
        },
        pinnedValue);
}

void askToStamp(View& view, QWidget& window, const Target& target) {
    requireSquare(view);
    const auto cancelling = [&view](const QStringList& typed) {
        const Snapshot& system = *view.document().snapshot();
        const Index from = typedIndex(view, typed[0]);
        const Index to = typedIndex(view, typed[1]);
        const bool apart = from != to && std::max(from, to) < system.shape().rows;
        return textOf(apart ? system.entry(from, to).value_or(1) : Complex(1), Qt::EditRole);
    };
    askForValues(
        window, tr("Stamp a conductance"),
        tr("It is added to both nodes' diagonals, and taken from their couplings. Where a line joins them, "
           "the value that is offered takes it out."),
        {{tr("&From node"), shown(view, target.corner.row)},
         {tr("&To node"), shown(view, target.corner.column)},
         {tr("Con&ductance"), {}}},
        [&view](const QStringList& typed) {
            view.apply({typedCell(view, Verb::stamp, typed[0], typed[1], typed[2])});
        },
        cancelling);
}

void askForFormula(View& view, QWidget& window, const Target& target) {
    const bool complex = view.document().snapshot()->complex();
    askForValues(
        window, tr("Apply a formula"),
        tr("To %1. It knows the row i and the column j, from 1, and the entry as a, or as re, im and mag. "
           "A comma parts a real from an imaginary part.")
            .arg(target.description),
        {{tr("&Formula"), complex ? "re, im" : "a"}}, [=, &view](const QStringList& typed) {
            const Edit operation = Edit::ofText(Verb::formula, typedFormula(typed[0]));
            const Formula checked(operation.text, complex);
            view.apply(target.edits(operation));
        });
}

template <Verb Operation>
void askForOperand(View& view, QWidget& window, const Target& target) {
    askForValues(window, Operation == Verb::set ? tr("Set") : tr("Add"),
                 tr(Operation == Verb::set ? "Set %1." : "Add to %1.").arg(target.description),
                 {{tr("&Value"), "0"}}, [=, &view](const QStringList& typed) {
                     view.apply(target.edits({Operation, {}, typedNumber(typed[0])}));
                 });
}

} // namespace

void addSelectingActions(QMenu& menu, View& view) {
    const auto add = [&](const QString& title, const QKeySequence& keys, bool allRows, bool allColumns,
                         const char* condition) {
        menu.addAction(title, keys, &view, [=, &view] {
            view.select({(allRows ? view.everything() : view.selection()).rows,
                         (allColumns ? view.everything() : view.selection()).columns});
            if (condition != nullptr)
                view.setCondition(condition);
        });
    };
    add(tr("Whole &rows"), tr("Shift+Space"), false, true, nullptr);
    add(tr("Whole &columns"), tr("Ctrl+Space"), true, false, nullptr);
    add(tr("The &diagonal"), tr("Ctrl+D"), true, true, "i == j");
}

void addOperations(QMenu& menu, View& view, const BlockPanel& panel) {
    const auto add = [&](const QString& title, const QString& keys,
                         void (*ask)(View&, QWidget&, const Target&)) {
        menu.addAction(title, keys, &view, [ask, &view, &panel] {
            try {
                ask(view, *panel.window(), panel.target());
            } catch (const InputError& error) {
                emit view.document().refused(error.what());
            }
        });
    };
    add(tr("&Set…"), tr("Ctrl+1"), askForOperand<Verb::set>);
    add(tr("&Add…"), tr("Ctrl+2"), askForOperand<Verb::add>);
    add(tr("&Formula…"), tr("Ctrl+3"), askForFormula);
    add(tr("P&in an unknown…"), tr("Ctrl+4"), askToPin);
    add(tr("Stamp a co&nductance…"), tr("Ctrl+5"), askToStamp);
}

} // namespace nonzero::ui
