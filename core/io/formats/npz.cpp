#include "core/base/numbers.hpp"
#include "core/base/parallel.hpp"
#include "core/io/compression.hpp"
#include "core/io/formats.hpp"
#include "core/io/formats/npy.hpp"
#include "core/io/output.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <format>
#include <map>

// What scipy.sparse.save_npz writes: a zip archive of the NumPy arrays "format", "shape" and "data", with
// "indices" and "indptr", "row" and "col", "coords", or "offsets". Data sets often hold several such groups,
// told apart by a prefix, as in "adj_data", and leave the format out.

namespace nonzero {
namespace {

constexpr std::string_view suffix = ".npy";
constexpr std::array<std::string_view, 9> keys{"format", "shape", "data",   "indices", "indptr",
                                               "row",    "col",   "coords", "offsets"};

struct Member {
    std::size_t index;
    Archive::Member entry;
    NpyHeader header;
};

using Members = std::map<std::string, Member, std::less<>>;

Members listMembers(Source& zip) {
    Members members;
    const auto archive = std::make_shared<Archive>(zip);
    std::size_t index = 0;
    for (auto entry = archive->next(); entry; entry = archive->next(), ++index) {
        if (!entry->name.ends_with(suffix))
            continue;
        Source source(zip.name() + ": " + entry->name, Archive::opener(zip, index), zip.progress(), archive);
        members.emplace(entry->name.substr(0, entry->name.size() - suffix.size()),
                        Member{index, *entry, naming(source.name(), [&] { return NpyHeader(source); })});
    }
    return members;
}

std::unique_ptr<Source> load(Source& zip, const Member& member) {
    const auto archive = std::static_pointer_cast<Archive>(Archive::opener(zip, member.index)());
    return std::make_unique<Source>(zip.name() + ": " + member.entry.name, archive->load(member.entry),
                                    zip.progress());
}

/// The arrays of one sparse matrix, unpacked side by side.
class Group {
public:
    Group(Source& zip, const Members& members, const std::string& prefix) : progress_(zip.progress()) {
        for (std::size_t k = 0; k < keys.size(); ++k)
            if (const auto member = members.find(prefix + std::string(keys[k])); member != members.end())
                members_[k] = &member->second;
        parallelFor(keys.size(), 1, [&](std::size_t k) {
            if (members_[k] != nullptr)
                sources_[k] = load(zip, *members_[k]);
        });
        const Numbers sizes = numbers("shape");
        if (sizes.size != 2 || sizes.complex || header("shape").type.kind == 'f')
            throw InputError("its shape is not two whole numbers");
        const auto size = sizes.slice(0, 2);
        shape_ = checkedShape(static_cast<std::int64_t>(std::min(size[0], 1e18)),
                              static_cast<std::int64_t>(std::min(size[1], 1e18)));
    }

    [[nodiscard]] Reading read(std::optional<bool> byColumns) const {
        const std::string format = storage(byColumns.value_or(false));
        const auto result = [&](Batches batches) {
            const bool assumed = !has("format") && format == "csr" && shape_.square() && !byColumns;
            return Reading{
                shape_, std::move(batches),
                "SciPy .npz, " + format +
                    (assumed ? " assumed, since it names no format; if it is csc, this is the transpose"
                             : "")};
        };
        if (format == "csr" || format == "csc")
            return result(compressed(format == "csr" ? Major::byRows : Major::byColumns));
        if (format == "coo")
            return result(coordinates());
        if (format == "bsr")
            return result(blocks());
        if (format == "dia")
            return result(diagonals());
        throw InputError(quote(format) + " is none of the sparse formats csr, csc, coo, bsr and dia");
    }

private:
    static std::size_t slotOf(std::string_view key) { return std::ranges::find(keys, key) - keys.begin(); }
    [[nodiscard]] bool has(std::string_view key) const { return members_[slotOf(key)] != nullptr; }

    [[nodiscard]] const NpyHeader& header(std::string_view key) const {
        if (!has(key))
            throw InputError(std::format("has no array \"{}\"", key));
        return members_[slotOf(key)]->header;
    }

    [[nodiscard]] Numbers numbers(std::string_view key) const {
        const NpyHeader& known = header(key);
        Source& source = *sources_[slotOf(key)];
        return naming(source.name(), [&] { return npyNumbers(source, known); });
    }

    [[nodiscard]] std::string storage(bool byColumns) const {
        if (has("format")) {
            std::string word(sources_[slotOf("format")]->whole().substr(header("format").offset));
            std::erase(word, '\0');
            return word;
        }
        if (!has("indptr"))
            return has("offsets") ? "dia" : "coo";
        if (header("data").shape.size() == 3)
            return "bsr";
        return header("indptr").count == shape_.rows + std::size_t{1} && !byColumns ? "csr" : "csc";
    }

    [[nodiscard]] Batches compressed(Major order) const {
        const Numbers indices = numbers("indices");
        const Numbers values = numbers("data");
        const auto offsets = checkedOffsets(
            numbers("indptr"), order == Major::byRows ? shape_.rows : shape_.columns, 0, indices.size);
        requireSame(offsets.back(), indices.size);
        requireSame(indices.size, values.size);
        return compressedEntries(shape_, order, offsets, indices, 0, values, progress_);
    }

