#include "core/io/open.hpp"
#include "core/io/save.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"

namespace nonzero::test {
namespace {

class CliTest : public QObject {
    Q_OBJECT

private slots:
    static void anNpzThatNamesNoFormatCanBeReadByColumns() {
        const Scratch scratch;
        const auto system = gallery("convection2d,3");
        saveMatrix(*system, scratch.path("a.npz"));
        const std::string bare =
            scratch.write("b.npz", contentsOf(scratch.path("a.npz")).replace("format.npy", "remark.txt"));
        VERIFY_CONTAINS(runCli({"info", bare}).output, "csr assumed");
        QCOMPARE(runCli({"convert", bare, scratch.path("t.mtx"), "--compressed", "columns"}).exit, 0);
        QCOMPARE(toEigen(openSystem(scratch.path("t.mtx")).snapshot),
                 DenseMatrix(toEigen(*system).transpose()));
    }

    static void coordinatesGiveMultigridTheRotations() {
        const Scratch scratch;
        const std::string beam = scratch.path("beam.mtx");
        const std::string places = scratch.path("places.mtx");
        QCOMPARE(runCli({"convert", "gallery:beam3d,6", beam}).exit, 0);
        saveVectors(*gallery("beam3d,6")->nodes().coordinates, places);
        const auto iterations = [&](const char* option, const std::string& value) {
            return runCli({"solve", beam, "--precond", "amg", "--json", option, value})
                .objects()
                .at(0)["iterations"]
                .get<int>();
        };
        QCOMPARE_LT(2 * iterations("--coordinates", places), iterations("--block-size", "3"));
        VERIFY_CONTAINS(runCli({"solve", beam, "--block-size", "5"}).errors, "divide the 3528 unknowns");
        VERIFY_CONTAINS(runCli({"solve", beam, "--block-size", "2", "--coordinates", places}).errors,
                        "1176 nodes");
    }

    static void pagerankListsNodesByTheirOwnIdsAndWhoMoved() {
        const Scratch scratch;
        const std::string graph = scratch.write("g.adj", "0: 1\n1: 0\n2: 0\n");
        const Outcome outcome = runCli({"pagerank", graph, "--damping", "0.5", "--top", "2", "--json", "-o",
                                        scratch.path("r.mtx"), "--edits",
                                        scratch.write("e.txt", "solve\nremove 3 1\nset 3 2 1\n")});
        QCOMPARE(outcome.exit, 0);
        const auto objects = outcome.objects();
        QCOMPARE(objects.at(0)["top"][0]["node"], "0");
        QCOMPARE_LT(std::fabs(objects[0]["top"][0]["rank"].get<double>() - 4.0 / 9), 1e-8);
        QCOMPARE(objects.at(1)["top"][0]["node"], "1");
        QCOMPARE(objects[1]["top"][0]["place_before"], 2);
        QCOMPARE_LT(std::fabs(openVectors(scratch.path("r.mtx"), 3)[2].re - 1.0 / 6), 1e-8);
        QCOMPARE(runCli({"pagerank", graph, "--damping", "0.1", "--jump-to", "2", "--json"})
                     .objects()
                     .at(0)["top"][0]["node"],
                 "2");
        VERIFY_CONTAINS(runCli({"pagerank", graph, "--jump-to", "3"}).errors, "its ids are 0 to 2");
        QCOMPARE(runCli({"pagerank", graph, "--damping", "1"}).exit, 2);
    }

    static void infoGivesSizeAndFacts() {
        const auto facts = runCli({"info", "gallery:poisson2d,10", "--json"}).objects().at(0);
        QCOMPARE(facts["rows"], 100);
        QCOMPARE(facts["entries"], 460);
        QCOMPARE(facts["hermitian"], true);
        const Outcome brief = runCli({"info", "gallery:poisson2d,10", "--brief"});
        VERIFY_CONTAINS(brief.output, "100 × 100");
        QVERIFY(!brief.output.contains("Bandwidth"));
    }

    static void convertAppliesEveryEdit() {
        const Scratch scratch;
        const auto edits = scratch.write("e", "set 1 2 3\nsolve\nscale 1:2 1:2 2\n");
        QCOMPARE(
            runCli({"convert", scratch.write("a", "2 2 1\n0 0 1\n"), scratch.path("b.mtx"), "--edits", edits})
                .exit,
            0);
        QCOMPARE(contentsOf(scratch.path("b.mtx")),
                 "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 2\n1 2 6\n");
    }

    static void infoSaysWhatWasInferredAndOptionsOverrideIt() {
        const Scratch scratch;
        const auto a = scratch.write("a", "i j v\n2 1 4.5\n2 1 1\n2 2 3\n");
        VERIFY_CONTAINS(
            runCli({"info", a}).output,
            "counted from 1; sized by its largest indices; titles passed over; 1 repeated entry summed");
        QCOMPARE(runCli({"convert", a, scratch.path("b.csv"), "--index-base", "0", "--symmetry", "symmetric",
                         "--duplicates", "last"})
                     .exit,
                 0);
        QCOMPARE(contentsOf(scratch.path("b.csv")), "row,column,value\n2,3,1\n3,2,1\n3,3,3\n");
    }

