#include "ui/window/studio.hpp"

#include "core/base/numbers.hpp"
#include "core/io/edit_line.hpp"
#include "ui/lessons/lesson_panel.hpp"
#include "ui/lessons/tutor.hpp"
#include "ui/study/fill_panel.hpp"
#include "ui/study/levels_panel.hpp"
#include "ui/study/race_panel.hpp"
#include "ui/study/storage_panel.hpp"
#include "ui/study/watch_panel.hpp"

namespace nonzero::ui {

Studio::Studio(QMainWindow& window, QTabWidget& centre, QDockWidget& left, QDockWidget& below, View& view,
               Solver& solver, Files& files)
    : QObject(&window), window_(window), centre_(centre), below_(below), view_(view), files_(files),
      watch_(new WatchPanel(view.document(), solver)), storage_(new StoragePanel(view)),
      tutor_(new Tutor(view, solver, files, std::bind_front(&Studio::workPanel, this), this)),
      lesson_(new LessonPanel(window)), lessonDock_(new QDockWidget(tr("Lesson"))) {
    auto* const race = new RacePanel(view.document(), solver);
    auto* const levels = new LevelsPanel(view.document());
    auto* const fill = new FillPanel(view);
    jobs_ = {&watch_->job(), &race->job(), &levels->job(), &fill->job()};
    pages_ = {{"watch", tr("&Watch the method"), tr("F6"), watch_, nullptr},
              {"compare", tr("&Compare methods"), tr("F7"), race, nullptr},
              {"levels", tr("&Multigrid levels"), tr("F8"), levels, nullptr},
              {"fill", tr("&Fill"), tr("F9"), fill, new QDockWidget(tr("Fill"))},
              {"storage", tr("&Storage"), {}, storage_, new QDockWidget(tr("Storage"))}};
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
    connect(lesson_, &LessonPanel::actionChosen, tutor_, &Tutor::perform);
    connect(tutor_, &Tutor::begun, this, [this](const Lesson& lesson) {
        lesson_->begin(lesson);
        lessonDock_->show();
        lessonDock_->raise();
        window_.resizeDocks({lessonDock_}, {window_.width() / 4}, Qt::Horizontal);
        window_.resizeDocks({lessonDock_}, {window_.height()}, Qt::Vertical);
        show("pattern");
    });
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
        return emit labWanted();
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
    tutor_->begin(Lesson::read(path));
} catch (const InputError& error) {
    emit files_.failed(error.what());
}

bool Studio::workPanel(const QString& verb, const QString& word) {
    if (verb == "show") {
        show(word);
    } else if (verb == "step") {
        show("watch");
        watch_->restart();
        watch_->advance(word == "all" ? std::numeric_limits<Index>::max()
                                      : parseRange(word.toStdString()).end);
    } else if (verb == "storage") {
        show("storage");
        storage_->chooseForm(word);
    } else {
        return false;
    }
    return true;
}

} // namespace nonzero::ui
