#include "core/io/save.hpp"

#include "core/io/formats.hpp"
#include "core/io/output.hpp"

#include <format>

namespace nonzero {
namespace {

bool endsInGz(const std::filesystem::path& path) {
    return lowerCase(path.string()).ends_with(".gz");
}

bool savesAs(const Format& format, std::string_view name) {
    return std::ranges::any_of(splitWords(format.savedAs),
                               [&](std::string_view each) { return name.ends_with(each); });
}

const Format& formatFor(const std::filesystem::path& path) {
    const bool gzipped = endsInGz(path);
    const std::string name = lowerCase((gzipped ? path.stem() : path.filename()).string());
    for (const Format& format : formats())
        if (savesAs(format, name) && (format.gzips || !gzipped))
            return format;
    throw InputError(std::format("{}: the name must end in {}", path.string(), listSavedExtensions()));
}

} // namespace

std::vector<SavedForm> savedForms() {
    std::vector<SavedForm> forms;
    for (const Format& format : formats()) {
        if (format.write == nullptr || format.write == formulaFormat().write)
            continue;
        const std::string extension(splitWords(format.savedAs)[0]);
        auto place = std::string_view(format.name) == matrixMarketFormat().name ? forms.begin() : forms.end();
        place = forms.insert(place, {format.title, extension});
        if (format.gzips)
            forms.insert(place + 1, {format.title + std::string(", gzipped"), extension + ".gz"});
    }
    return forms;
}

std::string listSavedExtensions() {
    std::string list;
    for (const SavedForm& form : savedForms())
        list.append(list.empty() ? "" : ", ").append(form.extension);
    return list;
}

void requireMatrixExtension(const std::filesystem::path& path) {
    formatFor(path);
}

void requireOnlyMatrix(const std::filesystem::path& path, const Snapshot& opened,
                       const std::string& alsoHolds) {
    for (const auto& [held, what] : {std::pair(!alsoHolds.empty(), alsoHolds.c_str()),
                                     {opened.labels() != nullptr, "the names of the nodes"},
                                     {opened.rightHandSide().values && !opened.formula(), "b"}})
        if (held)
            throw InputError(
                std::format("{}: also holds {}, which saving over it would lose; choose another name",
                            path.string(), what));
}

void requireWritable(const std::filesystem::path& path) {
    if (std::error_code ignored; !is_fifo(path, ignored)) // its reader would take the trial for the whole
        const AtomicFile neverCommitted(path);
}

void saveMatrix(const Snapshot& system, const std::filesystem::path& path, Progress& progress) {
    const Format& format = formatFor(path);
    Output output(path, endsInGz(path), progress);
    naming(path.string(), [&] { format.write(system, output); });
    output.commit();
}

void saveVectors(const Dense& vectors, const std::filesystem::path& path, Progress& progress) {
    Output output(path, endsInGz(path), progress);
    output.write(std::format("%%MatrixMarket matrix array {} general\n{} {}\n",
                             vectors.complex() ? "complex" : "real", vectors.shape.rows,
                             vectors.shape.columns));
    const auto write = [&](const auto& values) {
        output.writePieces(piecesFor(values.size()), [&](std::size_t piece, Array<char>& text) {
            fillText(text, [&](char* to) {
                for (std::size_t k = piece * itemsPerPiece;
                     k < std::min(values.size(), (piece + 1) * itemsPerPiece); ++k)
                    to = putValue(to, values[k], ' ', '\n');
                return to;
            });
        });
    };
    std::visit(write, vectors.values);
    output.commit();
}

void saveLabels(const Snapshot& system, const std::filesystem::path& path) {
    if (!system.labels())
        throw InputError(path.string() + ": the matrix has no labels to write");
    std::string text;
    for (const std::string& label : *system.labels())
        text.append(label).push_back('\n');
    Output output(path, false, Progress::unwatched());
    output.write(text);
    output.commit();
}

} // namespace nonzero
