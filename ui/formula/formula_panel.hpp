#pragma once

#include "ui/document/document.hpp"

#include <QFormLayout>
#include <QPushButton>

namespace nonzero::ui {

class FormulaEditor;

/// A formula's text, and a slider for each of its parameters.
class FormulaPanel : public QWidget {
    Q_OBJECT

public:
    explicit FormulaPanel(Document& document);

signals:
    /// This text is to be opened. `own` is false for an example.
    void applied(const QString& text, bool own);

private:
    QPushButton* examplesButton();
    void makeSliders();
    void follow();

    Document& document_;
    FormulaEditor* editor_;
    QFormLayout* sliders_;
    QPushButton* store_;
};

} // namespace nonzero::ui
