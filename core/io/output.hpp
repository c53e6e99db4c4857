#pragma once

#include "core/io/arrays.hpp"
#include "core/io/atomic_file.hpp"

#include <charconv>

namespace nonzero {

/// Replaces `bytes` by piece number `piece`, from any thread.
using FillPiece = std::function<void(std::size_t piece, Array<char>& bytes)>;

/// A file being saved. Until commit() the old one stays whole.
class Output {
public:
    Output(const std::filesystem::path& path, bool gzipped, Progress& progress);

    void write(std::string_view bytes);

    /// Fills `count` pieces on all cores, and writes them in order: to the file, or else to `consume`.
    void writePieces(std::size_t count, const FillPiece& fill,
                     const std::function<void(std::string_view)>& consume = nullptr);

    void commit();

private:
    AtomicFile file_;
    bool gzipped_;
    Progress& progress_;
};

inline constexpr std::size_t itemsPerPiece = 32 << 10;

inline std::size_t piecesFor(std::size_t items) {
    return groupsOf(items, itemsPerPiece);
}

/// Pieces of a binary array of `count` Ts, which copy(first, to) gives.
template <class T, class Copy>
FillPiece binaryPieces(std::size_t count, bool bigEndian, Copy copy) {
    return [=](std::size_t piece, Array<char>& bytes) {
        Array<T> items(std::min(itemsPerPiece, count - piece * itemsPerPiece));
        copy(piece * itemsPerPiece, std::span(items));
        for (T& item : items)
            if constexpr (isComplex<T>)
                item = {inByteOrder(item.re, bigEndian), inByteOrder(item.im, bigEndian)};
            else
                item = inByteOrder(item, bigEndian);
        bytes.resize(items.size() * sizeof(T));
        std::memcpy(bytes.data(), items.data(), bytes.size());
    };
}

/// Room for two indices and a complex value.
inline constexpr std::size_t longestLine = 80;

/// Writes the shortest text that reads back to the same bits, then `separator`. Returns the end.
char* put(char* to, double number, char separator);

inline char* put(char* to, Index number, char separator) {
    to = std::to_chars(to, to + longestLine, number).ptr;
    *to = separator;
    return to + 1;
}

/// Replaces `text` by what write(to) puts there: at most one line for each item of a piece.
template <class Write>
void fillText(Array<char>& text, Write write) {
    text.resize((itemsPerPiece + 1) * longestLine);
    text.resize(static_cast<std::size_t>(write(text.data()) - text.data()));
}

/// One stored entry, with the text "row" counted from 1, which is made once for each row.
template <class S>
struct Entry {
    std::array<char, 16> rowText;
    std::size_t rowTextSize;
    Index column;
    S value;
    bool firstOfRow;
    bool lastOfRow;

    char* putRow(char* to, char separator) const {
        std::memcpy(to, rowText.data(), rowText.size());
        to[rowTextSize] = separator;
        return to + rowTextSize + 1;
    }
};

/// Writes what format(to, entry) puts for each entry, row after row; it returns the end, as put() does.
template <class S, class Format>
void writeEntries(Output& output, const Matrix<S>& matrix, Format format) {
    const auto formatPiece = [&](std::size_t piece, char* to) {
        auto next = static_cast<Index>(piece * itemsPerPiece);
        const auto end = static_cast<Index>(std::min<std::size_t>(next + itemsPerPiece, matrix.entries()));
        for (std::size_t index = matrix.pageOfEntry(next); next < end; ++index) {
            const auto page = matrix.page(index);
            for (Index i = page.rows.begin; i < page.rows.end && next < end; ++i) {
                const auto row = page.row(i);
                Entry<S> entry{};
                entry.rowTextSize = std::to_chars(entry.rowText.begin(), entry.rowText.end(), i + 1).ptr -
                                    entry.rowText.data();
                for (Index k = next - page.firstEntry - page.offsetOf(i); k < row.size && next < end;
                     ++k, ++next) {
                    entry.column = row.columns[k];
                    entry.value = row.value(k);
                    entry.firstOfRow = k == 0;
                    entry.lastOfRow = k + 1 == row.size;
                    to = format(to, entry);
                }
            }
        }
        return to;
    };
    output.writePieces(piecesFor(matrix.entries()), [&](std::size_t piece, Array<char>& text) {
        fillText(text, [&](char* to) { return formatPiece(piece, to); });
    });
}

/// A real number, or the two parts of a complex one with `between` between them.
template <class S>
char* putValue(char* to, S value, char between, char separator) {
    if constexpr (isComplex<S>)
        return put(put(to, value.re, between), value.im, separator);
    else
        return put(to, value, separator);
}

} // namespace nonzero
