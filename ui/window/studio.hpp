#pragma once

#include "ui/window/files.hpp"

#include <QDockWidget>
#include <QMainWindow>
#include <QTabWidget>

namespace nonzero::ui {

class LessonPanel;
class StoragePanel;
class Tutor;
class WatchPanel;

/// Brings out the panels for studying a method, and the lessons.
class Studio : public QObject {
    Q_OBJECT

public:
    /// `centre` holds the pattern, and some panels go beside it. Others share the place of `below`, and
    /// lessons that of `left`.
    Studio(QMainWindow& window, QTabWidget& centre, QDockWidget& left, QDockWidget& below, View& view,
           Solver& solver, Files& files);

    void fillMenu(QMenu& menu);
    void openLesson(const QString& path);
    [[nodiscard]] const std::vector<Background*>& jobs() const { return jobs_; }

signals:
    void labWanted();

private:
    struct Page {
        const char* name;
        QString title;
        QString keys;
        QWidget* panel;
        QDockWidget* dock; ///< null for one that goes into the centre
    };

    void show(const QString& name);
    bool workPanel(const QString& verb, const QString& word);

    QMainWindow& window_;
    QTabWidget& centre_;
    QDockWidget& below_;
    View& view_;
    Files& files_;
    WatchPanel* watch_;
    StoragePanel* storage_;
    Tutor* tutor_;
    LessonPanel* lesson_;
    QDockWidget* lessonDock_;
    std::vector<Page> pages_;
    std::vector<Background*> jobs_;
};

} // namespace nonzero::ui
