#include "ui/window/comparer.hpp"

#include "core/base/units.hpp"
#include "core/matrix/comparing.hpp"

namespace nonzero::ui {

Comparer::Comparer(View& view) : view_(view) {
    connect(&view.document(), &Document::replaced, this, [this] {
        job_.drop();
        offered_ = nullptr;
    });
}

void Comparer::compareWith(const QString& source) {
    if (source.isEmpty())
        return run(
            tr("the matrix as it was opened"),
            [opened = view_.document().loaded().snapshot](Progress&) { return opened; }, false);
    run(
        QFileInfo(source).fileName(),
        [source](Progress& progress) {
            const Loaded loaded = Loaded::from(source, {}, progress);
            return loaded.states.empty() ? loaded.snapshot : loaded.states.back();
        },
        false);
}

void Comparer::applyDifference() {
    if (offered_)
        run({}, [other = offered_](Progress&) { return other; }, true);
}

void Comparer::run(const QString& name, const std::function<SnapshotPointer(Progress&)>& other,
                   bool applying) {
    const SnapshotPointer system = view_.document().snapshot();
    const auto work = [=](Progress& progress) {
        const SnapshotPointer reference = other(progress);
        Differences found =
            naming(name.toStdString(), [&] { return compareMatrices(*system, *reference, progress); });
        if (!applying)
            found.edits = {};
        return std::pair(reference, std::move(found));
    };
    job_.start(work, [=, this](std::future<std::pair<SnapshotPointer, Differences>> result) {
        Document& document = view_.document();
        try {
            auto [reference, found] = result.get();
            const bool few = found.cells <= Differences::mostEdits;
            if (applying && document.snapshot() != system)
                return applyDifference();
            if (applying && few)
                return document.apply(std::move(found.edits));
            view_.compareWith(offered_ = reference);
            const QString summary =
                found.cells == 0 ? tr("No cell differs from %1.").arg(name)
                                 : tr("%1 from %2, by up to %3.")
                                       .arg(QString::fromStdString(
                                                formatCount(found.cells, "cell differs", "cells differ")),
                                            name, QString::number(found.largest, 'g', 3));
            emit compared(few ? summary : summary + tr(" That is too many for one edit."),
                          few && found.cells > 0);
        } catch (const std::exception& error) {
            emit document.refused(messageOf(error));
        }
    });
}

} // namespace nonzero::ui
