#pragma once

#include "core/io/formats.hpp"
#include "core/io/node_names.hpp"

#include <limits>

// How the ids in a text become rows and columns: from 0, from 1, or by name.

namespace nonzero {

enum class Axis : std::uint8_t { row, column };

struct Numbering {
    Index base = 0; ///< the lowest index, which is subtracted from all
    std::optional<Shape> shape =
        std::nullopt; ///< without it an index may be of any size, and is stored cut short
    NodeNames* names = nullptr;
    std::optional<bool> hashNames = false; ///< empty if that has to be asked
    Mentions* mentions = nullptr;          ///< with `names`, while parseEntries() is at a piece

    /// Whether `word`, which starts with a comment's mark where a name could stand, is a name.
    [[nodiscard]] bool takesAsName(std::string_view word, std::size_t line) const;

    /// How many indices there are, from `base` on.
    [[nodiscard]] std::uint64_t extent(Axis axis) const {
        if (!shape)
            return std::numeric_limits<std::int64_t>::max();
        return axis == Axis::row ? shape->rows : shape->columns;
    }

    /// The index, from 0, for an id at this place in the file. Throws InputError with the cause.
    [[nodiscard]] std::int64_t indexOf(std::string_view word, Axis axis, std::uint64_t place) const;
};

/// The range of the indices that were seen.
struct Reach {
    std::int64_t lowest = std::numeric_limits<std::int64_t>::max();
    std::int64_t lastRow = -1;
    std::int64_t lastColumn = -1;

    void add(std::int64_t row, std::int64_t column) {
        lowest = std::min({lowest, row, column});
        lastRow = std::max(lastRow, row);
        lastColumn = std::max(lastColumn, column);
    }
    void add(const Reach& other) {
        lowest = std::min(lowest, other.lowest);
        lastRow = std::max(lastRow, other.lastRow);
        lastColumn = std::max(lastColumn, other.lastColumn);
    }
};

struct Entries {
    Batches batches;
    Reach reach;

    template <class S>
    static Entries join(std::vector<std::pair<Triplets<S>, Reach>> pieces) {
        std::vector<Triplets<S>> batches;
        Reach reach;
        for (auto& [batch, part] : pieces) {
            batches.push_back(std::move(batch));
            reach.add(part);
        }
        return {std::move(batches), reach};
    }
};

/// Calls parse(piece, numbering) on all cores, for the text from `from` on.
template <class Parse>
Entries parseEntries(const Text& text, const char* from, const Numbering& numbering, Parse parse) {
    return Entries::join(text.parsePieces(from, [&](const Piece& piece) {
        if (numbering.names == nullptr)
            return parse(piece, numbering);
        Mentions mentions(*numbering.names);
        Numbering own = numbering;
        own.mentions = &mentions;
        auto parsed = parse(piece, own);
        mentions.replaceStandIns(parsed.first.rows, parsed.first.columns);
        return parsed;
    }));
}

/// What a file says of its own size.
struct Extent {
    std::optional<Shape> shape = std::nullopt;
    std::optional<Index> base = std::nullopt;
    bool graph = false;   ///< it is square, and its ids may be sparse
    bool mayLabel = true; ///< ids past the limit are labels
};

using ParseEntries = std::function<Entries(const Numbering&)>;

/// Settles the base and the shape of `raw`, which `parse` made with the default Numbering. It parses again
/// only to take ids as labels, or to find the line of an index that is out of range.
Reading settleNumbering(Input& input, std::string title, Entries raw, const Extent& extent,
                        const ParseEntries& parse);

Ambiguity askNameOrComment(const Text& text, std::size_t line, const std::string& word);

Reading readByNames(Input& input, std::string title, const ParseEntries& parse,
                    std::optional<bool> hashNames = false);

/// The comment "# size: 5 x 7 counted from 1", for a matrix whose last row or column would otherwise be lost.
std::string sizeComment(Shape shape);
Extent readSizeComment(const Text& text);

} // namespace nonzero
