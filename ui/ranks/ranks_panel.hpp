#pragma once

#include "ui/document/solver.hpp"
#include "ui/document/view.hpp"
#include "ui/ranks/standings_model.hpp"

#include <QComboBox>

namespace nonzero::ui {

/// The nodes of highest PageRank, or those that the last edit moved most. A click goes to a node's links.
class RanksPanel : public QWidget {
    Q_OBJECT

public:
    RanksPanel(View& view, const Solver& solver);

    [[nodiscard]] bool current() const { return !lister_.busy(); }

private:
    void list();

    const Document& document_;
    const Solver& solver_;
    QComboBox* which_;
    StandingsModel* model_;
    SolvedPointer shown_;
    SolvedPointer earlier_;
    Background lister_;
};

} // namespace nonzero::ui
