#include "core/base/numbers.hpp"
#include "core/io/scan.hpp"
#include "tests/core/io/samples.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suites.hpp"

#include <format>
#include <map>
#include <random>

namespace nonzero::test {
namespace {

using Names = std::vector<std::string>;

/// Triplets, graphs and columns, whose layout has to be inferred.
class ListsTest : public QObject {
    Q_OBJECT

private slots:
    static void tripletsReadAlikeHoweverTheyWereSaved_data() {
        QTest::addColumn<QByteArray>("text");
        const auto add = [](const char* name, const char* text) { QTest::newRow(name) << QByteArray(text); };
        add("from 0", "0 0 1.5\n1 2 -2\n");
        add("tabs", "ROW\tCOL\tVAL\r\n1\t1\t1.5\r\n2\t3\t-2\r\n\t\t\r\n");
        add("tabs and commas", "1\t1\t1,5\n2\t3\t-2\n");
        add("quotes", "\xEF\xBB\xBF\"1\",\"1\",\"1,5\"\n\"2\",\"3\",\"-2\"");
        add("padding", "1, 1, 1.5, ,\n\n 2 , 3 , -2 # last\n");
        add("titles", "Stiffness, March\n\nZeile,Spalte,Wert\n1,1,1.5\n2,3,-2\n");
        add("title over sizes", "My matrix\n2 3 2\n1 1 1.5\n2 3 -2\n");
        add("separator hint", "sep=;\ni;j;v\n1;1;1.5\n2;3;-2\n");
        add("other order", "value,note,col,row\n1.5,first,1,1\n-2,,3,2\n");
        add("pandas", ",row,col,data\n0,0,0,1.5\n1,1,2,-2\n");
        add("R", "\"i\" \"j\" \"x\"\n\"1\" 1 1 1.5\n\"2\" 2 3 -2\n");
        add("empty column", ",1,1,1.5\n,2,3,-2\n");
        add("MATLAB", "1.0000e+00 1.0000e+00 1.5000e+00\n2.0000e+00 3.0000e+00 -2.0000e+00\n");
        add("rows and columns", "2 3\n1 1 1.5\n2 3 -2\n");
    }
    static void tripletsReadAlikeHoweverTheyWereSaved() {
        QFETCH(const QByteArray, text);
        QCOMPARE(matrixIn(text), (DenseMatrix{{1.5, 0, 0}, {0, 0, -2}}));
    }

    static void whatIsAmbiguousOrBadIsNamed_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("message");
        const auto add = [](const char* name, const char* text, const char* message) {
            QTest::newRow(name) << QByteArray(text) << message;
        };
        add("short", "3 3 4\n1 1 1\n3 3 1\n",
            "a.txt:3: the file ends early: line 1 promises 4 entries, and 2");
        add("surplus", "3 3 1\n1 1 1\n3 3 1\n", "a.txt:3: the file has too many entries");
        add("outside", "3 3 2\n1 1 1\n4 3 1\n", "a.txt:3: row 4 is out of range");
        add("huge sizes", "3000000000 3 1\n1 1 1.5\n", "a.txt:1: 3,000,000,000 rows are past the limit");
        add("huge index", "row,col,value\n3000000000,1,1.5\n",
            "a.txt:2: row \"3000000000\" is past the limit");
        add("negative", "1 1 1.5\n-1 1 2\n", "a.txt:2: row -1 is out of range");
        add("damaged first line", "l 1 1.5\n2 2 2\n3 3 3\n", "a.txt:1: \"l\" is not a row number");
        add("infinite first line", "1 1 inf\n2 2 2\n", "a.txt:1: \"inf\" is not a finite number");
        add("a name among numbers", "1 2\n2 3\n3 x\n4 1\n", "a.txt:3: \"x\" is not a column number");
        add("total", "1,1,1.5\n2,2,2\nTotal,,3.5\n", "a.txt:3: \"Total\" is not a row number");
        add("cell error", "1,1,1.5\n#N/A,2,2\n", "a.txt:2: \"#N/A\" is not a row number");
        add("thousands", "1;1;1.500\n2;2;7\n", "a.txt:1: the \".\" in \"1.500\" could be a decimal mark or");
        add("grouped index", "1;1;1,5\n1.000;2;7\n", "a.txt:2: \"1.000\" seems to group thousands");
        add("two marks", "1;1;1,5\n2;2;2.5\n",
            "a.txt:2: \"2.5\" is not a number (the decimal mark is a comma)");
        add("four titles", "a,b,c,d\n1,1,2,3\n", "there are 4 columns");
        add("nodes and edges", "4 3\n1 2\n2 3\n3 4\n", "a.txt:1: this could be an edge, or the numbers");
        add("misspelt banner", "%%MatrixMarkt matrix coordinate real symmetric\n1 1 1\n1 1 1\n",
            "a.txt:1: the banner should be");
        add("no colon", "1: 2\n2: 1\n3 1\n", "a.txt:3: expected a list");
        add("both triangles from 0", "% sym unweighted\n0 1\n1 0\n", "both (0, 1) and (1, 0)");
        add("both triangles by name", "% sym unweighted\na b\nb a\n", "both (\"a\", \"b\") and");
        add("short Octave", "# type: sparse matrix\n# nnz: 2\n# rows: 2\n# columns: 2\n1 1 2\n",
            "line 2 promises 2");
        add("prose", "Dear all,\nhere is the matrix that I promised.\n", "does not start a format");
    }
    static void whatIsAmbiguousOrBadIsNamed() {
        QFETCH(const QByteArray, text);
        QFETCH(const QString, message);
        VERIFY_CONTAINS(refusalOf([&] { openBytes(text); }), message);
    }

