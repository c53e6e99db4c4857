#include "core/io/formats/petsc.hpp"

#include "core/io/formats.hpp"
#include "core/io/output.hpp"
#include "core/matrix/some_rows.hpp"

#include <format>
#include <numeric>

// What PETSc's MatView and VecView write: big-endian objects, one after another. A matrix is its class, rows,
// columns and entries, then row lengths, columns and values; with -1 entries it is dense, by rows. Nothing
// gives the scalar type, so it is the one whose size makes each object end where the next begins.

namespace nonzero {
namespace {

constexpr std::int32_t matrixClass = 1211216;
constexpr std::int32_t vectorClass = 1211214;
constexpr std::int32_t indexSetClass = 1211218;

struct Scalar {
    NumberType type;
    const char* title;
};

constexpr std::array<Scalar, 3> scalars{
    {{{'f', 8, true}, "real"}, {{'c', 16, true}, "complex"}, {{'f', 4, true}, "single-precision real"}}};
constexpr std::array<Scalar, 1> singleComplex{{{{'c', 8, true}, "single-precision complex"}}};

/// 4 or 8; 0 if it is no PETSc file.
std::size_t indexBytesOf(Source& source) {
    const auto head = source.head();
    const auto known = [](std::int64_t id) {
        return id == matrixClass || id == vectorClass || id == indexSetClass;
    };
    if (head.size() >= 4 && known(loadNumber<std::int32_t>(head.data(), true)))
        return 4;
    return head.size() >= 8 && known(loadNumber<std::int64_t>(head.data(), true)) ? 8 : 0;
}

struct Object {
    bool matrix;
    Index rows;
    Index columns;
    std::int64_t entries; ///< -1 if it is dense
    std::size_t offset;   ///< of what follows the header
};

class PetscFile {
public:
    PetscFile(Source& source, Scalar scalar)
        : source_(source), size_(source.makeSeekable()), index_{'i', indexBytesOf(source), true},
          scalar_(scalar) {}

    /// Adds each object that is followed by another or by the end. Throws InputError unless they fill the
    /// file.
    void walk(std::vector<Object>& objects) {
        std::optional<Object> last;
        for (offset_ = 0; offset_ < size_;) {
            const std::size_t start = offset_;
            const std::int64_t id = takeInteger();
            if (id / 100 != matrixClass / 100)
                throw InputError(std::format("byte {} starts no PETSc object", start));
            if (last)
                objects.push_back(*last);
            last.reset();
            if (id != matrixClass && id != vectorClass && id != indexSetClass)
                return; // a class whose size is not known here
            Object object{id == matrixClass, checkedCount(takeCount("rows"), "rows"), 1, -1, 0};
            if (object.matrix) {
                object.columns = checkedCount(takeCount("columns"), "columns");
                object.entries = takeCount("entries", -1);
            }
            object.offset = offset_;
            if (object.entries >= 0)
                skip(static_cast<std::size_t>(object.rows) + object.entries, index_.bytes);
            skip(object.entries >= 0 ? object.entries : std::int64_t{object.rows} * object.columns,
                 id == indexSetClass ? index_.bytes : scalar_.type.bytes);
            if (id != indexSetClass)
                last = object;
        }
        if (last)
            objects.push_back(*last);
    }

    [[nodiscard]] bool complex() const { return scalar_.type.kind == 'c'; }

    [[nodiscard]] Reading read(const Object& object) const {
        const Shape shape = checkedShape(object.rows, object.columns);
        const auto format = std::format("PETSc binary, {}-bit indices, {}", 8 * index_.bytes, scalar_.title);
        if (object.entries < 0)
            return {shape, denseEntries(shape, Major::byRows, denseValues(object), source_.progress()),
                    format};
        checkedCount(object.entries, "entries");
        return {shape, entriesOf(object, {0, shape.rows}, 0), format};
    }

    [[nodiscard]] Numbers denseValues(const Object& object) const {
        return storedNumbers(source_, object.offset, std::int64_t{object.rows} * object.columns,
                             scalar_.type);
    }

