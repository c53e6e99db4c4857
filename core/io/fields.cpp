#include "core/io/fields.hpp"

#include "core/base/numbers.hpp"

#include <fast_float/fast_float.h>

#include <format>
#include <map>
#include <ranges>

namespace nonzero {
namespace {

constexpr auto none = std::string_view::npos;

/// A closing comment or a dictionary may hold any separator, so the line is cut at the first of their marks.
/// Not if that is within a first name, as in C#,F#, and blanks do not part the line by themselves.
std::string_view beforeRemark(std::string_view line) {
    const auto before = trimmed(line.substr(0, line.find_first_of("{#%", 1)));
    if (before.size() == line.size() || before.find_first_of(" \t,;|") != none || looksNumeric(before))
        return before;
    const Fields fields = splitFields(line, ' ');
    return fields.size() < 2 || std::string_view(",;|").find(fields[0].back()) != none ? line : before;
}

char separatorOf(std::string_view line, bool commaIsDecimal) {
    bool quoted = false;
    std::string bare; // what lies outside quotes
    for (const char each : trimmed(line.substr(0, 256))) {
        quoted = quoted != (each == '"');
        bare += quoted ? 'q' : each;
    }
    bare = std::string(beforeRemark(bare));
    for (const char each : {';', '|', '\t'})
        if (bare.find(each) != none && (each != '\t' || bare.find(",\t") == none))
            return each;
    const auto words = splitWords(bare);
    const bool blanks = words.size() > 1 && words[0].find(',') == none && looksNumeric(words[0]) &&
                        !words[1].starts_with(',');
    return bare.find(',') != none && !blanks && !commaIsDecimal ? ',' : ' ';
}

/// The separator within or after a word that starts like a comment, among names: Main St #1,Main St #2.
char separatorAfterMark(std::string_view line) {
    const auto mark = line.find_first_of("{#%");
    if (mark == none || mark == 0 || mark + 1 == line.size() || line[mark] == '{' ||
        !isBlank(line[mark - 1]) || isBlank(line[mark + 1]))
        return ' ';
    if (std::ranges::all_of(splitWords(line.substr(0, mark)) | std::views::take(2), looksNumeric))
        return ' ';
    for (const char each : {';', '|', '\t', ','})
        if (splitFields(line.substr(mark), each).size() > 1)
            return each;
    return ' ';
}

/// Like 1,234 or 12.345.678.
bool looksGrouped(std::string_view value, char mark) {
    value.remove_prefix(value.starts_with('-') ? 1 : 0);
    const auto first = value.find(mark);
    return first >= 1 && first <= 3 && value[0] != '0' && value.size() == first + 4 &&
           looksWhole(value.substr(first + 1));
}

} // namespace

void splitFields(std::string_view line, char separator, Fields& fields, bool hashNames) {
    fields.clear();
    const auto ends = [&](char each) { return separator == ' ' ? isBlank(each) : each == separator; };
    const char* next = line.data();
    const char* const end = next + line.size();
    const auto startsComment = [&](const char* place) {
        return (*place == '#' || *place == '%') && place != line.data() && isBlank(place[-1]) &&
               ((separator == ' ' && !hashNames) || place + 1 == end || isBlank(place[1]));
    };
    while (true) {
        while (next != end && isBlank(*next) && (separator != '\t' || *next != '\t'))
            ++next;
        const char* const begin = next;
        if (next != end && *next == '{') // a Python dictionary, which has blanks and commas of its own
            next = std::find(next, end, '}');
        for (bool quoted = false; next != end && (quoted || (!ends(*next) && !startsComment(next))); ++next)
            quoted = quoted != (*next == '"' && *begin == '"');
        auto field = trimmed({begin, next});
        if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
            field = trimmed(field.substr(1, field.size() - 2));
        fields.push_back(field);
        if (next == end || !ends(*next))
            break;
        ++next;
    }
    while (!fields.empty() && fields.back().empty())
        fields.pop_back();
}

Fields splitFields(std::string_view line, char separator) {
    Fields fields;
    splitFields(line, separator, fields);
    return fields;
}

bool looksNumeric(std::string_view field) {
    using fast_float::chars_format;
    const auto* const end = field.data() + field.size();
    double value = 0;
    return !field.empty() && std::ranges::any_of(std::array{'.', ','}, [&](char mark) {
        const fast_float::parse_options options(chars_format::fortran | chars_format::allow_leading_plus,
                                                mark);
        const bool date = field.find('-', 1) != none && field.find_first_of("eEdD") == none;
        return !date && fast_float::from_chars_advanced(field.data(), end, value, options).ptr == end;
    });
}

bool looksWhole(std::string_view field) {
    return !field.empty() && std::ranges::all_of(field, isDigit);
}

Sample::Sample(Input& input) {
    constexpr std::size_t mostLines = 1000;
    auto rest = input.text().head();
    for (auto line = takeDataLine(rest); !line.empty() && lines.size() < mostLines; line = takeDataLine(rest))
        lines.push_back(line);
    const auto control = [](char each) {
        return each >= 0 && each < ' ' && !isBlank(each) && each != '\x1A';
    };
    if (!lines.empty() && std::ranges::any_of(lines[0], control))
        lines.clear();

    std::map<char, std::size_t> votes;
    for (const auto line : lines) // the later line wins a tie, since titles come first
        if (const char vote = separatorOf(line, input.options.decimalMark == ',');
            ++votes[vote] >= votes[separator])
            separator = vote;
    for (const char hidden : {';', '|', '\t', ','})
        if (separator == ' ' && input.options.hashNames != false &&
            2 * std::ranges::count(lines, hidden, separatorAfterMark) > std::ssize(lines)) {
            separator = hidden;
            doubtful = input.options.hashNames ? "" : *std::ranges::find(lines, hidden, separatorAfterMark);
        }
    if (separator == '\t' && !lines.empty() && std::ranges::all_of(splitWords(lines.back()), looksNumeric) &&
        input.options.labelled != true)
        separator = ' '; // between numbers, tabs and blanks are mixed freely
    for (const auto line : lines)
        rows.push_back(splitFields(line, separator));
}

char inferDecimalMark(Input& input, char separator, std::span<const std::string_view> values) {
    if (input.options.decimalMark)
        return *input.options.decimalMark;
    const char usual = separator == ';' ? ',' : '.';
    const char other = usual == '.' ? ',' : '.';
    const auto has = [](char mark) {
        return [mark](std::string_view value) { return value.find(mark) != none; };
    };
    const auto first = std::ranges::find_if(values, has(other));
    if (first == values.end() || std::ranges::any_of(values, has(usual)))
        return usual;
    if (std::ranges::any_of(values,
                            [&](auto value) { return has(other)(value) && !looksGrouped(value, other); }))
        return other;
    const Text& text = input.text();
    throw Ambiguity(
        text.message(text.lineAt(first->data()),
                     std::format("the \"{}\" in {} could be a decimal mark or could group thousands, "
                                 "in which case save the file without grouping",
                                 other, quote(*first))),
        {answer("It is the decimal mark", std::format("--decimal-mark {}", other), &ReadOptions::decimalMark,
                other)});
}

} // namespace nonzero
