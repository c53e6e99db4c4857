#include "core/base/parallel.hpp"
#include "core/io/list_layout.hpp"
#include "core/io/output.hpp"
#include "core/io/titles.hpp"

#include <format>

// Lines of "row column value", or of "source target" with or without a weight. The first line may give
// titles, or sizes: "rows columns entries", with CHOLMOD's fourth number for a stored triangle; "rows
// columns"; or "nodes edges".

namespace nonzero {
namespace {

/// Whether the first edge shares no node with any other.
bool firstEdgeStandsAlone(const Batches& batches) {
    const auto alone = [](const auto& all) {
        std::vector<Index> ends;
        for (const auto& batch : all)
            for (std::size_t k = 0; k < batch.rows.size(); ++k) {
                if (ends.empty())
                    ends = {batch.rows[k], batch.columns[k]};
                else if (std::ranges::count(ends, batch.rows[k]) +
                             std::ranges::count(ends, batch.columns[k]) >
                         0)
                    return false;
            }
        return true;
    };
    return std::visit(alone, batches);
}

class ListReader {
public:
    ListReader(Input& input, ListLayout layout)
        : input_(input), text_(input.text()), layout_(std::move(layout)), sizes_(layout_.sizes),
          body_(layout_.body), title_(layout_.graph ? "Edge list" : "Triplets") {}

    Reading read() {
        Reading reading = layout_.named ? readNamed() : readNumberedUnlessTable();
        const ListComments& comments = layout_.comments;
        if (const std::int64_t found = countEntries(reading.batches);
            !comments.countLine.empty() && found != comments.count)
            throw FileError(Promise{comments.countLine, body_, comments.count}.broken(text_, found));
        if (comments.mirrored)
            reading.symmetry = Symmetry::symmetric;
        if (layout_.titled)
            reading.note("titles passed over");
        if (const EntrySyntax& syntax = layout_.syntax;
            syntax.width >
            4 - std::ranges::count(std::array{syntax.real, syntax.imaginary}, EntrySyntax::absent))
            reading.alsoHolds = "other columns";
        if (text_.head().find("{'") != std::string_view::npos ||
            text_.head().find("{\"") != std::string_view::npos)
            reading.alsoHolds = "dictionaries of the edges";
        if (layout_.syntax.dialect.decimalMark == ',')
            reading.note("decimal commas");
        if (input_.options.hashNames != true)
            reading.lineOfEntry = [&text = text_, body = body_](std::size_t entry) {
                return text.findDataLine(body, entry);
            };
        return reading;
    }

private:
    [[nodiscard]] ParseEntries parser() const {
        return [this](const Numbering& numbering) {
            return readEntryLines(text_, body_, layout_.syntax, numbering);
        };
    }

    Reading readNamed() {
        Reading reading = readByNames(input_, title_, parser(), input_.options.hashNames);
        if (!layout_.titled && !input_.options.header && layout_.syntax.real == EntrySyntax::absent &&
            reading.shape.rows < 2 * countEntries(reading.batches) && firstEdgeStandsAlone(reading.batches))
            throw Ambiguity(
                text_.message(text_.findDataLine(body_, 0),
                              "these names occur nowhere else, so they could be titles or an edge"),
                {firstLineIsTitles(), firstLineIsEntry()});
        return reading;
    }

    /// A square of numbers is a list only if it opens with sizes that fit it.
    Reading readNumberedUnlessTable() {
        try {
            return readNumbered();
        } catch (const FileError& error) {
            if (!layout_.square)
                throw;
            const auto* const asked = dynamic_cast<const Ambiguity*>(&error);
            auto answers = asked != nullptr ? asked->answers() : std::vector<Ambiguity::Answer>();
            answers.push_back(asTable());
            throw Ambiguity(error.what(), std::move(answers));
        }
    }

    void askWhatOnlySizesWouldTell() const {
        const Format list = layout_.graph ? edgeListFormat() : tripletsFormat();
        if (layout_.square)
            throw Ambiguity(text_.message(text_.findDataLine(layout_.body, 0),
                                          "there are as many lines as columns, so this could be a list of "
                                          "entries or a dense table"),
                            {answer("It is a list of entries", std::format("--read-as {}", list.name),
                                    &ReadOptions::format, list.name)});
        if (layout_.doubt && !layout_.comments.extent.shape)
            throw Ambiguity(*layout_.doubt);
    }

    Reading readNumbered() {
        Extent extent = layout_.comments.extent;
        extent.graph = layout_.graph;
        extent.mayLabel = !layout_.indexTitles;
        if (sizes_.empty() || extent.shape) {
            askWhatOnlySizesWouldTell();
            return settleNumbering(input_, title_, parser()({}), extent, parser());
        }

        body_ = layout_.afterSizes;
        Entries raw = parser()({});
        if (!opensWithSizes(raw)) {
            askWhatOnlySizesWouldTell();
            body_ = layout_.body;
            prependFirstLine(raw);
            return settleNumbering(input_, title_, std::move(raw), extent, parser());
        }
        const std::int64_t found = countEntries(raw.batches);
        const bool nodesAndEdges = sizes_.size() == 2 && found == sizes_[1];
        extent.shape = text_.at(layout_.sizeLine,
                                [&] { return checkedShape(sizes_[0], sizes_[nodesAndEdges ? 0 : 1]); });
        if (sizes_.size() > 2 && found != sizes_[2]) {
            const std::string message = Promise{layout_.sizeLine, body_, sizes_[2]}.broken(text_, found);
            throw Ambiguity(message, layout_.surelySizes ? std::vector<Ambiguity::Answer>()
                                                         : std::vector{firstLineIsEntry()});
        }
        Reading reading =
            settleNumbering(input_, title_ + " under their sizes", std::move(raw), extent, parser());
        if (sizes_.size() == 4 && sizes_[3] != 0)
            reading.symmetry = layout_.syntax.complex ? Symmetry::hermitian : Symmetry::symmetric;
        return reading;
    }

