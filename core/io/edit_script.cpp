#include "core/io/edit_script.hpp"

#include "core/io/atomic_file.hpp"
#include "core/io/compression.hpp"
#include "core/io/edit_line.hpp"
#include "core/io/open.hpp"
#include "core/io/text.hpp"
#include "core/matrix/adjustments.hpp"

#include <format>

namespace nonzero {
namespace {

/// A file in the script's folder, or below it, is named from there, so that the two can move together.
Edit seenFrom(const std::filesystem::path& script, Edit edit) {
    const auto near = std::filesystem::path(edit.text).lexically_relative(absolute(script).parent_path());
    if (!near.empty() && *near.begin() != "..")
        edit.text = "." / near; // or a file "ones" would be taken for the rule
    return edit;
}

Snapshot withValues(Snapshot system, std::span<const Edit> edits, Progress& progress) {
    std::vector<Edit> ofA;
    std::vector<Edit> ofB;
    if (!std::ranges::all_of(edits, &Edit::changesOnlyA)) {
        std::ranges::partition_copy(edits, std::back_inserter(ofA), std::back_inserter(ofB),
                                    &Edit::changesOnlyA);
        system = withBSet(system, ofB);
        edits = ofA;
    }
    if (edits.empty())
        return system;
    AnyMatrix matrix = editableMatrix(system);
    applyEdits(matrix, edits, progress);
    return system.with(std::move(matrix));
}

} // namespace

Snapshot applyStep(Snapshot system, std::span<const Edit> edits, const ReadOptions& options,
                   Progress& progress) {
    while (!edits.empty()) {
        const Edit& edit = edits[0];
        const auto runOf = [&](auto alike) {
            return edits.first(std::ranges::find_if_not(edits, alike) - edits.begin());
        };
        // Values of A and of b are set apart from each other, unless b makes the system complex.
        const auto values = runOf([&](const Edit& each) {
            return each.changesOnlyA() ||
                   (each.verb == Verb::setB && (each.operand.im == 0 || system.complex()));
        });
        const auto pins = runOf([](const Edit& each) { return each.verb == Verb::pin; });
        progress.check();
        if (!values.empty()) {
            system = withValues(system, values, progress);
        } else if (!pins.empty()) {
            system = withPins(system, pins, progress);
        } else if (edit.verb == Verb::rhs) {
            system = withRightHandSide(system, edit.text, options, progress);
        } else if (edit.verb == Verb::coordinates) {
            system = withCoordinates(system, edit.text, std::nullopt, options, progress);
        } else if (edit.verb == Verb::blockSize) {
            if (const auto size = static_cast<Index>(edit.operand.re); size != system.nodes().blockSize)
                system = system.with(Nodes{size, nullptr});
        } else {
            system = edited(system, edit, progress);
        }
        edits = edits.subspan(std::max<std::size_t>(values.size() + pins.size(), 1));
    }
    return system;
}

void saveScript(std::span<const std::shared_ptr<const std::vector<Edit>>> steps,
                const std::filesystem::path& path) {
    std::string text;
    for (const auto& step : steps) {
        text += text.empty() ? "" : "solve\n";
        for (const Edit& edit : *step)
            text += formatEdit(namesFile(edit) ? seenFrom(path, edit) : edit) + "\n";
    }
    writeFile(path, text);
}

EditScript::EditScript(const std::filesystem::path& path, Shape shape, ReadOptions options)
    : name_(path.string()), options_(std::move(options)) {
    Source file(path, Progress::unwatched());
    const auto inner = decompressed(file);
    Text text(inner ? *inner : file);
    auto rest = text.whole();
    for (std::size_t number = 1; !rest.empty(); ++number) {
        const auto line = takeLine(rest);
        const auto words = splitWords(line.substr(0, line.find('#')));
        if (words.size() == 1 && lowerCase(words[0]) == "solve") {
            stages_.emplace_back();
        } else if (!words.empty()) {
            stages_.back().lines.push_back(number);
            stages_.back().edits.push_back(text.at(line, [&] {
                Edit edit = parseEdit(line, path.parent_path());
                requireFitting(edit, shape);
                return edit;
            }));
        }
    }
    if (stages_.size() > 1 && stages_.back().edits.empty())
        stages_.pop_back();
}

void EditScript::narrowTo(Range rows) {
    for (Stage& stage : stages_) {
        Stage kept;
        for (std::size_t k = 0; k < stage.edits.size(); ++k) {
            Edit& edit = stage.edits[k];
            const bool reaches = rows.contains(edit.block.rows.begin) ||
                                 (edit.verb == Verb::stamp && rows.contains(edit.block.columns.begin));
            if (reaches || !edit.creates || !edit.changesOnlyA() || edit.filter.mirrored()) {
                kept.edits.push_back(std::move(edit));
                kept.lines.push_back(stage.lines[k]);
            }
        }
        stage = std::move(kept);
    }
}

Snapshot EditScript::applyStage(std::size_t stage, const Snapshot& before) const {
    const auto& [edits, lines] = stages_[stage];
    try {
        return applyStep(before, edits, options_);
    } catch (const InputError&) {
        Snapshot system = before;
        for (std::size_t first = 0, end = edits.size(); first < end;) { // by halves, to find the line
            const std::size_t count = std::max<std::size_t>((end - first) / 2, 1);
            try {
                system = applyStep(system, std::span(edits).subspan(first, count), options_);
                first += count;
            } catch (const InputError& error) {
                if (count == 1)
                    throw InputError(std::format("{}:{}: {}", name_, lines[first], error.what()));
                end = first + count;
            }
        }
        throw;
    }
}

Snapshot EditScript::applyAll(Snapshot system) const {
    for (std::size_t stage = 0; stage < stageCount(); ++stage)
        system = applyStage(stage, system);
    return system;
}

} // namespace nonzero
