#include "ui/theme/labels.hpp"

#include "ui/theme/theme.hpp"

#include <QEvent>
#include <QStyle>
#include <QVariant>

#include <array>

namespace nonzero::ui {

void setTone(QWidget& widget, Tone tone) {
    constexpr std::array names{"plain", "muted", "good", "bad"};
    const QString name = names[static_cast<std::size_t>(tone)];
    if (widget.property("tone") == name)
        return;
    widget.setProperty("tone", name);
    if (widget.testAttribute(Qt::WA_WState_Polished)) {
        widget.style()->unpolish(&widget);
        widget.style()->polish(&widget);
    }
}

QLabel* plainLabel(const QString& text, Tone tone) {
    auto* const label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    setTone(*label, tone);
    return label;
}

QLabel* yieldingLabel(const char* objectName, Tone tone) {
    auto* const label = plainLabel({}, tone);
    label->setObjectName(objectName);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

Link::Link() {
    setWordWrap(true);
    setTextFormat(Qt::RichText);
    setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
}

void Link::setSentence(const QString& sentence, Tone tone) {
    sentence_ = sentence;
    tone_ = tone;
    const QColor& colour = tone == Tone::bad ? colours().bad : colours().ink;
    setText(QString("<a href=\"#\" style=\"text-decoration: none; color: %1\">%2</a>")
                .arg((isEnabled() ? colour : colours().muted).name(), sentence.toHtmlEscaped()));
    setToolTip(tr("Click to select the entries concerned"));
}

void Link::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::EnabledChange)
        setSentence(sentence_, tone_);
    QLabel::changeEvent(event);
}

} // namespace nonzero::ui
