#include "ui/theme/theme.hpp"

#include <QApplication>
#include <QPainter>
#include <QPalette>
#include <QStyleHints>
#include <QSvgRenderer>

namespace nonzero::ui {
namespace {

constexpr QColor rgb(QRgb value) {
    return {qRed(value), qGreen(value), qBlue(value)};
}

constexpr Colours light{rgb(0xffffff), rgb(0xf4f5f8), rgb(0x1d2330), rgb(0x667085),
                        rgb(0xd9dde5), rgb(0x2563eb), rgb(0x123a8c), rgb(0xd9600b),
                        rgb(0xffe69a), rgb(0x137a45), rgb(0xc2281f)};
constexpr Colours dark{rgb(0x15181e), rgb(0x1f232b), rgb(0xe4e7ee), rgb(0x98a1b3),
                       rgb(0x373d49), rgb(0x5b93ff), rgb(0x8dbbff), rgb(0xffa14a),
                       rgb(0x66531a), rgb(0x4fd18b), rgb(0xff7b72)};

Qt::ColorScheme chosenScheme = Qt::ColorScheme::Unknown;

QPalette paletteOf(const Colours& c) {
    QPalette palette(c.ink, blend(c.panel, c.paper, 0.6), c.paper, c.rule, c.rule, c.ink, c.bad, c.paper,
                     c.panel);
    for (const auto role : {QPalette::Highlight, QPalette::Accent, QPalette::Link})
        palette.setColor(role, c.accent);
    palette.setColor(QPalette::HighlightedText, c.paper);
    palette.setColor(QPalette::AlternateBase, c.panel);
    palette.setColor(QPalette::PlaceholderText, c.muted);
    palette.setColor(QPalette::ToolTipBase, c.paper);
    palette.setColor(QPalette::ToolTipText, c.ink);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, blend(c.muted, c.panel, 0.4));
    return palette;
}

QString styleSheetOf(const Colours& c) {
    return QString("QDockWidget { font-weight: 600; }"
                   "QDockWidget::title { background: %1; padding: 4px 8px; }"
                   "QMainWindow::separator { background: %2; width: 1px; height: 1px; }"
                   "QToolBar { border: none; border-bottom: 1px solid %2; padding: 2px 4px; spacing: 2px; }"
                   "QStatusBar { border-top: 1px solid %2; } QStatusBar::item { border: none; }"
                   "QHeaderView::section, QTableCornerButton::section { background: %1; color: %3; border: "
                   "none; padding: 0 6px; }"
                   "QUndoView::item { padding: 2px 6px; }"
                   "QTableView { gridline-color: %4; }"
                   "QLabel[tone=muted] { color: %3; } QLabel[tone=good] { color: %5; } QLabel[tone=bad] { "
                   "color: %6; }"
                   "#banner { background: %7; } #banner[tone=bad] { background: %8; }")
        .arg(c.panel.name(), c.rule.name(), c.muted.name(), blend(c.paper, c.rule, 0.6).name(), c.good.name(),
             c.bad.name(), blend(c.paper, c.accent, 0.12).name(), blend(c.paper, c.bad, 0.14).name());
}

void restyle() {
    QApplication::setPalette(paletteOf(colours()));
    qApp->setStyleSheet(styleSheetOf(colours()));
}

} // namespace

const Colours& colours() {
    const auto scheme =
        chosenScheme == Qt::ColorScheme::Unknown ? QApplication::styleHints()->colorScheme() : chosenScheme;
    return scheme == Qt::ColorScheme::Dark ? dark : light;
}

QColor blend(const QColor& from, const QColor& to, double share) {
    const auto mix = [&](int a, int b) { return qRound(a + share * (b - a)); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

void applyTheme(Qt::ColorScheme scheme) {
    [[maybe_unused]] static const auto following = [] {
        QApplication::setStyle("Fusion");
        return QObject::connect(QApplication::styleHints(), &QStyleHints::colorSchemeChanged, qApp, restyle);
    }();
    chosenScheme = scheme;
    restyle();
}

QIcon applicationIcon() {
    QPixmap picture(256, 256);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    QSvgRenderer(QString(":/desktop/nonzero.svg")).render(&painter);
    return picture;
}

} // namespace nonzero::ui
