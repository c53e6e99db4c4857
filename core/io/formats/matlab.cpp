#include "core/base/memory.hpp"
#include "core/base/units.hpp"
#include "core/io/compression.hpp"
#include "core/io/formats.hpp"
#include "core/io/formats/matio_export.hpp"
#include "core/io/output.hpp"

#include <unistd.h>

#include <format>
#include <future>
#include <utility>

// MAT-files, versions 4 to 7.3, read by matio. It notices neither every file that is cut short nor a wrong
// checksum, so the outer structure is checked here. It does not report failed writes either, so version 5 is
// written here.

namespace nonzero {
namespace {

constexpr std::size_t headerSize = 128;
constexpr std::size_t tagSize = 8;
constexpr std::size_t oldHeaderSize = 20;

enum Element : std::uint8_t { int8 = 1, int32 = 5, uint32 = 6, float64 = 9, array = 14, compressed = 15 };

enum class Version : std::uint8_t { none, four, five, hdf5 };

/// The bytes of a version 4 variable with this header; nothing if it is no such header.
std::optional<double> oldVariableSize(const char* header) {
    for (const bool big : {false, true}) {
        std::array<std::int32_t, 5> fields{};
        for (std::size_t k = 0; k < fields.size(); ++k)
            fields[k] = loadNumber<std::int32_t>(header + 4 * k, big);
        const auto [type, rows, columns, imaginary, nameLength] = fields;
        constexpr std::array widths{8, 4, 4, 2, 2, 1};
        const int kind = std::max(type, 0) - (big ? 1000 : 0);
        if (std::ranges::min(fields) >= 0 && kind >= 0 && kind < 60 && kind % 10 <= 2 && imaginary <= 1 &&
            nameLength > 0 && nameLength < 4096)
            return static_cast<double>(rows) * columns * widths[kind / 10] * (1 + imaginary) + nameLength +
                   oldHeaderSize;
    }
    return std::nullopt;
}

Version versionOf(Source& source) {
    using namespace std::string_view_literals;
    const auto head = source.head();
    const auto mark = head.substr(std::min(head.size(), headerSize - 4), 4);
    if (mark == "\0\1IM"sv || mark == "\1\0MI"sv)
        return Version::five;
    if (mark == "\0\2IM"sv || mark == "\2\0MI"sv)
        return Version::hdf5;
    return head.size() > oldHeaderSize && oldVariableSize(head.data()) ? Version::four : Version::none;
}

class Slice final : public Stream {
public:
    Slice(const Source& source, std::size_t offset, std::size_t end)
        : source_(source), offset_(offset), end_(end) {}

    std::size_t read(std::span<char> to) override {
        to = to.first(std::min(to.size(), end_ - offset_));
        source_.readAt(std::exchange(offset_, offset_ + to.size()), to);
        return to.size();
    }

private:
    const Source& source_;
    std::size_t offset_;
    std::size_t end_;
};

/// Checks that every variable lies within the file, and returns those that are compressed.
std::vector<std::shared_ptr<Stream>> walkVariables(Source& source, Version version) {
    const std::size_t size = source.makeSeekable();
    const bool old = version == Version::four;
    const bool big = !old && source.head()[headerSize - 1] == 'I';
    std::vector<std::shared_ptr<Stream>> packed;
    for (std::size_t offset = old ? 0 : headerSize; version != Version::hdf5 && offset < size;) {
        std::array<char, oldHeaderSize> header{};
        source.readAt(offset, std::span(header).first(std::min(header.size(), size - offset)));
        const double length = old ? oldVariableSize(header.data()).value_or(HUGE_VAL)
                                  : static_cast<double>(tagSize + loadNumber<std::uint32_t>(&header[4], big));
        if (length > static_cast<double>(size - offset))
            throw InputError(std::format(
                "the file ends early: the variable at byte {} does not fit its {} bytes", offset, size));
        const std::size_t end = offset + static_cast<std::size_t>(length);
        if (!old && loadNumber<std::uint32_t>(header.data(), big) == compressed)
            packed.push_back(std::make_shared<Slice>(source, offset + tagSize, end));
        offset = end;
    }
    return packed;
}

/// A path for matio, which takes nothing else: the file itself, or a copy that is removed afterwards.
class PathTo {
public:
    explicit PathTo(Source& source) : path_(source.name()), copied_(!source.onDisk()) {
        if (!copied_)
            return;
        path_ = std::filesystem::temp_directory_path() / "nonzero-XXXXXX";
        if (mkdtemp(path_.data()) == nullptr)
            throw InputError("cannot be unpacked to " + path_ + ": " +
                             std::generic_category().message(errno));
        path_ += "/unpacked.mat";
    }
    PathTo(const PathTo&) = delete;
    PathTo& operator=(const PathTo&) = delete;
    ~PathTo() {
        if (std::error_code ignored; copied_)
            remove_all(std::filesystem::path(path_).parent_path(), ignored);
    }

