#include "ui/document/loaded.hpp"

#include "core/base/heap.hpp"
#include "core/io/edit_script.hpp"
#include "core/matrix/comparing.hpp"
#include "ui/document/background.hpp"

namespace nonzero::ui {
namespace {

Loaded describe(const QString& source, const FileStamp& stamp, const Opened& opened,
                const ReadOptions& options, Progress& progress) {
    Loaded loaded;
    loaded.source = stamp.exists() ? QFileInfo(source).absoluteFilePath() : source;
    loaded.format = QString::fromStdString(opened.format);
    loaded.snapshot = sharedAndFreedAside(opened.snapshot);
    loaded.facts = computeFacts(opened.snapshot, progress);
    if (loaded.facts.hermitian())
        loaded.symmetry = Mirror::conjugate;
    else if (loaded.facts.complex && loaded.facts.shape.square() && equalsTranspose(opened.snapshot))
        loaded.symmetry = Mirror::equal;
    loaded.options = options;
    loaded.stamp = stamp;
    loaded.alsoHolds = opened.alsoHolds;
    loaded.base = opened.base;
    loaded.variable = QString::fromStdString(opened.variable);
    for (const std::string& name : opened.variables)
        loaded.variables << QString::fromStdString(name);
    returnFreedMemory();
    return loaded;
}

} // namespace

Loaded Loaded::from(const QString& source, const ReadOptions& options, Progress& progress) {
    const std::string path = QFile::encodeName(source).toStdString();
    if (!isWorkspace(path)) {
        const FileStamp stamp = FileStamp::of(source);
        Loaded loaded = describe(source, stamp, openSystem(path, options, progress), options, progress);
        loaded.checksum = checksumOfMatrix(*loaded.snapshot);
        return loaded;
    }
    const OpenedWorkspace opened = openWorkspace(path, options, progress, States::all);
    const QString inner = QFile::decodeName(opened.workspace.source.c_str());
    Loaded loaded = describe(inner, FileStamp::of(inner), opened.source, opened.workspace.reading, progress);
    loaded.checksum = opened.checksum;
    loaded.workspacePath = QFileInfo(source).absoluteFilePath();
    loaded.sourceMoved = !options.movedSource.empty();
    loaded.typed = opened.workspace.source.starts_with(formulaPrefix);
    loaded.workspace = opened.workspace;
    for (const Snapshot& state : opened.states)
        loaded.states.push_back(sharedAndFreedAside(state));
    return loaded;
}

void Loaded::replay(const std::vector<Step>& steps, Progress& progress) {
    for (std::size_t k = 0; k < steps.size(); ++k)
        try {
            const Snapshot& before = states.empty() ? *snapshot : *states.back();
            states.push_back(sharedAndFreedAside(applyStep(before, *steps[k], options, progress)));
            workspace.steps.push_back(steps[k]);
        } catch (const InputError& error) {
            if (refusal.isEmpty())
                refusal = QString("step %1: %2").arg(QString::number(k + 1), error.what());
        }
}

} // namespace nonzero::ui
