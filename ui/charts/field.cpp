#include "ui/charts/field.hpp"

#include "core/base/numbers.hpp"

#include <format>

namespace nonzero::ui {

Field Field::of(const QString& name, const std::shared_ptr<const Dense>& values) {
    Field field;
    field.name = name;
    field.indexName = FieldChart::tr("unknown");
    field.ofAnswer = false;
    field.values = values;
    if (values)
        field.parts = std::make_shared<const std::vector<Envelope>>(Envelope::partsOf(values));
    return field;
}

FieldChart::FieldChart(const char* objectName, const QString& title) : Chart(objectName, title, 110) {
    connect(this, &QCustomPlot::mousePress, this,
            [this](const QMouseEvent* event) { pressedAt_ = event->position(); });
    connect(this, &QCustomPlot::mouseRelease, this, [this](const QMouseEvent* event) {
        const bool clicked =
            event->button() == Qt::LeftButton && (event->position() - pressedAt_).manhattanLength() < 4;
        if (const auto index = clicked && field_->values ? indexAt(event->position()) : std::nullopt)
            emit picked(*index);
    });
}

void FieldChart::display(std::shared_ptr<const Field> field) {
    field_ = std::move(field);
    invalidate();
}

void FieldChart::setTrusted(bool trusted) {
    if (std::exchange(trusted_, trusted) != trusted)
        invalidate();
}

void FieldChart::setIndexBase(Index base) {
    base_ = base;
    invalidate();
}

QString FieldChart::withWarning(const QString& label) const {
    if (!field_->values)
        return field_->whyNone.isEmpty() ? label : field_->whyNone;
    return trusted() ? label : tr("%1 (this x does not solve the system shown)").arg(label);
}

CsvWriter FieldChart::csv() {
    return [shown = field_, base = base_](AtomicFile& file, Progress& progress) {
        std::string text = "index,value\n";
        for (Index i = 0; shown->values && i < shown->values->shape.rows; ++i) {
            text += std::format("{},{}\n", i + base, formatScalar((*shown->values)[i]));
            flushIfLong(text, file, progress, 1.0 * i / shown->values->shape.rows);
        }
        file.write(text);
    };
}

} // namespace nonzero::ui