    /// `before` counts the entries of the earlier rows.
    [[nodiscard]] Batches entriesOf(const Object& object, Range rows, std::int64_t before) const {
        const Array<Index> offsets = offsetsOf(object, rows, before);
        if (const auto found = before + offsets.back(); rows.end == object.rows && found != object.entries)
            throw InputError(std::format("promises {} entries, and its rows have {}", object.entries, found));
        const std::size_t columnsAt = object.offset + object.rows * index_.bytes;
        const std::size_t valuesAt = columnsAt + object.entries * index_.bytes + before * scalar_.type.bytes;
        const Numbers columns = storedNumbers(source_, columnsAt, object.entries, index_);
        const auto locate = [&](std::size_t first, std::span<Index> toRows, std::span<Index> toColumns) {
            findLists(offsets, first, toRows);
            for (Index& row : toRows)
                row += rows.begin;
            copyIndices(columns, before + first, toColumns, 0, object.columns, "column");
        };
        return locatedEntries(offsets.back(), storedNumbers(source_, valuesAt, offsets.back(), scalar_.type),
                              locate, source_.progress());
    }

    [[nodiscard]] Array<Index> offsetsOf(const Object& object, Range rows, std::int64_t before) const {
        constexpr std::size_t step = 64 << 10;
        const Numbers lengths =
            storedNumbers(source_, object.offset + rows.begin * index_.bytes, rows.size(), index_);
        Array<Index> offsets(lengths.size + 1);
        offsets[0] = 0;
        for (std::size_t row = 0; row < lengths.size;)
            for (const double length : lengths.slice(row, std::min(step, lengths.size - row))) {
                if (length < 0 || length > static_cast<double>(object.entries - before - offsets[row]))
                    throw InputError(
                        std::format("row {} has the length {}, which does not fit the {} entries promised",
                                    rows.begin + row + 1, length, object.entries));
                offsets[row + 1] = checkedCount(offsets[row] + static_cast<std::int64_t>(length), "entries");
                ++row;
            }
        return offsets;
    }

private:
    void skip(std::size_t count, std::size_t bytesEach) {
        if (count > (size_ - offset_) / bytesEach)
            throw InputError(
                std::format("the file ends early: {} numbers should start at byte {}, and it has {} bytes",
                            count, offset_, size_));
        offset_ += count * bytesEach;
    }

    std::int64_t takeInteger() {
        std::array<char, 8> bytes{};
        skip(1, index_.bytes);
        source_.readAt(offset_ - index_.bytes, std::span(bytes).first(index_.bytes));
        return loadNumber<std::int64_t>(bytes.data(), true) >> (64 - 8 * index_.bytes);
    }

    std::int64_t takeCount(const char* what, std::int64_t least = 0) {
        const std::int64_t count = takeInteger();
        if (count < least)
            throw InputError(std::format("promises {} {}", count, what));
        return count;
    }