    static void aFirstLineOfWholeNumbersIsAnEntryUnlessTheRestFitsIt() {
        QCOMPARE(matrixIn("1 1 2\n1 2 -1\n2 1 4\n2 2 3\n"), (DenseMatrix{{2, -1}, {4, 3}}));
        QCOMPARE(matrixIn("2 2 7\n1 1 3\n", {.header = false}), (DenseMatrix{{3, 0}, {0, 7}}));
        QCOMPARE(matrixIn("2 3\n1 2\n2 1\n2 2\n", {.header = true}), (DenseMatrix{{0, 1}, {1, 1}}));
    }

    static void aGraphIsSquareAndReachesItsLargestId() {
        const DenseMatrix expected{{0, 0, 1}, {0, 0, 0}, {0, 0, 0}};
        for (const char* text :
             {"1 3\n", "0: 2\n", "Title: my graph\n1: 3\n", "from,to,weight\n1,3,1\n",
              "% asym weighted\n1 3 1 1700000000\n", "1 3 {}\n", "source,target,timestamp\n1,3,1700000000\n"})
            QCOMPARE(matrixIn(text), expected);
    }

    static void hugeSparseIdsAndNamesBecomeLabels() {
        const Snapshot huge = openBytes("116374117927631468606 9\n9 20000000\n", {}, "a.edges").snapshot;
        QCOMPARE(*huge.labels(), (Names{"9", "20000000", "116374117927631468606"}));
        QCOMPARE(toEigen(huge), (DenseMatrix{{0, 1, 0}, {0, 0, 0}, {1, 0, 0}}));
        const Names wide{"4294967297", "9223372036854775807", "9223372036854775808", "18446744073709551617"};
        for (const std::string& id : wide)
            QCOMPARE(
                *openBytes(QByteArray::fromStdString("1 2\n2 " + id + "\n"), {}, "a.edges").snapshot.labels(),
                (Names{"1", "2", id}));
        QCOMPARE(*openBytes("5000000: 7\n").snapshot.labels(), (Names{"7", "5000000"}));
        QCOMPARE(openBytes("1 2000000\n", {.labelled = false}).snapshot.shape().rows, 2'000'000);

        QByteArray ring;
        constexpr int nodes = 150'000; // several pieces
        for (int node = 0; node < nodes; ++node)
            ring += std::format("n{}\tn{}\n", node, (node + 1) % nodes);
        const Snapshot named = openBytes(ring).snapshot;
        for (int node = 0; node < nodes; ++node)
            QVERIFY((*named.labels())[node] == std::format("n{}", node) &&
                    named.entry(node, (node + 1) % nodes));
    }

