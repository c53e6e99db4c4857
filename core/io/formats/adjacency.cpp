#include "core/base/numbers.hpp"
#include "core/io/fields.hpp"
#include "core/io/links.hpp"
#include "core/io/output.hpp"

#include <format>

// Lines "1: 2 3", each a node and the nodes that it links to; a node with no links needs none. A link's
// value, if it is not 1, follows as "2=0.5". A first line "N=10" gives the number of nodes, and a list may
// end in -1 or, after such a line, in 0. NetworkX writes the lists without colons.

namespace nonzero {
namespace {

constexpr auto none = std::string_view::npos;

/// Where the node's id ends, or `none`. A name may have colons of its own, as a web address does.
std::size_t colonOf(std::string_view line) {
    const auto first = line.find(':');
    if (first != none && line.find('{') < first && (line[first - 1] == '\'' || line[first - 1] == '"'))
        return none; // an edge with a dictionary
    if (first == none || looksWhole(trimmed(line.substr(0, first))))
        return first;
    auto rest = line;
    auto word = takeWord(rest);
    if (trimmed(rest).starts_with(':'))
        word = takeWord(rest).substr(0, 1);
    return word.ends_with(':') ? &word.back() - line.data() : none;
}

bool givesSize(std::string_view line) {
    return lowerCase(trimmed(line).substr(0, 2)) == "n=";
}

struct Layout {
    const char* body = nullptr;
    std::string_view sizeLine;
    bool colons = true;
    bool named = false;
    bool endsInZero = false;
    std::size_t lists = 0; ///< in the head
    std::size_t others = 0;

    /// Where the id that heads a list ends, or `none`.
    [[nodiscard]] std::size_t endOfId(std::string_view line) const {
        if (colons)
            return colonOf(line);
        const auto end = line.find_first_of(" \t\r,", line.find_first_not_of(" \t"));
        return givesSize(line) ? none : std::min(end, line.size());
    }

    [[nodiscard]] std::size_t colonWidth() const { return colons ? 1 : 0; }
};

Layout survey(Input& input, bool colons) {
    const Text& text = input.text();
    Layout layout{text.head().data(), {}, colons};
    std::size_t named = 0;
    std::size_t zeros = 0;
    std::string_view last;
    constexpr std::size_t mostTitles = 8;
    const char* afterTitles = nullptr; // such as "Title: my graph"
    bool damaged = false;              // one of them is rather a list with a bad head
    auto rest = text.head();
    for (auto line = takeDataLine(rest); !line.empty() && layout.others < 100; line = takeDataLine(rest)) {
        const auto colon = layout.endOfId(line);
        const auto word = trimmed(line);
        if (colon == none) {
            if (layout.lists == 0 && givesSize(line))
                layout.sizeLine = word;
            else
                ++layout.others;
            if (layout.lists == 0 && !isDigit(word[0]))
                layout.body = rest.data();
            continue;
        }
        if (layout.lists == named && named <= mostTitles && looksWhole(trimmed(line.substr(0, colon))) &&
            !damaged)
            afterTitles = line.data();
        auto links = line.substr(colon + layout.colonWidth());
        damaged = damaged || looksWhole(takeWord(links));
        ++layout.lists;
        last = trimmed(line.substr(0, colon));
        named += looksWhole(last) ? 0 : 1;
        zeros += word.ends_with(" 0") && last != "0" ? 1 : 0;
    }
    layout.named = 2 * named > layout.lists && !looksWhole(last);
    layout.named = input.options.labelled.value_or(layout.named);
    if (!layout.named && afterTitles != nullptr)
        layout.body = afterTitles;
    layout.endsInZero = !layout.sizeLine.empty() && zeros == layout.lists - named;
    return layout;
}

/// Without colons the lists look like any other numbers, so they are taken only on the name's or the person's
/// word.
Layout survey(Input& input) {
    const Layout layout = survey(input, true);
    const bool meant = !input.options.format.empty() || plainName(input.source.name()).ends_with(".adjlist");
    return layout.lists == 0 && meant ? survey(input, false) : layout;
}

/// Thrown to start again with complex values.
struct ComplexValue : std::exception {};

template <class S>
class ListParser {
public:
    ListParser(const Layout& layout, const Numbering& numbering, const Piece& piece)
        : layout_(layout), numbering_(numbering), links_(piece) {}

    std::pair<Triplets<S>, Reach> parse(const Text& text, const Piece& piece) {
        forEachLine(text, piece, [&](std::string_view line, std::size_t number) { parseLine(line, number); });
        return {links_.batch(), links_.reach};
    }

private:
    void parseLine(std::string_view line, std::size_t number) {
        const char* next = line.data();
        const char* const end = next + line.size();
        std::int64_t row = 0;
        if (!scanIndex(next, Axis::row, row) || !endsId(*next)) {
            const auto colon = layout_.endOfId(line);
            if (!isDataLine(line) && (colon == none || !isComment(line) ||
                                      !numbering_.takesAsName(trimmed(line.substr(0, colon)), number)))
                return;
            if (colon == none)
                throw InputError(std::format("expected a list like \"1: 2 3\", but found {}", quote(line)));
            row = numbering_.indexOf(trimmed(line.substr(0, colon)), Axis::row, number);
            next = line.data() + colon;
        }
        links_.reach.add({row, row, -1});
        // Nodes with a line of their own are numbered first.
        std::uint64_t place = std::uint64_t{1} << 63 | number << 28;
        next += layout_.colonWidth();
        if (numbering_.names == nullptr && !layout_.endsInZero)
            links_.scanRun(next, row, numbering_);
        for (;; ++place) {
            while (isBlank(*next) || *next == ',')
                ++next;
            if (*next == '\n' ||
                ((*next == '#' || *next == '%') && !numbering_.takesAsName({next, end}, number)))
                return;
            const char* const start = next;
            std::int64_t column = 0;
            double value = 0;
            const bool index =
                scanIndex(next, Axis::column, column) && (!layout_.endsInZero || *start != '0');
            if (index && (endsWord(*next) || *next == ','))
                links_.add(row, column, std::nullopt);
            else if (index && scanValue(next, end, value))
                links_.add(row, column, value);
            else
                next = parseLink(row, {start, end}, place);
        }
    }

