#include "core/io/edit_line.hpp"

#include "core/base/numbers.hpp"
#include "core/io/text.hpp"
#include "core/matrix/right_hand_sides.hpp"

#include <nlohmann/json.hpp>

#include <format>
#include <limits>
#include <ranges>

namespace nonzero {
namespace {

using Words = std::span<const std::string_view>;

constexpr auto mirrors =
    std::to_array<Choice<Mirror>>({{Mirror::conjugate, "mirrored", ""}, {Mirror::equal, "transposed", ""}});

const char* usageOf(Verb verb) {
    switch (verb) {
    case Verb::formula:
        return "ROWS COLUMNS FORMULA";
    case Verb::remove:
        return "ROWS COLUMNS";
    case Verb::stamp:
        return "NODE NODE VALUE";
    case Verb::pin:
        return "UNKNOWN VALUE";
    case Verb::setB:
        return "ROWS VALUE";
    case Verb::parameter:
        return "NAME VALUE";
    case Verb::store:
    case Verb::equilibrate:
    case Verb::flatten:
        return "";
    case Verb::rhs:
    case Verb::coordinates:
        return "FILE";
    case Verb::blockSize:
        return "NUMBER";
    default:
        return "ROWS COLUMNS VALUE";
    }
}

[[noreturn]] void refuse(Verb verb, std::size_t words) {
    const std::string usage = std::format("{} {}", rowOf(verbs, verb).name, usageOf(verb));
    throw InputError(std::format("expected \"{}\", but the line has {} words", trimmed(usage), words));
}

bool isSingle(std::string_view word) {
    return word.find_first_of(":,") == std::string_view::npos;
}

/// "7", "10:20" or "3,7,10:20"
Range parseIndices(std::string_view word, IndexList& list) {
    if (word.find(',') == std::string_view::npos)
        return parseRange(word);
    std::vector<Range> runs;
    for (const auto run : std::views::split(word, ',')) {
        if (!run.empty() && run.front() == '0' && run.size() == 3)
            throw InputError(quote(word) + " groups thousands, but a comma parts the indices of a list");
        runs.push_back(parseRange({run.begin(), run.end()}));
    }
    list = IndexList(std::move(runs));
    return list.hull();
}

std::string formatIndices(Range range, const IndexList& list, bool single, std::size_t mostRuns) {
    const auto runs = list.runs();
    if (runs.size() < 2)
        return single ? std::to_string(range.end) : formatRange(range);
    std::string text;
    for (const Range run : runs.first(std::min(mostRuns, runs.size())))
        text += (run.size() == 1 ? std::to_string(run.end) : formatRange(run)) + ",";
    text.pop_back();
    return runs.size() > mostRuns ? text + ",…" : text;
}

std::string spanned(Words words) {
    return {words.front().begin(), words.back().end()};
}

/// A name is the rest of the line, or a string as JSON writes it.
std::string parseSource(Verb verb, std::string_view rest, const std::filesystem::path& folder) {
    const auto words = splitWords(rest.substr(0, rest.find('#')));
    if (words.empty())
        refuse(verb, 1);
    std::string name = spanned(words);
    if (name.starts_with('"')) {
        const auto string = nlohmann::json::parse(rest.substr(0, rest.rfind('"') + 1), nullptr, false);
        if (!string.is_string())
            throw InputError("the quotes around the file's name do not match");
        name = string;
    }
    return verb == Verb::rhs && findNamed(rightHandSideRules(), name) != nullptr ? name
                                                                                 : (folder / name).string();
}

/// Takes the mirror and "where CONDITION" off the end.
Words takeFilter(Words words, Filter& filter) {
    if (const auto where = std::ranges::find(words, "where"); where != words.end()) {
        if (where + 1 == words.end())
            throw InputError("a condition must follow \"where\"");
        filter.condition = spanned({where + 1, words.end()});
        words = {words.begin(), where};
    }
    if (const auto* const mirror = findNamed(mirrors, words.back()))
        filter.mirror = mirror->id;
    return words.first(words.size() - (filter.mirrored() ? 1 : 0));
}

void parseOperands(Words words, Edit& edit) {
    const Verb verb = edit.verb;
    const std::size_t wanted = 1 + splitWords(usageOf(verb)).size();
    if (words.size() < wanted || (words.size() > wanted && verb != Verb::formula))
        refuse(verb, words.size());
    if (wanted == 1)
        return;
    if (verb == Verb::parameter) {
        edit.operand = parseReal(words[2]);
        return;
    }
    if (verb == Verb::blockSize) {
        edit.operand = parseRange(words[1]).end;
        return;
    }
    edit.block.rows = parseIndices(words[1], edit.filter.rows);
    if (edit.changesOnlyA())
        edit.block.columns = parseIndices(words[2], edit.filter.columns);
    else if (verb == Verb::pin)
        edit.block.columns = edit.block.rows;
    edit.creates = verb != Verb::setB && isSingle(words[1]) && (verb == Verb::pin || isSingle(words[2]));
    if (!edit.creates && (verb == Verb::pin || verb == Verb::stamp))
        throw InputError(std::format("{} takes single indices, not ranges", words[0]));
    if (verb == Verb::formula)
        edit.text = spanned(words.subspan(3));
    else if (verb != Verb::remove)
        edit.operand = parseScalar(words.back());
}

} // namespace

Range parseRange(std::string_view text, Index base) {
    const auto colon = text.find(':');
    const auto first = toInteger(text.substr(0, colon));
    const auto last = colon == std::string_view::npos ? first : toInteger(text.substr(colon + 1));
    if (!first || !last || *last >= std::numeric_limits<Index>::max())
        throw InputError(quote(text) + " is neither an index, like 7, nor a range, like 10:20");
    if (*first < base)
        throw InputError(quote(text) + " is out of range: indices start at " + std::to_string(base));
    if (*first > *last)
        throw InputError("the range " + quote(text) + " runs backwards");
    return {static_cast<Index>(*first - base), static_cast<Index>(*last + 1 - base)};
}

std::string formatRange(Range range, Index base) {
    return std::format("{}:{}", range.begin + base, range.end - 1 + base);
}

bool namesFile(const Edit& edit) {
    return edit.verb == Verb::coordinates ||
           (edit.verb == Verb::rhs && findNamed(rightHandSideRules(), edit.text) == nullptr);
}

Edit parseEdit(std::string_view line, const std::filesystem::path& folder) {
    const std::string lower = lowerCase(line.substr(0, line.find('#')));
    const auto words = splitWords(lower);
    const std::string_view first = words.empty() ? "" : words[0];
    if (first == "solve")
        throw InputError("nothing may follow \"solve\" on its line");
    const auto* verb = findNamed(verbs, first);
    if (verb == nullptr)
        throw InputError(std::format("{} is none of {}, solve", quote(first), listNames(verbs)));
    Edit edit = Edit::ofText(verb->id, "");
    if (edit.verb == Verb::rhs || edit.verb == Verb::coordinates)
        edit.text = parseSource(edit.verb, line.substr(first.data() - lower.data() + first.size()), folder);
    else
        parseOperands(edit.verb < Verb::stamp ? takeFilter(words, edit.filter) : words, edit);
    if (edit.verb == Verb::parameter) // in its own case
        edit.text = line.substr(words[1].data() - lower.data(), words[1].size());
    for (const std::string& formula : {edit.filter.condition, edit.verb == Verb::formula ? edit.text : ""})
        if (!formula.empty())
            const Formula checked(formula, false);
    return edit;
}

std::string formatEdit(const Edit& edit, std::size_t mostRuns) {
    const Verb verb = edit.verb;
    std::string line = std::string(rowOf(verbs, verb).name) + " ";
    if (verb == Verb::rhs || verb == Verb::coordinates) {
        return line + (!namesFile(edit) ? edit.text
                                        : nlohmann::json(edit.text).dump(
                                              -1, ' ', false, nlohmann::json::error_handler_t::replace));
    }
    if (std::string_view(usageOf(verb)).empty())
        return rowOf(verbs, verb).name;
    if (verb == Verb::parameter)
        return line + edit.text + " " + formatScalar(edit.operand);
    if (verb == Verb::blockSize)
        return line + formatScalar(edit.operand);
    line += formatIndices(edit.block.rows, edit.filter.rows,
                          edit.creates || (verb == Verb::setB && edit.block.rows.size() == 1), mostRuns);
    if (edit.changesOnlyA())
        line += " " + formatIndices(edit.block.columns, edit.filter.columns, edit.creates, mostRuns);
    if (verb != Verb::remove)
        line += " " + (verb == Verb::formula ? edit.text : formatScalar(edit.operand));
    if (edit.filter.mirrored())
        line += std::string(" ") + rowOf(mirrors, edit.filter.mirror).name;
    return edit.filter.condition.empty() ? line : line + " where " + edit.filter.condition;
}

} // namespace nonzero
