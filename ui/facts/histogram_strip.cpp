#include "ui/facts/histogram_strip.hpp"

#include "core/base/units.hpp"
#include "ui/theme/theme.hpp"

#include <QMouseEvent>
#include <QPainter>

namespace nonzero::ui {

HistogramStrip::HistogramStrip(QString title, std::string (*label)(int), Naming naming)
    : title_(std::move(title)), label_(label), naming_(naming) {
    setAccessibleName(title_);
    setMouseTracking(true);
    setFixedHeight(fontMetrics().height() + 28);
}

void HistogramStrip::display(Histogram histogram) {
    histogram_ = std::move(histogram);
    setVisible(histogram_.counts.size() > 1); // one bar says nothing
    update();
}

void HistogramStrip::paintEvent(QPaintEvent* /*event*/) {
    const auto& counts = histogram_.counts;
    if (counts.empty())
        return;
    QPainter painter(this);
    const double floor = height() - fontMetrics().height();
    const double step = 1.0 * width() / static_cast<double>(counts.size());
    const auto size = [](std::int64_t count) { return std::log1p(static_cast<double>(count)); };
    for (double left = 0; const std::int64_t count : counts) {
        const double bar = (floor - 2) * size(count) / size(std::ranges::max(counts));
        painter.fillRect(QRectF(left, floor - bar, std::max(step - 1, 1.0), bar),
                         blend(colours().panel, colours().accent, 0.6));
        left += step;
    }
    painter.setPen(colours().muted);
    QRect left;
    QRect right;
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignLeft, labelOf(0), &left);
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignRight,
                     labelOf(counts.size() - (naming_ == Naming::range ? 1 : 0)), &right);
    const QRect between = rect().adjusted(left.width() + 4, 0, -right.width() - 4, 0);
    painter.drawText(between, Qt::AlignBottom | Qt::AlignHCenter,
                     fontMetrics().elidedText(title_, Qt::ElideRight, between.width()));
}

void HistogramStrip::mouseMoveEvent(QMouseEvent* event) {
    const double share = std::clamp(event->position().x() / width(), 0.0, 0.9999);
    if (const auto bin = static_cast<std::size_t>(share * static_cast<double>(histogram_.counts.size()));
        bin < histogram_.counts.size())
        setToolTip(labelOf(bin) + (naming_ == Naming::range ? QString() : "–" + labelOf(bin + 1)) + ": " +
                   QString::fromStdString(formatCount(histogram_.counts[bin])));
}

} // namespace nonzero::ui
