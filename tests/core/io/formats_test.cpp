#include "core/io/formats.hpp"
#include "core/io/formats/petsc.hpp"
#include "core/io/save.hpp"
#include "tests/core/io/samples.hpp"
#include "tests/fuzz/soundness.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suites.hpp"

#include <random>

namespace nonzero::test {
namespace {

const SampleFile& currentSample() {
    static const auto files = sampleFiles();
    QFETCH(const std::size_t, index);
    return files[index];
}

QByteArray sample(std::string_view name) {
    const auto files = sampleFiles();
    return std::ranges::find_if(files, [&](const SampleFile& each) { return each.name == name; })->bytes;
}

ReadOptions optionsFor(const SampleFile& file) {
    return {.format = std::string_view(file.name) == "only by name" ? file.format : ""};
}

DenseMatrix rightHandSideIn(const QByteArray& bytes) {
    const auto b = openBytes(bytes).snapshot.rightHandSide().values;
    return b ? toEigen(b) : DenseMatrix::Ones(1, 1);
}

QByteArray mutated(QByteArray bytes, std::mt19937& random) {
    static const QByteArrayList words{"0",  "-1", "99999", "3000000000", "1e999", "nan", " ",
                                      "\n", ",",  ":",     "%",          "\"",    "(",   "\xFF\xFF\xFF\x7F"};
    const auto below = [&](qsizetype bound) {
        return static_cast<qsizetype>(random() % std::max<qsizetype>(bound, 1));
    };
    for (auto edits = 1 + below(2); edits > 0 && !bytes.isEmpty(); --edits) {
        const qsizetype place = below(bytes.size());
        const QByteArray& word = words[below(words.size())];
        switch (below(5)) {
        case 0:
            bytes[place] = static_cast<char>(bytes[place] ^ 1 << below(8));
            break;
        case 1:
            bytes.remove(place, 1 + below(8));
            break;
        case 2:
            bytes.insert(place, word);
            break;
        case 3:
            bytes.replace(place, word.size(), word);
            break;
        default:
            bytes.truncate(place);
        }
    }
    return bytes;
}

/// What holds for every row of the table of formats.
class FormatsTest : public QObject {
    Q_OBJECT

    /// Of these formats, or of all.
    static void addSamples(const QByteArrayList& only = {}) {
        QTest::addColumn<std::size_t>("index");
        const auto files = sampleFiles();
        for (std::size_t k = 0; k < files.size(); ++k)
            if (only.isEmpty() || only.contains(files[k].format))
                QTest::addRow("%s, %s", files[k].format, files[k].name) << k;
    }

private slots:
    /// They seed the fuzzer, if NONZERO_SAMPLES names a folder for them.
    static void everyFormatHasASample() {
        const auto files = sampleFiles();
        for (const Format& format : formats())
            QVERIFY2(
                std::ranges::any_of(
                    files, [&](const auto& file) { return std::string_view(file.format) == format.name; }),
                format.name);
        if (const QString folder = qEnvironmentVariable("NONZERO_SAMPLES"); !folder.isEmpty())
            for (const SampleFile& file : files) {
                QFile seed(QString("%1/%2 %3").arg(folder, file.format, file.name));
                QVERIFY(seed.open(QIODevice::WriteOnly) && seed.write(file.bytes) == file.bytes.size());
            }
    }

    static void isToldFromItsContentEvenWhenPacked_data() { addSamples(); }
    static void isToldFromItsContentEvenWhenPacked() {
        const SampleFile& file = currentSample();
        QCOMPARE(matrixIn(file.bytes, optionsFor(file), "nameless"), file.matrix);
        QCOMPARE(matrixIn(file.bytes, {.format = file.format}), file.matrix);
        for (const char* filter : {"gzip", "bzip2", "xz", "zstd"})
            QCOMPARE(matrixIn(packed("raw", filter, {{"a", file.bytes}}), optionsFor(file), "a.mtx"),
                     file.matrix);
        QCOMPARE(matrixIn(packed("zip", nullptr, {{"a", file.bytes}}), optionsFor(file)), file.matrix);
    }

    static void mutantsAreRefusedByNameOrAreSound_data() { addSamples(); }
    static void mutantsAreRefusedByNameOrAreSound() {
        const SampleFile& file = currentSample();
        std::mt19937 random(1);
        const bool slow = std::string_view(file.format) == "mat"; // each starts a process
        for (int round = 0; round < (slow ? 25 : 250); ++round) {
            const QByteArray bytes = mutated(file.bytes, random);
            try {
                Source source("mutant", Array<char>(bytes.begin(), bytes.end()), Progress::unwatched());
                const Reading reading = readSource(source, optionsFor(file), false);
                QVERIFY2(isSound(reading), bytes.toPercentEncoding(" ").constData());
            } catch (const InputError& error) {
                QVERIFY2(QString(error.what()).startsWith("mutant"), error.what());
            }
        }
    }

