#pragma once

#include <QInputDialog>
#include <QMessageBox>

// These dialogs show their text as it is, and delete themselves.

namespace nonzero::ui {

/// With a button Cancel; the caller adds others, and opens it.
QMessageBox* question(QWidget& window, const QString& text);

QInputDialog* choice(QWidget& window, const QString& text, const QStringList& items);

/// Opens a form of labelled fields with their first texts. If `use` throws InputError, the form shows that
/// and stays. Until the last field is typed in, it holds what `offer` makes of the texts, unless that throws.
void askForValues(QWidget& window, const QString& title, const QString& explanation,
                  const QList<std::pair<QString, QString>>& fields,
                  const std::function<void(const QStringList&)>& use,
                  const std::function<QString(const QStringList&)>& offer = {});

} // namespace nonzero::ui
