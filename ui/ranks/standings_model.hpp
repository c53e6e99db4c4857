#pragma once

#include "core/rank/leaders.hpp"

#include <QAbstractTableModel>

namespace nonzero::ui {

/// Nodes with their places, ranks and moves.
class StandingsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { place, node, rank, move, columns };

    struct Line {
        Standing standing;
        QString id;
    };

    using QAbstractTableModel::QAbstractTableModel;

    void show(std::vector<Line> lines);
    [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<Line> lines_;
};

} // namespace nonzero::ui
