#include "core/io/list_layout.hpp"

#include "core/base/numbers.hpp"
#include "core/io/list_comments.hpp"
#include "core/io/titles.hpp"

#include <format>
#include <utility>

namespace nonzero {
namespace {

constexpr int absent = EntrySyntax::absent;
static_assert(absent == Titles::absent);
constexpr std::size_t mostTitleLines = 12;

Ambiguity::Answer asColumns(Columns columns) {
    const auto& choice = rowOf(columnChoices, columns);
    return answer(choice.title, std::format("--columns {}", choice.name), &ReadOptions::columns, columns);
}

bool startsWithIndices(const Fields& row) {
    const auto fields = filled(row);
    return fields.size() >= 2 && looksNumeric(fields[0]) && looksNumeric(fields[1]);
}

/// Whether it is unlike an id, a count or a time: negative, or a fraction with fewer digits than a time has.
bool looksMeasured(std::string_view field) {
    const auto mark = field.find_first_of(".,");
    return field.starts_with('-') || field.find("e-") != std::string_view::npos ||
           (mark < 8 && field.find_first_not_of('0', mark + 1) != std::string_view::npos &&
            field.find("e+09") == std::string_view::npos);
}

const char* lineAfter(const Text& text, std::string_view line) {
    return std::min(line.data() + line.size() + 1, text.head().data() + text.head().size());
}

class Survey {
public:
    explicit Survey(Input& input)
        : input_(input), text_(input.text()), sample_(input), rows_(sample_.rows),
          comments_(readListComments(text_)) {}

    std::optional<ListLayout> run() {
        if (rows_.empty())
            return std::nullopt;
        if (const auto line = sample_.doubtful; !line.empty())
            throw askNameOrComment(text_, text_.lineAt(line.data()),
                                   quote(line.substr(line.find_first_of("#%"))));
        layout_.syntax.dialect.separator = sample_.separator;
        if (!takeKnownTitles()) {
            layout_.named = named(0, 1);
            if (!(layout_.named ? takeNames() : takeNumbers()))
                return std::nullopt;
            if (!takeCommentedTitles())
                placeByPosition();
        }
        layout_.body = first_ > 0 ? lineAfter(text_, sample_.lines[first_ - 1]) : text_.head().data();
        layout_.titled = first_ > 0;
        const bool bare = layout_.syntax.real == absent && layout_.sizes.size() < 3;
        layout_.graph = layout_.graph || layout_.named ||
                        (!layout_.indexTitles && !comments_.bipartite && (bare || speaksOfEdges()));
        layout_.comments = comments_;
        surveyValues();
        return layout_;
    }

private:
    [[nodiscard]] bool named(int row, int column) const {
        const auto hasName = [&](const Fields& fields) {
            const auto ids = layout_.syntax.row == 0 && first_ == 0 ? filled(fields) : std::span(fields);
            return std::ranges::any_of(std::array{row, column},
                                       [&](int k) { return k < std::ssize(ids) && !looksNumeric(ids[k]); });
        };
        const auto rest = std::span(rows_).subspan(first_);
        if (input_.options.labelled || rest.empty())
            return input_.options.labelled.value_or(false);
        return hasName(rest.back()) && 2 * std::ranges::count_if(rest, hasName) > std::ssize(rest);
    }

    /// Titles such as "row" and "col" or "source" and "target", in any order and among others.
    bool takeKnownTitles() {
        for (std::size_t k = 0; k < std::min(rows_.size(), mostTitleLines) && input_.options.header != false;
             ++k) {
            if (startsWithIndices(rows_[k]))
                break;
            Titles titles(sample_.lines[k], sample_.separator);
            const TitlePair* const pair = titles.pair();
            const std::size_t width = k + 1 < rows_.size() ? rows_[k + 1].size() : titles.size();
            if (k + 1 < rows_.size())
                titles.alignWith(sample_.lines[k + 1], rows_[k + 1]);
            if (pair == nullptr || titles.find({"nnz", "entries", "nonzeros"}) != absent ||
                (std::cmp_not_equal(width, titles.size()) && k + 2 < rows_.size() &&
                 !startsWithIndices(rows_[k + 1]) &&
                 Titles(sample_.lines[k + 1], sample_.separator).pair() != nullptr) ||
                std::ranges::any_of(rows_[k], looksNumeric))
                continue;
            first_ = k + 1;
            placeByTitles(titles, *pair, sample_.lines[k]);
            return true;
        }
        return false;
    }