    [[nodiscard]] Batches coordinates() const {
        const Numbers values = numbers("data");
        const bool joined = has("coords");
        const Numbers rows = numbers(joined ? "coords" : "row");
        const Numbers columns = numbers(joined ? "coords" : "col");
        requireSame(rows.size, values.size * (joined ? 2 : 1));
        requireSame(columns.size, rows.size);
        if (joined && header("coords").fortranOrder)
            throw InputError("its coords are in Fortran order, which SciPy does not write");
        const auto locate = [&](std::size_t first, std::span<Index> toRows, std::span<Index> toColumns) {
            copyIndices(rows, first, toRows, 0, shape_.rows, "row");
            copyIndices(columns, first + (joined ? values.size : 0), toColumns, 0, shape_.columns, "column");
        };
        return locatedEntries(values.size, values, locate, progress_);
    }

    [[nodiscard]] Batches blocks() const {
        const NpyHeader& data = header("data");
        if (data.shape.size() != 3 || data.shape[1] < 1 || data.shape[2] < 1 ||
            shape_.rows % data.shape[1] != 0 || shape_.columns % data.shape[2] != 0)
            throw InputError("its blocks do not tile the matrix");
        const Numbers indices = numbers("indices");
        const std::size_t count = data.shape[0];
        const auto height = static_cast<Index>(data.shape[1]);
        const auto width = static_cast<Index>(data.shape[2]);
        const auto offsets = checkedOffsets(numbers("indptr"), shape_.rows / height, 0, indices.size);
        requireSame(offsets.back(), indices.size);
        requireSame(indices.size, count);
        Array<Index> blockRows(count);
        Array<Index> blockColumns(count);
        parallelRanges(count, itemsPerPiece, [&](std::size_t begin, std::size_t end) {
            findLists(offsets, begin, std::span(blockRows).subspan(begin, end - begin));
            copyIndices(indices, begin, std::span(blockColumns).subspan(begin, end - begin), 0,
                        shape_.columns / width, "block column");
        });
        const auto locate = [&](std::size_t first, std::span<Index> rows, std::span<Index> columns) {
            for (std::size_t k = 0, at = first; k < rows.size(); ++k, ++at) {
                const auto [block, i, j] =
                    data.fortranOrder ? std::array{at % count, at / count % height, at / count / height}
                                      : std::array{at / width / height, at / width % height, at % width};
                rows[k] = blockRows[block] * height + static_cast<Index>(i);
                columns[k] = blockColumns[block] * width + static_cast<Index>(j);
            }
        };
        return locatedEntries(data.count, numbers("data"), locate, progress_);
    }

    /// data[d][j] lies in column j, on the diagonal offsets[d].
    [[nodiscard]] Batches diagonals() const {
        const NpyHeader& data = header("data");
        const Numbers given = numbers("offsets");
        if (data.shape.size() != 2 || given.complex || header("offsets").type.kind == 'f')
            throw InputError("its diagonals are not a table with whole offsets");
        requireSame(given.size, data.shape[0]);
        const auto offsets = given.slice(0, given.size);
        const std::size_t length = data.shape[1];
        const auto locate = [&](std::size_t first, std::span<Index> rows, std::span<Index> columns) {
            for (std::size_t k = 0, at = first; k < rows.size(); ++k, ++at) {
                columns[k] = static_cast<Index>(data.fortranOrder ? at / offsets.size() : at % length);
                const double row =
                    columns[k] - offsets[data.fortranOrder ? at % offsets.size() : at / length];
                rows[k] = row >= 0 && row < shape_.rows && columns[k] < shape_.columns
                              ? static_cast<Index>(row)
                              : -1;
            }
        };
        return locatedEntries(data.count, numbers("data"), locate, progress_);
    }

    static void requireSame(std::size_t one, std::size_t other) {
        if (one != other)
            throw InputError(
                std::format("its arrays disagree: one has {} entries, and another {}", one, other));
    }

