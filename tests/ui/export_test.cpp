#include "core/io/edit_script.hpp"
#include "core/matrix/comparing.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"
#include "tests/ui/keeping.hpp"

#include <format>

namespace nonzero::test {
namespace {

/// Pictures, data and scripts.
class ExportTest : public QObject {
    Q_OBJECT

private slots:
    static void exportsHoldWhatIsShown() {
        const Scratch scratch;
        Person person;
        const SnapshotPointer system = work(person, "gallery:poisson2d,5");
        exportTo(person, "Edit script", scratch.path("e.edits"));
        const Snapshot replayed =
            EditScript(scratch.path("e.edits"), system->shape()).applyAll(*gallery("poisson2d,5"));
        QVERIFY(identical(replayed.matrix(), system->matrix()));
        QCOMPARE(checksumOfSystem(replayed), checksumOfSystem(*system));
        exportTo(person, "For a cluster", scratch.path("c.sh"));
        VERIFY_CONTAINS(contentsOf(scratch.path("c.sh")), R"(solve "$in/A.petsc" --rhs "$in/b.mtx")");

        for (const QString title : {"Pattern", "Residual", "Solution", "Time"})
            for (const auto& [type, mark] : {std::pair(".png", "PNG"),
                                             {".svg", "<clipPath"},
                                             {"-text.svg", "<text"},
                                             {".pdf", "%PDF"},
                                             {".csv", "\n"}}) {
                const std::string path = scratch.path(title + type);
                exportTo(person, title, path);
                QVERIFY2(contentsOf(path).contains(mark), path.c_str());
            }
        QVERIFY(identical(openSystem(scratch.path("Pattern.csv")).snapshot.matrix(), system->matrix()));
        VERIFY_CONTAINS(contentsOf(scratch.path("Time.csv")),
                        "\nsolve," + QString::fromStdString(
                                         std::format("{}", person.settle()->answer.report.solveSeconds)));
        QCOMPARE(contentsOf(scratch.path("Solution.csv")).count('\n'), 26);
    }

    static void spyDrawsRowOneAtTheTop() {
        const Scratch scratch;
        const std::string file = scratch.write(
            "a.mtx", "%%MatrixMarket matrix coordinate real general\n3001 6000 2\n1 6000 1\n3001 1 1e-30\n");
        QCOMPARE(runCli({"spy", file, "-o", scratch.path("a.png")}).exit, 0);
        const QImage image(QString::fromStdString(scratch.path("a.png")));
        QCOMPARE(image.size(), QSize(1024, 512));
        QCOMPARE_LE(image.pixelColor(1023, 0).red(), 255 - 48);
        QCOMPARE_LE(image.pixelColor(0, 511).red(), 255 - 48);
        QCOMPARE(image.pixelColor(0, 0), QColor(Qt::white));
    }
};

const bool added = addSuite<ExportTest>("ExportTest");

} // namespace
} // namespace nonzero::test

#include "export_test.moc"
