#pragma once

#include "core/io/formats.hpp"

// Lines of fields, as programs and spreadsheets write them.

namespace nonzero {

using Fields = std::vector<std::string_view>;

struct Dialect {
    char separator = ' '; ///< a blank stands for any run of blanks and tabs
    char decimalMark = '.';
};

/// Replaces `fields` by those of `line`, without quotes, padding, empty ones at the end, or a closing
/// comment. With `hashNames`, only a mark that stands alone starts one.
void splitFields(std::string_view line, char separator, Fields& fields, bool hashNames = false);
Fields splitFields(std::string_view line, char separator);

/// Whether someone meant it as a number: with either decimal mark, finite or not.
bool looksNumeric(std::string_view field);

/// Whether it is all digits.
bool looksWhole(std::string_view field);

/// The first data lines of a text, from which its layout is told. Empty for bytes that are not text.
struct Sample {
    std::vector<std::string_view> lines;
    std::vector<Fields> rows;
    char separator = ' ';
    std::string_view
        doubtful; ///< a line that has another separator, if what looks like its comment is a name

    explicit Sample(Input& input);
};

/// The decimal mark of these values from the head of the text. Throws Ambiguity if it might group thousands.
char inferDecimalMark(Input& input, char separator, std::span<const std::string_view> values);

} // namespace nonzero
