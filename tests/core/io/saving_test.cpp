#include "core/io/edit_script.hpp"
#include "core/io/open.hpp"
#include "core/io/save.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"

#include <QProcess>

namespace nonzero::test {
namespace {

class SavingTest : public QObject {
    Q_OBJECT

private slots:
    static void matricesReadBackBitForBit_data() {
        QTest::addColumn<QString>("name");
        for (const SavedForm& form : savedForms())
            QTest::newRow(form.extension.c_str()) << QString::fromStdString("a" + form.extension);
    }
    static void matricesReadBackBitForBit() {
        QFETCH(const QString, name);
        const Scratch scratch;
        const auto path = scratch.path(name);
        const auto real = gallery("jump3d,26"); // several pieces of text
        const Snapshot lonely(
            buildMatrix<double>({3'000'000, 3'000'000}, {{{7}, {2'999'998}, {-1.7976931348623157e308}}}));
        const Snapshot odd =
            edited(edited(*real, Edit::ofCell(Verb::set, 0, 5, -0.0)), Edit::ofCell(Verb::set, 1, 1, 5e-324));
        const Snapshot pattern =
            openSystem(scratch.write("p", "%%MatrixMarket matrix coordinate pattern general\n2 3 1\n2 3\n"))
                .snapshot;
        for (const Snapshot& system : {odd, pattern, lonely, *systemOf(randomMatrix({40, 70}, 0.3, true, 1)),
                                       *systemOf(DenseMatrix::Zero(2, 2))}) {
            saveMatrix(system, path);
            QVERIFY(identical(openSystem(path).snapshot.matrix(), system.matrix()));
        }
    }

    static void vectorsAreWrittenAsArrays() {
        const Scratch scratch;
        saveVectors(fromEigen(DenseMatrix{{1, 3}, {0.1, -4}}), scratch.path("x.mtx"));
        QCOMPARE(contentsOf(scratch.path("x.mtx")),
                 "%%MatrixMarket matrix array real general\n2 2\n1\n0.1\n3\n-4\n");
    }

    static void aCancelledSaveLeavesTheOldFileAndNothingElse_data() { matricesReadBackBitForBit_data(); }
    static void aCancelledSaveLeavesTheOldFileAndNothingElse() {
        QFETCH(const QString, name);
        const Scratch scratch;
        const auto path = scratch.write(name, "old");
        Progress progress;
        progress.cancel();
        QVERIFY_THROWS_EXCEPTION(Cancelled, saveMatrix(*gallery("poisson2d,9"), path, progress));
        QCOMPARE(contentsOf(path), "old");
        QCOMPARE(scratch.files(), QStringList{name});
    }

    static void aFullDiskIsReported_data() { matricesReadBackBitForBit_data(); }
    static void aFullDiskIsReported() {
        QFETCH(const QString, name);
        const Scratch scratch;
        std::filesystem::create_symlink("/dev/full", scratch.path(name));
        VERIFY_CONTAINS(refusalOf([&] { saveMatrix(*gallery("poisson2d,200"), scratch.path(name)); }),
                        name + ": cannot be written: No space left");
    }

    static void aKillDuringASaveLeavesTheOldFileAndNothingElse() {
        const Scratch scratch;
        const auto path = scratch.write("a.mtx.gz", "old");
        QProcess saver;
        saver.start(QCoreApplication::applicationDirPath() + "/nonzero-cli",
                    {"convert", "gallery:jump3d,70", path.c_str()});
        const auto writing = [&] {
            return std::ranges::any_of(
                QDir(QString("/proc/%1/fd").arg(saver.processId())).entryInfoList(QDir::Files | QDir::System),
                [&](const QFileInfo& file) {
                    return file.symLinkTarget().startsWith(scratch.path("").c_str()) && file.size() > 0;
                });
        };
        QVERIFY(QTest::qWaitFor(writing, 60'000));
        saver.kill();
        QVERIFY(saver.waitForFinished() && saver.exitStatus() == QProcess::CrashExit);
        QCOMPARE(contentsOf(path), "old");
        QCOMPARE(scratch.files(), QStringList{"a.mtx.gz"});
    }

    static void savingThroughALinkKeepsTheLinkAndThePermissions() {
        namespace fs = std::filesystem;
        const Scratch scratch;
        const auto path = scratch.write("a.mtx", "old");
        const auto ownerOnly = fs::perms::owner_read | fs::perms::owner_write;
        fs::permissions(path, ownerOnly);
        fs::create_symlink(path, scratch.path("link.mtx"));
        saveMatrix(*gallery("poisson2d,2"), scratch.path("link.mtx"));
        QVERIFY(fs::is_symlink(scratch.path("link.mtx")));
        QVERIFY(contentsOf(path).startsWith("%%MatrixMarket"));
        QVERIFY(fs::status(path).permissions() == ownerOnly);
    }

    static void failuresNameTheFileAndTheCause() {
        const Scratch scratch;
        const auto system = gallery("poisson2d,2");
        VERIFY_CONTAINS(refusalOf([&] { saveMatrix(*system, scratch.path("no/a.mtx")); }),
                        "no/a.mtx: cannot be written: No such file");
        VERIFY_CONTAINS(refusalOf([&] { saveMatrix(*system, scratch.path("a.xlsx")); }), "must end in .mtx");
        VERIFY_CONTAINS(refusalOf([&] { saveVectors(fromEigen(DenseMatrix::Ones(2, 1)), "/dev/full"); }),
                        "No space left");
    }
};

const bool added = addSuite<SavingTest>("SavingTest");

} // namespace
} // namespace nonzero::test

#include "saving_test.moc"