    /// A first line of whole numbers is the sizes if the rest lies within them, even if the count is wrong:
    /// that is how a file that was cut short looks.
    [[nodiscard]] bool opensWithSizes(const Entries& rest) const {
        const std::int64_t found = countEntries(rest.batches);
        const Reach& reach = rest.reach;
        const auto ask = [&](std::string_view other, std::vector<Ambiguity::Answer> answers) {
            throw Ambiguity(text_.message(text_.lineAt(layout_.sizeLine.data()), other), std::move(answers));
        };
        const auto asSizes =
            answer("The first line gives the sizes", "--header yes", &ReadOptions::header, true);
        if (sizes_.size() == 2 && !input_.options.header &&
            std::max(reach.lastRow, reach.lastColumn) <= sizes_[0]) {
            if (found == sizes_[0] && sizes_[1] == found * layout_.syntax.width / 2 &&
                input_.options.format.empty())
                ask("this could be the header of a METIS graph",
                    {answer("It is a METIS graph", "--read-as metis", &ReadOptions::format,
                            metisFormat().name),
                     layout_.surelySizes ? asSizes : firstLineIsEntry()});
            if (found == sizes_[1] && found > 2 && !layout_.surelySizes)
                ask("this could be an edge, or the numbers of nodes and edges",
                    {firstLineIsEntry(), asSizes});
        }
        if (layout_.surelySizes || sizes_.size() == 2 || sizes_[1] == 0)
            return layout_.surelySizes;
        const double cells = static_cast<double>(sizes_[0]) * static_cast<double>(sizes_[1]);
        const bool within = reach.lastRow <= sizes_[0] && reach.lastColumn <= sizes_[1];
        if (within && (found > 0 || cells > 1 || sizes_[2] == 0))
            return true;
        if (found == sizes_[2] && static_cast<double>(found) <= cells) {
            try {
                parser()({reach.lowest == 0 ? 0 : 1, checkedShape(sizes_[0], sizes_[1])});
            } catch (const FileError& error) {
                throw Ambiguity(error.what(), {firstLineIsEntry()});
            }
        }
        return false;
    }

    void prependFirstLine(Entries& rest) const {
        Source line(text_.name(), Array<char>(layout_.sizeLine.begin(), layout_.sizeLine.end()),
                    input_.progress());
        const Text text(line);
        Entries first = readEntryLines(text, text.head().data(), layout_.syntax, {});
        rest.reach.add(first.reach);
        std::visit(
            [&]<class All>(All& all) { all.insert(all.begin(), std::move(std::get<All>(first.batches)[0])); },
            rest.batches);
    }

    Input& input_;
    const Text& text_;
    ListLayout layout_;
    const std::vector<std::int64_t>& sizes_;
    const char* body_;
    std::string title_;
};

Reading readList(Input& input, bool graph) {
    auto layout = surveyList(input);
    if (!layout)
        throw InputError("has no lines like \"row column value\" or \"source target\"");
    layout->graph = graph || layout->named;
    return ListReader(input, std::move(*layout)).read();
}

/// Whether the last row and the last column each hold an entry.
template <class S>
bool entriesShowShape(const Matrix<S>& matrix) {
    std::atomic<bool> lastColumn = false;
    parallelFor(matrix.pageCount(), 32, [&](std::size_t index) {
        if (!lastColumn &&
            std::ranges::count(matrix.page(index).pattern->columns, matrix.shape().columns - 1) > 0)
            lastColumn = true;
    });
    return lastColumn && matrix.row(matrix.shape().rows - 1).size > 0;
}

void writeCsv(const Snapshot& system, Output& output) {
    system.visit([&]<class S>(const Matrix<S>& matrix) {
        output.write((entriesShowShape(matrix) ? "" : sizeComment(matrix.shape())) +
                     (isComplex<S> ? "row,column,real,imaginary\n" : "row,column,value\n"));
        writeEntries(output, matrix, [](char* to, const Entry<S>& entry) {
            return putValue(put(entry.putRow(to, ','), entry.column + 1, ','), entry.value, ',', '\n');
        });
    });
}

} // namespace

Format edgeListFormat() {
    const auto recognises = [](Input& input) {
        const auto layout = surveyList(input);
        return layout && layout->graph;
    };
    return {"edges", "Edge list", ".edges .edgelist .el .wel .ncol", recognises,
            [](Input& input) { return readList(input, true); }};
}

Format tripletsFormat() {
    return {"triplets",
            "Triplets",
            ".csv .tsv .txt .tri .coo .ijv .dat",
            [](Input& input) { return surveyList(input).has_value(); },
            [](Input& input) { return readList(input, false); },
            writeCsv,
            ".csv",
            true};
}

} // namespace nonzero