    Source& source_;
    std::size_t size_;
    NumberType index_;
    Scalar scalar_;
    std::size_t offset_ = 0;
};

struct Contents {
    PetscFile file;
    std::vector<Object> objects;
};

Contents walkAsOneOf(Source& source, std::span<const Scalar> candidates) {
    if (indexBytesOf(source) == 0)
        throw InputError("does not start with a PETSc object");
    std::string firstProblem;
    for (const Scalar& scalar : candidates) {
        Contents contents{PetscFile(source, scalar), {}};
        try {
            contents.file.walk(contents.objects);
        } catch (const FileError&) {
            throw;
        } catch (const InputError& error) {
            firstProblem = firstProblem.empty() ? error.what() : firstProblem;
            // With two, A and b are whole; PETSc's own samples go on in another type.
            if (contents.objects.size() < 2)
                continue;
        }
        return contents;
    }
    throw InputError(firstProblem);
}

/// The matrices are named A, A2, A3 and so on, and the vectors likewise from b.
Reading readAsOneOf(Input& input, std::span<const Scalar> candidates) {
    const auto [file, objects] = walkAsOneOf(input.source, candidates);
    std::vector<Variable> variables;
    std::array<int, 2> counts{};
    for (const Object& object : objects) {
        const int count = ++counts[object.matrix ? 1 : 0];
        variables.push_back({(object.matrix ? "A" : "b") + (count > 1 ? std::to_string(count) : ""),
                             object.matrix, !object.matrix});
    }
    const std::size_t chosen = chooseVariable(input.source.name(), variables, input.options.variable);
    Reading reading = file.read(objects[chosen]);
    reading.name(variables, chosen);
    if (objects[chosen].matrix && chosen + 1 < objects.size() && !objects[chosen + 1].matrix &&
        objects[chosen + 1].rows > 0)
        reading.adoptRightHandSide([&] { return file.read(objects[chosen + 1]); }, "the next vector",
                                   input.source.name(), input.options);
    return reading;
}

/// Returns use(file, objects), where the first object is a real, sparse matrix.
template <class Use>
auto withSparseMatrix(const std::string& path, Use use) {
    return naming(path, [&] {
        Source source(path, Progress::unwatched());
        if (indexBytesOf(source) == 0)
            throw InputError(
                "is not in PETSc's binary format; \"nonzero-cli convert FILE OUT.petsc\" writes that");
        const auto [file, objects] = walkAsOneOf(source, scalars);
        if (objects.empty() || objects[0].entries < 0 || objects[0].rows == 0)
            throw InputError("does not begin with a sparse matrix");
        if (file.complex())
            throw InputError("its values are not real");
        return use(file, objects);
    });
}

void write(const Snapshot& system, Output& output) {
    system.visit([&]<class S>(const Matrix<S>& matrix) {
        const auto put = [&]<class T>(T, std::size_t count, auto copy) {
            output.writePieces(piecesFor(count), binaryPieces<T>(count, true, copy));
        };
        const std::array header{matrixClass, matrix.shape().rows, matrix.shape().columns, matrix.entries()};
        put(Index{}, header.size(),
            [&](std::size_t, std::span<Index> to) { std::ranges::copy(header, to.begin()); });
        put(Index{}, matrix.shape().rows, [&](std::size_t first, std::span<Index> to) {
            for (Index& length : to)
                length = matrix.row(static_cast<Index>(first++)).size;
        });
        put(Index{}, matrix.entries(),
            [&](std::size_t first, std::span<Index> to) { matrix.copyColumns(first, to); });
        put(S{}, matrix.entries(), [&](std::size_t first, std::span<S> to) { matrix.copyValues(first, to); });
    });
}

} // namespace

Shape petscShape(const std::string& path) {
    return withSparseMatrix(path, [](const PetscFile&, std::span<const Object> objects) {
        return Shape{objects[0].rows, objects[0].columns};
    });
}

std::int64_t petscEntriesIn(const std::string& path, Range rows) {
    return withSparseMatrix(path, [&](const PetscFile& file, std::span<const Object> objects) {
        return file.offsetsOf(objects[0], rows, 0).back();
    });
}

PetscRows readPetscRows(const std::string& path, Range rows, std::int64_t before) {
    return withSparseMatrix(path, [&](const PetscFile& file, std::span<const Object> objects) {
        const auto entriesOf = [&](Range some) {
            Batches batches = file.entriesOf(objects[0], some, before);
            before += countEntries(batches);
            return std::get<std::vector<Triplets<double>>>(std::move(batches));
        };
        const Shape shape{objects[0].rows, objects[0].columns};
        constexpr std::int64_t entriesAtOnce = 32 << 10;
        const auto rowsAtOnce = static_cast<Index>(1 + entriesAtOnce / (1 + objects[0].entries / shape.rows));
        PetscRows part{buildRows(shape, rows, rowsAtOnce, entriesOf), std::nullopt};
        if (objects.size() > 1 && !objects[1].matrix && objects[1].rows == shape.rows) {
            const auto& b = part.b.emplace(file.denseValues(objects[1]).slice(rows.begin, rows.size()));
            if (const auto bad = std::ranges::find_if_not(b, [](double v) { return isFinite(v); });
                bad != b.end())
                throw InputError(
                    std::format("value {} of b is not a finite number", rows.begin + (bad - b.begin()) + 1));
        }
        return part;
    });
}

Format petscFormat() {
    return {"petsc",
            "PETSc binary",
            ".petsc .bin",
            [](Input& input) { return indexBytesOf(input.source) > 0; },
            [](Input& input) { return readAsOneOf(input, scalars); },
            write,
            ".petsc .bin"};
}

Format petscSingleComplexFormat() {
    return {"petsc-complex64", "PETSc binary, single-precision complex", "", [](Input&) { return false; },
            [](Input& input) { return readAsOneOf(input, singleComplex); }};
}

} // namespace nonzero
