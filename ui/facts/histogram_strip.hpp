#pragma once

#include "core/findings/census.hpp"

#include <QWidget>

namespace nonzero::ui {

/// A small histogram with its title and its two ends. Bars grow with the logarithm, so that one entry shows.
class HistogramStrip : public QWidget {
    Q_OBJECT

public:
    /// What a bar's label gives.
    enum class Naming : std::uint8_t { range, lowerEdge };

    HistogramStrip(QString title, std::string (*label)(int), Naming naming);

    void display(Histogram histogram);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] QString labelOf(std::size_t bin) const {
        return QString::fromStdString(label_(histogram_.first + static_cast<int>(bin)));
    }

    QString title_;
    std::string (*label_)(int);
    Naming naming_;
    Histogram histogram_;
};

} // namespace nonzero::ui
