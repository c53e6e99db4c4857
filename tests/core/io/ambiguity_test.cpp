#include "tests/core/io/samples.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suites.hpp"

namespace nonzero::test {
namespace {

using namespace std::complex_literals;

/// The options after the answer with this flag. Throws unless the file asks, and offers that answer.
ReadOptions answered(const QByteArray& bytes, std::string_view flag) {
    try {
        openBytes(bytes);
    } catch (const Ambiguity& ambiguity) {
        for (const auto& each : ambiguity.answers())
            if (each.flag == flag) {
                ReadOptions options;
                each.apply(options);
                return options;
            }
        throw;
    }
    throw std::runtime_error("nothing was asked");
}

DenseMatrix after(const char* flag, const QByteArray& bytes) {
    return matrixIn(bytes, answered(bytes, flag));
}

QByteArray denseMat(char name, double value) {
    return bytesOf<std::int32_t>({0, 1, 1, 0, 2}) + name + '\0' + bytesOf({value});
}

/// Files that could mean several matrices, and what each answer makes of them.
class AmbiguityTest : public QObject {
    Q_OBJECT

private slots:
    static void aFourthColumnNeedNotBeImaginary() {
        QCOMPARE(after("--columns value", "1 2 3 881250949\n"), (DenseMatrix{{0, 3}}));
        QCOMPARE(after("--columns value", "1,2,3,1289241911.72836\n"), (DenseMatrix{{0, 3}}));
        QCOMPARE(after("--columns complex", "1 2 3 4\n"), (DenseMatrix{{0, 3.0 + 4i}}));
        QCOMPARE(after("--columns numbered", "0,0,0,4.5\n1,0,1,5.5\n"), (DenseMatrix{{4.5, 5.5}}));
        for (const char* text : {"1 2 1\n1 2 3 4\n", "a,b,re,im\n1,2,3,4\n", "# i j re im\n1 2 3 4\n"})
            QCOMPARE(matrixIn(text), (DenseMatrix{{0, 3.0 + 4i}}));
    }

    static void aSquareOfNumbersMayBeATable() {
        const QByteArray square = "4,1,0\n1,4,1\n0,1,4\n";
        QCOMPARE(after("--read-as table", square), (DenseMatrix{{4, 1, 0}, {1, 4, 1}, {0, 1, 4}}));
        QCOMPARE(after("--read-as triplets", square)(0, 1), 4.0);
        QCOMPARE(after("--read-as table", "4 4 1\n1 4 1\n1 1 4\n"),
                 (DenseMatrix{{4, 4, 1}, {1, 4, 1}, {1, 1, 4}}));
    }

    static void countedColumnsMayBeTitles() {
        QCOMPARE(after("--header yes", "0,1,2\n0,0,4.5\n"), (DenseMatrix{{4.5}}));
        QCOMPARE(after("--header no", "0,1,2\n0,0,4.5\n"), (DenseMatrix{{4.5, 2}}));
        QCOMPARE(after("--header yes", "0,1,2,3,4\n1.5,0.5,0,0,1\n"), (DenseMatrix{{1.5, 0.5, 0, 0, 1}}));
        QCOMPARE(matrixIn("0,1\n1,0\n1,1\n"), (DenseMatrix{{0, 1}, {1, 1}}));
    }

    static void namesThatNeverRecurMayBeTitles() {
        QCOMPARE(after("--header yes", "person,friend\nann,bob\nbob,ann\n"), (DenseMatrix{{0, 1}, {1, 0}}));
    }

    static void anUnknownColumnOfWholeNumbersMayBeWeights() {
        QCOMPARE(after("--columns value", "from,to,port\n1,1,80\n"), (DenseMatrix{{80}}));
        QCOMPARE(after("--columns pattern", "from,to,port\n1,1,80\n"), (DenseMatrix{{1}}));
    }

    static void aNameMayStartLikeAComment() {
        for (const char* text :
             {"source,target\nann,#cats\n# a remark\n#cats,ann\n", "ann: #cats\n#cats: ann\nann:\n"})
            QCOMPARE(after("--hash name", text), (DenseMatrix{{0, 1}, {1, 0}}));
        QCOMPARE(after("--hash comment", "source,target\nann,bob\n#bob,ann\n"),
                 (DenseMatrix{{0, 1}, {0, 0}}));
    }

    static void aSeparatorMayFollowWhatLooksLikeAComment() {
        const char* const text = "Main St #1,Main St #2\nMain St #2,Elm Rd #7\n";
        QCOMPARE(after("--hash name", text), (DenseMatrix{{0, 1, 0}, {0, 0, 1}, {0, 0, 0}}));
        QCOMPARE(after("--hash name", "Main St #1\tElm Rd #2\nElm Rd #2\tMain St #1\nDepot\tDepot\n"),
                 (DenseMatrix{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}));
        QCOMPARE(after("--hash comment", "ann bob #a,b\nbob ann #c,d\n"), (DenseMatrix{{0, 1}, {1, 0}}));
    }

    static void aMemberOfAnArchiveMayHoldSeveralMatrices() {
        const QByteArray zip =
            packed("zip", nullptr, {{"KM.mat", denseMat('K', 2) + denseMat('M', 3)}, {"notes.txt", "Hello"}});
        const Opened opened = openBytes(zip, answered(zip, "--variable KM.mat/M"));
        QCOMPARE(toEigen(opened.snapshot), (DenseMatrix{{3}}));
        QCOMPARE(opened.variable, "KM.mat/M");
        QCOMPARE(opened.variables, (std::vector<std::string>{"KM.mat/K", "KM.mat/M", "notes.txt"}));
    }

    static void aMatrixOpensWithoutABThatIsNotFinite() {
        const QByteArray bytes = denseMat('A', 2) + denseMat('b', NAN);
        VERIFY_CONTAINS(refusalOf([&] { openBytes(bytes); }), "in the variable b");
        QCOMPARE(after("--variable A", bytes), (DenseMatrix{{2}}));
    }
};

const bool added = addSuite<AmbiguityTest>("AmbiguityTest");

} // namespace
} // namespace nonzero::test

#include "ambiguity_test.moc"
