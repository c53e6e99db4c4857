#include "core/base/memory.hpp"
#include "core/base/numbers.hpp"
#include "core/io/elements.hpp"
#include "core/io/formats.hpp"
#include "core/io/fortran.hpp"

#include <format>

// Harwell-Boeing and Rutherford-Boeing: a title, counts of lines, the type and sizes, and Fortran formats;
// then pointers, indices and values by columns or by elements; then, in Harwell-Boeing, right-hand sides.

namespace nonzero {
namespace {

/// The lines that hold one array.
struct Section {
    FortranFormat format;
    std::size_t count = 0;
    std::int64_t largest = 0; ///< of an index or pointer; 0 for values
    const char* what = "";
    std::size_t firstLine = 0;

    [[nodiscard]] std::size_t endLine() const {
        return firstLine + (count == 0 ? 0 : (count + format.perLine() - 1) / format.perLine());
    }
};

enum Part : std::uint8_t { pointers, indices, values, bPointers, bIndices, bValues, partCount };

struct Header {
    std::string type; ///< such as "rsa"
    Shape shape;
    Index lists = 0; ///< columns, or lists of variables
    std::array<Section, partCount> sections;
    std::int64_t rightHandSides = 0;
    bool sparseB = false;
    const char* body = nullptr;

    [[nodiscard]] bool elemental() const { return type[2] == 'e'; }
    [[nodiscard]] bool complex() const { return type[0] == 'c'; }
    [[nodiscard]] bool pattern() const { return type[0] == 'p' || type[0] == 'q'; }
    [[nodiscard]] Symmetry symmetry() const {
        constexpr std::array kinds{Symmetry::symmetric, Symmetry::skew, Symmetry::hermitian};
        const auto k = std::string_view("szh").find(type[1]);
        return k < kinds.size() ? kinds[k] : Symmetry::general;
    }
};

/// The text from the line of counts on, or empty.
std::string_view findHeader(std::string_view rest) {
    for (int line = 0; line < 8 && !rest.empty(); ++line, takeLine(rest)) {
        auto next = rest;
        const auto counts = trimmed(takeLine(next));
        auto sizes = takeDataLine(next);
        const auto type = lowerCase(takeWord(sizes));
        if (!counts.empty() && isDigit(counts[0]) && type.size() == 3 && type.find_first_of("rcpiq") == 0 &&
            type.find_first_of("suhzr", 1) == 1 && type.find_first_of("ae", 2) == 2 &&
            trimmed(takeDataLine(next)).starts_with('('))
            return rest;
    }
    return {};
}

/// A title card and counts in fields of 14, in a file that ends before its formats.
bool endsWithinHeader(const Text& text) {
    auto rest = text.head();
    const auto title = takeLine(rest);
    const auto counts = takeLine(rest);
    takeLine(rest);
    return text.headIsAll() && trimmed(rest).empty() && title.size() >= 72 && title.size() <= 81 &&
           counts.starts_with("      ") && !isComment(title) && (counts.size() < 14 || isDigit(counts[13]));
}

/// At least `least` counts, padded with zeros to five.
std::vector<std::int64_t> countsIn(std::string_view line, std::size_t least) {
    std::vector<std::int64_t> counts;
    for (const auto word : splitWords(line)) {
        const auto count = toInteger(word);
        if (count.value_or(-1) < 0)
            break;
        counts.push_back(count.value_or(0));
    }
    if (counts.size() < least)
        throw InputError(std::format("expected {} counts, but found {}", least, quote(trimmed(line))));
    counts.resize(5);
    return counts;
}

std::vector<std::string_view> formatsIn(std::string_view line) {
    std::vector<std::string_view> formats;
    int depth = 0;
    for (std::size_t k = 0, start = 0; k < line.size(); ++k) {
        if (line[k] == '(' && depth++ == 0)
            start = k;
        if (line[k] != ')' || depth == 0)
            continue;
        if (--depth == 0)
            formats.push_back(line.substr(start, k + 1 - start));
    }
    return formats;
}

void parseSizes(std::string_view line, Header& header) {
    header.type = lowerCase(takeWord(line));
    const auto sizes = countsIn(line, 3);
    header.shape = checkedShape(sizes[0], header.elemental() ? sizes[0] : sizes[1]);
    header.lists = checkedCount(
        std::int64_t{checkedCount(sizes[1], "columns")} * (header.type.ends_with("re") ? 2 : 1), "lists");
    const std::size_t stored = checkedCount(sizes[2], "entries");
    const std::size_t numbers = header.elemental() ? checkedCount(sizes[3], "entries") : stored;
    if (header.symmetry() != Symmetry::general && !header.shape.square())
        throw InputError("a symmetric matrix must be square");
    header.sections[pointers] = {{}, header.lists + std::size_t{1}, sizes[2] + 1, "pointer"};
    header.sections[indices] = {{}, stored, header.shape.rows, "row"};
    header.sections[values].count = header.pattern() ? 0 : numbers * (header.complex() ? 2 : 1);
}

/// Only the first of full right-hand sides is read. Starting guesses and solutions may follow them.
void parseRightHandSides(std::string_view line, Header& header) {
    const auto letters = std::min(line.size(), line.find_first_of("0123456789"));
    const auto sizes = countsIn(line.substr(letters), 1);
    auto& sections = header.sections;
    header.rightHandSides = checkedCount(sizes[0], "right-hand sides");
    header.sparseB = lowerCase(trimmed(line)).starts_with('m');
    if (header.rightHandSides == 0)
        return;
    std::size_t count = header.sparseB ? sections[indices].count : header.shape.rows;
    if (header.sparseB && !header.elemental()) {
        count = checkedCount(sizes[1], "entries");
        sections[bPointers] = {{}, static_cast<std::size_t>(sizes[0] + 1), sizes[1] + 1, "pointer"};
        sections[bIndices] = {{}, count, header.shape.rows, "row"};
    }
    sections[bValues].count = count * (header.complex() ? 2 : 1);
}

Header parseHeader(const Text& text) {
    auto rest = findHeader(text.head());
    if (rest.empty() && endsWithinHeader(text))
        throw InputError("the file ends early, within a Harwell-Boeing header");
    if (rest.empty())
        text.fail(3, "expected a matrix type such as RUA, and Fortran formats on the next line");
    Header header;
    const auto countLine = takeLine(rest);
    const auto sizeLine = takeDataLine(rest);
    const auto formatLine = takeDataLine(rest);
    text.at(sizeLine, [&] { parseSizes(sizeLine, header); });
    if (text.at(countLine, [&] { return countsIn(countLine, 1); })[4] > 0) {
        const auto line = takeDataLine(rest);
        text.at(line, [&] { parseRightHandSides(line, header); });
    }
    header.body = rest.data();

    const auto formats = formatsIn(formatLine);
    constexpr std::array<std::size_t, partCount> formatOf{0, 1, 2, 0, 1, 3};
    std::size_t line = text.lineAt(header.body);
    std::size_t numbers = 0;
    for (std::size_t part = 0; part < partCount; ++part) {
        Section& section = header.sections[part];
        const std::size_t k = part == bValues && header.pattern() ? formats.size() - 1 : formatOf[part];
        if (section.count > 0 && k >= formats.size())
            text.fail(text.lineAt(formatLine.data()),
                      std::format("Fortran format {} is missing", formatOf[part] + 1));
        if (section.count > 0)
            section.format = text.at(formatLine, [&] { return FortranFormat(formats[k]); });
        section.firstLine = line;
        line = section.endLine();
        numbers += section.count;
    }
    if (numbers <= text.size().value_or(numbers))
        text.at(sizeLine, [&] { requireMemory(numbers * 2 * sizeof(double), "the matrix"); });
    return header;
}

struct Parsed {
    std::array<Array<Index>, partCount> wholes;
    std::array<Array<double>, partCount> reals;
    std::size_t lastLine = 0;
};

void appendWholes(const Section& section, std::span<const double> numbers, Array<Index>& to) {
    for (const double number : numbers) {
        if (number < 1 || number > static_cast<double>(section.largest) ||
            static_cast<Index>(number) != number)
            throw InputError(std::format("{} {} is out of range: it must be from 1 to {}", section.what,
                                         number, section.largest));
        to.push_back(static_cast<Index>(number));
    }
}

Parsed parsePiece(const Text& text, const Header& header, const Piece& piece) {
    Parsed parsed;
    Array<double> numbers;
    std::size_t part = 0;
    forEachLine(text, piece, [&](std::string_view line, std::size_t number) {
        parsed.lastLine = number;
        while (part < partCount && number >= header.sections[part].endLine())
            ++part;
        if (part == partCount) {
            if (header.rightHandSides == 0 && isDataLine(line))
                throw InputError("the file goes on after all that its header promises");
            return;
        }
        const Section& section = header.sections[part];
        const std::size_t perLine = section.format.perLine();
        numbers.resize(std::min(perLine, section.count - (number - section.firstLine) * perLine));
        if (piece.unfinished && number + 1 == piece.firstLine + piece.lines &&
            line.size() < section.format.lengthOf(numbers.size()))
            throw InputError("the file ends early, within a line");
        section.format.read(line, numbers);
        const std::size_t room =
            std::min(piece.text.size(), std::min(piece.lines, section.endLine() - number) * perLine);
        if (section.largest > 0) {
            parsed.wholes[part].reserve(room);
            appendWholes(section, numbers, parsed.wholes[part]);
        } else {
            parsed.reals[part].reserve(room);
            parsed.reals[part].insert(parsed.reals[part].end(), numbers.begin(), numbers.end());
        }
    });
    return parsed;
}

std::array<Numbers, partCount> readSections(const Text& text, const Header& header) {
    auto pieces =
        text.parsePieces(header.body, [&](const Piece& piece) { return parsePiece(text, header, piece); });
    std::size_t lastLine = header.sections[0].firstLine - 1;
    for (const Parsed& piece : pieces)
        lastLine = std::max(lastLine, piece.lastLine);
    if (const std::size_t needed = header.sections.back().endLine() - 1; lastLine < needed)
        text.fail(lastLine,
                  std::format("the file ends early: its header promises {} entries, which takes {} lines",
                              header.sections[indices].count, needed));
    std::array<Numbers, partCount> arrays;
    for (std::size_t part = 0; part < partCount; ++part) {
        std::vector<Array<Index>> wholes;
        std::vector<Array<double>> reals;
        for (Parsed& piece : pieces) {
            wholes.push_back(std::move(piece.wholes[part]));
            reals.push_back(std::move(piece.reals[part]));
        }
        if (header.sections[part].largest > 0)
            arrays[part] = joinedNumbers(std::move(wholes));
        else if (part != values || !header.pattern())
            arrays[part] = joinedNumbers(std::move(reals), header.complex());
    }
    return arrays;
}

Array<Index> offsetsOf(const Text& text, const Section& section, const Numbers& numbers) {
    try {
        auto offsets = checkedOffsets(numbers, static_cast<Index>(section.count - 1), 1, section.largest - 1);
        if (offsets.back() != section.largest - 1)
            throw InputError(std::format("the pointers end after {} entries, and the header promises {}",
                                         offsets.back(), section.largest - 1));
        return offsets;
    } catch (const InputError& error) {
        text.fail(section.firstLine, error.what());
    }
}

Reading readRightHandSide(Input& input, const Header& header, const std::array<Numbers, partCount>& arrays) {
    const Shape one{header.shape.rows, 1};
    if (!header.sparseB)
        return {one, denseEntries(one, Major::byColumns, arrays[bValues], input.progress()), ""};
    const bool assembled = !header.elemental();
    const Array<Index> offsets = assembled
                                     ? offsetsOf(input.text(), header.sections[bPointers], arrays[bPointers])
                                     : Array<Index>{0, static_cast<Index>(arrays[indices].size)};
    return {one,
            compressedEntries(one, Major::byColumns, std::span(offsets).first(2),
                              arrays[assembled ? bIndices : indices], 1, arrays[bValues], input.progress()),
            ""};
}

/// A file of rectangular elements gives only its largest index.
Shape shapeOfEntries(const Batches& batches) {
    Shape shape{1, 1};
    const auto extend = [&](const auto& all) {
        for (const auto& batch : all)
            for (std::size_t k = 0; k < batch.rows.size(); ++k)
                shape = {std::max(shape.rows, batch.rows[k] + 1),
                         std::max(shape.columns, batch.columns[k] + 1)};
    };
    std::visit(extend, batches);
    return shape;
}

Reading read(Input& input) {
    const Text& text = input.text();
    const Header header = parseHeader(text);
    const auto arrays = readSections(text, header);
    auto offsets = offsetsOf(text, header.sections[pointers], arrays[pointers]);
    Reading reading{header.shape, {}, "Harwell-Boeing or Rutherford-Boeing, " + header.type};
    if (header.elemental()) {
        const bool rectangular = header.type[1] == 'r';
        reading.batches = assemble({header.shape, header.symmetry(), rectangular, std::move(offsets),
                                    arrays[indices], arrays[values]},
                                   input.progress());
        reading.duplicates = header.pattern() ? Duplicates::first : Duplicates::sum;
        reading.shape = rectangular ? shapeOfEntries(reading.batches) : header.shape;
        reading.note("elements assembled");
    } else {
        reading.batches = compressedEntries(header.shape, Major::byColumns, offsets, arrays[indices], 1,
                                            arrays[values], input.progress());
        reading.symmetry = header.symmetry();
        reading.lineOfEntry = [rows = header.sections[indices]](std::size_t entry) {
            return rows.firstLine + entry / rows.format.perLine();
        };
    }
    if (header.rightHandSides > 0)
        reading.adoptRightHandSide(readRightHandSide(input, header, arrays), "its right-hand side");
    if (header.rightHandSides > 1)
        reading.format += std::format(", the first of {}", header.rightHandSides);
    return reading;
}

} // namespace

Format harwellBoeingFormat() {
    const auto recognises = [](Input& input) {
        return !findHeader(input.text().head()).empty() || endsWithinHeader(input.text());
    };
    return {"hb", "Harwell-Boeing, Rutherford-Boeing",
            ".rb .hb .rua .rsa .rra .rza .cua .csa .cha .pua .psa .pra .rue .rse .pse", recognises, read};
}

} // namespace nonzero