    const std::string& fill(Source& source) const {
        if (copied_) {
            writeFile(path_, source.whole());
        }
        return path_;
    }

private:
    std::string path_;
    bool copied_;
};

/// Reads what exportMatFile sent.
class Import {
public:
    explicit Import(const Source& sent) : sent_(sent) {}

    [[nodiscard]] bool finished() const { return offset_ == sent_.size(); }

    std::vector<Variable> takeVariables() {
        std::vector<Variable> variables(takeInteger());
        for (Variable& variable : variables) {
            variable.name.resize(takeInteger());
            take(variable.name);
            variable.sparse = takeInteger() != 0;
            variable.vector = takeInteger() != 0;
        }
        return variables;
    }

    /// Whether the chosen array is all that the file holds, of any type.
    bool takeAlone() { return takeInteger() != 0; }

    Reading takeArray(const char* title) {
        const std::int64_t rows = takeInteger();
        const Shape shape = checkedShape(rows, takeInteger());
        const Numbers pointers = takeBlock();
        const Numbers indices = takeBlock();
        const Numbers real = takeBlock();
        const Numbers imaginary = takeBlock();
        const auto interleave = [&](std::size_t first, std::span<double> to) {
            for (const std::size_t part : {0, 1}) {
                const auto numbers = (part == 0 ? real : imaginary).slice(first, to.size() / 2);
                for (std::size_t k = 0; k < numbers.size(); ++k)
                    to[2 * k + part] = numbers[k];
            }
        };
        const Numbers values = imaginary.size > 0 ? Numbers{real.size, true, interleave} : real;
        if (pointers.size == 0)
            return {shape, denseEntries(shape, Major::byColumns, values, sent_.progress()), title};
        const auto offsets = checkedOffsets(pointers, shape.columns, 0, indices.size);
        return {shape,
                compressedEntries(shape, Major::byColumns, offsets, indices, 0, values, sent_.progress()),
                title};
    }

private:
    void take(std::span<char> to) { sent_.readAt(std::exchange(offset_, offset_ + to.size()), to); }

    std::int64_t takeInteger() {
        std::array<char, sizeof(std::int64_t)> bytes{};
        take(bytes);
        return std::bit_cast<std::int64_t>(bytes);
    }

    Numbers takeBlock() {
        const auto kind = static_cast<char>(takeInteger());
        if (kind == 0)
            return storedNumbers(sent_, 0, 0, {});
        const NumberType type{kind, static_cast<std::size_t>(takeInteger()),
                              std::endian::native == std::endian::big};
        const std::size_t count = takeInteger();
        return storedNumbers(sent_, std::exchange(offset_, offset_ + count * type.bytes), count, type);
    }