    /// "# col row value". Prose may have such words too, so they must fit the columns closely.
    bool takeCommentedTitles() {
        for (const auto line : comments_.lines)
            for (const char separator : {sample_.separator, ' ', ','}) {
                const Titles titles(line.substr(line.find(':') + 1), separator);
                const TitlePair* const pair = titles.pair();
                if (pair == nullptr || first_ > 0 || titles.size() != std::ssize(rows_[example()]) ||
                    titles.find({"nnz", "entries", "nonzeros"}) != absent)
                    continue;
                const int row = titles.find({pair->row});
                const int column = titles.find({pair->column});
                if (titles.real() == absent
                        ? row + column != 1 || titles.size() > 3
                        : titles.size() > 3 && titles.imaginary() == absent && !pair->graph)
                    continue;
                placeByTitles(titles, *pair, line);
                layout_.indexTitles = false;
                return true;
            }
        return false;
    }

    void placeByTitles(const Titles& titles, const TitlePair& pair, std::string_view line) {
        EntrySyntax& syntax = layout_.syntax;
        syntax.row = titles.find({pair.row});
        syntax.column = titles.find({pair.column});
        syntax.width = titles.size();
        syntax.imaginary = titles.imaginary();
        syntax.complex = syntax.imaginary != absent;
        syntax.real = titles.real();
        layout_.graph = pair.graph;
        layout_.indexTitles = !pair.graph;
        layout_.named = named(syntax.row, syntax.column);
        std::vector<int> others;
        for (int k = 0; k < titles.size(); ++k)
            if (k != syntax.row && k != syntax.column && k != syntax.imaginary && !titles.untitled(k) &&
                !titles.isOneOf(
                    k, {"id", "edge", "index", "key", "label", "type", "timestamp", "date", "year"}) &&
                (!pair.graph ||
                 (first_ < rows_.size() && k < std::ssize(rows_[first_]) && looksNumeric(rows_[first_][k]))))
                others.push_back(k);
        if (input_.options.columns == Columns::pattern) {
            syntax.real = syntax.imaginary = absent;
            syntax.complex = false;
            return;
        }
        if (syntax.real == absent && others.size() == 1) {
            syntax.real = others[0];
            if (pair.graph && !input_.options.columns && !hasMeasures(syntax.real) &&
                !titles.isOneOf(syntax.real, {"w", "wt", "weights", "cost", "distance", "length", "capacity",
                                              "count", "rating", "score"}))
                throw Ambiguity(text_.message(text_.lineAt(line.data()),
                                              std::format("column {} may or may not hold the edges' weights",
                                                          syntax.real + 1)),
                                {asColumns(Columns::value), asColumns(Columns::pattern)});
        }
        if (syntax.real == absent && (!others.empty() || syntax.complex))
            text_.fail(text_.lineAt(line.data()),
                       "the column of values cannot be told; give it the title \"value\"");
    }

    bool takeNames() {
        const auto valued = [&](std::size_t k) {
            return rows_[k].size() > 2 && (looksNumeric(rows_[k][2]) || rows_[k][2].starts_with('{'));
        };
        if (input_.options.header.value_or(rows_.size() > 1 && rows_[0].size() == 3 && !valued(0) &&
                                           valued(1) && !std::ranges::any_of(rows_[0][2], isDigit)))
            first_ = 1;
        if (first_ == rows_.size())
            return false;
        const bool meant = input_.options.labelled || !input_.options.format.empty() ||
                           edgeListFormat().fitsName(text_.name());
        const std::size_t width = rows_[first_].size();
        return (width == 2 || (width == 3 && valued(first_))) &&
               (meant || (rows_.size() > 1 &&
                          2 * std::ranges::count(rows_, width, &Fields::size) > std::ssize(rows_)));
    }

    bool takeNumbers() {
        if (std::ranges::none_of(rows_, startsWithIndices))
            return false;
        first_ = std::min(countTitles(input_, sample_), mostTitleLines);
        const Fields& row = rows_[first_];
        const auto isSize = [](std::string_view field) { return looksWhole(field) && toInteger(field); };
        const bool withSymmetry = row.size() == 4 && (row[3] == "-1" || row[3] == "0" || row[3] == "1");
        const bool unlike = first_ + 1 < rows_.size() && rows_[first_ + 1].size() != row.size() &&
                            (first_ + 2 == rows_.size() || rows_[first_ + 2].size() != row.size());
        if (input_.options.header != false && (row.size() == 2 || row.size() == 3 || withSymmetry) &&
            std::all_of(row.begin(), row.end() - (withSymmetry ? 1 : 0), isSize) && row[0] != "0" &&
            !comments_.konect) {
            layout_.sizeLine = sample_.lines[first_];
            layout_.afterSizes = lineAfter(text_, layout_.sizeLine);
            for (const auto field : row)
                layout_.sizes.push_back(toInteger(field).value_or(0));
            layout_.surelySizes = unlike || input_.options.header == true;
        } else if (input_.options.header == true && first_ == 0 && rows_.size() > 1) {
            first_ = 1;
        }
        return true;
    }

