#pragma once

#include "core/base/named.hpp"
#include "core/io/source.hpp"
#include "core/matrix/builder.hpp"
#include "core/matrix/snapshot.hpp"

namespace nonzero {

enum class Symmetry : std::uint8_t { general, symmetric, skew, hermitian };

inline constexpr std::array<Choice<Symmetry>, 4> symmetries{{
    {Symmetry::general, "general", "Not mirrored"},
    {Symmetry::symmetric, "symmetric", "Mirrored"},
    {Symmetry::skew, "skew-symmetric", "Mirrored and negated"},
    {Symmetry::hermitian, "hermitian", "Mirrored and conjugated"},
}};

inline constexpr std::array<Choice<Duplicates>, 4> duplicateRules{{
    {Duplicates::sum, "sum", "Summed"},
    {Duplicates::first, "first", "Dropped for the first"},
    {Duplicates::last, "last", "Dropped for the last"},
    {Duplicates::refuse, "refuse", "Refused"},
}};

inline constexpr std::array<Choice<Index>, 2> indexBases{{{0, "0", "From 0"}, {1, "1", "From 1"}}};
inline constexpr std::array<Choice<bool>, 2> headerChoices{
    {{true, "yes", "Sizes or titles"}, {false, "no", "An entry"}}};
inline constexpr std::array<Choice<bool>, 2> idChoices{
    {{false, "indices", "Indices"}, {true, "labels", "Labels"}}};
inline constexpr std::array<Choice<char>, 2> decimalMarks{{{'.', ".", "A point"}, {',', ",", "A comma"}}};
inline constexpr std::array<Choice<bool>, 2> hashChoices{
    {{false, "comment", "A comment"}, {true, "name", "A name"}}};

inline constexpr std::array<Choice<bool>, 2> compressedChoices{
    {{false, "rows", "By rows"}, {true, "columns", "By columns"}}};

/// What the columns of a list hold, where no titles say it.
enum class Columns : std::uint8_t { pattern, value, complex, numbered };

inline constexpr std::array<Choice<Columns>, 4> columnChoices{{
    {Columns::pattern, "pattern", "Row and column only"},
    {Columns::value, "value", "Row, column and value only"},
    {Columns::complex, "complex", "Row, column, real, imaginary"},
    {Columns::numbered, "numbered", "The first numbers the lines"},
}};

// NOLINTBEGIN(readability-redundant-member-init): GCC wants them where a list leaves a member out
/// Overrides for what would be inferred.
struct ReadOptions {
    std::optional<Index> indexBase = std::nullopt; ///< 0 or 1, for formats that do not fix it
    std::string variable = {};                     ///< which matrix, in a file that holds several
    std::string format = {};                       ///< a name from formats()
    std::optional<Symmetry> symmetry = std::nullopt;
    std::optional<Duplicates> duplicates = std::nullopt;
    std::optional<bool> header = std::nullopt;   ///< whether a list of entries opens with its sizes or titles
    std::optional<bool> labelled = std::nullopt; ///< whether a graph's node ids are names, not indices
    std::optional<char> decimalMark = std::nullopt;
    std::optional<Columns> columns = std::nullopt;
    std::optional<bool> hashNames = std::nullopt; ///< whether "#cats", among named nodes, is one of them
    std::optional<bool> byColumns = std::nullopt; ///< whether an .npz that names no format is CSC
    bool replayAnyway = false;                    ///< a workspace's edits, though its files have changed
    std::string movedSource = {};                 ///< where a workspace's source is now

    friend bool operator==(const ReadOptions&, const ReadOptions&) = default;
};
// NOLINTEND(readability-redundant-member-init)

/// The file cannot be read until the person says what it means.
class Ambiguity : public FileError {
public:
    struct Answer {
        std::string title;
        std::string flag; ///< on the command line
        std::function<void(ReadOptions&)> apply;
    };

    Ambiguity(const std::string& message, std::vector<Answer> answers)
        : FileError(message), answers_(std::make_shared<const std::vector<Answer>>(std::move(answers))) {}

    [[nodiscard]] const std::vector<Answer>& answers() const { return *answers_; }

private:
    std::shared_ptr<const std::vector<Answer>> answers_;
};

/// The answer that sets one option.
template <class Field, class Value>
Ambiguity::Answer answer(std::string title, std::string flag, Field ReadOptions::* field, Value value) {
    return {std::move(title), std::move(flag),
            [field, value = std::move(value)](ReadOptions& options) { options.*field = value; }};
}

/// An array holds NaN or infinity, and is otherwise sound.
class NotFinite : public InputError {
public:
    using InputError::InputError;
};

/// Entries in the order of the file.
using Batches = std::variant<std::vector<Triplets<double>>, std::vector<Triplets<Complex>>>;

std::int64_t countEntries(const Batches& batches);

/// A named array in a file that holds several.
struct Variable {
    std::string name;
    bool sparse = false;
    bool vector = false; ///< has one row or one column
};

// NOLINTBEGIN(readability-redundant-member-init): GCC wants them where a list leaves a member out
/// What a reader makes of a file. It becomes a matrix or, for a vector, an array.
struct Reading {
    Shape shape;
    Batches batches;
    std::string format;                    ///< in words, with what had to be inferred
    Symmetry symmetry = Symmetry::general; ///< by which the entries are still to be mirrored
    Duplicates duplicates = Duplicates::sum;
    std::shared_ptr<const Dense> rightHandSide = nullptr;
    Labels labels = nullptr;
    Index base = 1;                          ///< from which the file counts, for messages
    std::string variable = {};               ///< the name of this matrix, if it has one
    std::vector<std::string> variables = {}; ///< of all in the file
    std::string alsoHolds = {}; ///< in words: what the file has beside this matrix, its b and its labels
    ComputedPointer formula = nullptr; ///< in place of `batches`

    /// The line of an entry, by its place in `batches`, for formats that have lines. Valid while the text is.
    std::function<std::size_t(std::size_t)> lineOfEntry = nullptr;

    void note(std::string_view inferred) { format.append("; ").append(inferred); }

    /// Records which of several arrays this is.
    void name(std::span<const Variable> all, std::size_t chosen);

    /// Takes the first column of `b` as the right-hand side, if it has this matrix's number of rows.
    void adoptRightHandSide(Reading b, std::string_view what);

    /// The same for an array beside this one. If it is not finite, the matrix opens only when asked for by
    /// name.
    void adoptRightHandSide(const std::function<Reading()>& read, std::string_view what,
                            const std::string& file, const ReadOptions& options);
};
// NOLINTEND(readability-redundant-member-init)

/// Throws InputError unless there are 1 to 2^31 - 2 of each, and memory for that many rows.
Shape checkedShape(std::int64_t rows, std::int64_t columns);

/// Sorts the entries into a matrix, and notes what became of repeated ones.
AnyMatrix takeMatrix(Reading& reading, Progress& progress);

/// The same as a dense array of the first `columns` columns.
Dense takeDense(Reading& reading, Index columns, Progress& progress);

/// The one that `wanted` names or, if that is empty, the obvious one. Throws Ambiguity if none is obvious.
std::size_t chooseVariable(const std::string& file, std::span<const Variable> variables,
                           const std::string& wanted);

} // namespace nonzero
