#include "tests/core/io/samples.hpp"

#include "tests/support/files.hpp"

#include <archive.h>
#include <archive_entry.h>

namespace nonzero::test {
namespace {

using namespace std::complex_literals;

QByteArray ints(const char* shape, std::initializer_list<std::int32_t> numbers) {
    return npyOf("<i4", shape, bytesOf(numbers));
}

QByteArray npzOf(const char* format, Members members) {
    members.emplace_back("format.npy", npyOf("|S3", "()", format));
    members.emplace_back("shape.npy", npyOf("<i8", "(2,)", bytesOf<std::int64_t>({2, 4})));
    return packed("zip", nullptr, members);
}

void addBinarySamples(std::vector<SampleFile>& files) {
    const DenseMatrix wide{{1, 0, 0, 2}, {0, 3, 0, 0}};
    const auto data = [](const char* shape, std::initializer_list<double> values) {
        return std::pair("data.npy", npyOf("<f8", shape, bytesOf(values)));
    };
    const auto npz = [&](const char* format, const Members& members) {
        files.push_back({"npz", format, npzOf(format, members), wide});
    };
    npz("csr", {data("(3,)", {1, 2, 3}),
                {"indices.npy", ints("(3,)", {0, 3, 1})},
                {"indptr.npy", ints("(3,)", {0, 2, 3})}});
    npz("csc", {data("(3,)", {1, 3, 2}),
                {"indices.npy", ints("(3,)", {0, 1, 0})},
                {"indptr.npy", ints("(5,)", {0, 1, 2, 2, 3})}});
    npz("coo", {data("(3,)", {3, 1, 2}),
                {"row.npy", ints("(3,)", {1, 0, 0})},
                {"col.npy", ints("(3,)", {1, 0, 3})}});
    npz("bsr", {data("(2, 2, 2)", {1, 0, 0, 3, 0, 2, 0, 0}),
                {"indices.npy", ints("(2,)", {0, 1})},
                {"indptr.npy", ints("(2,)", {0, 2})}});
    npz("dia", {data("(2, 4)", {1, 3, 9, 9, 9, 9, 9, 2}), {"offsets.npy", ints("(2,)", {0, 3})}});
    files.push_back({"npy", "by rows", npyOf(">i2", "(2, 2)", bytesOf<std::int16_t>({1, -2, 3, 4}, true)),
                     DenseMatrix{{1, -2}, {3, 4}}});
    files.push_back({"npy", "by columns",
                     npyOf("<c8", "(2, 2)", bytesOf<float>({1, 1, 2, 0, 3, 0, 4, 0}), true),
                     DenseMatrix{{1.0 + 1i, 3}, {2, 4}}});
    files.push_back({"npy", "half", npyOf("<f2", "(2,)", bytesOf<std::uint16_t>({0x3E00, 0xC400})),
                     DenseMatrix{{1.5}, {-4}}});

    const QByteArray pattern = bytesOf<std::int32_t>({1211216, 2, 4, 3, 2, 1, 0, 3, 1}, true);
    files.push_back({"petsc", "with b",
                     pattern + bytesOf<double>({1, 2, 3}, true) + bytesOf<std::int32_t>({1211214, 2}, true) +
                         bytesOf<double>({5, 6}, true),
                     wide});
    files.push_back({"petsc", "single", pattern + bytesOf<float>({1, 2, 3}, true), wide});
    files.push_back({"petsc", "long complex",
                     bytesOf<std::int64_t>({1211216, 1, 2, 1, 1, 1}, true) + bytesOf<double>({1, -2}, true),
                     DenseMatrix{{0, 1.0 - 2i}}});
    files.push_back({"petsc", "dense",
                     bytesOf<std::int32_t>({1211216, 2, 2, -1}, true) + bytesOf<double>({1, 2, 3, 4}, true),
                     DenseMatrix{{1, 2}, {3, 4}}});
    files.push_back(
        {"petsc-complex64", "only by name", pattern + bytesOf<float>({1, 0, 2, 0, 3, 0}, true), wide});

    files.push_back({"mat", "version 4",
                     bytesOf<std::int32_t>({2, 4, 3, 0, 2}) + QByteArray("S\0", 2) +
                         bytesOf<double>({1, 2, 1, 2, 1, 2, 4, 4, 1, 3, 2, 0}),
                     wide});
    const QByteArray header = QByteArray("MATLAB 5.0 MAT-file").leftJustified(124) + QByteArray("\0\1IM", 4);
    const QByteArray logical = bytesOf<std::int32_t>(
        {14, 88, 6, 8, 0x205, 2, 5, 8, 2, 2, 0x10001, 'L', 5, 8, 1, 0, 5, 12, 0, 1, 2, 0, 0x20002, 0x0101});
    const QByteArray deflated = qCompress(logical).mid(4);
    files.push_back({"mat", "logical", header + logical, DenseMatrix{{0, 1}, {1, 0}}});
    files.push_back(
        {"mat", "compressed",
         header + bytesOf<std::int32_t>({15, static_cast<std::int32_t>(deflated.size())}) + deflated,
         DenseMatrix{{0, 1}, {1, 0}}});
}

void addHarwellBoeingSamples(std::vector<SampleFile>& files) {
    const auto add = [&](const char* name, const char* text, const DenseMatrix& matrix) {
        files.push_back({"hb", name, QByteArray("Title\n") + text, matrix});
    };
    add("fields that touch",
        "3 1 1 1\nrua 2 2 4 0\n(3I1) (4I1) (4D9.2)\n135\n1212\n-1.50D+00-2.00D 01 1.00-100      125\n",
        DenseMatrix{{-1.5, 1e-100}, {-20, 1.25}});
    add("scale factor", "3 1 1 1\nRRA 2 1 2 0\n(2I3) (2I3) (1P,2F8.2)\n  1  3\n  1  2\n   15.00 1.5E+01\n",
        DenseMatrix{{1.5}, {15}});
    add("hermitian", "3 1 1 1\ncha 2 2 2 0\n(3I3) (2I3) (4F5.1)\n  1  3  3\n  1  2\n  4.0  0.0  1.0  2.0\n",
        DenseMatrix{{4, 1.0 - 2i}, {1.0 + 2i, 0}});
    add("skew", "3 1 1 1\niza 2 2 1 0\n(3I3) (1I3) (1I3)\n  1  2  2\n  2\n -7\n",
        DenseMatrix{{0, 7}, {-7, 0}});
    add("elements with b",
        "4 1 1 1 1\nRUE 3 2 4 8\n(3I3) (4I3) (8F4.0) (4F4.0)\nM 1 0\n  1  3  5\n  1  2  3  2\n"
        "  1.  2.  3.  4.  5.  6.  7.  8.\n  1.  2.  3.  4.\n",
        DenseMatrix{{1, 3, 0}, {2, 12, 6}, {0, 7, 5}});
    add("symmetric elements", "3 1 1 1\nrse 2 1 2 3\n(2I3) (2I3) (3F4.0)\n  1  3\n  2  1\n  1.  2.  3.\n",
        DenseMatrix{{3, 2}, {2, 1}});
    add("rectangular elements", "3 1 1 1\nrre 3 1 3 2\n(3I3) (3I3) (2F4.0)\n  1  2  4\n  2  1  3\n  5.  6.\n",
        DenseMatrix{{0, 0, 0}, {5, 0, 6}});
    add("sparse b",
        "6 1 1 1 3\nRUA 2 2 1 0\n(3I3) (3I3) (3F4.0) (3F4.0)\nM 2 2\n  1  2  2\n  1\n  9.\n  1  2  3\n  2  "
        "1\n  5.  6.\n",
        DenseMatrix{{9, 0}, {0, 0}});
}

} // namespace

std::vector<SampleFile> sampleFiles() {
    const DenseMatrix path{{0, 1, 0}, {1, 0, 1}, {0, 1, 0}};
    const DenseMatrix small{{1.5, 0}, {-2, 3}};
    const QByteArray market =
        "%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 1.5\n2 1 -2\n2 2 3\n";
    std::vector<SampleFile> files{
        {"mtx", "general", market, small},
        {"mtx", "pattern", "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n", path},
        {"mtx", "array", "%%MatrixMarket matrix array complex hermitian\n2 2\n1 0\n2 1\n3 0\n",
         DenseMatrix{{1, 2.0 - 1i}, {2.0 + 1i, 3}}},
        {"mtx", "vector", "%%MatrixMarket vector coordinate real general\n2 1\n2 5\n", DenseMatrix{{0}, {5}}},
        {"formula", "band",
         "rows = 2\ncolumns = 2\nper_row = 2\ncolumn = i * k\nvalue = i ? 5 * k - 2 : 0.75\n", small},
        {"triplets", "bare", "1 1 1.5\n1 2 0\n2 1 -2\n2 2 3\n", small},
        {"triplets", "sizes", "2 2 3\n0 0 1.5\n1 0 -2\n1 1 3\n", small},
        {"triplets", "triangle", "2 2 2 -1\n1 1 1.5\n2 1 3\n", DenseMatrix{{1.5, 3}, {3, 0}}},
        {"triplets", "complex", "1 1 1.5 2\n1 2 0 -1\n", DenseMatrix{{1.5 + 2i, -1i}}},
        {"triplets", "spreadsheet",
         "My matrix;;\r\n;;\r\n\"Column\";\"Row\";\"Value\"\r\n1;1;1,5\r\n1;2;-2\r\n2;2;3\r\n", small},
        {"triplets", "Octave", "# type: sparse matrix\n# nnz: 1\n# rows: 2\n# columns: 2\n1 1 2\n",
         DenseMatrix{{2, 0}, {0, 0}}},
        {"triplets", "commented titles", "# col row value\n1 1 1.5\n1 2 -2\n2 2 3\n", small},
        {"triplets", "pandas", ",0,1,2\n0,0,0,1.5\n1,0,1,0\n2,1,0,-2\n3,1,1,3\n", small},
        {"triplets", "KONECT", "% bip unweighted\n% 1 1 3\n1 2\n", DenseMatrix{{0, 1, 0}}},
        {"edges", "KONECT", "% sym unweighted\n1 2\n2 3\n", path},
        {"edges", "Gephi", "Source,Target,Type,Id\n1,2,Directed,0\n", DenseMatrix{{0, 1}, {0, 0}}},
        {"edges", "NetworkX with commas", "0,1,{'weight': 4}\n", DenseMatrix{{0, 4}, {0, 0}}},
        {"edges", "numbers", "# a path\n0 1\n1 0\n1 2\n2 1\n", path},
        {"edges", "names",
         "source,target,weight\nNew York,New York,1.5\n\"Bonn, DE\",New York,-2\n\"Bonn, DE\",\"Bonn, "
         "DE\",3\n",
         small},
        {"edges", "NetworkX", "1 1 {'weight': 1.5}\n2 1 {'weight': -2}\n2 2 {'colour': 'red', 'weight': 3}\n",
         small},
        {"adjacency", "numbers", "1: 2\n2: 1 3\n3: 2\n", path},
        {"adjacency", "terminated", "N=3\n1: 2 0\n2: 1 3 0\n3: 2 0\n", path},
        {"adjacency", "values", "0: 0=1.5\n1: 0=-2, 1=3\n", small},
        {"adjacency", "names", "a: b\nb: c a\nc: b\n", path},
        {"metis", "plain", "% a path\n3 2\n2\n1 3\n2\n", path},
        {"metis", "weights", "3 1 011 2\n7 7 3 5\n8 8\n9 9 1 5\n",
         DenseMatrix{{0, 0, 5}, {0, 0, 0}, {5, 0, 0}}},
        {"table", "column", "b\n1.5\n-2\n", DenseMatrix{{1.5}, {-2}}},
        {"table", "dense", "1.5,2,3,4,5\n-1,0,0,0,1\n", DenseMatrix{{1.5, 2, 3, 4, 5}, {-1, 0, 0, 0, 1}}},
        {"table", "square", "2,-1,0\n-1,2,-1\n0,-1,2\n", DenseMatrix{{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}}},
        {"table", "pandas", ",0,1\n0,1.5,0\n1,-2,3\n", small},
        {"archive", "tar", packed("ustar", nullptr, {{"m/m_b.mtx", "4\n5\n"}, {"m/m.mtx", market}}), small},
        {"archive", "tar.gz", packed("ustar", "gzip", {{"m/README", "Hello"}, {"m/other.mtx", market}}),
         small},
        {"archive", "zip", packed("zip", nullptr, {{"m.mtx", market}}), small},
    };
    addHarwellBoeingSamples(files);
    addBinarySamples(files);
    return files;
}

Opened openBytes(const QByteArray& bytes, const ReadOptions& options, const char* name) {
    return openSystem(Scratch().write(name, bytes), options);
}

DenseMatrix matrixIn(const QByteArray& bytes, const ReadOptions& options, const char* name) {
    return toEigen(openBytes(bytes, options, name).snapshot);
}

QByteArray npyOf(const char* type, const char* shape, const QByteArray& array, bool fortranOrder) {
    const QByteArray dictionary = QByteArray("{'descr': '") + type +
                                  "', 'fortran_order': " + (fortranOrder ? "True" : "False") +
                                  ", 'shape': " + shape + ", }\n";
    return QByteArray("\x93NUMPY\1\0", 8) + bytesOf({static_cast<std::uint16_t>(dictionary.size())}) +
           dictionary + array;
}

QByteArray packed(const char* format, const char* filter, const Members& members) {
    const Scratch scratch;
    const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(),
                                                                         archive_write_free);
    const auto check = [](la_ssize_t result) {
        if (result < 0)
            throw std::runtime_error("libarchive cannot make the sample");
    };
    check(archive_write_set_format_by_name(writer.get(), format));
    check(filter != nullptr ? archive_write_add_filter_by_name(writer.get(), filter) : 0);
    archive_write_set_options(writer.get(), "gzip:!timestamp"); // so that every run has the same bytes
    check(archive_write_open_filename(writer.get(), scratch.path("packed").c_str()));
    for (const auto& [name, bytes] : members) {
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                                  archive_entry_free);
        archive_entry_set_pathname(entry.get(), name);
        archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
        archive_entry_set_size(entry.get(), bytes.size());
        check(archive_write_header(writer.get(), entry.get()));
        check(archive_write_data(writer.get(), bytes.data(), bytes.size()));
    }
    check(archive_write_close(writer.get()));
    return contentsOf(scratch.path("packed"));
}

} // namespace nonzero::test
