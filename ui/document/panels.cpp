#include "ui/document/panels.hpp"

namespace nonzero::ui {

Panels::Panels(const View& view, const Solver& solver) : view_(view) {
    connect(&view.document(), &Document::replaced, this, [this] {
        residency_ = {};
        measure();
    });
    connect(&view, &View::orderChanged, this, &Panels::measure);
    connect(&solver, &Solver::answered, this, [this](const SolvedPointer& solved) {
        const Residency& found = solved->answer.residency;
        const Residency before = std::exchange(residency_, found.streams() ? found : Residency());
        if (before.panels.size() != residency_.panels.size() || before.transposed != residency_.transposed)
            measure();
        else if (before != residency_)
            emit changed();
    });
}

void Panels::measure() {
    measurer_.drop();
    reach_.reset();
    emit changed();
    if (residency_.panels.empty())
        return;
    const auto work = [scene = view_.scene(), count = static_cast<Index>(residency_.panels.size()),
                       byColumns = transposed()](Progress& progress) {
        const PanelReach natural = reachOfPanels(*scene.system, {}, count, byColumns, progress);
        return std::pair(scene.ordering->natural()
                             ? natural
                             : reachOfPanels(*scene.system, *scene.ordering, count, byColumns, progress),
                         natural.share);
    };
    measurer_.start(work, [this](std::future<std::pair<PanelReach, double>> result) {
        std::tie(reach_, naturalShare_) = result.get();
        emit changed();
    });
}

std::vector<RowPanel> Panels::outlines() const {
    std::vector<RowPanel> panels = residency_.panels;
    if (view_.ordering().natural())
        return panels;
    if (!reach_)
        return {};
    for (std::size_t n = 0; n < panels.size(); ++n)
        panels[n].rows = {reach_->edges[n], reach_->edges[n + 1]};
    return panels;
}

QString Panels::summary() const {
    if (residency_.panels.empty())
        return {};
    const auto percent = [](double share) {
        return QString::number(100 * share, 'f', share < 0.1 ? 1 : 0) + "%";
    };
    QString text =
        tr("%1 of %2 panels resident").arg(residency_.residentPanels()).arg(residency_.panels.size());
    if (reach_ && view_.ordering().natural())
        text += tr(" · each reads %1 of x").arg(percent(naturalShare_));
    else if (reach_)
        text = tr("Each panel reads %1 → %2 of x").arg(percent(naturalShare_), percent(reach_->share));
    return text;
}

} // namespace nonzero::ui
