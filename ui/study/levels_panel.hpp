#pragma once

#include "ui/study/study_panel.hpp"

#include <QSpinBox>

namespace nonzero::ui {

class Tile;

/// Each level of the multigrid hierarchy: its matrix, and the part of the grid that each of its nodes stands
/// for.
class LevelsPanel : public StudyPanel {
    Q_OBJECT

public:
    explicit LevelsPanel(const Document& document);

    struct Page {
        QString facts;
        QImage pattern;
        QImage aggregates;
    };

protected:
    void clear() override;
    void compute() override;

private:
    void turn();

    std::vector<Page> pages_;
    QSpinBox* level_;
    Tile* pattern_;
    Tile* aggregates_;
};

} // namespace nonzero::ui
