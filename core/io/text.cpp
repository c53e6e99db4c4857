#include "core/io/text.hpp"
#include "core/base/scalar.hpp"

#include "core/base/heap.hpp"
#include "core/base/memory.hpp"
#include "core/io/relay.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <format>

namespace nonzero {
namespace {

constexpr std::size_t pieceSize = 1 << 20;
constexpr auto none = std::string_view::npos;

Array<char> fromUtf16(std::string_view wide) {
    requireMemory(wide.size() / 2 * 3, "converting it from UTF-16");
    Array<char> narrow(wide.size() / 2 * 3);
    const std::unique_ptr<void, decltype(&iconv_close)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
    char* from = const_cast<char*>(wide.data()); // iconv does not write to it
    char* to = narrow.data();
    std::size_t left = wide.size();
    std::size_t room = narrow.size();
    if (iconv(converter.get(), &from, &left, &to, &room) == static_cast<std::size_t>(-1))
        throw InputError("starts as UTF-16, but is not valid UTF-16");
    narrow.resize(narrow.size() - room);
    return narrow;
}

/// Counting in single bytes lets the compiler take a whole vector register of them at a time.
std::size_t countLines(std::string_view text) {
    constexpr std::size_t block = 240;
    std::size_t lines = 0;
    for (; text.size() >= block; text.remove_prefix(block)) {
        std::uint8_t count = 0;
        for (std::size_t k = 0; k < block; ++k)
            count = static_cast<std::uint8_t>(count + (text[k] == '\n' ? 1 : 0));
        lines += count;
    }
    return lines + std::ranges::count(text, '\n');
}

/// What the threads that read one text share.
struct Pass {
    Source& source;
    std::size_t start;
    std::size_t nextLine;
    const std::function<void(const Piece&)>& visit;
    std::shared_ptr<Stream> stream; ///< null if pieces are read side by side, by their offsets
    Array<char> unfinishedLine;
    bool ended = false;
};

class PieceReader final : public Runner {
public:
    explicit PieceReader(Pass& pass) : pass_(pass) {}

    /// A piece is the lines that start within its share of the bytes.
    void prepare(std::size_t job) override {
        if (pass_.stream)
            return;
        const std::size_t size = pass_.source.size().value();
        const std::size_t before = job > 0 ? 1 : 0;
        const std::size_t offset = pass_.start + job * pieceSize - before;
        const std::size_t share = std::min(pieceSize + before, size - offset);
        const auto extend = [&](std::size_t count) {
            const std::size_t had = buffer_.size();
            pass_.source.readAt(offset + had, grow(std::min(count, size - offset - had)));
            return buffer_.size() > had;
        };
        buffer_.clear();
        extend(share + 1024);
        const std::size_t lineEnd = job > 0 ? bytes().substr(0, share - 1).find('\n') : 0;
        if (lineEnd == none)
            return cut(0, 0);
        std::size_t last = bytes().find('\n', share - 1);
        for (std::size_t seen = buffer_.size(); last == none && extend(seen); seen = buffer_.size())
            last = bytes().find('\n', seen);
        cut(lineEnd + before, last == none ? buffer_.size() : last + 1);
    }

    bool takeTurn(std::size_t job) override {
        if (pass_.ended)
            return false;
        if (pass_.stream)
            readNext();
        piece_.index = job;
        piece_.firstLine = pass_.nextLine;
        pass_.nextLine += piece_.lines;
        return true;
    }

    void finish(std::size_t job) override {
        constexpr std::size_t manyPieces = 64;
        if (job % manyPieces == manyPieces - 1)
            requireMemory(4 * manyPieces * pieceSize, "reading on");
        if (job >= manyPieces / 4)
            expectAllocations(pieceSize);
        pass_.visit(piece_);
    }

private:
    [[nodiscard]] std::string_view bytes() const { return {buffer_.data(), buffer_.size()}; }

    std::span<char> grow(std::size_t count) {
        const std::size_t size = buffer_.size() + count;
        requireMemory(size, "one line");
        buffer_.reserve(size + 1 + Piece::slack);
        buffer_.resize(size);
        return std::span(buffer_).last(count);
    }

    void readNext() {
        buffer_.assign(pass_.unfinishedLine.begin(), pass_.unfinishedLine.end());
        std::size_t last = none;
        while (last == none && !pass_.ended) {
            const std::size_t had = buffer_.size();
            const auto room = grow(std::max(had, pieceSize));
            const std::size_t count = pass_.stream->read(room);
            pass_.ended = count < room.size();
            buffer_.resize(had + count);
            last = bytes().rfind('\n');
        }
        const std::size_t end = pass_.ended ? buffer_.size() : last + 1;
        pass_.unfinishedLine.assign(buffer_.data() + end, buffer_.data() + buffer_.size());
        cut(0, end);
    }

    void cut(std::size_t begin, std::size_t end) {
        buffer_.resize(end);
        piece_.unfinished = end > begin && buffer_.back() != '\n';
        if (piece_.unfinished)
            buffer_.push_back('\n');
        end = buffer_.size();
        buffer_.insert(buffer_.end(), Piece::slack, '\n');
        piece_.text = bytes().substr(begin, end - begin);
        piece_.lines = countLines(piece_.text);
    }

