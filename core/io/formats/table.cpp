#include "core/base/numbers.hpp"
#include "core/io/entry_lines.hpp"
#include "core/io/list_comments.hpp"
#include "core/io/titles.hpp"

#include <format>

// Numbers without indices: one column for a vector, or a dense matrix with a row to a line.

namespace nonzero {
namespace {

bool allNumeric(const Fields& row) {
    return !row.empty() && std::ranges::all_of(row, looksNumeric);
}

/// One line of three numbers is a vector's only entry if it lies further down in the first column.
bool isLoneEntry(const Fields& row) {
    const auto first = [](std::string_view field) { return field == "0" || field == "1"; };
    return row.size() == 3 && looksWhole(row[0]) && !first(row[0]) && first(row[1]);
}

/// A line of sizes or of known titles shows a list, however damaged its entries are.
bool opensList(const Sample& sample, std::size_t titles) {
    const Fields& row = sample.rows[titles];
    return (titles > 0 && Titles(sample.lines[titles - 1], sample.separator).pair() != nullptr) ||
           (row.size() == 3 && std::ranges::all_of(row, looksWhole) && row[2] == "2");
}

bool recognises(Input& input) {
    const Sample sample(input);
    const std::size_t titles = countTitles(input, sample);
    const auto rows = std::span(sample.rows).subspan(titles);
    if (rows.empty() || rows.size() + 8 < titles || !allNumeric(rows[0]))
        return false;
    const std::size_t width = rows[0].size();
    if (readListComments(input.text()).dense ||
        (input.vectors && (rows.size() == 1 ? !isLoneEntry(rows[0]) : width <= 2 && rows[1].size() <= 2)))
        return true;
    if (width == 1)
        return rows.size() == 1 || rows[1].size() == 1;
    if (opensList(sample, titles) || input.options.labelled)
        return false;
    const std::size_t skipped = hasIndexColumn(sample, titles) ? 1 : 0;
    const auto entries = std::ranges::count_if(rows, [&](const Fields& row) {
        return row.size() > skipped && couldBeEntry({row.begin() + static_cast<int>(skipped), row.end()});
    });
    if (isSquareTable(rows, skipped))
        return entries < std::ssize(rows);
    return (input.vectors || width > 4 + skipped) && 2 * entries < std::ssize(rows);
}

/// A vector's values are taken in the order of the file, so its index must count them.
void dropFirstColumn(std::vector<Array<double>>& pieces, std::size_t width, bool mustCount) {
    std::optional<double> last;
    for (auto& piece : pieces) {
        std::size_t kept = 0;
        for (std::size_t k = 0; k < piece.size(); k += width) {
            if (mustCount && last && piece[k] != *last + 1)
                throw InputError(std::format("its first column should count the lines, but {} follows {}",
                                             piece[k], *last));
            last = piece[k];
            for (std::size_t j = 1; j < width; ++j)
                piece[kept++] = piece[k + j];
        }
        piece.resize(kept);
    }
}

Reading read(Input& input) {
    const Text& text = input.text();
    const Sample sample(input);
    const std::size_t titles =
        std::max<std::size_t>(countTitles(input, sample), input.options.header == true ? 1 : 0);
    if (titles >= sample.rows.size() || sample.rows[titles].empty())
        throw InputError("holds no numbers");
    const auto rows = std::span(sample.rows).subspan(titles);
    const auto line = sample.lines[titles];
    const bool indexed = hasIndexColumn(sample, titles);
    const auto halves = [](const Fields& row) {
        return row.size() <= 2 && !row.empty() && row[0].find('.') == std::string_view::npos &&
               (row.size() == 1 ||
                (!row[1].empty() && isDigit(row[1][0]) && row[1].find('.') == std::string_view::npos));
    };
    if (sample.separator == ',' && !input.options.decimalMark && !indexed &&
        std::ranges::all_of(rows, halves))
        throw Ambiguity(text.message(text.lineAt(line.data()),
                                     "the commas could be decimal marks, or could part two columns"),
                        {answer("Decimal marks", "--decimal-mark ,", &ReadOptions::decimalMark, ','),
                         answer("Two columns", "--decimal-mark .", &ReadOptions::decimalMark, '.')});
    std::vector<std::string_view> values;
    for (const Fields& row : rows)
        values.insert(values.end(), row.begin(), row.end());
    const Dialect dialect{sample.separator, inferDecimalMark(input, sample.separator, values)};
    std::size_t width = rows[0].size();
    auto pieces = readNumberLines(text, line.data(), dialect, width);
    const auto columns = input.options.columns;
    const bool numbered = width > 1 && (indexed || columns == Columns::numbered ||
                                        (!columns && input.vectors && width == 2 && countsItsLines(rows)));
    if (numbered)
        dropFirstColumn(pieces, width--, input.vectors);
    const Numbers numbers = joinedNumbers(std::move(pieces));
    const Shape shape =
        checkedShape(static_cast<std::int64_t>(numbers.size / width), static_cast<std::int64_t>(width));
    Reading reading{shape, denseEntries(shape, Major::byRows, numbers, input.progress()),
                    width == 1 ? "A column of numbers" : "A dense table"};
    if (titles > 0)
        reading.note("titles passed over");
    if (numbered)
        reading.note("first column passed over as an index");
    if (titles > 0 || numbered)
        reading.alsoHolds = "titles";
    return reading;
}

} // namespace

Format tableFormat() {
    return {"table", "Column or dense table of numbers", ".txt .csv .dat", recognises, read};
}

} // namespace nonzero
