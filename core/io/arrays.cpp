#include "core/io/arrays.hpp"

#include "core/base/heap.hpp"
#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"

#include <format>

namespace nonzero {
namespace {

constexpr std::size_t batchSize = 32 << 10;

using Convert = void (*)(const char* from, std::span<double> to, bool bigEndian);

template <class T>
void convert(const char* from, std::span<double> to, bool bigEndian) {
    const auto loop = [&](auto big) {
        for (std::size_t k = 0; k < to.size(); ++k)
            to[k] = static_cast<double>(loadNumber<T>(from + k * sizeof(T), big));
    };
    bigEndian ? loop(std::true_type()) : loop(std::false_type());
}

void convertHalves(const char* from, std::span<double> to, bool bigEndian) {
    for (std::size_t k = 0; k < to.size(); ++k) {
        const int bits = loadNumber<std::uint16_t>(from + 2 * k, bigEndian);
        const int exponent = bits >> 10 & 31;
        const double size = std::ldexp((bits & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
        to[k] = std::copysign(exponent == 31 ? HUGE_VAL : size, bits >> 15 == 0 ? 1 : -1);
    }
}

Convert converterFor(NumberType type) {
    struct Row {
        char kind;
        std::size_t bytes;
        Convert convert;
    };
    static constexpr std::array<Row, 14> table{{
        {'f', 8, convert<double>},
        {'f', 4, convert<float>},
        {'f', 2, convertHalves},
        {'c', 16, convert<double>},
        {'c', 8, convert<float>},
        {'i', 8, convert<std::int64_t>},
        {'i', 4, convert<std::int32_t>},
        {'i', 2, convert<std::int16_t>},
        {'i', 1, convert<std::int8_t>},
        {'u', 8, convert<std::uint64_t>},
        {'u', 4, convert<std::uint32_t>},
        {'u', 2, convert<std::uint16_t>},
        {'u', 1, convert<std::uint8_t>},
        {'b', 1, convert<std::uint8_t>},
    }};
    for (const Row& row : table)
        if (row.kind == type.kind && row.bytes == type.bytes)
            return row.convert;
    return nullptr;
}

template <class S>
Triplets<S> locatedBatch(std::size_t first, std::size_t size, const Numbers& values, const Locate& locate) {
    Triplets<S> batch{Array<Index>(size), Array<Index>(size), Array<S>(values.copy ? size : 0)};
    locate(first, batch.rows, batch.columns);
    if (values.copy)
        values.copy(first, {reinterpret_cast<double*>(batch.values.data()), size * (isComplex<S> ? 2 : 1)});
    std::size_t kept = 0;
    for (std::size_t k = 0; k < batch.values.size(); ++k) {
        if (batch.rows[k] < 0)
            continue;
        if (!isFinite(batch.values[k]))
            throw NotFinite(std::format("the entry ({}, {}) is not a finite number", batch.rows[k] + 1,
                                        batch.columns[k] + 1));
        batch.rows[kept] = batch.rows[k];
        batch.columns[kept] = batch.columns[k];
        batch.values[kept++] = batch.values[k];
    }
    if (values.copy) {
        batch.rows.resize(kept);
        batch.columns.resize(kept);
        batch.values.resize(kept);
    }
    return batch;
}

} // namespace

Array<double> Numbers::slice(std::size_t first, std::size_t count) const {
    Array<double> numbers(complex ? 2 * count : count);
    copy(first, numbers);
    return numbers;
}

bool NumberType::known() const {
    return converterFor(*this) != nullptr;
}

Numbers storedNumbers(const Source& source, std::size_t offset, std::size_t size, NumberType type) {
    const Convert converter = converterFor(type);
    if (converter == nullptr)
        throw InputError("holds numbers of a type that Nonzero does not read");
    const std::size_t available = source.size().value() - std::min(offset, source.size().value());
    if (size > available / type.bytes)
        throw InputError(std::format("the file ends early: it promises {} numbers, and {} were found", size,
                                     available / type.bytes));
    const bool complex = type.kind == 'c';
    return {size, complex, [=, &source](std::size_t first, std::span<double> to) {
                Array<char> bytes(to.size() * type.bytes / (complex ? 2 : 1));
                if (!bytes.empty())
                    source.readAt(offset + first * type.bytes, bytes);
                converter(bytes.data(), to, type.bigEndian);
            }};
}

template <class T>
Numbers joinedNumbers(std::vector<Array<T>> pieces, bool complex) {
    std::vector<std::size_t> starts{0};
    for (const auto& piece : pieces)
        starts.push_back(starts.back() + piece.size());
    const std::size_t parts = complex ? 2 : 1;
    const auto held = std::make_shared<const std::vector<Array<T>>>(std::move(pieces));
    return {starts.back() / parts, complex, [=](std::size_t first, std::span<double> to) {
                first *= parts;
                for (auto piece = std::ranges::upper_bound(starts, first) - starts.begin() - 1; !to.empty();
                     ++piece) {
                    const std::size_t count = std::min(to.size(), starts[piece + 1] - first);
                    std::copy_n((*held)[piece].data() + (first - starts[piece]), count, to.data());
                    to = to.subspan(count);
                    first += count;
                }
            }};
}

template Numbers joinedNumbers(std::vector<Array<Index>>, bool);
template Numbers joinedNumbers(std::vector<Array<double>>, bool);

Batches locatedEntries(std::size_t count, const Numbers& values, const Locate& locate, Progress& progress) {
    if (values.copy && values.size < count)
        throw InputError(std::format("has {} values for {} entries", values.size, count));
    checkedCount(static_cast<std::int64_t>(count), "entries");
    const auto make = [&]<class S>(S) -> Batches {
        const std::size_t entryBytes = 2 * sizeof(Index) + (values.copy ? sizeof(S) : 0);
        requireMemory(count * entryBytes, "the matrix");
        std::vector<Triplets<S>> batches(groupsOf(count, batchSize));
        const auto makeBatch = [&](std::size_t b) {
            if (b >= 32)
                expectAllocations(batchSize * entryBytes);
            batches[b] =
                locatedBatch<S>(b * batchSize, std::min(batchSize, count - b * batchSize), values, locate);
        };
        parallelFor(batches.size(), 1, makeBatch, progress, "Reading");
        return batches;
    };
    return values.complex ? make(Complex{}) : make(0.0);
}

void copyIndices(const Numbers& indices, std::size_t first, std::span<Index> to, Index base, Index size,
                 const char* what) {
    if (indices.complex || first + to.size() > indices.size)
        throw InputError(std::format("has too few {} indices: {}", what, indices.size));
    const auto given = indices.slice(first, to.size());
    for (std::size_t k = 0; k < to.size(); ++k) {
        const double index = given[k] - base;
        const bool inside = index >= 0 && index < size;
        if (!inside || static_cast<Index>(index) != index)
            throw InputError(
                std::format("{0} {1} of entry {2} is out of range: there are {3} {0}s, counted from {4}",
                            what, given[k], first + k + 1, size, base));
        to[k] = static_cast<Index>(index);
    }
}

Array<Index> checkedOffsets(const Numbers& pointers, Index lists, Index base, std::size_t capacity) {
    if (pointers.complex || pointers.size != lists + std::size_t{1})
        throw InputError(std::format("has {} pointers, where its size needs {}", pointers.size, lists + 1));
    const double most = checkedCount(static_cast<std::int64_t>(capacity), "entries");
    Array<Index> offsets(pointers.size);
    parallelRanges(offsets.size(), batchSize, [&](std::size_t begin, std::size_t end) {
        const std::size_t from = begin > 0 ? begin - 1 : 0;
        const auto given = pointers.slice(from, end - from);
        for (std::size_t k = begin; k < end; ++k) {
            const double offset = given[k - from] - base;
            const double least = k > 0 ? std::max(0.0, given[k - from - 1] - base) : 0;
            const bool inside = offset >= least && offset <= (k > 0 ? most : 0);
            if (!inside || static_cast<Index>(offset) != offset)
                throw InputError(
                    std::format("pointer {} is {}, but the pointers must rise from {} to at most {}", k + 1,
                                given[k - from], base, capacity + base));
            offsets[k] = static_cast<Index>(offset);
        }
    });
    return offsets;
}

void findLists(std::span<const Index> offsets, std::size_t first, std::span<Index> to) {
    auto entry = static_cast<Index>(first);
    auto list = static_cast<Index>(std::ranges::upper_bound(offsets, entry) - offsets.begin() - 1);
    for (Index& each : to) {
        while (offsets[list + 1] <= entry)
            ++list;
        each = list;
        ++entry;
    }
}

Batches compressedEntries(Shape shape, Major order, std::span<const Index> offsets, const Numbers& indices,
                          Index base, const Numbers& values, Progress& progress) {
    const auto locate = [&](std::size_t first, std::span<Index> rows, std::span<Index> columns) {
        findLists(offsets, first, order == Major::byRows ? rows : columns);
        if (order == Major::byRows)
            copyIndices(indices, first, columns, base, shape.columns, "column");
        else
            copyIndices(indices, first, rows, base, shape.rows, "row");
    };
    return locatedEntries(offsets.back(), values, locate, progress);
}

Batches denseEntries(Shape shape, Major order, const Numbers& values, Progress& progress) {
    const auto locate = [&](std::size_t first, std::span<Index> rows, std::span<Index> columns) {
        const Index length = order == Major::byRows ? shape.columns : shape.rows;
        if (order == Major::byColumns)
            std::swap(rows, columns);
        for (std::size_t k = 0; k < rows.size(); ++k) {
            rows[k] = static_cast<Index>(first + k) / length;
            columns[k] = static_cast<Index>(first + k) % length;
        }
    };
    return locatedEntries(static_cast<std::size_t>(shape.rows) * shape.columns, values, locate, progress);
}

} // namespace nonzero
