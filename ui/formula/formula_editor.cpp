#include "ui/formula/formula_editor.hpp"

#include "core/base/numbers.hpp"
#include "core/base/units.hpp"
#include "core/formula/computed_matrix.hpp"
#include "ui/theme/theme.hpp"

#include <QFontDatabase>
#include <QSyntaxHighlighter>

#include <format>

namespace nonzero::ui {
namespace {

class Highlighter final : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override {
        setFormat(0, static_cast<int>(std::max<qsizetype>(line.indexOf('='), 0)), colours().accent);
        if (const auto comment = static_cast<int>(line.indexOf('#')); comment >= 0)
            setFormat(comment, static_cast<int>(line.size()), colours().muted);
    }
};

} // namespace

FormulaEditor::FormulaEditor() {
    setObjectName("formula");
    setAccessibleName(tr("The formula"));
    setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setLineWrapMode(NoWrap);
    setTabChangesFocus(true);
    new Highlighter(document());
    pause_.setSingleShot(true);
    pause_.setInterval(300);
    connect(&pause_, &QTimer::timeout, this, &FormulaEditor::check);
    connect(this, &QPlainTextEdit::textChanged, this, [this] {
        checker_.drop();
        setExtraSelections({});
        pause_.start();
        emit typed();
    });
}

void FormulaEditor::replaceText(const QString& text) {
    if (text != toPlainText()) {
        const QSignalBlocker quietly(this);
        setExtraSelections({});
        checker_.drop();
        QTextCursor all = textCursor();
        const int place = all.position();
        all.select(QTextCursor::Document);
        all.insertText(text);
        all.setPosition(std::min(place, all.position()));
        setTextCursor(all);
    }
    given_ = toPlainText();
    pause_.stop();
    emit checked({}, true);
    emit typed();
}

void FormulaEditor::check() {
    const std::string text = toPlainText().toStdString();
    const auto work = [text](Progress& progress) {
        const ComputedPointer matrix = ComputedMatrix::of(text, progress);
        const auto& unused = matrix->definition().unused;
        const bool hasB = matrix->rightHandSide() != nullptr;
        return std::format("{} × {}, with {}{}{}", formatCount(matrix->shape().rows),
                           formatCount(matrix->shape().columns),
                           formatCount(matrix->entries(), "entry", "entries"), hasB ? " and its own b" : "",
                           unused.empty() ? "" : "; nothing uses " + listSome(unused, 3));
    };
    checker_.start(work, [=, this](std::future<std::string> verdict) {
        try {
            emit checked(QString::fromStdString(verdict.get()), true);
        } catch (const formula::Mistake& mistake) {
            underline(text, mistake.offset, mistake.length);
            const auto line = std::count(text.data(), text.data() + mistake.offset, '\n') + 1;
            emit checked(
                mistake.length > 0 ? tr("Line %1: %2").arg(line).arg(mistake.what()) : mistake.what(), false);
        } catch (const std::exception& error) {
            emit checked(messageOf(error), false);
        }
    });
}

void FormulaEditor::underline(const std::string& text, std::size_t offset, std::size_t length) {
    const auto placeOf = [&](std::size_t bytes) {
        return static_cast<int>(QString::fromStdString(text.substr(0, bytes)).size());
    };
    QTextEdit::ExtraSelection mark{textCursor(), {}};
    mark.cursor.setPosition(placeOf(offset));
    mark.cursor.setPosition(placeOf(offset + length), QTextCursor::KeepAnchor);
    mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    mark.format.setUnderlineColor(colours().bad);
    mark.format.setBackground(blend(colours().paper, colours().bad, 0.18));
    setExtraSelections({mark});
}

} // namespace nonzero::ui
