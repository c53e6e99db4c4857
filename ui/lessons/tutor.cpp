#include "ui/lessons/tutor.hpp"

#include "core/base/choosing.hpp"
#include "core/io/edit_line.hpp"

namespace nonzero::ui {
namespace {

template <class Table>
auto idIn(const Table& table, const QString& name) {
    return requireNamed(table, name.toStdString()).id;
}

QStringList commandsOf(const QString& action) {
    QStringList commands = action.split(';', Qt::SkipEmptyParts);
    std::ranges::transform(commands, commands.begin(), [](const QString& each) { return each.simplified(); });
    return commands;
}

QString verbOf(const QString& command) {
    return command.section(' ', 0, 0);
}

/// Where the actions before one lead.
struct Setting {
    QString source;
    QString method;
    QStringList changes; ///< to that source and its view

    void follow(const QString& command) {
        const QString verb = verbOf(command);
        if (verb == "open") {
            source = command.section(' ', 1);
            changes.clear();
        } else if (verb == "method") {
            method = command;
        } else if (verb == "edit" || verb == "undo" || verb == "order" || verb == "colour") {
            changes << command;
        }
    }
};

} // namespace

Tutor::Tutor(View& view, Solver& solver, Files& files, PanelCommand panelCommand, QObject* parent)
    : QObject(parent), view_(view), solver_(solver), files_(files), panelCommand_(std::move(panelCommand)) {
    connect(&view.document(), &Document::replaced, this, &Tutor::noteReplaced);
}

void Tutor::noteReplaced() {
    opened_.clear();
    const auto readers = std::exchange(readersOptions_, std::nullopt);
    if (readers && view_.document().loaded().workspacePath.isEmpty())
        solver_.setOptions(*readers);
}

void Tutor::open(const QString& source, const Files::Then& then) {
    const QString path =
        namesFile(source.toStdString()) ? QFileInfo(lesson_.path).dir().filePath(source) : source;
    files_.openCopy(path, [=, this, readers = readersOptions_.value_or(solver_.options())] {
        opened_ = source;
        readersOptions_ = readers;
        then();
    });
}

void Tutor::begin(const Lesson& lesson) {
    const QString workspace = lesson.workspace();
    const auto start = [=, this] {
        lesson_ = lesson;
        start_ = opened_ = workspace.isEmpty() ? QString() : QFileInfo(workspace).absoluteFilePath();
        lessonsOptions_ = solver_.options();
        emit begun(lesson);
    };
    workspace.isEmpty() ? start() : open(QFileInfo(workspace).absoluteFilePath(), start);
}

void Tutor::perform(qsizetype step, qsizetype action) {
    Setting setting{start_, {}, {}};
    for (qsizetype s = 0; s <= step; ++s)
        for (const QString& earlier : lesson_.steps[s].actions.mid(0, s < step ? -1 : action))
            for (const QString& command : commandsOf(earlier))
                setting.follow(command);
    QStringList commands = commandsOf(lesson_.steps[step].actions.value(action));
    const bool opens = verbOf(commands.value(0)) == "open";
    const QString source = opens ? commands.takeFirst().section(' ', 1) : setting.source;
    commands.prepend(setting.method.isEmpty() ? "method" : setting.method);
    if (source.isEmpty() || (!opens && source == opened_))
        return run(commands);
    open(source, [this, all = opens ? commands : setting.changes + commands] { run(all); });
}

/// Those after "open" wait for it.
void Tutor::run(const QStringList& commands) {
    for (qsizetype n = 0; n < commands.size(); ++n)
        try {
            const QString verb = verbOf(commands[n]);
            if (verb == "open")
                return open(commands[n].section(' ', 1),
                            [this, rest = commands.sliced(n + 1)] { run(rest); });
            runOne(verb, commands[n].split(' ').sliced(1));
        } catch (const InputError& error) {
            emit files_.failed(tr("The lesson's \"%1\" cannot be done: %2").arg(commands[n], error.what()));
            return;
        }
}

void Tutor::runOne(const QString& verb, const QStringList& words) {
    Document& document = view_.document();
    if (!document.snapshot())
        throw InputError("no matrix is open");
    if ((verb == "edit" || verb == "undo") && opened_.isEmpty())
        throw InputError("a lesson changes only a matrix that it has opened");
    if (verb == "select") {
        view_.select({parseRange(words.value(0).toStdString()), parseRange(words.value(1).toStdString())});
    } else if (verb == "edit" || verb == "undo") {
        const bool onlyOurs = !document.modified();
        if (verb == "edit")
            document.apply(parseEdit(words.join(' ').toStdString(),
                                     QFileInfo(lesson_.path).dir().filesystemAbsolutePath()));
        else
            document.history().setIndex(words.value(0) == "all" ? 0 : document.history().index() - 1);
        if (onlyOurs) // so there is nothing to ask about on leaving
            document.markSaved(document.snapshot(), true);
    } else if (verb == "order") {
        view_.chooseOrder(idIn(orders, words.value(0)));
    } else if (verb == "colour") {
        view_.setColouring(idIn(colourings, words.value(0)));
    } else if (verb == "method") {
        chooseMethod(words);
    } else if (!panelCommand_(verb, words.value(0))) {
        throw InputError(quote(verb.toStdString()) +
                         " is none of open, show, select, edit, undo, order, colour, method, step, storage");
    }
}

/// Without words, the one that the lesson began with.
void Tutor::chooseMethod(const QStringList& words) {
    SolveOptions options = lessonsOptions_;
    if (!words.isEmpty()) {
        options.method = idIn(methods, words[0]);
        options.preconditioning = idIn(preconditionings, words.value(1, "none"));
    }
    readersOptions_ = readersOptions_.value_or(solver_.options());
    if (options != solver_.options() || solver_.rankDamping())
        solver_.setOptions(options, std::nullopt);
}

} // namespace nonzero::ui
