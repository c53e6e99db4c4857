#include "ui/window/studio.hpp"

#include "core/base/numbers.hpp"
#include "core/io/edit_line.hpp"
#include "ui/lessons/lesson_panel.hpp"
#include "ui/study/fill_panel.hpp"
#include "ui/study/levels_panel.hpp"
#include "ui/study/race_panel.hpp"
#include "ui/study/storage_panel.hpp"
#include "ui/study/watch_panel.hpp"

namespace nonzero::ui {
namespace {

template <class Table>
auto idIn(const Table& table, const QString& name) {
    const auto* const row = findNamed(table, name.toStdString());
    if (row == nullptr)
        throw InputError(quote(name.toStdString()) + " is none of " + listNames(table));
    return row->id;
}

} // namespace

Studio::Studio(QMainWindow& window, QTabWidget& centre, QDockWidget& left, QDockWidget& below, View& view,
               Solver& solver, Files& files)
    : QObject(&window), window_(window), centre_(centre), below_(below), view_(view), solver_(solver),
      files_(files), watch_(new WatchPanel(view.document(), solver)), lesson_(new LessonPanel(window)),
      lessonDock_(new QDockWidget(tr("Lesson"))) {
    auto* const race = new RacePanel(view.document(), solver);
    auto* const levels = new LevelsPanel(view.document());
    auto* const fill = new FillPanel(view);
    jobs_ = {&watch_->job(), &race->job(), &levels->job(), &fill->job()};
    pages_ = {{"watch", tr("&Watch the method"), tr("F6"), watch_, nullptr},
              {"compare", tr("&Compare methods"), tr("F7"), race, nullptr},
              {"levels", tr("&Multigrid levels"), tr("F8"), levels, nullptr},
              {"fill", tr("&Fill"), tr("F9"), fill, new QDockWidget(tr("Fill"))},
              {"storage", tr("&Storage"), {}, new StoragePanel(view), new QDockWidget(tr("Storage"))}};
    for (const Page& page : pages_) {
        if (page.dock == nullptr) {
            page.panel->setParent(&centre);
            page.panel->hide();
            continue;
        }
        page.dock->setObjectName(QString(page.name) + "Dock");
        page.dock->setWidget(page.panel);
        window.addDockWidget(Qt::BottomDockWidgetArea, page.dock);
        window.tabifyDockWidget(&below, page.dock);
        page.dock->hide();
    }
    lessonDock_->setObjectName("lessonDock");
    lessonDock_->setWidget(lesson_);
    window.addDockWidget(Qt::LeftDockWidgetArea, lessonDock_);
    window.tabifyDockWidget(&left, lessonDock_);
    lessonDock_->hide();
    connect(&centre, &QTabWidget::tabCloseRequested, &centre, &QTabWidget::removeTab);
    connect(&view, &View::revealed, this, [this] { centre_.setCurrentIndex(0); });
    connect(lesson_, &LessonPanel::actionChosen, this, &Studio::perform);
}

void Studio::fillMenu(QMenu& menu) {
    for (const Page& page : pages_)
        menu.addAction(page.title, page.keys, this, [this, name = page.name] { show(name); });
    QMenu* const lessons = menu.addMenu(tr("&Lessons"));
    lessons->setObjectName("lessons");
    connect(lessons, &QMenu::aboutToShow, this, [=, this] {
        lessons->clear();
        for (const QString& path : Lesson::known()) {
            QString title = QFileInfo(path).fileName();
            try {
                title = Lesson::read(path).title;
            } catch (const InputError&) {
                title += tr(" (faulty)"); // choosing it says why
            }
            lessons->addAction(title.replace('&', "&&"), this, [=, this] { openLesson(path); });
        }
        lessons->addSeparator();
        lessons->addAction(tr("From a &file…"), this, [this] {
            files_.askForFile(QFileDialog::AcceptOpen, tr("Open a lesson"), {tr("Markdown (*.md)")}, {},
                              [this](const QString& path) { openLesson(path); });
        });
    });
}

void Studio::show(const QString& name) {
    if (name == "pattern" || name == "selection") {
        centre_.setCurrentIndex(0);
        below_.raise();
        return;
    }
    if (name == "lab")
        return window_.findChild<QAction*>("showLab")->trigger();
    const Page* const page = findNamed(pages_, name.toStdString());
    if (page == nullptr)
        throw InputError(quote(name.toStdString()) + " is none of pattern, lab, " + listNames(pages_));
    if (page->dock != nullptr) {
        centre_.setCurrentIndex(0);
        page->dock->show();
        page->dock->raise();
    } else {
        if (centre_.indexOf(page->panel) < 0)
            centre_.addTab(page->panel, QString(page->title).remove('&'));
        centre_.setCurrentWidget(page->panel);
    }
    if (name == "fill" && view_.document().snapshot())
        view_.setColouring(Colouring::fill);
}

void Studio::openLesson(const QString& path) try {
    const Lesson lesson = Lesson::read(path);
    const auto begin = [=, this] {
        lesson_->begin(lesson);
        lessonDock_->show();
        lessonDock_->raise();
        window_.resizeDocks({lessonDock_}, {window_.width() / 4}, Qt::Horizontal);
        window_.resizeDocks({lessonDock_}, {window_.height()}, Qt::Vertical);
        show("pattern");
    };
    const QString workspace = lesson.workspace();
    workspace.isEmpty() ? begin() : files_.openCopy(workspace, begin);
} catch (const InputError& error) {
    emit files_.failed(error.what());
}

/// Commands with semicolons between them. Those after "open" wait for it.
void Studio::perform(const QString& action) try {
    const QStringList commands = action.split(';', Qt::SkipEmptyParts);
    for (qsizetype n = 0; n < commands.size(); ++n) {
        QStringList words = commands[n].split(' ', Qt::SkipEmptyParts);
        const QString verb = words.isEmpty() ? QString() : words.takeFirst();
        if (verb != "open") {
            performOne(verb, words);
            continue;
        }
        const QString source = words.join(' ');
        return files_.openCopy(namesFile(source.toStdString())
                                   ? QFileInfo(lesson_->lesson().path).dir().filePath(source)
                                   : source,
                               [this, rest = commands.sliced(n + 1).join(';')] { perform(rest); });
    }
} catch (const InputError& error) {
    emit files_.failed(tr("The lesson's \"%1\" cannot be done: %2").arg(action, error.what()));
}

void Studio::performOne(const QString& verb, const QStringList& words) {
    Document& document = view_.document();
    if (!document.snapshot())
        throw InputError("no matrix is open");
    if (verb == "show") {
        show(words.value(0));
    } else if (verb == "select") {
        view_.select({parseRange(words.value(0).toStdString()), parseRange(words.value(1).toStdString())});
    } else if (verb == "edit") {
        document.apply(parseEdit(words.join(' ').toStdString(),
                                 QFileInfo(lesson_->lesson().path).dir().filesystemAbsolutePath()));
    } else if (verb == "undo") {
        words.value(0) == "all" ? document.history().setIndex(0) : document.history().undo();
    } else if (verb == "order") {
        view_.chooseOrder(idIn(orders, words.value(0)));
    } else if (verb == "colour") {
        view_.setColouring(idIn(colourings, words.value(0)));
    } else if (verb == "method") {
        SolveOptions options = solver_.options();
        options.method = idIn(methods, words.value(0));
        options.preconditioning = idIn(preconditionings, words.value(1, "none"));
        solver_.setOptions(options, std::nullopt);
    } else if (verb == "step") {
        show("watch");
        watch_->advance(words.value(0) == "all" ? std::numeric_limits<Index>::max()
                                                : parseRange(words.value(0, "1").toStdString()).end);
    } else if (verb == "storage") {
        show("storage");
        window_.findChild<QComboBox*>("storageForm")
            ->setCurrentIndex(static_cast<int>(
                std::max<qsizetype>(0, QStringList{"csr", "ell", "coo"}.indexOf(words.value(0)))));
    } else {
        throw InputError(quote(verb.toStdString()) +
                         " is none of open, show, select, edit, undo, order, colour, method, step, storage");
    }
}

} // namespace nonzero::ui