    Pass& pass_;
    Array<char> buffer_;
    Piece piece_{};
};

bool holdsEnoughData(std::string_view head) {
    constexpr int enoughLines = 16;
    for (int line = 0; line < enoughLines; ++line)
        if (takeDataLine(head).empty())
            return false;
    return true;
}

} // namespace

Text::Text(Source& source) : source_(&source) {
    constexpr std::size_t firstLook = 64 << 10;
    if (source.head().starts_with("\xFF\xFE") || source.head().starts_with("\xFE\xFF"))
        replaceSource(naming(name(), [&] { return fromUtf16(source.whole()); }));
    const auto start = source_->head(firstLook);
    if (start.find('\n') >= start.size() - 1 &&
        start.find('\r') < start.size() - 2) { // lines end in CR alone
        const auto all = source_->whole();
        Array<char> bytes(all.size());
        std::ranges::replace_copy(all, bytes.begin(), '\r', '\n');
        replaceSource(std::move(bytes));
    }
    start_ = source_->head().starts_with("\xEF\xBB\xBF") ? 3 : 0;
    const bool binary = source_->head().substr(0, firstLook).find('\0') != none;
    takeHead(firstLook);
    for (std::size_t size = 2 * firstLook; !headIsAll_ && !binary && !holdsEnoughData(head_); size *= 2)
        takeHead(size);
}

void Text::takeHead(std::size_t size) {
    const auto bytes = source_->head(size);
    headIsAll_ = source_->loaded() && bytes.size() <= size;
    head_ = bytes.substr(0, size).substr(start_);
    if (!headIsAll_)
        head_ = head_.substr(0, head_.rfind('\n') + 1);
}

void Text::replaceSource(Array<char> bytes) {
    converted_ = std::make_unique<Source>(name(), std::move(bytes), source_->progress());
    source_ = converted_.get();
}

std::string_view Text::whole() {
    takeHead(none);
    return head_;
}

std::size_t Text::lineAt(const char* place) const {
    return 1 + countLines({head_.data(), place});
}

std::string Text::message(std::size_t line, std::string_view cause) const {
    return std::format("{}:{}: {}", name(), line, cause);
}

void Text::fail(std::size_t line, std::string_view cause) const {
    throw FileError(message(line, cause));
}

void Text::forEachPiece(const char* from, const std::function<void(const Piece&)>& visit) const {
    const std::size_t start = start_ + (from - head_.data());
    const auto size = source_->size();
    Pass pass{*source_, start, lineAt(from), visit, size ? nullptr : source_->streamFrom(start), {}};
    runRelay(size ? groupsOf(*size - start, pieceSize) : none,
             [&] { return std::make_unique<PieceReader>(pass); });
}

std::size_t Text::findDataLine(const char* from, std::size_t ordinal) const {
    const auto pieces = parsePieces(from, [&](const Piece& piece) {
        std::vector<bool> isData;
        forEachLine(*this, piece,
                    [&](std::string_view line, std::size_t) { isData.push_back(isDataLine(line)); });
        return isData;
    });
    std::size_t number = lineAt(from);
    std::size_t last = std::max<std::size_t>(number - 1, 1);
    for (const auto& piece : pieces)
        for (const bool isData : piece) {
            last = isData ? number : last;
            if (isData && ordinal-- == 0)
                return last;
            ++number;
        }
    return last;
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && isBlank(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isBlank(text.back()))
        text.remove_suffix(1);
    return text;
}

bool isComment(std::string_view line) {
    const auto* const first = std::ranges::find_if_not(line, isBlank);
    if (first == line.end() || *first != '#')
        return first != line.end() && *first == '%';
    constexpr std::array cellErrors{"#DIV/0!", "#N/A",    "#NAME?",  "#NULL!", "#NUM!",
                                    "#REF!",   "#VALUE!", "#SPILL!", "#CALC!"};
    return std::ranges::none_of(cellErrors, [&](const char* error) {
        return std::string_view(first, line.end()).starts_with(error);
    });
}

bool isDataLine(std::string_view line) {
    const auto empty = [](char each) {
        return isBlank(each) || each == ',' || each == ';' || each == '"' || each == '\x1A';
    };
    return !isComment(line) && !std::ranges::all_of(line, empty);
}

std::string_view takeLine(std::string_view& rest) {
    const auto line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    return line;
}

std::string_view takeDataLine(std::string_view& rest) {
    while (!rest.empty())
        if (const auto line = takeLine(rest); isDataLine(line))
            return line;
    return rest;
}

std::string_view takeWord(std::string_view& rest) {
    const auto blank = [](char each) { return isBlank(each); };
    const auto* const begin = std::ranges::find_if_not(rest, blank);
    const auto* const end = std::find_if(begin, rest.end(), blank);
    rest = {end, rest.end()};
    return {begin, end};
}

std::vector<std::string_view> splitWords(std::string_view line) {
    std::vector<std::string_view> words;
    for (auto word = takeWord(line); !word.empty(); word = takeWord(line))
        words.push_back(word);
    return words;
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& each : lower)
        if (each >= 'A' && each <= 'Z')
            each = static_cast<char>(each - 'A' + 'a');
    return lower;
}

} // namespace nonzero