    static void labelsAreShownAndWritten() {
        const Scratch scratch;
        const auto a = scratch.write("a", "zoe al\nal bo\n");
        VERIFY_CONTAINS(runCli({"info", a}).output, "zoe, al, bo");
        QCOMPARE(runCli({"convert", a, scratch.path("a.adj"), "--labels", scratch.path("names"), "--edits",
                         scratch.write("e", "set 3 1 2\n")})
                     .exit,
                 0);
        QCOMPARE(contentsOf(scratch.path("a.adj")), "1: 2\n2: 3\n3: 1=2\n");
        QCOMPARE(contentsOf(scratch.path("names")), "zoe\nal\nbo\n");
    }

    static void solveTakesTheFilesOwnRightHandSideUnlessToldOtherwise() {
        const Scratch scratch;
        const auto a = scratch.write(
            "a", "T\n4 1 1 1 1\nRUA 1 1 1 0\n(2I2) (1I2) (F4.1) (F4.1)\nF 1 0\n 1 2\n 1\n 2.0\n 6.0\n");
        const auto x = scratch.path("x.mtx");
        QCOMPARE(runCli({"solve", a, "--json", "-o", x}).objects().at(0)["rhs"], "the file's own");
        QCOMPARE(toEigen(openVectors(x, 1)), (DenseMatrix{{3}}));
        QCOMPARE(runCli({"solve", a, "--json", "-o", x, "--rhs", "ones"}).objects().at(0)["rhs"], "ones");
        QCOMPARE(toEigen(openVectors(x, 1)), (DenseMatrix{{0.5}}));
    }

    static void multiplyWritesTheProduct() {
        const Scratch scratch;
        const auto a = scratch.write("a", "2 3 3\n0 0 1\n0 2 2\n1 1 3\n");
        const auto y = scratch.path("y.mtx");
        VERIFY_CONTAINS(runCli({"multiply", a, "-o", y}).output, "GB/s");
        QCOMPARE(toEigen(openVectors(y, 2)), (DenseMatrix{{3}, {3}}));
        QCOMPARE(runCli({"multiply", a, "--transpose", "--precision", "float", "--by",
                         scratch.write("x", "2 1 1\n0 0 5\n"), "-o", y})
                     .exit,
                 0);
        QCOMPARE(toEigen(openVectors(y, 3)), (DenseMatrix{{5}, {0}, {10}}));
    }

    static void solveReportsEachStageAndSendsOnlyItsEdits() {
        const Scratch scratch;
        const auto edits =
            scratch.write("e", "solve\nset 5 5 4.5\nsolve\nscale 10:20 10:20 1.1\nadd 3 7 -0.25\n");
        const Outcome outcome = runCli(
            {"solve", "gallery:poisson2d,10", "--edits", edits, "--json", "-o", scratch.path("x.mtx")});
        QCOMPARE(outcome.exit, 0);
        const auto reports = outcome.objects();
        QCOMPARE(reports.size(), 3U);
        QCOMPARE(reports[0]["uploaded_bytes"], 460 * 12 + 101 * 4);
        QCOMPARE(reports[1]["uploaded_bytes"], 8);
        QCOMPARE(reports[1]["method"], "cg");
        QCOMPARE(reports[2]["method"], "bicgstab");
        for (const auto& report : reports) {
            QCOMPARE(report["status"], "solved");
            QCOMPARE(report["preconditioner"], "jacobi");
            QVERIFY(report["device"] == "cpu" || report["device"] == "gpu");
            QVERIFY(report["iterations"] > 0 && report["relative_residual"] <= 1e-8 &&
                    report["seconds"].size() == 3);
        }
        DenseMatrix a = toEigen(*gallery("poisson2d,10"));
        a(4, 4) = 4.5;
        a.block(9, 9, 11, 11) *= 1.1;
        a(2, 6) = -0.25;
        QCOMPARE_LT(
            relativeError(a * toEigen(openVectors(scratch.path("x.mtx"), 100)), DenseVector::Ones(100)),
            1e-8);
    }

    static void aGivenSolutionNeedsNoIteration() {
        const Scratch scratch;
        const auto ones = scratch.write("x", "%%MatrixMarket matrix array real general\n4 1\n1\n1\n1\n1\n");
        QCOMPARE(runCli({"solve", "gallery:poisson2d,2", "--rhs", "row-sums", "--x0", ones, "--json"})
                     .objects()
                     .at(0)["iterations"],
                 0);
    }

