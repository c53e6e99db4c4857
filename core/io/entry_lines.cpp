#include "core/io/entry_lines.hpp"

#include "core/base/memory.hpp"
#include "core/base/numbers.hpp"
#include "core/io/scan.hpp"

#include <format>

namespace nonzero {
namespace {

/// NetworkX writes an edge's data as {} or {'weight': 2.5}. JSON has other quotes.
std::string_view weightIn(std::string_view dictionary) {
    constexpr std::string_view key = "'weight':";
    const auto place = std::min(dictionary.find(key), dictionary.find("\"weight\":"));
    if (place == std::string_view::npos)
        return "1";
    dictionary.remove_prefix(place + key.size());
    return trimmed(dictionary.substr(0, dictionary.find_first_of(",}")));
}

template <class S>
class EntryParser {
public:
    EntryParser(const Text& text, const EntrySyntax& syntax, const Numbering& numbering)
        : text_(text), syntax_(syntax), numbering_(numbering), valued_(syntax.real != EntrySyntax::absent) {}

    std::pair<Triplets<S>, Reach> parse(const Piece& piece) {
        batch_ = {Array<Index>(piece.lines), Array<Index>(piece.lines), Array<S>(valued_ ? piece.lines : 0)};
        const int numbers = isComplex<S> ? 2 : static_cast<int>(valued_);
        const bool plain = syntax_.dialect.separator != syntax_.dialect.decimalMark && syntax_.row == 0 &&
                           syntax_.column == 1 && syntax_.width == 2 + numbers &&
                           (!valued_ || syntax_.real == 2) && (!isComplex<S> || syntax_.imaginary == 3);
        const char* next = piece.text.data();
        const char* const end = next + piece.text.size();
        for (std::size_t line = piece.firstLine; next != end; ++line) {
            if (plain) {
                const std::size_t before = size_;
                next = numbering_.names == nullptr ? scanLines(next, end) : scanNamedLines(next, end, line);
                line += size_ - before;
            }
            if (next == end)
                break;
            std::string_view rest(next, end);
            try {
                parseLine(takeLine(rest), line);
            } catch (const InputError& error) {
                text_.fail(line, error.what());
            }
            next = rest.data();
        }
        batch_.rows.resize(size_);
        batch_.columns.resize(size_);
        batch_.values.resize(valued_ ? size_ : 0);
        return {std::move(batch_), reach_};
    }

private:
    [[gnu::always_inline]] static bool separated(const char*& next, char separator) {
        if (*next != separator && (separator != ' ' || *next != '\t'))
            return false;
        ++next;
        while (*next == ' ')
            ++next;
        return true;
    }

    /// What follows the ids of entry `k`, up to the line's end.
    [[gnu::always_inline]] bool scanValue(const char*& next, const char* end, Dialect dialect,
                                          std::size_t k) {
        const auto number = [&](double& value) {
            return separated(next, dialect.separator) && scanNumber(next, end, value, dialect.decimalMark);
        };
        if constexpr (isComplex<S>) {
            if (!number(batch_.values[k].re) || !number(batch_.values[k].im))
                return false;
        } else if (valued_ && !number(batch_.values[k])) {
            return false;
        }
        if (*next != '\n')
            skipBlanks(next);
        return *next == '\n';
    }

    /// Takes lines until one is unusual, and returns its start.
    [[gnu::flatten, gnu::noinline]] const char* scanLines(const char* line, const char* end) {
        const Dialect dialect = syntax_.dialect;
        const std::uint64_t rows = numbering_.extent(Axis::row);
        const std::uint64_t columns = numbering_.extent(Axis::column);
        const Index base = numbering_.base;
        Reach reach;
        std::size_t size = size_;
        for (const char* next = line; line != end; line = ++next, ++size) {
            std::int64_t row = 0;
            std::int64_t column = 0;
            while (*next == ' ')
                ++next;
            if (!scanDigits(next, row) || !separated(next, dialect.separator) || !scanDigits(next, column) ||
                !scanValue(next, end, dialect, size))
                break;
            row -= base;
            column -= base;
            if (static_cast<std::uint64_t>(row) >= rows || static_cast<std::uint64_t>(column) >= columns)
                break;
            batch_.rows[size] = static_cast<Index>(row);
            batch_.columns[size] = static_cast<Index>(column);
            reach.add(row, column);
        }
        size_ = size;
        reach_.add(reach);
        return line;
    }

