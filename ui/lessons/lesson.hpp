#pragma once

#include <QStringList>

namespace nonzero::ui {

/// A Markdown file: a title, then steps that each begin with "## ". Links that start with "do:" are actions,
/// and the words of a link to "sees:NAME" are to be found in the window's label of that name.
struct Lesson {
    struct Claim {
        QString label;
        QString words;

        /// "about 70" stands for any number within a tenth of 70.
        [[nodiscard]] bool holdsIn(const QString& text) const;
    };

    struct Step {
        QString markdown;
        QStringList actions;
        QList<Claim> claims;
    };

    QString path;
    QString title;
    QList<Step> steps;

    /// Throws InputError.
    static Lesson read(const QString& path);

    /// Those that come with the program, then those in the user's data folder.
    static QStringList known();
    static QString userFolder();

    /// The file beside it, as one on disk; empty if it has none.
    [[nodiscard]] QString workspace() const;
};

} // namespace nonzero::ui
