#pragma once

#include "ui/document/panels.hpp"

#include <QLabel>

class QKeyEvent;
class QMouseEvent;

namespace nonzero::ui {

class PatternPlot;

/// The pattern, with the mouse and keys that move it and select in it, and the read-out under it.
class PatternPanel : public QWidget {
    Q_OBJECT

public:
    PatternPanel(View& view, const Solver& solver);

    void showAll();
    void showSelection();

    /// The pattern and its colour bar.
    void paintOn(QPaintDevice& device);

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void onMouse(const QMouseEvent& event);
    bool onKey(const QKeyEvent& event);
    void readOut();
    bool moveByMap(const QMouseEvent& event);
    [[nodiscard]] QString hint() const;

    View& view_;
    Document& document_;
    Panels panels_;
    PatternPlot* plot_;
    QLabel* readOut_;
    std::optional<QPointF> pointer_;
    std::optional<QPointF> selectingFrom_; ///< in cells, so that zooming meanwhile does not move it
    bool panning_ = false;
    bool inMap_ = false;
};

} // namespace nonzero::ui
