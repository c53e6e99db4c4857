#include "ui/study/storage_panel.hpp"

#include "core/base/numbers.hpp"
#include "core/base/units.hpp"
#include "ui/theme/fields.hpp"
#include "ui/theme/theme.hpp"

#include <QPainter>

#include <format>

namespace nonzero::ui {
namespace {

constexpr int titleWidth = 96;
constexpr double title = -1; ///< the column of a line's name

QString textOf(Complex value) {
    return QString::fromStdString(formatScalar(value, 2));
}

} // namespace

StoragePanel::StoragePanel(const View& view)
    : view_(view), form_(new QComboBox), note_(yieldingLabel("storageNote")) {
    form_->setObjectName("storageForm");
    form_->setAccessibleName(tr("Format"));
    form_->addItems({tr("CSR"), tr("ELL"), tr("COO, racing")});
    auto* const head = new QHBoxLayout;
    head->addWidget(form_);
    head->addWidget(note_, 1);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(8, 0, 8, 4);
    column->addLayout(head);
    column->addSpacing(6 * (fontMetrics().height() + 4));
    column->addStretch();
    connect(form_, &QComboBox::currentIndexChanged, this, &StoragePanel::lay);
    connect(&view, &View::selectionChanged, this, &StoragePanel::lay);
    connect(&view.document(), &Document::changed, this, &StoragePanel::lay);
}

void StoragePanel::chooseForm(const QString& name) {
    const int index = name.size() == 3 ? form_->findText(name, Qt::MatchStartsWith) : -1;
    if (index < 0)
        throw InputError(quote(name.toStdString()) + " is none of csr, ell, coo");
    form_->setCurrentIndex(index);
}

void StoragePanel::showEvent(QShowEvent* /*event*/) {
    lay();
}

void StoragePanel::resizeEvent(QResizeEvent* /*event*/) {
    lay();
}

StoragePanel::Light StoragePanel::lightOf(const StorageExcerpt::Entry& entry) const {
    if (entry.row != cell_.row)
        return Light::none;
    return entry.column == cell_.column ? Light::cell : Light::row;
}

/// The arrays count from 0, as they do in memory.
void StoragePanel::lay() {
    const SnapshotPointer& system = view_.document().snapshot();
    boxes_.clear();
    update();
    if (!system || !isVisible())
        return;
    cell_ = view_.cellAt(view_.selection().rows.begin, view_.selection().columns.begin);
    digits_ = std::max(
        system->complex() ? 8 : 3,
        static_cast<int>(std::to_string(std::max(system->entries(), system->shape().columns)).size()));
    const Index across = std::max(4, (width() - titleWidth - 16) / boxWidth());
    if (form_->currentIndex() == 0)
        layCsr(excerptAround(*system, cell_.row, cell_.column, across - 1, across));
    else if (form_->currentIndex() == 1)
        layEll(excerptAround(*system, cell_.row, cell_.column, 5, 5000), across / 2 - 1);
    else
        layRace(excerptAround(*system, cell_.row, cell_.column, across, std::min(across, 32)));
}

void StoragePanel::layCsr(const StorageExcerpt& excerpt) {
    boxes_ = {{title, 0, tr("row")},
              {title, 1, "offsets"},
              {title, 3, tr("position")},
              {title, 4, "columns"},
              {title, 5, "values"}};
    for (Index k = 0; k <= excerpt.rows.size(); ++k) {
        const Index row = excerpt.rows.begin + k;
        boxes_.push_back({1.0 * k, 0, QString::number(row)});
        boxes_.push_back({1.0 * k, 1, QString::number(excerpt.offsets[k]),
                          row == cell_.row || row == cell_.row + 1 ? Light::row : Light::none});
    }
    const Index own = cell_.row - excerpt.rows.begin;
    const std::string text = std::format("Counted from 0, row {} runs from position {} up to {}; ", cell_.row,
                                         excerpt.offsets[own], excerpt.offsets[own + 1]);
    std::string where = std::format("column {} is not stored.", cell_.column);
    for (double column = 0; const auto& entry : excerpt.entries) {
        boxes_.push_back({column, 3, QString::number(entry.position)});
        boxes_.push_back({column, 4, QString::number(entry.column), lightOf(entry)});
        boxes_.push_back({column++, 5, textOf(entry.value), lightOf(entry)});
        if (lightOf(entry) == Light::cell)
            where = std::format("column {} is at position {}.", cell_.column, entry.position);
    }
    note_->setText(QString::fromStdString(text + where));
}

void StoragePanel::layEll(const StorageExcerpt& excerpt, Index places) {
    const Snapshot& system = *view_.document().snapshot();
    Index longest = view_.document().loaded().facts.rows.longestRow;
    constexpr Index quicklyCounted = 20'000;
    if (system.shape().rows <= quicklyCounted) {
        longest = 0;
        for (Index i = 0; i < system.shape().rows; ++i)
            longest = std::max(longest, system.entriesInRows({i, i + 1}));
    }
    const Index shown = std::min(longest, places);
    const double values = shown + 0.6;
    boxes_ = {{0.5, 0, "columns"}, {values + 0.4, 0, "values"}};
    for (Index k = 0; k < excerpt.rows.size(); ++k) {
        boxes_.push_back({title, k + 1, tr("row %1").arg(excerpt.rows.begin + k)});
        for (Index slot = excerpt.offsets[k + 1] - excerpt.offsets[k]; slot < shown; ++slot)
            boxes_.insert(boxes_.end(), {{1.0 * slot, k + 1, "·", Light::faint},
                                         {values + slot, k + 1, "·", Light::faint}});
    }
    for (const auto& entry : excerpt.entries)
        if (const int line = entry.row - excerpt.rows.begin + 1; entry.slot < shown)
            boxes_.insert(boxes_.end(),
                          {{1.0 * entry.slot, line, QString::number(entry.column), lightOf(entry)},
                           {values + entry.slot, line, textOf(entry.value), lightOf(entry)}});
    const std::int64_t all = std::int64_t{longest} * system.shape().rows;
    note_->setText(QString::fromStdString(
        std::format("Every row gets the {} places of the longest: {} in all, for {}.", formatCount(longest),
                    formatCount(all), formatCount(system.entries(), "entry", "entries"))));
}

void StoragePanel::layRace(const StorageExcerpt& excerpt) {
    const Collision collision = collisionIn(excerpt);
    boxes_ = {{title, 0, tr("thread")},
              {title, 1, tr("row")},
              {title, 2, tr("adds")},
              {title, 4, tr("y, atomic")},
              {title, 5, tr("y, plain +=")}};
    for (std::size_t n = 0; n < excerpt.entries.size(); ++n) {
        const auto& entry = excerpt.entries[n];
        const bool last = n + 1 == excerpt.entries.size() || excerpt.entries[n + 1].row != entry.row;
        const auto column = static_cast<double>(n);
        boxes_.insert(boxes_.end(), {{column, 0, QString::number(n)},
                                     {column, 1, QString::number(entry.row), lightOf(entry)},
                                     {column, 2, textOf(entry.value), last ? Light::none : Light::wrong}});
        if (const Index i = entry.row - excerpt.rows.begin; last)
            boxes_.insert(boxes_.end(),
                          {{column, 4, textOf(collision.right[i]), Light::none},
                           {column, 5, textOf(collision.raced[i]),
                            collision.raced[i] == collision.right[i] ? Light::none : Light::wrong}});
    }
    note_->setText(tr("One warp, simulated, with x all ones: %1 of %2 additions are lost.")
                       .arg(collision.lost)
                       .arg(excerpt.entries.size()));
}

void StoragePanel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const Colours& theme = colours();
    const std::array fills{theme.paper, theme.panel, blend(theme.paper, theme.accent, 0.2), theme.accent,
                           blend(theme.paper, theme.bad, 0.25)};
    const double step = fontMetrics().height() + 4;
    for (const auto& [column, line, text, light] : boxes_) {
        const double top = form_->geometry().bottom() + 6 + line * step;
        const QRectF area = column == title ? QRectF(0, top, titleWidth - 8, step)
                                            : QRectF(titleWidth + column * boxWidth(), top, boxWidth(), step);
        if (light) {
            painter.setPen(theme.rule);
            painter.setBrush(fills[static_cast<std::size_t>(*light)]);
            painter.drawRect(area);
        }
        const QColor ink = light == Light::cell ? theme.paper : theme.ink;
        painter.setPen(light ? ink : theme.muted);
        painter.drawText(
            area, Qt::TextDontClip | Qt::AlignVCenter | (column == title ? Qt::AlignRight : Qt::AlignHCenter),
            text);
    }
}

} // namespace nonzero::ui