    static void aFileThatGivesItsSizeIsNeverReadShort_data() {
        addSamples({"mtx", "hb", "npy", "npz", "mat"});
    }
    static void aFileThatGivesItsSizeIsNeverReadShort() {
        const SampleFile& file = currentSample();
        const bool lines = QByteArrayList{"mtx", "hb"}.contains(file.format);
        const qsizetype longest = lines ? file.bytes.lastIndexOf('\n', -2) + 1 : file.bytes.size() - 1;
        for (qsizetype size = 0; size <= longest; ++size)
            QCOMPARE_NE(refusalOf([&] { openBytes(file.bytes.first(size), {.format = file.format}); }),
                        "accepted");
    }

    static void damageToCompressedBytesNeverGivesAnotherMatrix() {
        for (const QByteArray& bytes :
             {packed("raw", "gzip", {{"a", sample("general")}}),
              packed("raw", "xz", {{"a", sample("general")}}),
              packed("raw", "bzip2", {{"a", sample("general")}}), sample("tar.gz"), sample("zip")})
            for (qsizetype place = 4; place < bytes.size(); ++place) {
                QByteArray damaged = bytes;
                damaged[place] = static_cast<char>(damaged[place] ^ 4);
                DenseMatrix found = matrixIn(bytes);
                refusalOf([&] { found = matrixIn(damaged); });
                QCOMPARE(found, matrixIn(bytes));
            }
        QByteArray mat = sample("compressed");
        mat.back() = static_cast<char>(mat.back() ^ 1);
        VERIFY_CONTAINS(refusalOf([&] { openBytes(mat); }), "incorrect data check");
    }

    static void aFileBringsItsOwnRightHandSide() {
        QCOMPARE(rightHandSideIn(sample("with b")), (DenseMatrix{{5}, {6}}));
        QCOMPARE(rightHandSideIn(sample("tar")), (DenseMatrix{{4}, {5}}));
        QCOMPARE(rightHandSideIn(sample("sparse b")), (DenseMatrix{{0}, {5}}));
        QCOMPARE(rightHandSideIn(sample("elements with b")), (DenseMatrix{{1}, {6}, {3}}));
    }

    static void ofSeveralMatricesTheObviousOneIsTakenAndTheRestOffered() {
        const QByteArray one = sample("general");
        const QByteArray other = sample("pattern");
        const QByteArray obvious = packed("ustar", "gzip", {{"m/m_extra.mtx", other}, {"m/m.mtx", one}});
        QCOMPARE(matrixIn(obvious), matrixIn(one));
        QCOMPARE(openBytes(obvious).variables, (std::vector<std::string>{"m/m_extra.mtx", "m/m.mtx"}));
        QCOMPARE(matrixIn(obvious, {.variable = "m_extra"}), matrixIn(other));
        VERIFY_CONTAINS(refusalOf([&] { openBytes(obvious, {.variable = "z"}); }), "no matrix named \"z\"");
        QVERIFY_THROWS_EXCEPTION(Ambiguity,
                                 openBytes(packed("zip", nullptr, {{"k.mtx", one}, {"m.mtx", other}})));
        QCOMPARE(matrixIn(sample("with b"), {.variable = "b"}), (DenseMatrix{{5}, {6}}));
    }

    static void whatElseAFileHoldsIsKnown() {
        const auto rest = [](const QByteArray& bytes) { return openBytes(bytes).alsoHolds; };
        QCOMPARE(rest("row,column,value\n1,1,2\n2,2,3\n"), "");
        QCOMPARE(rest("row,column,value,note\n1,1,2,wall\n2,2,3,door\n"), "other columns");
        QCOMPARE(rest("p,q\n1.5,2.5\n0.5,3.5\n"), "titles");

        const QByteArray text =
            bytesOf<std::int32_t>({1, 1, 1, 0, 2}) + QByteArray("T\0", 2) + bytesOf<double>({65});
        QCOMPARE(rest(sample("version 4")), "");
        QCOMPARE(rest(sample("version 4") + text), "other variables");

        Members arrays{{"A.npy", npyOf("<f8", "(1, 1)", bytesOf<double>({2}))}};
        QCOMPARE(rest(sample("csr")), "");
        QCOMPARE(rest(packed("zip", nullptr, arrays)), "");
        arrays.emplace_back("units.npy", npyOf("|S2", "()", "kg"));
        QCOMPARE(rest(packed("zip", nullptr, arrays)), "other arrays");
    }