    /// The same for names, from the line of this number on.
    [[gnu::noinline]] const char* scanNamedLines(const char* line, const char* end, std::size_t number) {
        const Dialect dialect = syntax_.dialect;
        Mentions& mentions = *numbering_.mentions;
        for (const char* next = line; line != end; line = ++next, ++size_, ++number) {
            std::string_view source;
            std::string_view target;
            if (!scanName(next, dialect.separator, source) || !separated(next, dialect.separator) ||
                !scanName(next, dialect.separator, target) || !scanValue(next, end, dialect, size_))
                break;
            batch_.rows[size_] = static_cast<Index>(mentions.addSource(source, 2 * number));
            batch_.columns[size_] = static_cast<Index>(mentions.add(target, 2 * number + 1));
        }
        return line;
    }

    void parseLine(std::string_view line, std::size_t number) {
        const bool data = isDataLine(line);
        if (!data && (numbering_.hashNames == false || !isComment(line)))
            return;
        splitFields(line, syntax_.dialect.separator, fields_, numbering_.hashNames == true);
        if (!data && !(fitsEntry() && numbering_.takesAsName(fields_[0], number)))
            return;
        const std::int64_t row = indexIn(syntax_.row, Axis::row, 2 * number);
        const std::int64_t column =
            syntax_.column == EntrySyntax::absent ? 0 : indexIn(syntax_.column, Axis::column, 2 * number + 1);
        if constexpr (isComplex<S>)
            batch_.values[size_] = syntax_.imaginary == EntrySyntax::absent
                                       ? scalarIn(syntax_.real)
                                       : Complex{realIn(syntax_.real), realIn(syntax_.imaginary)};
        else if (valued_)
            batch_.values[size_] = realIn(syntax_.real);
        if (std::ssize(fields_) > syntax_.width)
            throw InputError(std::format("{} follows a complete entry", quote(fields_[syntax_.width])));
        batch_.rows[size_] = static_cast<Index>(row);
        batch_.columns[size_++] = static_cast<Index>(column);
        reach_.add(row, column);
    }

    [[nodiscard]] bool fitsEntry() const {
        const auto value = field(valued_ ? syntax_.real : 0);
        return std::ssize(fields_) > std::max(syntax_.row, syntax_.column) &&
               std::ssize(fields_) <= syntax_.width &&
               (!valued_ || looksNumeric(value) || value.starts_with('{'));
    }

    [[nodiscard]] std::string_view field(int k) const { return k < std::ssize(fields_) ? fields_[k] : ""; }

    [[nodiscard]] std::int64_t indexIn(int k, Axis axis, std::uint64_t place) const {
        const auto word = field(k);
        if (numbering_.names == nullptr && syntax_.dialect.separator == ';' && word.size() > 4 &&
            word[word.size() - 4] == '.')
            throw InputError(quote(word) + " seems to group thousands; save the file without grouping");
        const auto comma = word.find(','); // a spreadsheet's 3,00
        const bool padded = numbering_.names == nullptr && comma != std::string_view::npos &&
                            word.size() != comma + 4 && syntax_.dialect.decimalMark == ',' &&
                            word.find_first_not_of('0', comma + 1) == std::string_view::npos;
        return numbering_.indexOf(padded ? word.substr(0, comma) : word, axis, place);
    }

    [[nodiscard]] std::string_view valueIn(int k) const {
        const auto word = field(k);
        if (word.empty())
            throw InputError("a value is missing");
        return word.starts_with('{') && word.ends_with('}') ? weightIn(word) : word;
    }

    [[nodiscard]] double realIn(int k) const { return parseReal(valueIn(k), syntax_.dialect.decimalMark); }

