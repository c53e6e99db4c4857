#include "core/io/edit_line.hpp"
#include "core/io/edit_script.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"

namespace nonzero::test {
namespace {

EditScript scriptOf(const QByteArray& text) {
    return {Scratch().write("e.txt", text), {2, 2}};
}

class EditScriptTest : public QObject {
    Q_OBJECT

private slots:
    static void solveEndsAStage() {
        QCOMPARE(scriptOf("").stageCount(), 1U);
        QCOMPARE(scriptOf("set 1 1 2\nsolve\n# the end\n").stageCount(), 1U);
        QCOMPARE(scriptOf("solve\nset 1 1 2").stageCount(), 2U);
        QCOMPARE(scriptOf("solve\r\nSOLVE # again\r\n").stageCount(), 2U);
    }

    static void linesApplyInOrder() {
        const auto script =
            scriptOf("set 1 1 4.5 # row, column, value\nsolve\nscale 1:2 1:2 2\nadd 1 2 -0.25\n");
        const auto identity = systemOf(DenseMatrix::Identity(2, 2));
        QCOMPARE(toEigen(script.applyStage(0, *identity)), (DenseMatrix{{4.5, 0}, {0, 1}}));
        QCOMPARE(toEigen(script.applyAll(*identity)), (DenseMatrix{{9, -0.25}, {0, 2}}));
    }

    static void anEditIsWrittenAsItsLine() {
        QCOMPARE(formatEdit(Edit::ofCell(Verb::set, 4, 4, 4.5)), "set 5 5 4.5");
        QCOMPARE(formatEdit({Verb::scaleCouplings, {{9, 20}, {2, 3}}, 1.1}), "scale-couplings 10:20 3:3 1.1");
    }

    static void aSavedScriptMovesWithTheFilesBesideIt() {
        const Scratch scratch;
        std::filesystem::create_directory(scratch.path("old"));
        const Edit edit = Edit::ofText(Verb::rhs, scratch.write("old/ones", "7\n8\n"));
        saveScript(std::array{std::make_shared<const std::vector<Edit>>(1, edit)}, scratch.path("old/e"));
        std::filesystem::rename(scratch.path("old"), scratch.path("new"));
        const Snapshot system =
            EditScript(scratch.path("new/e"), {2, 2}).applyAll(*systemOf(DenseMatrix::Identity(2, 2)));
        QCOMPARE(toEigen(system.rightHandSide().values), (DenseMatrix{{7}, {8}}));
    }

    static void badLinesAreNamed() {
        VERIFY_CONTAINS(refusalOf([] { scriptOf("\nswap 1 1 2"); }), "e.txt:2: \"swap\" is none of set, add");
        VERIFY_CONTAINS(refusalOf([] { scriptOf("set 1 1"); }), "set ROWS COLUMNS VALUE");
        VERIFY_CONTAINS(refusalOf([] { scriptOf("set 0 1 1"); }), "indices start at 1");
        VERIFY_CONTAINS(refusalOf([] { scriptOf("set 2:1 1 1"); }), "runs backwards");
        VERIFY_CONTAINS(refusalOf([] { scriptOf("set 1:3 1 1"); }), "row 3 is outside 1:2");
        VERIFY_CONTAINS(refusalOf([] { scriptOf("set 1 1 inf"); }), "not a finite number");
        VERIFY_CONTAINS(
            refusalOf([] {
                std::ignore =
                    scriptOf("set 1 1 1e308\nadd 1 1 1e308").applyAll(*systemOf(DenseMatrix::Identity(2, 2)));
            }),
            "e.txt:2: entry (1, 1) would overflow");
    }

    static void theFirstLineThatFailsIsNamedWhereverItIs() {
        for (int before = 0; before < 12; ++before) {
            const EditScript script = scriptOf(QByteArray("set-b 1 2\n").repeated(before) + "stamp 1 1 1\n" +
                                               QByteArray("pin 2 1\nstamp 2 2 1\n").repeated(before % 4));
            VERIFY_CONTAINS(
                refusalOf([&] { std::ignore = script.applyAll(*systemOf(DenseMatrix::Identity(2, 2))); }),
                QString("e.txt:%1: a conductance").arg(before + 1));
        }
    }
};

const bool added = addSuite<EditScriptTest>("EditScriptTest");

} // namespace
} // namespace nonzero::test

#include "edit_script_test.moc"