    static void aCommentsMarkWithinANameHidesNoSeparator() {
        for (const auto& [pattern, first, second] : std::vector<std::array<std::string, 3>>{
                 {"{0},{1}\n{1},{0}\n{0},{0}\n", "C#", "F#"},
                 {"{0},{1}\n{1},{0}\n{0},{0}\n", "w.org/a%20b", "w.org/c#d"},
                 {"{0};{1}\n{1};{0}\n{0};{0}\n", "Flat #1", "Flat #2"},
                 {"'{0}','{1}'\n'{1}','{0}'\n'{0}','{0}'\n", "Top flat #1", "Top flat #2"},
                 {"{0}, {1}\n{1}, {0}\n{0}, {0}\n", "C#", "F#"},
                 {"{0} {1}\n{1} {0}\n{0} {0}\n", "w.org/m#at=6,5", "w.org/S%C3,_B"},
                 {"{0}\t{1}\n{1}\t{0}\n{0}\t{0}\n", "w.org/a%20b;s=7", "w.org/c%20d?f=1|z"},
                 {"{0} {1} #a, b\n{1} {0} # c; d\n{0} {0} #e|f\n", "ann", "bob"}}) {
            const auto text =
                QByteArray::fromStdString(std::vformat(pattern, std::make_format_args(first, second)));
            QCOMPARE(*openBytes(QByteArray(text).replace('\'', '"')).snapshot.labels(),
                     (Names{first, second}));
        }
    }

