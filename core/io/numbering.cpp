#include "core/io/numbering.hpp"

#include "core/base/numbers.hpp"
#include "core/base/parallel.hpp"
#include "core/base/units.hpp"

#include <format>

namespace nonzero {
namespace {

constexpr std::int64_t mostIndices = std::numeric_limits<Index>::max() - 1;

/// MATLAB's `save -ascii` and NumPy's `savetxt` write indices as 1.0000e+00.
std::optional<std::int64_t> wholeNumber(std::string_view word) {
    constexpr std::int64_t huge = 1'000'000'000'000'000'000;
    if (const auto integer = toInteger(word))
        return std::clamp(*integer, -huge, huge);
    double value = 0;
    const auto* const end = word.data() + word.size();
    if (word.empty() || scanReal(word.data(), end, value) != end || value != std::trunc(value))
        return std::nullopt;
    return static_cast<std::int64_t>(std::clamp<double>(value, -huge, huge));
}

Index inferBase(Input& input, const Reach& reach, const Extent& extent) {
    if (const auto given = input.options.indexBase ? input.options.indexBase : extent.base)
        return *given;
    if (reach.lowest == 0)
        return 0;
    if (!extent.shape || reach.lastRow < 0 || reach.lastRow >= extent.shape->rows ||
        reach.lastColumn >= extent.shape->columns)
        return 1;
    throw Ambiguity(input.source.name() +
                        ": no index is 0 and none equals the size, so the file could count from 0 or from 1",
                    {answer("Count from 0", "--index-base 0", &ReadOptions::indexBase, 0),
                     answer("Count from 1", "--index-base 1", &ReadOptions::indexBase, 1)});
}

void subtractOne(Batches& batches) {
    const auto subtract = [](auto& all) {
        parallelFor(all.size(), 1, [&](std::size_t b) {
            for (auto* indices : {&all[b].rows, &all[b].columns})
                for (Index& index : *indices)
                    --index;
        });
    };
    std::visit(subtract, batches);
}

struct NameOrComment : std::exception {
    NameOrComment(std::string_view text, std::size_t number) : word(quote(text)), line(number) {}
    std::string word;
    std::size_t line;
};

} // namespace

bool Numbering::takesAsName(std::string_view word, std::size_t line) const {
    if (hashNames == false || word.size() < 2 || isBlank(word[1]) || word[1] == word[0])
        return false;
    if (!hashNames)
        throw NameOrComment(word, line);
    return true;
}

std::int64_t Numbering::indexOf(std::string_view word, Axis axis, std::uint64_t place) const {
    const char* const what = axis == Axis::row ? "row" : "column";
    if (word.empty())
        throw InputError(std::format("the {} is missing", what));
    if (names != nullptr)
        return axis == Axis::row ? mentions->addSource(word, place) : mentions->add(word, place);
    const auto value = wholeNumber(word);
    if (!value)
        throw InputError(std::format("{} is not a {} number", quote(word), what));
    if (*value >= base && static_cast<std::uint64_t>(*value - base) < extent(axis))
        return *value - base;
    if (extent(axis) < mostIndices)
        throw InputError(std::format("{0} {1} is out of range: there are {2} {0}s, counted from {3}", what,
                                     *value, extent(axis), base));
    if (*value < base)
        throw InputError(
            std::format("{0} {1} is out of range: {0}s are counted from {2}", what, *value, base));
    throw InputError(
        std::format("{} {} is past the limit of {}", what, quote(word), formatCount(mostIndices)));
}

Reading settleNumbering(Input& input, std::string title, Entries raw, const Extent& extent,
                        const ParseEntries& parse) {
    const Reach reach = raw.reach;
    const std::int64_t last = std::max(reach.lastRow, reach.lastColumn);
    const bool sparse = extent.graph && last > 1 << 20 && last > 16 * countEntries(raw.batches);
    if (input.options.labelled.value_or(!extent.shape && extent.mayLabel &&
                                        (sparse || last >= mostIndices))) {
        raw = {};
        return readByNames(input, std::move(title), parse);
    }
    const Index base = inferBase(input, reach, extent);
    const Shape bounds = extent.shape.value_or(Shape{mostIndices, mostIndices});
    if (reach.lowest < base || reach.lastRow - base >= bounds.rows ||
        reach.lastColumn - base >= bounds.columns) {
        raw = {};
        parse({base, bounds});
        throw InputError("an index is out of range");
    }
    if (!extent.shape && last < 0)
        throw InputError("holds no entries, and does not give its size");
    const Shape shape = extent.shape ? bounds
                                     : checkedShape((extent.graph ? last : reach.lastRow) + 1 - base,
                                                    (extent.graph ? last : reach.lastColumn) + 1 - base);
    if (base == 1)
        subtractOne(raw.batches);
    Reading reading{shape, std::move(raw.batches), std::format("{}, counted from {}", title, base)};
    reading.base = base;
    if (!extent.shape)
        reading.note("sized by its largest indices");
    return reading;
}

Ambiguity askNameOrComment(const Text& text, std::size_t line, const std::string& word) {
    return {text.message(line, word + " could be a node's name, or could start a comment"),
            {answer("It is a name", "--hash name", &ReadOptions::hashNames, true),
             answer("It is a comment", "--hash comment", &ReadOptions::hashNames, false)}};
}

Reading readByNames(Input& input, std::string title, const ParseEntries& parse,
                    std::optional<bool> hashNames) {
    NodeNames names;
    Reading reading{{}, {}, std::move(title)};
    try {
        reading.batches = parse({.names = &names, .hashNames = hashNames}).batches;
    } catch (const NameOrComment& found) {
        throw askNameOrComment(input.text(), found.line, found.word);
    }
    reading.labels = names.finish(reading.batches, input.progress());
    reading.shape = checkedShape(std::ssize(*reading.labels), std::ssize(*reading.labels));
    reading.note("node ids kept as labels, and numbered compactly");
    return reading;
}

std::string sizeComment(Shape shape) {
    return std::format("# size: {} x {} counted from 1\n", shape.rows, shape.columns);
}

Extent readSizeComment(const Text& text) {
    for (auto rest = text.head(); !rest.empty();) {
        const auto line = takeLine(rest);
        if (isDataLine(line))
            break;
        const auto lower =
            lowerCase(line.substr(0, line.find_first_of(",;"))); // a spreadsheet adds empty cells
        const auto words = splitWords(lower);
        if (words.size() != 8 || words[1] != "size:" || words[3] != "x" || words[5] != "counted" ||
            words[7] != "1")
            continue;
        return text.at(line, [&] {
            return Extent{checkedShape(toInteger(words[2]).value_or(0), toInteger(words[4]).value_or(0)), 1};
        });
    }
    return {};
}

} // namespace nonzero
