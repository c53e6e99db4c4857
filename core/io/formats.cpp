#include "core/io/formats.hpp"

#include "core/base/numbers.hpp"
#include "core/io/compression.hpp"
#include "core/io/mirror.hpp"

#include <format>

namespace nonzero {
namespace {

const Format& formatOf(Input& input) {
    const std::string& wanted = input.options.format;
    if (!wanted.empty() && (!archiveFormat().recognises(input) || wanted == npzFormat().name)) {
        if (const Format* format = findNamed(formats(), wanted))
            return *format;
        throw InputError(std::format("{} is none of the formats {}", quote(wanted), listNames(formats())));
    }
    for (const Format& format : formats())
        if (format.recognises(input))
            return format;
    const auto head = input.source.head();
    if (head.starts_with("\x89HDF"))
        throw InputError("is an HDF5 file that MATLAB did not write; save the matrix as .npz, .mat or .mtx");
    if (head.size() > 1 && head[0] == '\x80' && head[1] >= 2 && head[1] <= 5)
        throw InputError("is a Python pickle; save a sparse matrix with scipy.sparse.save_npz");
    const Text& text = input.text();
    auto rest = text.head();
    const auto line = takeDataLine(rest);
    if (line.empty() && text.headIsAll())
        throw InputError(rest.data() == text.head().data() ? "the file is empty"
                                                           : "the file is empty but for comments");
    text.fail(text.lineAt(line.data()), std::format("{} does not start a format that Nonzero reads",
                                                    quote(line.empty() ? input.source.head() : line)));
}

/// Counts wrappers within wrappers, since an archive can hold itself.
class Nesting {
public:
    Nesting() {
        constexpr int deepest = 6;
        if (depth() == deepest)
            throw InputError("is packed too many times over");
        ++depth();
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth(); }

private:
    static int& depth() {
        thread_local int count = 0;
        return count;
    }
};

} // namespace

std::span<const Format> formats() {
    static const std::array table{
        npzFormat(),
        archiveFormat(),
        npyFormat(),
        petscFormat(),
        petscSingleComplexFormat(),
        matlabFormat(),
        matrixMarketFormat(),
        formulaFormat(),
        harwellBoeingFormat(),
        adjacencyFormat(),
        metisFormat(),
        tableFormat(),
        edgeListFormat(),
        tripletsFormat(),
    };
    return table;
}

std::string plainName(std::string_view path) {
    std::string name = lowerCase(path.substr(path.rfind('/') + 1));
    for (const std::string_view ending : {".gz", ".bz2", ".xz", ".zst"})
        if (name.ends_with(ending))
            return name.substr(0, name.size() - ending.size());
    return name;
}

bool Format::fitsName(std::string_view path) const {
    const std::string plain = plainName(path);
    return std::ranges::any_of(splitWords(extensions),
                               [&](std::string_view each) { return plain.ends_with(each); });
}

Reading readSource(Source& source, const ReadOptions& options, bool vectors) {
    return naming(source.name(), [&] {
        const Nesting nesting;
        if (const auto inner = decompressed(source))
            return readSource(*inner, options, vectors);
        Input input(source, options, vectors);
        const Format& format = formatOf(input);
        Reading reading = format.read(input);
        if (std::string_view(format.name) == archiveFormat().name)
            return reading;
        if (!options.variable.empty() && reading.variables.empty())
            throw InputError("holds one matrix with no name, so it has none named " +
                             quote(options.variable));
        if (options.symmetry == Symmetry::general && reading.symmetry != Symmetry::general)
            reading.note("not mirrored");
        reading.symmetry = options.symmetry.value_or(reading.symmetry);
        reading.duplicates = options.duplicates.value_or(reading.duplicates);
        addMirrorImages(reading, source.name(), source.progress());
        reading.lineOfEntry = nullptr;
        return reading;
    });
}

} // namespace nonzero
