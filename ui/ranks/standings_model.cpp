#include "ui/ranks/standings_model.hpp"

#include "core/base/units.hpp"
#include "ui/theme/theme.hpp"

#include <QTextDocument>

namespace nonzero::ui {
namespace {

QString textOf(Index count) {
    return QString::fromStdString(formatCount(count));
}

QVariant alignmentOf(int column) {
    return QVariant::fromValue(Qt::AlignVCenter |
                               (column == StandingsModel::node ? Qt::AlignLeft : Qt::AlignRight));
}

/// In places or, if the place is the same, in per cent.
QString moveOf(const Standing& standing) {
    if (const Index gain = standing.placeBefore - standing.place; gain != 0)
        return (gain > 0 ? "▲ " : "▼ ") + textOf(std::abs(gain));
    const double change = 100 * (standing.rank / standing.rankBefore - 1);
    return std::fabs(change) >= 0.005 && std::isfinite(change) ? QString::asprintf("%+.2f%%", change)
                                                               : QString();
}

} // namespace

void StandingsModel::show(std::vector<Line> lines) {
    beginResetModel();
    lines_ = std::move(lines);
    endResetModel();
}

int StandingsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(lines_.size());
}

int StandingsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : columns;
}

QVariant StandingsModel::data(const QModelIndex& index, int role) const {
    const auto& [standing, id] = lines_[index.row()];
    if (role == Qt::DisplayRole)
        return std::array{textOf(standing.place), id, QString::number(standing.rank, 'g', 3),
                          moveOf(standing)}[index.column()];
    if (role == Qt::TextAlignmentRole)
        return alignmentOf(index.column());
    if (role == Qt::ForegroundRole && index.column() == move) {
        const bool rose = standing.place != standing.placeBefore ? standing.place < standing.placeBefore
                                                                 : standing.rank > standing.rankBefore;
        return rose ? colours().good : colours().bad;
    }
    if (role == Qt::ToolTipRole)
        return Qt::convertFromPlainText(
            tr("%1, in row %2\nRank %3; before, %4 in place %5")
                .arg(id, textOf(standing.node + 1), QString::number(standing.rank, 'g', 8),
                     QString::number(standing.rankBefore, 'g', 8), textOf(standing.placeBefore)));
    return {};
}

QVariant StandingsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role == Qt::TextAlignmentRole)
        return alignmentOf(section);
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    return std::array{tr("#"), tr("Node"), tr("Rank"), tr("Move")}[section];
}

} // namespace nonzero::ui
