#include "ui/window/files.hpp"

#include "core/base/units.hpp"
#include "core/io/formats.hpp"
#include "core/matrix/comparing.hpp"
#include "core/matrix/gallery.hpp"
#include "ui/window/dialogs.hpp"
#include "ui/window/gallery_dialog.hpp"
#include "ui/window/journal.hpp"
#include "ui/window/reading_dialog.hpp"
#include "ui/window/recent_files.hpp"

#include <QInputDialog>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>

namespace nonzero::ui {
namespace {

/// The format is told from the content, so all files come first.
QStringList openingFilters() {
    QStringList filters{Files::tr("All files (*)")};
    for (const Format& format : formats())
        if (const auto extensions = QString(format.extensions).split(' ', Qt::SkipEmptyParts);
            !extensions.isEmpty())
            filters << QString("%1 (*%2 *%3.*)").arg(format.title, extensions.join(" *"), extensions[0]);
    return filters;
}

/// A journal's name would mean nothing to the person.
QString worded(const std::exception& error, const QString& source) {
    QString message = messageOf(error);
    return Journal::holds(source) ? message.replace(source, Files::tr("The unsaved work")) : message;
}

} // namespace

Files::Files(const View& view, const Solver& solver, QWidget& window)
    : view_(view), document_(view.document()), solver_(solver), window_(window),
      folder_(QDir::currentPath()) {
    connect(&watch_, &FileWatch::changed, this,
            [this] { emit changedOnDisk(QFileInfo(document_.loaded().source).fileName()); });
}

QString Files::name() const {
    if (namedFile_.isEmpty() && document_.loaded().source.startsWith(QLatin1String(formulaPrefix)))
        return tr("formula");
    return QFileInfo(namedFile_.isEmpty() ? document_.loaded().source : namedFile_).fileName();
}

QString Files::suggestedName(const QString& ending) const {
    return QFileInfo(name())
               .baseName()
               .remove(QLatin1String(galleryPrefix))
               .replace(',', '-')
               .remove("-edited") +
           ending;
}

void Files::open(const QString& source, const ReadOptions& options) {
    load(source, options, false);
}

/// The text shows the sliders' values, so nothing is lost when it replaces a formula that has no other edits.
void Files::openFormula(const QString& text, bool own, const Then& then) {
    const auto work = [text](Progress& progress) {
        return Loaded::from(QLatin1String(formulaPrefix) + text, {}, progress);
    };
    loader_.start(work, [=, this](std::future<Loaded> result) {
        try {
            Loaded loaded = result.get();
            loaded.typed = own;
            const bool revises = own && document_.snapshot() && document_.snapshot()->formula() &&
                                 std::ranges::all_of(document_.steps(), [](const Step& step) {
                                     return step->front().verb == Verb::parameter;
                                 });
            if (own)
                document_.setDraft({}); // it is what is being opened
            if (revises || !document_.snapshot()) {
                document_.replace(loaded);
                noteOpened();
                return then ? then() : void();
            }
            take(loaded);
            if (own && document_.loaded().snapshot != loaded.snapshot) // a question stands in the way
                document_.setDraft(text);
        } catch (const std::exception& error) {
            emit failed(messageOf(error));
        }
    });
}

void Files::openCopy(const QString& source, const Then& then) {
    loader_.start([source](Progress& progress) { return Loaded::from(source, {}, progress); },
                  [=, this](std::future<Loaded> result) {
                      try {
                          whenSafeToLeave([=, this, loaded = result.get()] {
                              namedFile_.clear();
                              needed_.clear();
                              document_.replace(loaded);
                              watch_.watch(loaded.source, loaded.stamp);
                              document_.markSaved(document_.snapshot(), true);
                              then();
                          });
                      } catch (const std::exception& error) {
                          emit failed(messageOf(error));
                      }
                  });
}

void Files::reload() {
    load(document_.loaded().source, document_.loaded().options, true);
}

void Files::openVariable(const QString& name) {
    open(document_.loaded().source, {.variable = name.toStdString()});
}

void Files::load(const QString& source, const ReadOptions& options, bool replay) {
    const auto steps = replay ? document_.stepsAfterSource() : std::nullopt;
    const auto work = [=, before = steps ? document_.snapshot() : nullptr](Progress& progress) {
        Loaded loaded = Loaded::from(source, options, progress);
        const bool replayed = steps && loaded.workspacePath.isEmpty() &&
                              keepsNumbers(before->labels(), loaded.snapshot->labels());
        if (replayed)
            loaded.replay(*steps, progress);
        return std::pair(std::move(loaded), replayed);
    };
    loader_.start(work, [=, this](std::future<std::pair<Loaded, bool>> result) {
        try {
            auto [loaded, replayed] = result.get();
            if (!replayed || loaded.source != document_.loaded().source)
                return take(loaded, replay ? tr("The edits cannot be replayed on the file as it is now.")
                                           : QString());
            if (steps != document_.stepsAfterSource()) // there were edits meanwhile
                return load(source, options, replay);
            finishReload(std::move(loaded), steps->size());
        } catch (const MissingSource& missing) {
            askForSource(missing, source, options);
        } catch (const Ambiguity& ambiguity) {
            if (ambiguity.answers().empty())
                return refuse(ambiguity.what(), source, options);
            askWhatIsMeant({worded(ambiguity, source).toStdString(), ambiguity.answers()}, options,
                           [=, this](const ReadOptions& answered) { load(source, answered, replay); });
        } catch (const Cancelled&) {
            emit failed(tr("Opening %1 was cancelled.").arg(source));
        } catch (const std::exception& error) {
            refuse(worded(error, source), source, options);
        }
    });
}

void Files::finishReload(Loaded loaded, std::size_t steps) {
    const auto lost = static_cast<std::int64_t>(steps - loaded.states.size());
    const QString text = tr("%1 cannot be replayed on the file as it is now (%2).")
                             .arg(QString::fromStdString(formatCount(lost, "step", "steps")), loaded.refusal);
    const auto reload = [this, loaded = std::move(loaded)] {
        document_.reload(loaded);
        noteOpened();
    };
    if (lost == 0)
        return reload();
    auto* const box = question(window_, text);
    box->setDefaultButton(QMessageBox::Cancel); // so that Enter drops no step
    connect(box->addButton(tr("&Reload with the rest"), QMessageBox::DestructiveRole), &QPushButton::clicked,
            this, reload, Qt::QueuedConnection);
    box->open();
}

void Files::refuse(const QString& message, const QString& source, const ReadOptions& options) {
    if (FileStamp::of(source).exists())
        emit refused(message, [=, this] { askToReadDifferently(source, options); });
    else
        emit failed(message);
}

void Files::take(const Loaded& loaded, const QString& warning) {
    whenSafeToLeave([=, this] { adopt(loaded); }, warning);
}

void Files::adopt(const Loaded& loaded) {
    const bool named = !loaded.workspacePath.isEmpty() && !Journal::holds(loaded.workspacePath);
    namedFile_ = named ? loaded.workspacePath : QString();
    if (Journal::holds(loaded.workspacePath))
        recoverName(loaded);
    document_.replace(loaded);
    noteOpened();
    needed_.clear();
    if (named) {
        noteSaved(loaded.workspacePath);
        needed_ = filesRead();
        folder_ = QFileInfo(namedFile_).absolutePath();
    }
    if (named && !loaded.sourceMoved)
        document_.markSaved(document_.snapshot(), true);
}

void Files::noteOpened() {
    const Loaded& loaded = document_.loaded();
    watch_.watch(loaded.source, loaded.stamp);
    if (!loaded.stamp.exists())
        return;
    if (QFileInfo(namedFile_) == QFileInfo(loaded.source))
        namedStamp_ = loaded.stamp;
    folder_ = QFileInfo(loaded.source).absolutePath();
    RecentFiles::remember(loaded.source);
}

void Files::askWhatIsMeant(const Ambiguity& ambiguity, const ReadOptions& options,
                           const std::function<void(const ReadOptions&)>& retry) {
    constexpr std::size_t mostButtons = 3;
    const auto& answers = ambiguity.answers();
    const auto choose = [=](std::size_t k) {
        ReadOptions answered = options;
        answers[k].apply(answered);
        retry(answered);
    };
    const QString problem = QString(ambiguity.what()) + ".";
    QStringList titles;
    for (const Ambiguity::Answer& each : answers)
        titles << QString::fromStdString(each.title);
    if (answers.size() > mostButtons) {
        auto* const dialog = choice(window_, problem, titles);
        connect(dialog, &QInputDialog::textValueSelected, this,
                [=](const QString& title) { choose(titles.indexOf(title)); });
        return dialog->open();
    }
    auto* const box = question(window_, problem);
    for (qsizetype k = 0; k < titles.size(); ++k)
        connect(box->addButton(titles[k].replace('&', "&&"), QMessageBox::AcceptRole), &QPushButton::clicked,
                this, [=] { choose(k); });
    box->open();
}

void Files::askForSource(const MissingSource& missing, const QString& workspace, const ReadOptions& options) {
    auto* const box = question(window_, worded(missing, workspace) + ".");
    QPushButton* const locate = box->addButton(tr("&Locate it…"), QMessageBox::AcceptRole);
    box->setDefaultButton(locate);
    const auto choose = [=, this] {
        askForMatrix(tr("Locate the workspace's source"), [=, this](const QString& path) {
            open(workspace, {.movedSource = QFile::encodeName(path).toStdString()});
        });
    };
    connect(locate, &QPushButton::clicked, this, choose, Qt::QueuedConnection);
    for (const Ambiguity::Answer& each : missing.answers())
        if (ReadOptions answered = options; each.apply) {
            each.apply(answered);
            connect(box->addButton(QString::fromStdString(each.title), QMessageBox::DestructiveRole),
                    &QPushButton::clicked, this, [=, this] { open(workspace, answered); });
        }
    box->open();
}

void Files::askForOverrides() {
    askToReadDifferently(document_.loaded().source, document_.loaded().options);
}

void Files::askToReadDifferently(const QString& source, const ReadOptions& options) {
    auto* const dialog = new ReadingDialog(options, &window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [=, this] { open(source, dialog->options()); });
    dialog->open();
}

void Files::askForFile(QFileDialog::AcceptMode mode, const QString& title, const QStringList& filters,
                       const QString& suggestion, const std::function<void(const QString&)>& use) {
    auto* const dialog = new QFileDialog(&window_, title, folder_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(mode);
    dialog->setNameFilters(filters);
    if (mode == QFileDialog::AcceptSave) {
        const auto suffixOf = [](const QString& filter) { return filter.section("(*.", 1).chopped(1); };
        connect(dialog, &QFileDialog::filterSelected, [=](const QString& filter) {
            dialog->setDefaultSuffix(suffixOf(filter));
            if (const QFileInfo typed(dialog->selectedFiles().value(0));
                !typed.isDir()) // Qt would give "a.gz"
                dialog->selectFile(typed.dir().filePath(typed.baseName() + "." + suffixOf(filter)));
        });
        dialog->setDefaultSuffix(suffixOf(filters[0]));
        dialog->selectFile(suggestion);
    } else {
        dialog->setFileMode(QFileDialog::ExistingFile);
    }
    connect(dialog, &QFileDialog::fileSelected, this, use, Qt::QueuedConnection);
    dialog->open();
}

void Files::askForMatrix(const QString& title, const std::function<void(const QString&)>& use) {
    askForFile(QFileDialog::AcceptOpen, title, openingFilters(), {}, use);
}

void Files::askToOpen() {
    askForMatrix(tr("Open a matrix or a workspace"), [this](const QString& path) { open(path); });
}

void Files::askForGallery() {
    auto* const dialog = new GalleryDialog(&window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &GalleryDialog::chosen, this, [this](const QString& source) { open(source); });
    dialog->open();
}

void Files::askForCoordinates() {
    askForMatrix(tr("Open the nodes' coordinates"), [this](const QString& path) {
        document_.apply(Edit::ofText(Verb::coordinates, QFile::encodeName(path).toStdString()));
    });
}

void Files::askForRightHandSide() {
    askForMatrix(tr("Open a right-hand side"),
                 [this](const QString& path) { document_.chooseRightHandSide(path); });
}

} // namespace nonzero::ui
