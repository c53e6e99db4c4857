#include "core/base/numbers.hpp"
#include "core/io/entry_lines.hpp"
#include "core/io/output.hpp"

#include <format>

// Boisvert, Pozo and Remington, "The Matrix Market Exchange Formats: Initial Design" (1996), and the object
// "vector" that later libraries write.

namespace nonzero {
namespace {

struct Layout {
    const char* name;
    bool indexed;
};

struct Field {
    const char* name;
    int numbers; ///< in one value
};

constexpr std::array<Layout, 2> layouts{{{"coordinate", true}, {"array", false}}};
constexpr std::array<Field, 6> fields{
    {{"real", 1}, {"double", 1}, {"integer", 1}, {"unsigned-integer", 1}, {"complex", 2}, {"pattern", 0}}};

struct Banner {
    bool vector;
    Layout layout;
    Field field;
    Choice<Symmetry> symmetry;
};

/// The banner without its percent signs, if one comes before the first number; else empty. A misspelt one
/// counts, since as mere triplets the file would lose its symmetry.
std::string_view findBanner(std::string_view rest) {
    std::string_view misspelt;
    while (!rest.empty()) {
        auto line = trimmed(takeLine(rest));
        if (!line.empty() && isDigit(line[0]))
            break;
        const bool doubled = line.starts_with("%%");
        line.remove_prefix(std::min(line.size(), line.find_first_not_of("%#\" \t")));
        const auto lower = lowerCase(line.substr(0, 200));
        const bool kind =
            lower.find(" coordinate ") != std::string::npos || lower.find(" array ") != std::string::npos;
        if (lower.starts_with("matrixmarket") && (doubled || kind))
            return line;
        if (misspelt.empty() && (lower.starts_with("matrixmarket") || (doubled && kind)))
            misspelt = line;
    }
    return misspelt;
}

Banner parseBanner(std::string_view line) {
    const std::string lower = lowerCase(line);
    const auto words = splitWords(lower);
    if (words.size() < 5 || words[0] != "matrixmarket" || (words[1] != "matrix" && words[1] != "vector"))
        throw InputError("the banner should be like \"%%MatrixMarket matrix coordinate real general\"");
    const auto choose = [](const auto& table, std::string_view word) {
        if (const auto* row = findNamed(table, word))
            return *row;
        throw InputError(
            std::format("the banner has {} where it needs one of {}", quote(word), listNames(table)));
    };
    const Banner banner{words[1] == "vector", choose(layouts, words[2]), choose(fields, words[3]),
                        choose(symmetries, words[4])};
    if (banner.field.numbers == 0 && (!banner.layout.indexed || banner.symmetry.id == Symmetry::skew))
        throw InputError("a pattern can be neither an array nor skew-symmetric");
    return banner;
}

/// Rows, columns and entries, whether the line gives them or the banner implies them.
std::pair<Shape, std::int64_t> parseSizes(std::string_view line, const Banner& banner) {
    const auto words = splitWords(line.substr(0, line.find_first_of("%#")));
    std::vector<std::int64_t> sizes;
    for (const auto word : words)
        if (const auto size = toInteger(word); size && *size >= 0)
            sizes.push_back(*size);
    if (sizes.size() != words.size() ||
        std::ssize(sizes) != (banner.vector ? 1 : 2) + (banner.layout.indexed ? 1 : 0))
        throw InputError(std::format("expected the sizes \"rows{}{}\", but found {}",
                                     banner.vector ? "" : " columns", banner.layout.indexed ? " entries" : "",
                                     line.empty() ? "the end of the file" : quote(line)));
    const Shape shape = checkedShape(sizes[0], banner.vector ? 1 : sizes[1]);
    const Symmetry symmetry = banner.symmetry.id;
    if (symmetry != Symmetry::general && !shape.square())
        throw InputError(std::format("a {} matrix must be square", banner.symmetry.name));
    const std::int64_t rows = shape.rows;
    if (banner.layout.indexed)
        return {shape, sizes.back()};
    if (symmetry == Symmetry::general)
        return {shape, rows * shape.columns};
    return {shape, rows * (symmetry == Symmetry::skew ? rows - 1 : rows + 1) / 2};
}

/// An array holds whole columns, or their parts in the lower triangle; a skew-symmetric one has no diagonal.
Batches readArray(Input& input, Shape shape, const Promise& promise, const Banner& banner) {
    const Text& text = input.text();
    const int parts = banner.field.numbers;
    auto pieces = readNumberLines(text, promise.body, {}, 0);
    std::int64_t found = 0;
    for (const auto& piece : pieces)
        found += std::ssize(piece);
    if (found != promise.entries * parts)
        throw FileError(
            promise.broken(text, (found + (found > promise.entries * parts ? parts - 1 : 0)) / parts));
    const Numbers values = joinedNumbers(std::move(pieces), parts == 2);
    if (banner.symmetry.id == Symmetry::general)
        return denseEntries(shape, Major::byColumns, values, input.progress());

    const Index skipped = banner.symmetry.id == Symmetry::skew ? 1 : 0;
    Array<Index> offsets{0};
    for (Index column = 0; column < shape.columns; ++column)
        offsets.push_back(offsets.back() + (shape.rows - column - skipped));
    const auto locate = [&](std::size_t first, std::span<Index> rows, std::span<Index> columns) {
        findLists(offsets, first, columns);
        for (std::size_t k = 0; k < rows.size(); ++k)
            rows[k] = static_cast<Index>(first + k) - offsets[columns[k]] + columns[k] + skipped;
    };
    return locatedEntries(values.size, values, locate, input.progress());
}

/// The format counts from 1, and some programs write it from 0. The option is shared by a matrix and its
/// vectors and may be meant for the other file, so it yields to indices that contradict it.
Index baseOf(Input& input, Shape shape, const Promise& promise, const Banner& banner) {
    if (input.options.indexBase != 0 || !banner.layout.indexed || banner.vector)
        return 1;
    const Reach reach =
        readEntryLines(input.text(), promise.body, EntrySyntax::plain(banner.field.numbers), {}).reach;
    const bool fits = !input.vectors && reach.lastRow < shape.rows && reach.lastColumn < shape.columns;
    return reach.lowest == 0 || fits ? 0 : 1;
}

Batches readCoordinates(Input& input, Shape shape, const Promise& promise, const Banner& banner, Index base) {
    auto syntax = EntrySyntax::plain(banner.field.numbers);
    if (banner.vector)
        for (int* field : {&syntax.real, &syntax.imaginary, &syntax.width})
            *field -= *field == EntrySyntax::absent ? 0 : 1;
    syntax.column = banner.vector ? EntrySyntax::absent : 1;
    Batches batches = readEntryLines(input.text(), promise.body, syntax, {base, shape}).batches;
    if (const std::int64_t found = countEntries(batches); found != promise.entries)
        throw FileError(promise.broken(input.text(), found));
    return batches;
}

Reading read(Input& input) {
    const Text& text = input.text();
    const auto bannerLine = findBanner(text.head());
    if (bannerLine.empty())
        text.fail(1, "there is no banner \"%%MatrixMarket\"");
    const Banner banner = text.at(bannerLine, [&] { return parseBanner(bannerLine); });
    std::string_view rest(bannerLine.data(), text.head().data() + text.head().size());
    takeLine(rest);
    const auto sizeLine = takeDataLine(rest);
    const auto [shape, entries] = text.at(sizeLine, [&] { return parseSizes(sizeLine, banner); });
    const Promise promise{sizeLine, rest.data(), entries};
    promise.requireRoom(text, 2 * sizeof(Index) + banner.field.numbers * sizeof(double));

    const Index base = baseOf(input, shape, promise, banner);
    Reading reading{
        shape,
        banner.layout.indexed ? readCoordinates(input, shape, promise, banner, base)
                              : readArray(input, shape, promise, banner),
        std::format("Matrix Market, {} {} {}", banner.layout.name, banner.field.name, banner.symmetry.name),
        banner.symmetry.id};
    reading.base = base;
    if (input.options.indexBase == 0 && banner.layout.indexed)
        reading.note(base == 0 ? "counted from 0" : "counted from 1, since its indices do not fit from 0");
    if (banner.layout.indexed)
        reading.lineOfEntry = [&text, promise](std::size_t entry) {
            return text.findDataLine(promise.body, entry);
        };
    return reading;
}

void write(const Snapshot& system, Output& output) {
    system.visit([&]<class S>(const Matrix<S>& matrix) {
        const bool valued = isComplex<S> || matrix.valued();
        const char* const realField = valued ? "real" : "pattern";
        output.write(std::format("%%MatrixMarket matrix coordinate {} general\n{} {} {}\n",
                                 isComplex<S> ? "complex" : realField, matrix.shape().rows,
                                 matrix.shape().columns, matrix.entries()));
        writeEntries(output, matrix, [=](char* to, const Entry<S>& entry) {
            to = put(entry.putRow(to, ' '), entry.column + 1, valued ? ' ' : '\n');
            return valued ? putValue(to, entry.value, ' ', '\n') : to;
        });
    });
}

} // namespace

Format matrixMarketFormat() {
    const auto recognises = [](Input& input) { return !findBanner(input.text().head()).empty(); };
    return {"mtx", "Matrix Market", ".mtx .mm", recognises, read, write, ".mtx .mm", true};
}

} // namespace nonzero
