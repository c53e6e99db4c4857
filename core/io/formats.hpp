#pragma once

#include "core/io/reading.hpp"
#include "core/io/text.hpp"

namespace nonzero {

class Output;

/// Bytes to be read, already decompressed, and what is asked of them.
class Input {
public:
    Input(Source& bytes, const ReadOptions& overrides, bool forVectors)
        : source(bytes), options(overrides), vectors(forVectors) {}

    Source& source;
    const ReadOptions& options;
    bool vectors; ///< vectors are wanted, not a matrix

    Text& text() { return text_ ? *text_ : text_.emplace(source); }
    [[nodiscard]] Progress& progress() const { return source.progress(); }

private:
    std::optional<Text> text_;
};

struct Format {
    const char* name; ///< on the command line
    const char* title;
    const char* extensions; ///< that its files usually have, with blanks between
    bool (*recognises)(Input&);
    Reading (*read)(Input&);
    void (*write)(const Snapshot&, Output&) = nullptr;
    const char* savedAs = ""; ///< the extensions that choose it for saving, the usual one first
    bool gzips = false;       ///< it can be saved with .gz after its extension

    /// Whether the name ends in one of `extensions`, in any case, before any ending of a compressor.
    [[nodiscard]] bool fitsName(std::string_view path) const;
};

/// In the order in which they are tried on a file.
std::span<const Format> formats();

/// Decompresses, tells the format and reads, with mirror images added. Throws FileError or Cancelled.
Reading readSource(Source& source, const ReadOptions& options, bool vectors);

/// The file's name in lower case, without its folder and any ending of a compressor.
std::string plainName(std::string_view path);

// One for each file in formats/.
Format adjacencyFormat();
Format archiveFormat();
Format edgeListFormat();
Format formulaFormat();
Format harwellBoeingFormat();
Format matlabFormat();
Format matrixMarketFormat();
Format metisFormat();
Format npyFormat();
Format npzFormat();
Format petscFormat();
Format petscSingleComplexFormat();
Format tableFormat();
Format tripletsFormat();

} // namespace nonzero