    /// The first row that is not surely something other than an entry.
    [[nodiscard]] std::size_t example() const {
        return std::min(first_ + (layout_.surelySizes ? 1 : 0), rows_.size() - 1);
    }

    [[nodiscard]] bool hasMeasures(int column) const {
        return std::ranges::any_of(std::span(rows_).subspan(first_), [&](const Fields& row) {
            return column < std::ssize(row) && looksMeasured(row[column]);
        });
    }

    void placeByPosition() {
        const auto body = std::span(rows_).subspan(example());
        const Fields& row = body[0];
        int skipped = static_cast<int>(row.size() - filled(row).size()); // empty columns on the left
        if (std::ranges::any_of(body, [&](const Fields& each) { return !each.empty() && !each[0].empty(); }))
            skipped = 0;
        const auto columns = input_.vectors ? std::nullopt : input_.options.columns;
        if (columns == Columns::numbered || (row.size() > 2 && hasIndexColumn(sample_, first_)))
            ++skipped;
        const int width = std::max(2, static_cast<int>(row.size()) - skipped);
        int numbers = width - 2;
        if (columns && columns != Columns::numbered)
            numbers = columns == Columns::complex ? 2 : static_cast<int>(columns == Columns::value);
        else if (comments_.konect)
            numbers = std::min(numbers, 1);
        else if (numbers > 1)
            doubtColumns(width, skipped);
        layout_.square = !columns && !input_.vectors && !layout_.named && input_.options.format.empty() &&
                         !input_.options.indexBase && !input_.options.labelled && !speaksOfEdges() &&
                         !comments_.konect && !comments_.extent.shape &&
                         isSquareTable(std::span(rows_).subspan(first_), skipped);
        EntrySyntax& syntax = layout_.syntax = EntrySyntax::plain(numbers, layout_.syntax.dialect);
        syntax.width = std::max(width, syntax.width);
        for (int* field : {&syntax.row, &syntax.column, &syntax.real, &syntax.imaginary, &syntax.width})
            *field += *field == absent ? 0 : skipped;
    }

    /// Four columns pass for complex if their titles say so, or if they have none and the last looks the
    /// part.
    void doubtColumns(int width, int skipped) {
        const Titles titles(first_ > 0 ? sample_.lines[first_ - 1] : "", sample_.separator);
        const bool titled = titles.size() == width + skipped;
        if (width == 4 && titled && titles.imaginary() != absent)
            return;
        const bool numbered =
            skipped == 0 && countsItsLines(std::span(rows_).subspan(example())) && !hasMeasures(2);
        std::vector answers{asColumns(Columns::value)};
        if (width == 4)
            answers.push_back(asColumns(Columns::complex));
        if (numbered)
            answers.push_back(asColumns(Columns::numbered));
        answers.push_back(asTable());
        const auto cause = std::format(
            "there are {} columns, and none has the title \"row\", \"column\" or \"value\"", width);
        const auto message = text_.message(text_.lineAt(sample_.lines[example()].data()), cause);
        if (width > 4 || titled)
            throw Ambiguity(message, std::move(answers));
        if (numbered || (!input_.vectors && !hasMeasures(skipped + 3)))
            layout_.doubt.emplace(message, std::move(answers));
    }

    void surveyValues() {
        EntrySyntax& syntax = layout_.syntax;
        std::vector<std::string_view> values;
        for (const Fields& row : std::span(rows_).subspan(first_))
            for (const int k : {syntax.real, syntax.imaginary})
                if (k != absent && k < std::ssize(row) && !row[k].starts_with('{'))
                    values.push_back(row[k]);
        syntax.complex = syntax.complex || std::ranges::any_of(values, [](std::string_view value) {
                             return value.ends_with('i') || value.ends_with('j') || value.ends_with("j)");
                         });
        syntax.dialect.decimalMark = inferDecimalMark(input_, sample_.separator, values);
    }

    /// Only NetworkX writes a dictionary after the ids.
    [[nodiscard]] bool speaksOfEdges() const {
        const Fields& last = rows_.back();
        return comments_.graph || edgeListFormat().fitsName(text_.name()) ||
               (last.size() > 2 && last.back().starts_with('{'));
    }

    Input& input_;
    const Text& text_;
    Sample sample_;
    const std::vector<Fields>& rows_;
    ListComments comments_;
    std::size_t first_ = 0; ///< the first row that is no title
    ListLayout layout_;
};

} // namespace

Ambiguity::Answer asTable() {
    return answer("It is a dense table", "--read-as table", &ReadOptions::format, tableFormat().name);
}

std::optional<ListLayout> surveyList(Input& input) {
    return Survey(input).run();
}

} // namespace nonzero
