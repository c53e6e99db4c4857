#pragma once

#include "core/base/progress.hpp"
#include "core/io/atomic_file.hpp"

#include <qcustomplot.h>

namespace nonzero::ui {

/// Any thread may run it.
using CsvWriter = std::function<void(AtomicFile&, Progress&)>;

CsvWriter writerOf(std::string bytes);

/// Writes `text` out, and empties it, once that is worthwhile.
void flushIfLong(std::string& text, AtomicFile& file, Progress& progress, double done);

/// A QCustomPlot in the application's theme, which builds its graphs anew before each paint that follows a
/// change.
class Chart : public QCustomPlot {
    Q_OBJECT

public:
    Chart(const char* objectName, const QString& title, int leastHeight);

    void paintOn(QPaintDevice& device, QSize size);

    /// By default, the points that are drawn.
    [[nodiscard]] virtual CsvWriter csv();

protected:
    /// Any number of calls between two paints cost one rebuild().
    void invalidate();

    /// Adds the graphs, in the present colours, and sets the ranges.
    virtual void rebuild() = 0;

    void changeEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void restyle();
    void freshen();

    bool stale_ = true;
};

/// A chart that a function draws, on axes that start out plain each time.
class Sketch final : public Chart {
public:
    Sketch(const char* objectName, const QString& title, std::function<void(Sketch&)> draw)
        : Chart(objectName, title, 110), draw_(std::move(draw)) {}

    using Chart::invalidate;

    /// With an entry in the legend, if it has a name.
    QCPGraph* addLine(const QString& name, const QVector<double>& keys, const QVector<double>& values,
                      const QPen& pen);

    /// In one of the corners.
    void showLegend(Qt::Alignment corner);

protected:
    void rebuild() override {
        clearItems();
        draw_(*this);
    }

private:
    std::function<void(Sketch&)> draw_;
};

/// With a tick for some powers of ten.
void makeLogarithmic(QCPAxis& axis);

/// Whole numbers, as 250, 40 k or 2.5 M.
class CountTicker final : public QCPAxisTicker {
protected:
    double getTickStep(const QCPRange& range) override {
        return std::max(1.0, std::ceil(QCPAxisTicker::getTickStep(range)));
    }
    QString getTickLabel(double tick, const QLocale& locale, QChar format, int precision) override;
};

} // namespace nonzero::ui
