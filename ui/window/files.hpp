#pragma once

#include "ui/document/solver.hpp"
#include "ui/document/view.hpp"
#include "ui/window/file_watch.hpp"

#include <QFileDialog>

namespace nonzero::ui {

/// Opening and saving, with their dialogs. Nothing here blocks: dialogs and jobs go on through callbacks.
class Files : public QObject {
    Q_OBJECT

public:
    using Then = std::function<void()>;

    Files(const View& view, const Solver& solver, QWidget& window);

    /// The open document stays until the new one has loaded, and its edits are saved or given up.
    void open(const QString& source, const ReadOptions& options = {});

    /// Text of the person's `own` counts as unsaved work.
    void openFormula(const QString& text, bool own, const Then& then = {});

    /// As open(), but saving never goes back to it, and it is no recent file. `then` follows once it is open.
    void openCopy(const QString& source, const Then& then);

    /// Reads the open file as it is now, and replays the edits on it.
    void reload();

    void openVariable(const QString& name);
    void askForOverrides();
    void askToOpen();
    void askForGallery();
    void askForRightHandSide();
    void askForCoordinates();

    /// To the file that the person has named before; the first time, it asks for one.
    void save(const Then& then = {});
    void saveAs(const Then& then = {});
    void saveWorkspaceAs(const Then& then = {});
    void saveSolution();

    [[nodiscard]] bool safeToLeave() const;

    /// Calls `then` once no save is running and no edit would be lost, or the person has agreed to lose them.
    void whenSafeToLeave(const Then& then, const QString& warning = {});

    /// The name to show for the document.
    [[nodiscard]] QString name() const;

    /// With the solver's and the view's settings.
    [[nodiscard]] std::optional<Workspace> workspace() const;

    /// The same, with the name of the workspace that Save would write.
    [[nodiscard]] std::optional<Workspace> forJournal() const;

    void askForFile(QFileDialog::AcceptMode mode, const QString& title, const QStringList& filters,
                    const QString& suggestion, const std::function<void(const QString&)>& use);
    void askForMatrix(const QString& title, const std::function<void(const QString&)>& use);

    /// Refuses a file that the system was read from.
    void write(const QString& path, const std::function<void(const std::filesystem::path&, Progress&)>& work,
               const Then& then);
    [[nodiscard]] QString suggestedName(const QString& ending) const;

    Background& loader() { return loader_; }
    Background& saver() { return saver_; }

signals:
    void failed(const QString& message);
    /// A file could not be read, and `readDifferently` offers the overrides for it.
    void refused(const QString& message, const nonzero::ui::Files::Then& readDifferently);
    void saved(const QString& path);
    void changedOnDisk(const QString& name);
    void changeOverwritten();

private:
    void load(const QString& source, const ReadOptions& options, bool replay);
    void take(const Loaded& loaded, const QString& warning = {});
    void adopt(const Loaded& loaded);
    void finishReload(Loaded loaded, std::size_t steps);
    void noteOpened();
    void refuse(const QString& message, const QString& source, const ReadOptions& options);
    void askToReadDifferently(const QString& source, const ReadOptions& options);
    void askForSource(const MissingSource& missing, const QString& workspace, const ReadOptions& options);
    void askWhatIsMeant(const Ambiguity& ambiguity, const ReadOptions& options,
                        const std::function<void(const ReadOptions&)>& retry);
    void offerCopies(const QString& path, const Then& then);
    void saveWithCopies(const QString& path, const Then& then);
    void saveWorkspaceTo(const QString& path, const Then& then);
    void saveMatrixTo(const QString& path, const Then& then);
    void noteSaved(const QString& path);
    void saveTo(const QString& path, const Then& then);
    bool refuses(const QString& path);

    /// `work` says whether it wrote the file, and `then` is told.
    void startWriting(const QString& path,
                      const std::function<bool(const std::filesystem::path&, Progress&)>& work,
                      const std::function<void(bool)>& then);

    [[nodiscard]] bool sourceUntouched() const;
    static QString workspaceFilter();
    void recoverName(const Loaded& journal);
    [[nodiscard]] Workspace withSettings(Workspace workspace) const;

    /// The source and those that a step names, as they are now.
    [[nodiscard]] QMap<QString, FileStamp> filesRead() const;

    /// One that has changed since a workspace was saved or opened; empty if none has.
    [[nodiscard]] QString fileLostToWorkspace() const;

    const View& view_;
    Document& document_;
    const Solver& solver_;
    QWidget& window_;
    QString folder_;
    QString namedFile_;
    FileStamp namedStamp_;            ///< as it was last written or read
    QMap<QString, FileStamp> needed_; ///< filesRead(), when a workspace was last saved or opened
    FileWatch watch_;
    Background loader_;
    Background saver_;
};

} // namespace nonzero::ui