    static void binaryFilesNameWhatIsWrong() {
        const auto refusal = [](const QByteArray& bytes) { return refusalOf([&] { openBytes(bytes); }); };
        const auto petsc = [](std::initializer_list<std::int32_t> integers, double value) {
            return bytesOf(integers, true) + bytesOf({value}, true);
        };
        VERIFY_CONTAINS(refusal(petsc({1211216, 1, 2, 1, 1, 2}, 1)), "column 2 of entry 1 is out of range");
        VERIFY_CONTAINS(refusal(petsc({1211216, 1, 2, 1, 1, 1}, NAN)), "(1, 2) is not a finite number");
        VERIFY_CONTAINS(refusal(petsc({1211216, 9, 9, 2'000'000'000}, 1)), "the file ends early");
        VERIFY_CONTAINS(refusal(npyOf("<f8", "(40000, 40000)", "12345678")),
                        "promises 1600000000 numbers, and 1 were");
        VERIFY_CONTAINS(refusal(npyOf("|O", "(1,)", "12345678")), "a pickled Python object");
        VERIFY_CONTAINS(refusal(npyOf("<U2", "(1,)", "12345678")), "a type that Nonzero does not read");
        VERIFY_CONTAINS(refusal(packed("zip", nullptr, {{"[Content_Types].xml", "x"}})),
                        "save the sheet as CSV");
    }

    static void aRunOfAPetscFilesRowsIsReadWithItsPartOfB() {
        const Scratch scratch;
        const std::string path = scratch.write(
            "a.petsc", bytesOf<std::int64_t>({1211216, 3, 3, 4, 1, 2, 1, 0, 2, 1, 0}, true) +
                           bytesOf<double>({1, 2, 3, 4}, true) + bytesOf<std::int64_t>({1211214, 3}, true) +
                           bytesOf<double>({5, 0, 7}, true));
        const DenseMatrix whole{{1, 0, 0}, {0, 3, 2}, {4, 0, 0}};
        const Array<double> b{5, 0, 7};
        QCOMPARE(petscShape(path), Shape(3, 3));
        for (Index begin = 0; begin <= 3; ++begin)
            for (Index end = begin; end <= 3; ++end) {
                const PetscRows part = readPetscRows(path, {begin, end}, petscEntriesIn(path, {0, begin}));
                DenseMatrix expected = DenseMatrix::Zero(3, 3);
                expected.middleRows(begin, end - begin) = whole.middleRows(begin, end - begin);
                QVERIFY(toEigen(Snapshot(part.a)) == expected);
                QVERIFY(part.b == Array<double>(b.begin() + begin, b.begin() + end));
            }
    }

    static void manyRowsOfAPetscFileAreReadInSeveralParts() {
        const Scratch scratch;
        const std::string path = scratch.path("a.petsc");
        const SnapshotPointer system = gallery("jump3d,30");
        saveMatrix(*system, path);
        const Range rows{5000, 22'001};
        const Snapshot part(readPetscRows(path, rows, petscEntriesIn(path, {0, rows.begin})).a);
        QCOMPARE(part.shape(), system->shape());
        QCOMPARE(part.entries(), system->entriesInRows(rows));
        Index wrong = 0;
        forEachEntry(part, [&](Index i, Index j, Complex value) {
            wrong += rows.contains(i) && system->entry(i, j) == value ? 0 : 1;
        });
        QCOMPARE(wrong, 0);
    }

    static void aRunOfRowsNamesAFaultByItsPlaceInTheFile() {
        const Scratch scratch;
        const auto refusal = [&](double entry, double b) {
            const std::string path = scratch.write(
                "a.petsc", bytesOf<std::int32_t>({1211216, 2, 2, 2, 1, 1, 0, 1}, true) +
                               bytesOf({1.0, entry}, true) + bytesOf<std::int32_t>({1211214, 2}, true) +
                               bytesOf({1.0, b}, true));
            return refusalOf([&] { readPetscRows(path, {1, 2}, 1); });
        };
        VERIFY_CONTAINS(refusal(NAN, 1), "a.petsc: the entry (2, 2) is not a finite number");
        VERIFY_CONTAINS(refusal(1, NAN), "a.petsc: value 2 of b is not a finite number");
    }

    static void aFileThatShrinksOrChangesWhileItIsReadIsAnError() {
        const Scratch scratch;
        const auto path = scratch.path("a.mtx");
        saveMatrix(*gallery("poisson2d,200"), path);
        Source source(path, Progress::unwatched());
        std::filesystem::resize_file(path, 1 << 20);
        VERIFY_CONTAINS(refusalOf([&] { readSource(source, {}, false); }), "a.mtx: the file shrank");
        VERIFY_CONTAINS(refusalOf([&] { source.requireUnchanged(); }), "a.mtx: the file changed");
    }
};

const bool added = addSuite<FormatsTest>("FormatsTest");

} // namespace
} // namespace nonzero::test

#include "formats_test.moc"
