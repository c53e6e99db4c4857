#include "ui/formula/parameter_slider.hpp"

#include "core/base/numbers.hpp"

#include <QHBoxLayout>
#include <QWheelEvent>

namespace nonzero::ui {
namespace {

class StillSlider final : public QSlider {
public:
    StillSlider() : QSlider(Qt::Horizontal) {}

protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); } // scrolling past must not edit
};

} // namespace

/// It reaches twice the value in the text, and does not cross 0, which is often divided by. A whole number
/// that places the entries stays whole.
ParameterSlider::ParameterSlider(Document& document, std::size_t number)
    : document_(document), number_(number), slider_(new StillSlider), field_(new QLineEdit) {
    const formula::Definition& definition = document.loaded().snapshot->formula()->definition();
    const formula::Parameter& parameter = definition.parameters[number];
    const double size = std::fabs(parameter.value);
    const bool whole = definition.place.program.uses(number) && size == std::floor(size) && size < 1e8;
    name_ = parameter.name;
    step_ = whole ? 1 : std::pow(10, std::floor(std::log10(size > 1e-300 ? size : 1)) - 2);
    const int steps = std::max(100, qRound(2 * (size / step_)));
    if (size == 0)
        slider_->setRange(whole ? 0 : -steps, whole ? std::min(definition.places(), 1'000'000) : steps);
    else
        slider_->setRange(parameter.value > 0 ? 1 : -steps, parameter.value > 0 ? steps : -1);
    slider_->setSingleStep(whole ? 1 : steps / 100);
    slider_->setPageStep(steps / 10);
    slider_->setObjectName(QString::fromStdString("slider-" + name_));
    slider_->setAccessibleName(QString::fromStdString(name_));
    field_->setObjectName(QString::fromStdString("parameter-" + name_));
    field_->setAccessibleName(slider_->accessibleName());
    field_->setText(QString::fromStdString(formatScalar(parameter.value)));
    field_->setFixedWidth(fontMetrics().averageCharWidth() * 10);
    auto* const row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(slider_, 1);
    row->addWidget(field_);
    follow();

    connect(slider_, &QSlider::valueChanged, this, [this](int position) {
        const Edit edit = Edit::ofParameter(name_, QString::number(position * step_, 'g', 10).toDouble());
        field_->setText(QString::fromStdString(formatScalar(edit.operand)));
        slider_->isSliderDown() ? document_.drag(edit) : document_.apply(edit);
    });
    connect(slider_, &QSlider::sliderReleased, &document, &Document::endDrag);
    connect(field_, &QLineEdit::editingFinished, this, &ParameterSlider::takeTyped);
    connect(&document, &Document::modifiedChanged, this, &ParameterSlider::follow);
}

void ParameterSlider::follow() {
    const ComputedPointer formula = document_.snapshot()->formula();
    setEnabled(formula != nullptr);
    if (!formula || !document_.settled() || slider_->isSliderDown() || field_->isModified())
        return;
    const double value = formula->parameters()[number_];
    const QSignalBlocker quietly(slider_);
    slider_->setValue(qRound(std::clamp(value / step_, -1e9, 1e9)));
    field_->setText(QString::fromStdString(formatScalar(value)));
}

void ParameterSlider::takeTyped() {
    if (!field_->isModified())
        return;
    field_->setModified(false);
    try {
        document_.apply(Edit::ofParameter(name_, parseReal(field_->text().trimmed().toStdString())));
    } catch (const InputError& error) {
        emit document_.refused(error.what());
        follow();
    }
}

} // namespace nonzero::ui