    const Source& sent_;
    std::size_t offset_ = 0;
};

Reading read(Input& input) {
    Source& source = input.source;
    const Version version = versionOf(source);
    if (version == Version::none)
        throw InputError("is not a MAT-file");
    const auto packed = walkVariables(source, version);
    const PathTo place(source);
    const std::string& path = place.fill(source);
    auto verified = std::async(std::launch::async, [&] {
        for (const auto& variable : packed)
            drain(*inflated(variable, source.name()));
    });
    // Deflate packs 1,032 bytes into one at best, and a stored byte may stand for a double.
    const std::size_t size = source.makeSeekable();
    const Allowance allowance{std::min(availableMemory() / 2, (256 << 20) + size * 1032 * 8),
                              5 + size / 500'000};
    std::unique_ptr<Source> sent;
    try {
        sent = exportMatFile(path, input.options.variable, allowance, input.progress());
    } catch (const InputError&) {
        verified.get(); // which knows the cause better
        throw;
    }
    verified.get();

    Import import(*sent);
    const auto variables = import.takeVariables();
    const std::size_t chosen = chooseVariable(source.name(), variables, input.options.variable);
    constexpr std::array titles{"", "MATLAB, version 4", "MATLAB, version 5 to 7", "MATLAB, version 7.3"};
    const bool alone = import.takeAlone();
    Reading reading = import.takeArray(titles[static_cast<std::size_t>(version)]);
    if (!alone)
        reading.alsoHolds = "other variables";
    reading.name(variables, chosen);
    if (!import.finished())
        reading.adoptRightHandSide([&] { return import.takeArray(""); }, "the variable b", source.name(),
                                   input.options);
    return reading;
}

std::string littleEndian(std::initializer_list<std::size_t> words) {
    std::string bytes;
    for (const std::size_t word : words)
        bytes.append(
            std::bit_cast<std::array<char, 4>>(inByteOrder(static_cast<std::uint32_t>(word), false)).data(),
            4);
    return bytes;
}

/// One sparse variable A: flags, sizes, name, row indices, column pointers, real parts and imaginary parts.
template <class S>
void writeSparse(const Matrix<S>& matrix, Output& output) {
    const std::size_t entries = matrix.entries();
    const std::size_t columns = matrix.shape().columns;
    const auto padded = [](std::size_t bytes) { return (bytes + 7) / 8 * 8; };
    const std::size_t size = 40 + 2 * tagSize + padded(4 * entries) + padded(4 * (columns + 1)) +
                             (isComplex<S> ? 2 : 1) * (tagSize + 8 * entries);
    if (size > std::numeric_limits<std::int32_t>::max())
        throw InputError(
            std::format("a MAT-file that SciPy opens holds 2 GB, and this matrix takes {}; save it as .npz",
                        formatBytes(size)));
    const Matrix<S> adjoint = adjointOf(matrix);

    constexpr std::size_t sparseClass = 5;
    constexpr std::size_t complexFlag = 0x800;
    output.write(std::format("{:<116}", "MATLAB 5.0 MAT-file, written by Nonzero") + std::string(8, '\0') +
                 std::string{0, 1, 'I', 'M'} +
                 littleEndian({array, size, uint32, 8, sparseClass | (isComplex<S> ? complexFlag : 0),
                               std::max<std::size_t>(entries, 1), int32, 8,
                               static_cast<std::size_t>(matrix.shape().rows), columns, 1 << 16 | int8, 'A'}));
    const auto put = [&]<class T>(T, std::size_t count, auto copy) {
        const std::size_t bytes = count * sizeof(T);
        output.write(littleEndian({std::is_same_v<T, double> ? float64 : int32, bytes}));
        output.writePieces(piecesFor(count), binaryPieces<T>(count, false, copy));
        output.write(std::string(padded(bytes) - bytes, '\0'));
    };
    put(Index{}, entries, [&](std::size_t first, std::span<Index> to) { adjoint.copyColumns(first, to); });
    put(Index{}, columns + 1,
        [&](std::size_t first, std::span<Index> to) { adjoint.copyRowOffsets(first, to); });
    for (int part = 0; part < (isComplex<S> ? 2 : 1); ++part)
        put(0.0, entries, [&](std::size_t first, std::span<double> to) {
            Array<S> values(to.size());
            adjoint.copyValues(first, values);
            std::ranges::transform(values, to.begin(),
                                   [&](Complex value) { return part == 0 ? value.re : -value.im; });
        });
}

void write(const Snapshot& system, Output& output) {
    system.visit([&](const auto& matrix) { writeSparse(matrix, output); });
}

} // namespace

Format matlabFormat() {
    return {"mat", "MATLAB", ".mat", [](Input& input) { return versionOf(input.source) != Version::none; },
            read,  write,    ".mat"};
}

} // namespace nonzero