    Progress& progress_;
    std::array<const Member*, keys.size()> members_{};
    std::array<std::unique_ptr<Source>, keys.size()> sources_;
    Shape shape_;
};

Reading read(Input& input) {
    const Members members = listMembers(input.source);
    std::vector<Variable> variables;
    std::vector<std::string> prefixes;
    for (const auto& [name, member] : members) {
        const std::string prefix = name.substr(0, name.rfind("data"));
        const auto has = [&](const char* key) { return members.contains(prefix + key); };
        if (name.ends_with("data") &&
            (has("indptr") || has("row") || has("coords") || has("offsets") || has("format"))) {
            prefixes.push_back(prefix);
            variables.push_back(
                {prefix.empty() ? "A" : prefix.substr(0, prefix.find_last_not_of("_./") + 1), true});
        }
    }
    std::size_t things = prefixes.size();
    for (const auto& [name, member] : members) {
        bool grouped = false;
        for (const std::string& prefix : prefixes)
            grouped = grouped || (name.starts_with(prefix) &&
                                  std::ranges::find(keys, name.substr(prefix.size())) != keys.end());
        things += grouped || name == "_is_array" ? 0 : 1; // SciPy's note of the matrix's class
        const auto& shape = member.header.shape;
        if (!grouped && member.header.isMatrix())
            variables.push_back({name, false, shape.size() == 1 || shape[0] == 1 || shape[1] == 1});
    }
    if (variables.empty() && !members.empty())
        members.begin()->second.header.refusePickle();
    const std::size_t chosen = chooseVariable(input.source.name(), variables, input.options.variable);
    const auto dense = [&](const std::string& name) {
        return readDenseNpy(*load(input.source, members.at(name)));
    };
    Reading reading = chosen < prefixes.size()
                          ? Group(input.source, members, prefixes[chosen]).read(input.options.byColumns)
                          : dense(variables[chosen].name);
    reading.name(variables, chosen);
    if (things > 1)
        reading.alsoHolds = "other arrays";
    if (const auto b = members.find("b");
        reading.variable == "A" && b != members.end() && b->second.header.isMatrix())
        reading.adoptRightHandSide([&] { return dense("b"); }, "the array b", input.source.name(),
                                   input.options);
    return reading;
}

bool recognises(Input& input) {
    constexpr std::size_t nameLengthAt = 26;
    constexpr std::size_t nameAt = 30;
    const auto head = input.source.head();
    return isZip(input.source) && head.size() > nameAt &&
           head.substr(nameAt, loadNumber<std::uint16_t>(&head[nameLengthAt], false)).ends_with(suffix);
}

/// Stores without compressing, as `save_npz(compressed=False)` does: deflating is serial, and far slower.
class ZipWriter {
public:
    explicit ZipWriter(Output& output) : output_(output), handle_(archive_write_new(), abandon) {
        check(archive_write_set_format_zip(handle_.get()));
        check(archive_write_zip_set_compression_store(handle_.get()));
        check(archive_write_set_bytes_per_block(handle_.get(), 0));
        const auto write = [](archive*, void* data, const void* bytes, std::size_t size) -> la_ssize_t {
            auto& self = *static_cast<ZipWriter*>(data);
            try {
                self.output_.write({static_cast<const char*>(bytes), size});
                return static_cast<la_ssize_t>(size);
            } catch (...) {
                self.failure_ = std::current_exception();
                return -1;
            }
        };
        check(archive_write_open(handle_.get(), this, nullptr, write, nullptr));
    }

    template <class T, class Copy>
    void add(const char* name, const char* type, const std::string& shape, std::size_t count, Copy copy) {
        const std::string preamble = npyPreamble(type, shape);
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                                  archive_entry_free);
        archive_entry_set_pathname(entry.get(), (name + std::string(suffix)).c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
        archive_entry_set_size(entry.get(), static_cast<la_int64_t>(preamble.size() + count * sizeof(T)));
        check(archive_write_header(handle_.get(), entry.get()));
        const auto consume = [&](std::string_view bytes) {
            check(archive_write_data(handle_.get(), bytes.data(), bytes.size()));
        };
        consume(preamble);
        output_.writePieces(piecesFor(count), binaryPieces<T>(count, false, copy), consume);
    }

    void close() { check(archive_write_close(handle_.get())); }

private:
    static int abandon(archive* handle) {
        archive_write_fail(handle);
        return archive_write_free(handle);
    }

    void check(la_ssize_t result) const {
        if (failure_)
            std::rethrow_exception(failure_);
        if (result < 0)
            throw InputError("the zip archive cannot be written");
    }

    Output& output_;
    std::exception_ptr failure_;
    std::unique_ptr<archive, int (*)(archive*)> handle_;
};

void write(const Snapshot& system, Output& output) {
    system.visit([&]<class S>(const Matrix<S>& matrix) {
        const auto tuple = [](std::size_t count) { return std::format("({},)", count); };
        const auto from = [](auto items) {
            return [=](std::size_t, auto to) { std::ranges::copy(items, to.begin()); };
        };
        const std::size_t entries = matrix.entries();
        const std::size_t offsets = matrix.shape().rows + std::size_t{1};
        ZipWriter zip(output);
        zip.add<Index>("indices", "<i4", tuple(entries), entries,
                       [&](std::size_t first, auto to) { matrix.copyColumns(first, to); });
        zip.add<Index>("indptr", "<i4", tuple(offsets), offsets,
                       [&](std::size_t first, auto to) { matrix.copyRowOffsets(first, to); });
        zip.add<char>("format", "|S3", "()", 3, from(std::string_view("csr")));
        zip.add<std::int64_t>("shape", "<i8", tuple(2), 2,
                              from(std::array{matrix.shape().rows, matrix.shape().columns}));
        zip.add<S>("data", isComplex<S> ? "<c16" : "<f8", tuple(entries), entries,
                   [&](std::size_t first, auto to) { matrix.copyValues(first, to); });
        zip.close();
    });
}

} // namespace

Format npzFormat() {
    return {"npz", "SciPy sparse matrix", ".npz", recognises, read, write, ".npz"};
}

} // namespace nonzero
