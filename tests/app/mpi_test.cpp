#include "core/io/cluster_export.hpp"
#include "core/io/edit_line.hpp"
#include "core/io/open.hpp"
#include "core/io/save.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"

namespace nonzero::test {
namespace {

Outcome solveOn(int ranks, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"mpi", "-n", std::to_string(ranks), "solve"});
    return run(inSourceTree("dev"), arguments);
}

class MpiTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() {
        if (!QFile::exists(inSourceTree("build-mpi/bin/nonzero-mpi")))
            QSKIP("\"./dev mpi --version\" builds nonzero-mpi");
    }

    static void ranksAgreeWithOneProcessAfterEveryKindOfEdit() {
        const Scratch scratch;
        const std::string file = scratch.path("a.petsc");
        saveMatrix(*gallery("jump3d,10"), file);
        const std::string script = scratch.write(
            "edits",
            "solve\nscale-couplings 300:700 300:700 1.2\nadd 999 999 1\nsolve\nstamp 1 1000 2\nremove 5:5 "
            "6:6 mirrored\nsolve\n"
            "pin 500 3\nset-b 1:400 2\nsolve\nscale 1:100 600:1000 0.5\nset 2 900 -0.1\nequilibrate\n"
            "solve\nrhs row-sums\nsolve\npin 500 -2\n");
        const std::vector<std::string> common{file,     "--edits", script,   "--rhs", "random",
                                              "--rtol", "1e-10",   "--json", "-o",    scratch.path("x.mtx")};
        std::vector<std::string> alone = common;
        alone.insert(alone.begin(), "solve");
        const auto expected = runCli(alone).objects();
        const DenseMatrix x = toEigen(openVectors(scratch.path("x.mtx"), 1000));
        for (const int ranks : {1, 2, 3}) {
            QFile::remove(scratch.path("x.mtx").c_str());
            const Outcome outcome = solveOn(ranks, common);
            QVERIFY2(outcome.exit == 0, qPrintable(outcome.output + outcome.errors));
            const auto reports = outcome.objects();
            QCOMPARE(reports.size(), expected.size());
            QCOMPARE(reports[1]["seconds"]["setup"].get<double>(), 0.0);
            QCOMPARE(std::ssize(reports[0]["rank_bytes"]), ranks);
            QCOMPARE_LT(relativeError(toEigen(openVectors(scratch.path("x.mtx"), 1000)), x), 1e-7);
        }
    }

    static void petscsOptionsPassThroughAndAPenaltyDoesNotPassForSolved() {
        const Scratch scratch;
        saveMatrix(*gallery("poisson2d,12"), scratch.path("a.petsc"));
        const std::string script = scratch.write("edits", "set 1 1 1e20\nset-b 1 1e20\n");
        const Outcome outcome = solveOn(2, {scratch.path("a.petsc"), "--edits", script, "--json",
                                            "--max-iterations", "2", "-pc_type", "jacobi"});
        QCOMPARE(outcome.exit, 1);
        QCOMPARE(outcome.objects().at(0)["pc_type"], "jacobi");
        QCOMPARE(outcome.objects().at(0)["status"], "iteration_limit");
    }

    static void aFaultOnOneRankEndsAllWithItsCause() {
        const Scratch scratch;
        saveMatrix(*gallery("poisson2d,12"), scratch.path("a.petsc"));
        const Outcome overflowed = solveOn(3, {scratch.path("a.petsc"), "--edits",
                                               scratch.write("edits", "add 1 1 1\nscale 144 144 1e308\n")});
        QCOMPARE(overflowed.exit, 2);
        VERIFY_CONTAINS(overflowed.errors, "edits:2: entry (144, 144) would overflow");
        saveMatrix(*systemOf(randomMatrix({9, 9}, 0.5, true, 1)), scratch.path("c.petsc"));
        VERIFY_CONTAINS(solveOn(2, {scratch.path("c.petsc")}).errors, "c.petsc: its values are not real");
    }

    static void ownOptionsMayFollowPetscsAndOnlyJsonIsPrinted() {
        const Scratch scratch;
        saveMatrix(*gallery("poisson2d,12"), scratch.path("a.petsc"));
        const Outcome outcome =
            solveOn(2, {scratch.path("a.petsc"), "-ksp_type", "bcgs", "-pc_type", "sor", "--json", "-no_such",
                        "1", "-ksp_rtol", "1e-30", "-o", scratch.path("x.mtx")});
        const auto report = outcome.objects().at(0);
        QCOMPARE(report["status"], "precision_limit");
        QCOMPARE_LT(report["backward_error"].get<double>(), 1e-15);
        QCOMPARE(report["method"], "bicgstab");
        QCOMPARE(report["preconditioner"], "sor");
        VERIFY_CONTAINS(outcome.errors, "no use for the option -no_such");
        QVERIFY(QFile::exists(scratch.path("x.mtx").c_str()));
    }

    static void zerosOnTheDiagonalEndAsInOneProcess() {
        const Scratch scratch;
        const std::string file = scratch.path("a.petsc");
        saveMatrix(*gallery("saddle2d,12"), file);
        const auto reports =
            solveOn(3, {file, "--json", "--edits", scratch.write("edits", "solve\nremove 5 1:456\n")})
                .objects();
        QCOMPARE(reports.at(0)["status"], "solved");
        QCOMPARE(reports.at(1)["status"], "singular");
        QCOMPARE(solveOn(2, {file, "--json", "--precond", "amg"}).objects().at(0)["status"], "unsuitable");
    }

    static void heavyPivotingAndAConsistentSingularSystemAreSolved() {
        if (testData("matrices").isEmpty())
            QSKIP("no test data");
        const Scratch scratch;
        const std::string file = scratch.path("a.petsc");
        for (const QString name : {"bayer10.mtx.gz", "bcspwr10.mtx"}) {
            saveMatrix(openSystem(testData("matrices/mtx/" + name).toStdString()).snapshot, file);
            QCOMPARE(solveOn(2, {file, "--json", "--rhs", "row-sums", "--method", "direct"})
                         .objects()
                         .at(0)["status"],
                     "solved");
        }
    }

    static void aMalformedPatternIsRefused() {
        const Scratch scratch;
        saveMatrix(*gallery("poisson2d,2"), scratch.path("a.petsc"));
        constexpr std::size_t lastLengthsLastByte = (4 + 4) * 4 - 1;
        constexpr std::size_t lastColumnsLastByte = (4 + 4 + 12) * 4 - 1;
        for (const auto& [place, number, cause] :
             {std::tuple(lastColumnsLastByte, 4, "column 4 of entry 12 is out of range"),
              {lastLengthsLastByte, 2, "promises 12 entries, and its rows have 11"},
              {lastLengthsLastByte, 4, "row 4 has the length 4"}}) {
            QByteArray bytes = contentsOf(scratch.path("a.petsc"));
            bytes[static_cast<qsizetype>(place)] = static_cast<char>(number);
            VERIFY_CONTAINS(solveOn(2, {scratch.write("b.petsc", bytes)}).errors, cause);
        }
    }

    static void aRankMayHaveNoRows() {
        const Scratch scratch;
        const std::string file = scratch.path("a.petsc");
        saveMatrix(*gallery("poisson2d,1"), file);
        const std::string script = scratch.write("edits", "solve\nset 1 1 8\n");
        QCOMPARE(solveOn(3, {file, "--edits", script, "-o", scratch.path("x.mtx")}).exit, 0);
        QCOMPARE(openVector(scratch.path("x.mtx"), 1)[0].re, 0.125);
    }

    static void xIsNotWrittenOverTheMatrix() {
        const Scratch scratch;
        const std::string file = scratch.path("a.petsc");
        saveMatrix(*gallery("poisson2d,3"), file);
        const QByteArray before = contentsOf(file);
        VERIFY_CONTAINS(solveOn(2, {file, "-o", file}).errors, "would be written over");
        QCOMPARE(contentsOf(file), before);
    }

    static void anExportRunsAsItIs() {
        const Scratch scratch;
        const SnapshotPointer system = gallery("convection2d,9");
        std::vector<std::shared_ptr<const std::vector<Edit>>> steps;
        Snapshot last = *system;
        for (const char* line : {"add 3 3 2", "rhs row-sums", "scale 1:40 1:40 1.1", "pin 7 1"})
            last = applyStep(
                last, *steps.emplace_back(std::make_shared<const std::vector<Edit>>(1, parseEdit(line))));
        exportForCluster(*system, steps, {}, {}, scratch.path("it's $mine.sh"));
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("LAUNCH", inSourceTree("dev") + " mpi -n 2");
        const Outcome outcome = run("sh", {scratch.path("it's $mine.sh"), "--json"}, environment);
        QVERIFY2(outcome.objects().size() == 2, qPrintable(outcome.errors));
        QCOMPARE_LT(relativeError(toEigen(openVectors(scratch.path("it's $mine.cluster/x.mtx"), 81)),
                                  denseSolution(toEigen(last), toEigen(last.rightHandSide().values))),
                    1e-6);
    }
};

const bool added = addSuite<MpiTest>("MpiTest");

} // namespace
} // namespace nonzero::test

#include "mpi_test.moc"
