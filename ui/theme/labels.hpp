#pragma once

#include <QLabel>

namespace nonzero::ui {

enum class Tone : std::uint8_t { plain, muted, good, bad };

/// Colours a label or a banner, in any theme.
void setTone(QWidget& widget, Tone tone);

/// A label that never takes its text for markup, so it is safe for file names and messages.
QLabel* plainLabel(const QString& text = {}, Tone tone = Tone::plain);

/// The same, cut off where room is short, so that its text never moves its neighbours.
QLabel* yieldingLabel(const char* objectName, Tone tone = Tone::plain);

/// A sentence that is all one link, for the mouse and the keyboard. Its text stays text.
class Link final : public QLabel {
public:
    Link();

    void setSentence(const QString& sentence, Tone tone);

protected:
    void changeEvent(QEvent* event) override;

private:
    QString sentence_;
    Tone tone_ = Tone::plain;
};

} // namespace nonzero::ui