    static void exitStatusTellsUnsolvedFromBadInput() {
        const Scratch scratch;
        const std::string a = "gallery:poisson2d,10";
        QCOMPARE(runCli({"solve", a, "--method", "cg", "--max-iterations", "2"}).exit, 1);
        const std::vector<std::vector<std::string>> bad{{},
                                                        {"solve"},
                                                        {"solve", a, "--method", "magic"},
                                                        {"solve", a, "--rtol", "0"},
                                                        {"solve", a, "--restart", "0"},
                                                        {"solve", a, "--rhs", scratch.path("absent")},
                                                        {"solve", a, "-o", scratch.path("no/x.mtx")},
                                                        {"solve", a, "--format", "ell"},
                                                        {"convert", a, scratch.path("a.doc")},
                                                        {"info", a, "--variable", "A"}};
        for (const auto& arguments : bad) {
            const Outcome outcome = runCli(arguments);
            QCOMPARE(outcome.exit, 2);
            QVERIFY(outcome.output.isEmpty() && !outcome.errors.isEmpty());
        }
        VERIFY_CONTAINS(runCli({"info", scratch.write("a", "2 2 1\n1 1 1\n")}).errors, "--index-base");
        QCOMPARE(runCli({"solve", "--format", "list"}).output,
                 "csr\nrows\nstencil\nsliced\npanels\nwindows\n");
        QCOMPARE(runCli({"--version"}).exit, 0);
    }

    static void anOutputDoesNotDestroyTheMatrixOrTheScript() {
        const Scratch scratch;
        const std::string a = scratch.write("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n4\n");
        const std::string b = scratch.write("b.mtx", "2\n");
        const std::string script = scratch.write("e", "add 1 1 1\n");
        const std::string graph = scratch.write("g.csv", "source,target\nann,bob\nbob,ann\n");
        std::filesystem::create_symlink(a, scratch.path("link"));
        for (const auto& words :
             std::vector<std::vector<std::string>>{{"solve", a, "-o", scratch.path("link")},
                                                   {"multiply", a, "-o", a},
                                                   {"solve", a, "--edits", script, "-o", script},
                                                   {"convert", graph, graph},
                                                   {"convert", graph, b, "--labels", b},
                                                   {"convert", graph, b, "--labels", graph}})
            VERIFY_CONTAINS(runCli(words).errors, "choose another name");
        QCOMPARE(runCli({"convert", a, a, "--edits", script}).exit, 0);
        QCOMPARE(runCli({"solve", a, "--rhs", b, "-o", b}).exit, 0);
        VERIFY_CONTAINS(contentsOf(b), "0.4");
    }

    static void aPinnedFormatIsUsedOrRefused() {
        QCOMPARE(runCli({"solve", "gallery:jump3d,8", "--format", "sliced", "--json"}).objects()[0]["format"],
                 "sliced");
        const Outcome refused = runCli({"multiply", "gallery:cloud3d,5000", "--format", "stencil"});
        QCOMPARE(refused.exit, 2);
        VERIFY_CONTAINS(refused.errors, "cannot hold this matrix");
    }

    static void benchPrintsAndExportsTheSameKernels() {
        const Scratch scratch;
        const auto found =
            runCli({"bench", "gallery:poisson2d,30", "--json", "-o", scratch.path("t.csv")}).objects()[0];
        QCOMPARE(contentsOf(scratch.path("t.csv")).count('\n'), std::ssize(found["kernels"]) + 1);
        for (const auto& kernel : found["kernels"])
            if (kernel["kernel"] == "dense")
                QCOMPARE(kernel["bytes_per_entry"].get<double>(), 8.0 * 900 * 900 / 4380);
        VERIFY_CONTAINS(runCli({"bench", "gallery:poisson2d,30"}).output, "stencil, shared values");
    }

    static void withoutAGpuAutoSaysWhyAndDemandingOneIsAnError() {
        auto hidden = QProcessEnvironment::systemEnvironment();
        hidden.insert("CUDA_VISIBLE_DEVICES", "-1");
        VERIFY_CONTAINS(runCli({"solve", "gallery:poisson2d,3"}, hidden).output, "threads), since ");
        const Outcome demanded = runCli({"solve", "gallery:poisson2d,3", "--device", "gpu"}, hidden);
        QCOMPARE(demanded.exit, 2);
        VERIFY_CONTAINS(demanded.errors, "no GPU can be used");
    }

    static void aBudgetIsAnySizeWithAUnit() {
        const auto within = [](const char* size) {
            return runCli({"solve", "gallery:poisson2d,3", "--device-memory", size});
        };
        for (const char* size : {"512M", "0.5G", "1.5 GiB", "80000000"})
            QCOMPARE(within(size).exit, 0);
        for (const char* size : {"G", "-1G", "1,5G", "50%", "5 pages"})
            VERIFY_CONTAINS(within(size).errors, "takes a size such as 512M");
    }

    static void aFullGpuHandsOverToTheCpu() {
        if (runCli({"solve", "gallery:poisson2d,3", "--device", "gpu"}).exit != 0)
            QSKIP("there is no GPU");
        const Outcome outcome =
            runCli({"solve", "gallery:poisson2d,300", "--device-memory", "0.001G", "--json"});
        QCOMPARE(outcome.exit, 0);
        VERIFY_CONTAINS(outcome.errors, "out of memory");
        QCOMPARE(outcome.objects().at(0)["device"], "cpu");
    }
};

const bool added = addSuite<CliTest>("CliTest");

} // namespace
} // namespace nonzero::test

#include "cli_test.moc"