    static void namesAreNumberedAsTheyFirstOccur() {
        std::mt19937_64 random(7);
        for (const char* separator : {" ", "\t", ", ", ";", "|"}) {
            Names order;
            std::map<std::string, Index> numbers;
            std::map<std::pair<Index, Index>, double> weights;
            QByteArray text;
            const auto mention = [&](std::uint64_t node) {
                const std::string name = std::format("{:é<{}}v{}#", "", node % 23, node);
                const auto [known, fresh] = numbers.emplace(name, std::ssize(order));
                if (fresh)
                    order.push_back(name);
                text += (random() % 50 == 0 ? '"' + name + '"' : name) + separator;
                return known->second;
            };
            for (std::uint64_t line = 0; line < 50'000; ++line) { // several pieces
                const Index source = mention(line / 4 * 7919 % 9000);
                weights[{source, mention(random() % 20'000)}] += 3;
                text += random() % 100 == 0 ? "3\r\n# a remark\n" : "3\n";
            }
            const Snapshot graph = openBytes(text).snapshot;
            QVERIFY(*graph.labels() == order);
            QCOMPARE(graph.entries(), std::ssize(weights));
            for (const auto& [cell, weight] : weights)
                QCOMPARE(graph.entry(cell.first, cell.second).value_or(Complex{}).re, weight);
        }
    }

    static void aMetisGraphMustMatchItsHeader() {
        const auto refusal = [](const char* text) {
            return refusalOf([&] { openBytes(text, {}, "a.graph"); });
        };
        QCOMPARE(matrixIn("3 3\n2 3\n1 3\n1 2\n"), (DenseMatrix{{0, 1, 1}, {1, 0, 1}, {1, 1, 0}}));
        QByteArray ring =
            "20000 20000\n"; // as regular as an edge list, and longer than what is looked at first
        for (int vertex = 0; vertex < 20'000; ++vertex)
            ring += std::format("{} {}\n", (vertex + 1) % 20'000 + 1, (vertex + 19'999) % 20'000 + 1);
        QCOMPARE(openBytes(ring).snapshot.entries(), 40'000);
        QCOMPARE(matrixIn("3 1\n3\n\n1\n"), (DenseMatrix{{0, 0, 1}, {0, 0, 0}, {1, 0, 0}}));
        VERIFY_CONTAINS(refusal("3 2\n2\n1 3\n"), "a.graph:3: line 1 promises 2 edges");
        VERIFY_CONTAINS(refusal("3 2\n2\n\n1 3\n2\n"), "a blank line counts as one");
        VERIFY_CONTAINS(refusal("3 2\n2\n1 3\n1\n"), "only one of its ends");
        VERIFY_CONTAINS(refusal("3 2\n2\n1 4\n2\n"), "a.graph:3: column 4 is out of range");
    }

    static void vectorsComeAsPlainNumbers() {
        const Scratch scratch;
        const auto vector = [&](const QByteArray& bytes, const ReadOptions& options = {}) {
            return toEigen(openVectors(scratch.write("b", bytes), 2, options));
        };
        const DenseMatrix expected{{1.5}, {2}};
        for (const QByteArray& bytes :
             QByteArrayList{"1.5\n2", "load\r\n1.5\r\n\r\n2\r\n", "1.5 2\n", "1,5;\n2;\n", "1 1 1.5\n2 1 2\n",
                            npyOf("<f4", "(2,)", bytesOf<float>({1.5, 2}))})
            QCOMPARE(vector(bytes), expected);
        VERIFY_CONTAINS(refusalOf([&] { vector("1,5\n2,0\n"); }), "b:1: the commas could be decimal marks");
        QCOMPARE(vector("1,5\n2\n", {.decimalMark = ','}), expected);
        VERIFY_CONTAINS(refusalOf([&] { vector("nan\n1\n2\n"); }), "b:1: \"nan\" is not a finite number");
    }

    static void aRightHandSideMayHaveAnIndex() {
        const Scratch scratch;
        const auto system = systemOf(DenseMatrix::Identity(3, 3));
        const auto b = [&](const char* text) {
            return toEigen(withRightHandSide(*system, scratch.write("b", text)).rightHandSide().values);
        };
        for (const char* text :
             {",0\n0,5.0\n1,6.0\n2,7.0\n", "\"\",\"x\"\n\"1\",5\n\"2\",6\n\"3\",7\n",
              "index,value\n0,5.0\n1,6.0\n2,7.0\n", "1 5\n2 6\n3 7\n", "5 6 7\n", "1 1 5\n2 1 6\n3 1 7\n"})
            QCOMPARE(b(text), (DenseMatrix{{5}, {6}, {7}}));
        VERIFY_CONTAINS(refusalOf([&] { b(",b\n2,7\n0,5\n1,6\n"); }), "should count the lines");
        QCOMPARE(toEigen(openVectors(scratch.write("x", "1 5\n2 6\n"), 2)), (DenseMatrix{{1, 5}, {2, 6}}));
    }

    static void adjacencyListsNeedNoColonsWhereTheyAreExpected() {
        const DenseMatrix expected{{0, 1, 1}, {0, 0, 1}, {0, 0, 0}};
        for (const char* text : {"#a.py\n# \n0 1 2\n1 2\n2\n", "#a.py\na b c\nb c\nc"}) {
            QCOMPARE(matrixIn(text, {}, "a.adjlist"), expected);
            QCOMPARE(matrixIn(text, {.format = "adjacency"}), expected);
        }
    }

    static void aLineMayBeLongerThanAPiece() {
        QByteArray text = "1:";
        for (int node = 1; node <= 500'000; ++node)
            text += " " + QByteArray::number(node);
        text += "\n2: 7";
        for (const QByteArray& bytes : {text, packed("raw", "zstd", {{"a", text}})}) {
            const Snapshot system = openBytes(bytes).snapshot;
            QCOMPARE(system.entries(), 500'001);
            QVERIFY(system.entry(0, 499'999) && system.entry(1, 6));
        }
    }

    static void theQuickScanGivesTheBitsThatTheStandardLibraryDoes() {
        std::mt19937_64 random(1);
        const auto digits = [&](std::size_t most) {
            std::string text(random() % (most + 1), '0');
            for (std::size_t k = random() % 4 == 0 ? random() % 12 : 0; k < text.size(); ++k)
                text[k] = static_cast<char>('0' + random() % 10);
            return text;
        };
        for (int round = 0; round < 300'000; ++round) {
            std::string word =
                (random() % 2 == 0 ? "-" : "") + digits(round % 3 == 0 ? 10 : 1) + "." + digits(27);
            if (random() % 2 == 0)
                word += std::format("e{}", static_cast<int>(random() % 600) - 300);
            const std::string line = word + std::string(Piece::slack, '\n');
            const char* next = line.data();
            double found = 0;
            double expected = 0;
            const auto result = std::from_chars(word.data(), word.data() + word.size(), expected);
            const bool scanned = scanNumber(next, line.data() + word.size(), found);
            if (result.ec == std::errc::result_out_of_range)
                QVERIFY2(!scanned || found == 0, word.c_str());
            else
                QVERIFY2(scanned ? *next == '\n' && result.ec == std::errc() &&
                                       std::bit_cast<std::uint64_t>(found) ==
                                           std::bit_cast<std::uint64_t>(expected)
                                 : result.ec != std::errc(),
                         word.c_str());
        }
    }
};

const bool added = addSuite<ListsTest>("ListsTest");

} // namespace
} // namespace nonzero::test

#include "lists_test.moc"
