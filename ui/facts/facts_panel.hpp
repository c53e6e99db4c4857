#pragma once

#include "ui/document/examiner.hpp"
#include "ui/facts/histogram_strip.hpp"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>

namespace nonzero::ui {

/// Facts about the matrix. After an edit they are greyed until it has been examined again.
class FactsPanel : public QScrollArea {
    Q_OBJECT

public:
    FactsPanel(const Document& document, Examiner& examiner);

signals:
    void variableChosen(const QString& name);
    void overridesWanted();
    void analysed(const nonzero::RowSummary& rows);

private:
    void showOrigin();
    void follow();
    void display(const Facts& facts, const std::vector<FactLine>& more);

    const Document& document_;
    const Examiner& examiner_;
    QComboBox* variable_;
    QLabel* format_;
    QToolButton* overrides_;
    QGridLayout* table_;
    std::vector<std::pair<QLabel*, QLabel*>> lines_; ///< labels and values; those not needed are hidden
    QToolButton* estimate_;
    HistogramStrip* lengths_;
    HistogramStrip* magnitudes_;
};

} // namespace nonzero::ui