    [[nodiscard]] Complex scalarIn(int k) const {
        const auto word = valueIn(k);
        return parseScalar(word.starts_with('(') && word.ends_with(')') ? word.substr(1, word.size() - 2)
                                                                        : word);
    }

    const Text& text_;
    const EntrySyntax& syntax_;
    const Numbering& numbering_;
    bool valued_;
    Triplets<S> batch_;
    std::size_t size_ = 0;
    Reach reach_;
    Fields fields_;
};

template <class S>
Entries readAs(const Text& text, const char* from, const EntrySyntax& syntax, const Numbering& numbering) {
    return parseEntries(text, from, numbering, [&](const Piece& piece, const Numbering& own) {
        return EntryParser<S>(text, syntax, own).parse(piece);
    });
}

/// Appends the numbers of one line at `to`, and moves both past them.
[[gnu::always_inline]] inline bool scanNumbers(const char*& next, const char* end, Dialect dialect,
                                               double*& to) {
    for (skipBlanks(next); *next != '\n'; skipBlanks(next)) {
        if (!scanNumber(next, end, *to++, dialect.decimalMark))
            return false;
        if (*next == '\n')
            break;
        if (*next != dialect.separator && *next != '\r' && (dialect.separator != ' ' || *next != '\t'))
            return false;
        ++next;
    }
    ++next;
    return true;
}

Array<double> parseNumberLines(const Text& text, const Piece& piece, Dialect dialect, std::size_t perLine) {
    Array<double> room(piece.text.size() / 2 + 1);
    double* to = room.data();
    const char* next = piece.text.data();
    const char* const end = next + piece.text.size();
    std::size_t line = piece.firstLine;
    Fields fields;
    try {
        for (; next != end; ++line) {
            double* const first = to;
            if (const char* const start = next;
                dialect.separator == dialect.decimalMark || !scanNumbers(next, end, dialect, to)) {
                std::string_view rest(start, end);
                const auto whole = takeLine(rest);
                next = rest.data();
                splitFields(isDataLine(whole) ? whole : "", dialect.separator, fields);
                to = std::ranges::transform(fields, first, [&](auto field) {
                         return parseReal(field, dialect.decimalMark);
                     }).out;
            }
            if (const std::size_t found = to - first; perLine > 0 && found > 0 && found != perLine)
                throw InputError(
                    std::format("this line has {} numbers, and the first has {}", found, perLine));
        }
    } catch (const InputError& error) {
        text.fail(line, error.what());
    }
    Array<double> numbers(to - room.data());
    std::copy(room.data(), to, numbers.data());
    return numbers;
}

} // namespace

EntrySyntax EntrySyntax::plain(int numbers, Dialect dialect) {
    return {dialect, 0, 1, numbers > 0 ? 2 : absent, numbers > 1 ? 3 : absent, 2 + numbers, numbers > 1};
}

Entries readEntryLines(const Text& text, const char* from, const EntrySyntax& syntax,
                       const Numbering& numbering) {
    return syntax.complex ? readAs<Complex>(text, from, syntax, numbering)
                          : readAs<double>(text, from, syntax, numbering);
}

std::vector<Array<double>> readNumberLines(const Text& text, const char* from, Dialect dialect,
                                           std::size_t perLine) {
    return text.parsePieces(
        from, [&](const Piece& piece) { return parseNumberLines(text, piece, dialect, perLine); });
}

void Promise::requireRoom(const Text& text, std::size_t bytesEach) const {
    text.at(line, [&] {
        checkedCount(entries, "entries");
        if (static_cast<std::size_t>(entries) <= text.size().value_or(entries * 4) / 4)
            requireMemory(entries * bytesEach, std::format("a matrix of {} entries", entries));
    });
}

std::string Promise::broken(const Text& text, std::int64_t found) const {
    return text.message(text.findDataLine(body, entries),
                        std::format("the file {}: line {} promises {} entries, and {} were found",
                                    found < entries ? "ends early" : "has too many entries",
                                    text.lineAt(line.data()), entries, found));
}

} // namespace nonzero
