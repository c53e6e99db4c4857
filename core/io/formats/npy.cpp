#include "core/io/formats/npy.hpp"

#include "core/base/numbers.hpp"
#include "core/io/fields.hpp"

#include <format>

namespace nonzero {
namespace {

/// What follows the key and its colon.
std::string_view valueOf(std::string_view dictionary, std::string_view key) {
    const auto colon = dictionary.find(':', dictionary.find(key));
    if (colon == std::string_view::npos)
        throw InputError(std::format("its NumPy header has no {}", key));
    return trimmed(dictionary.substr(colon + 1));
}

} // namespace

NpyHeader::NpyHeader(Source& source) {
    constexpr std::size_t lengthAt = 8;
    constexpr std::size_t longestHeader = 1 << 20;
    auto head = source.head();
    if (!head.starts_with(npyMagic) || head.size() < lengthAt + 4)
        throw InputError("is not a NumPy array");
    const bool first = head[npyMagic.size()] == 1;
    const std::size_t length = first ? loadNumber<std::uint16_t>(&head[lengthAt], false)
                                     : loadNumber<std::uint32_t>(&head[lengthAt], false);
    offset = lengthAt + (first ? 2 : 4) + length;
    head = source.head(std::min(offset, longestHeader));
    if (head.size() < offset)
        throw InputError("the file ends early, within its NumPy header");
    const auto dictionary = head.substr(offset - length, length);

    const auto description = valueOf(dictionary, "descr"); // such as '<f8'
    const auto code = description.substr(0, description.find_first_of("'\"", 1));
    type = {'?', 0};
    if (code.size() > 2 && code[0] != '[')
        type = {code[2], static_cast<std::size_t>(toInteger(code.substr(3)).value_or(0)), code[1] == '>'};
    fortranOrder = valueOf(dictionary, "fortran_order").starts_with("True");
    const auto tuple = valueOf(dictionary, "shape");
    if (!tuple.starts_with('('))
        throw InputError("its NumPy header has no shape");
    for (const auto field : splitFields(tuple.substr(1, tuple.find(')') - 1), ',')) {
        shape.push_back(toInteger(field.substr(0, field.find('L'))).value_or(-1));
        if (shape.back() < 0 || __builtin_mul_overflow(count, shape.back(), &count))
            throw InputError(quote(field) + " is not the size of an array");
    }
}

void NpyHeader::refusePickle() const {
    if (type.kind == 'O')
        throw InputError("holds a pickled Python object; save a sparse matrix with scipy.sparse.save_npz");
}

Numbers npyNumbers(Source& source, const NpyHeader& header) {
    const std::size_t size = source.makeSeekable();
    Numbers numbers = storedNumbers(source, header.offset, header.count, header.type);
    if (header.offset + header.count * header.type.bytes < size)
        throw InputError(
            std::format("the file goes on after the {} numbers that its header promises", header.count));
    return numbers;
}

Reading readDenseNpy(Source& source) {
    const NpyHeader header(source);
    header.refusePickle();
    if (header.shape.empty() || header.shape.size() > 2)
        throw InputError(std::format("has {} dimensions, and a matrix has 2", header.shape.size()));
    const Shape shape = checkedShape(header.shape[0], header.shape.size() == 2 ? header.shape[1] : 1);
    return {shape,
            denseEntries(shape, header.fortranOrder ? Major::byColumns : Major::byRows,
                         npyNumbers(source, header), source.progress()),
            "NumPy array"};
}

std::string npyPreamble(std::string_view type, std::string_view shape) {
    constexpr std::size_t length = 118; // which aligns the array to 128 bytes
    const auto dictionary =
        std::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}", type, shape);
    return std::string(npyMagic) + std::string{1, 0, length, 0} +
           std::format("{:<{}}\n", dictionary, length - 1);
}

Format npyFormat() {
    return {"npy", "NumPy array", ".npy",
            [](Input& input) { return input.source.head().starts_with(npyMagic); },
            [](Input& input) { return readDenseNpy(input.source); }};
}

} // namespace nonzero