    [[nodiscard]] bool endsId(char each) const { return layout_.colons ? each == ':' : endsWord(each); }

    bool scanIndex(const char*& next, Axis axis, std::int64_t& index) const {
        return numbering_.names == nullptr && scanDigits(next, index) &&
               static_cast<std::uint64_t>(index -= numbering_.base) < numbering_.extent(axis);
    }

    static bool scanValue(const char*& next, const char* end, double& value) {
        if (*next != '=')
            return false;
        ++next;
        return scanNumber(next, end, value) && endsWord(*next);
    }

    const char* parseLink(std::int64_t row, std::string_view rest, std::uint64_t place) {
        auto word = takeWord(rest);
        word.remove_suffix(word.ends_with(',') ? 1 : 0);
        if (trimmed(rest).empty() && (word == "-1" || (layout_.endsInZero && word == "0")))
            return rest.data();
        if (!layout_.named && word.find('=') == none && word.find(',') != none) {
            word = word.substr(0, word.find(','));
            rest = word.substr(word.size());
        }
        const auto equals = layout_.named ? none : word.find('=');
        const std::int64_t column = numbering_.indexOf(word.substr(0, equals), Axis::column, place);
        if (equals == none) {
            links_.add(row, column, std::nullopt);
            return rest.data();
        }
        if (!isComplex<S> && word.ends_with('i'))
            throw ComplexValue();
        links_.add(row, column, scalarCast<S>(parseScalar(word.substr(equals + 1))));
        return rest.data();
    }

    const Layout& layout_;
    const Numbering& numbering_;
    Links<S> links_;
};

Reading read(Input& input) {
    const Text& text = input.text();
    const Layout layout = survey(input);
    const ParseEntries parse = [&](const Numbering& numbering) {
        const auto parseAs = [&]<class S>(S) {
            return parseEntries(text, layout.body, numbering, [&](const Piece& piece, const Numbering& own) {
                return ListParser<S>(layout, own, piece).parse(text, piece);
            });
        };
        try {
            return parseAs(0.0);
        } catch (const ComplexValue&) {
            return parseAs(Complex{});
        }
    };
    constexpr const char* title = "Adjacency lists";
    if (layout.named)
        return readByNames(input, title, parse,
                           layout.colons ? input.options.hashNames : input.options.hashNames.value_or(false));
    Extent extent = readSizeComment(text);
    extent.graph = true;
    if (!layout.sizeLine.empty()) {
        const std::int64_t nodes = toInteger(trimmed(layout.sizeLine.substr(2))).value_or(0);
        extent.shape = text.at(layout.sizeLine, [&] { return checkedShape(nodes, nodes); });
        if (layout.endsInZero)
            extent.base = 1;
    }
    return settleNumbering(input, title, parse({}), extent, parse);
}

void write(const Snapshot& system, Output& output) {
    system.visit([&]<class S>(const Matrix<S>& matrix) {
        const Shape shape = matrix.shape();
        const bool sparse = shape.rows > 16 * std::int64_t{matrix.entries()}; // ids would be taken for labels
        if (!shape.square() || sparse)
            output.write(sizeComment(shape));
        writeEntries(output, matrix, [](char* to, const Entry<S>& entry) {
            if (entry.firstOfRow) {
                to = entry.putRow(to, ':');
                *to++ = ' ';
            }
            const char separator = entry.lastOfRow ? '\n' : ' ';
            if (!isComplex<S> && entry.value == S{1})
                return put(to, entry.column + 1, separator);
            to = put(put(to, entry.column + 1, '='), realPart(entry.value), separator);
            if constexpr (isComplex<S>) {
                to[-1] = std::signbit(entry.value.im) ? '-' : '+';
                to = put(to, std::fabs(entry.value.im), 'i');
                *to++ = separator;
            }
            return to;
        });
        if (matrix.row(shape.rows - 1).size == 0)
            output.write(std::format("{}:\n", shape.rows));
    });
}

} // namespace

Format adjacencyFormat() {
    const auto recognises = [](Input& input) {
        const Layout layout = survey(input);
        if (layout.named)
            return layout.others == 0 &&
                   (layout.lists > 1 || adjacencyFormat().fitsName(input.source.name()));
        return layout.lists > 0 && layout.lists >= layout.others;
    };
    return {"adjacency", "Adjacency lists", ".adj .adjlist", recognises, read, write, ".adj", true};
}

} // namespace nonzero
