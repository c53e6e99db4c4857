#pragma once

#include "ui/document/background.hpp"

#include <QPlainTextEdit>
#include <QTimer>

namespace nonzero::ui {

/// The text of a formula. After each pause in typing it is checked, and a mistake is underlined.
class FormulaEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    FormulaEditor();

    /// Undo brings back what was there.
    void replaceText(const QString& text);

    /// Whether it has been changed since.
    [[nodiscard]] bool typedIn() const { return toPlainText() != given_; }

signals:
    void typed();

    /// Says what the operator is, or what is wrong.
    void checked(const QString& verdict, bool sound);

private:
    void check();
    void underline(const std::string& text, std::size_t offset, std::size_t length);

    QString given_;
    QTimer pause_;
    Background checker_;
};

} // namespace nonzero::ui
