#include "ui/charts/chart.hpp"

#include "ui/theme/theme.hpp"

namespace nonzero::ui {

CsvWriter writerOf(std::string bytes) {
    return [bytes = std::move(bytes)](AtomicFile& file, Progress&) { file.write(bytes); };
}

void flushIfLong(std::string& text, AtomicFile& file, Progress& progress, double done) {
    if (text.size() < 1 << 20)
        return;
    progress.report("Exporting", done);
    file.write(std::exchange(text, {}));
}

Chart::Chart(const char* objectName, const QString& title, int leastHeight) {
    setAccessibleName(title);
    setObjectName(objectName);
    setMinimumSize(240, leastHeight);
    setLocale(QLocale::c());
    setFocusPolicy(Qt::NoFocus);
    setPlottingHint(QCP::phFastPolylines);
    axisRect()->setMinimumMargins({62, 8, 22, 0});
    QFont small = QApplication::font();
    small.setPointSizeF(0.85 * small.pointSizeF());
    legend->setFont(small);
    for (QCPAxis* axis : axisRect()->axes()) {
        axis->setTickLabelFont(small);
        axis->setLabelFont(small);
        axis->setLabelPadding(0);
        axis->setPadding(3);
        axis->setSubTicks(false);
        axis->setTickLength(0, 0);
        axis->setTickLabelPadding(3);
        axis->setBasePen(Qt::NoPen);
        axis->setTickPen(Qt::NoPen);
    }
    yAxis->setLabelPadding(5);
}

void Chart::invalidate() {
    stale_ = true;
    update();
}

void Chart::restyle() {
    const Colours& theme = colours();
    setBackground(theme.paper);
    legend->setBrush(theme.paper);
    legend->setBorderPen(Qt::NoPen);
    legend->setTextColor(theme.muted);
    for (QCPAxis* axis : axisRect()->axes()) {
        axis->setTickLabelColor(theme.muted);
        axis->setLabelColor(theme.muted);
        axis->grid()->setPen(QPen(blend(theme.paper, theme.rule, 0.55), 0));
        axis->grid()->setZeroLinePen(QPen(theme.rule, 0));
    }
}

void Chart::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        invalidate();
    QCustomPlot::changeEvent(event);
}

void Chart::resizeEvent(QResizeEvent* /*event*/) {
    setViewport(rect());
    invalidate();
}

void Chart::freshen() {
    if (stale_ || bufferDevicePixelRatio() != devicePixelRatioF()) {
        setBufferDevicePixelRatio(devicePixelRatioF());
        restyle();
        clearPlottables();
        rebuild();
        stale_ = false;
        replot(rpQueuedRefresh);
    }
}

void Chart::paintEvent(QPaintEvent* event) {
    freshen();
    QCustomPlot::paintEvent(event);
}

void Chart::paintOn(QPaintDevice& device, QSize size) {
    freshen();
    QCPPainter painter(&device);
    painter.setMode(QCPPainter::pmVectorized);
    toPainter(&painter, size.width(), size.height());
    invalidate();
}

CsvWriter Chart::csv() {
    freshen();
    const auto quoted = [](QString text) { return '"' + text.replace('"', "\"\"") + '"'; };
    const auto number = [](double value) {
        return QString::number(value, 'g', QLocale::FloatingPointShortest);
    };
    QString text = "series,key,value\n";
    for (int k = 0; k < plottableCount(); ++k) {
        const QCPPlottableInterface1D& points = *plottable(k)->interface1D();
        const auto names = plottable(k)->keyAxis()->ticker().dynamicCast<QCPAxisTickerText>();
        for (int point = 0; point < points.dataCount(); ++point) {
            const double key = points.dataMainKey(point);
            text += quoted(plottable(k)->name()) + ',' +
                    (names && names->ticks().contains(key) ? quoted(names->ticks()[key]) : number(key)) +
                    ',' + number(points.dataMainValue(point)) + '\n';
        }
    }
    return writerOf(text.toStdString());
}

QCPGraph* Sketch::addLine(const QString& name, const QVector<double>& keys, const QVector<double>& values,
                          const QPen& pen) {
    setAutoAddPlottableToLegend(!name.isEmpty());
    QCPGraph* const graph = addGraph();
    graph->setName(name);
    graph->setData(keys, values, true);
    graph->setPen(pen);
    return graph;
}

void Sketch::showLegend(Qt::Alignment corner) {
    QColor veil = colours().paper;
    veil.setAlpha(200);
    legend->setVisible(true);
    legend->setBrush(veil);
    legend->setRowSpacing(-4);
    legend->setMargins({4, 0, 4, 0});
    legend->setIconSize(18, 14);
    axisRect()->insetLayout()->setMargins({2, 2, 2, 2});
    axisRect()->insetLayout()->setInsetAlignment(0, corner);
}

void makeLogarithmic(QCPAxis& axis) {
    const auto decades = QSharedPointer<QCPAxisTickerLog>::create();
    decades->setTickCount(4);
    axis.setScaleType(QCPAxis::stLogarithmic);
    axis.setTicker(decades);
    axis.setNumberFormat("eb");
    axis.setNumberPrecision(0);
}

QString CountTicker::getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                                  int /*precision*/) {
    const auto count = std::llround(tick);
    if (count >= 1'000'000 && count % 100'000 == 0)
        return QString("%1 M").arg(tick / 1e6);
    return count >= 10'000 && count % 1000 == 0 ? QString("%1 k").arg(count / 1000) : QString::number(count);
}

} // namespace nonzero::ui
