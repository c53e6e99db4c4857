#include "core/io/workspace.hpp"
#include "core/matrix/comparing.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suites.hpp"

namespace nonzero::test {
namespace {

/// As the window saved it. It must open, checksums and all, in every later release.
QByteArray versionOne() {
    return QByteArray(
               "{'format': 'nonzero-workspace', 'version': 1, 'source': {'path': 'gallery:poisson2d,12', "
               "'checksum': '86a84cbec907fc2e'}, 'steps': [['pin 49 0'], ['formula 49:96 49:96 a * 1.5 "
               "mirrored']], 'result': 'be025b6f81ccb7d7', 'solver': {'method': 'auto', 'precond': 'auto', "
               "'format': 'auto', 'rtol': 1e-08, 'max-iterations': null, 'restart': 30, 'damping': 0.0}, "
               "'view': {'colour': 'sign', 'columns': '49:96', 'keep-symmetric': 'yes', 'order': 'natural', "
               "'rows': '49:96', 'solution': 'x;Image;12 × 12;1', 'visible-columns': '1:144', "
               "'visible-rows': '1:144', 'where': ''}}")
        .replace('\'', '"');
}

class WorkspaceTest : public QObject {
    Q_OBJECT

private slots:
    static void versionOneOpens() {
        const Scratch scratch;
        const std::string path = scratch.write("w", versionOne());
        QVERIFY(isWorkspace(path));
        const OpenedWorkspace opened = openWorkspace(path);
        QCOMPARE(opened.workspace.steps.size(), 2U);
        QVERIFY(opened.last().entry(48, 48) == Complex(6) && opened.last().entry(48, 49) == Complex(0));
        QVERIFY(opened.last().entry(50, 49) == Complex(-1.5));
        QCOMPARE(opened.workspace.view.at("rows"), "49:96");
    }

    static void versionOneKeepsItsSystemWhereALaterLineIgnoredAPin() {
        const Scratch scratch;
        const QByteArray text =
            versionOne()
                .replace("pin 49 0", "pin 49 2'], ['pin 49 3'], ['equilibrate', 'rhs random'], ['pin 49 5")
                .replace('\'', '"')
                .replace("formula 49:96 49:96 a * 1.5 mirrored", "pin 7 1")
                .replace("be025b6f81ccb7d7", "0980b769ba1b8e28");
        const OpenedWorkspace opened = openWorkspace(scratch.write("w", text));
        QCOMPARE(opened.workspace.steps.size(), 5U);
        saveWorkspace(opened.workspace, scratch.path("again"));
        VERIFY_CONTAINS(contentsOf(scratch.path("again")), R"("version": 2)");
        QCOMPARE(checksumOfSystem(openWorkspace(scratch.path("again")).last()), "0980b769ba1b8e28");
    }

    static void itMovesWithTheFilesThatItNames() {
        for (const bool generated : {false, true}) {
            const Scratch scratch;
            std::filesystem::create_directory(scratch.path("old"));
            const std::string file = scratch.write("old/a.txt", "1 1 1\n0 0 2\n");
            Workspace workspace;
            workspace.source = generated ? "gallery:poisson2d,1" : file;
            workspace.steps = {std::make_shared<const std::vector<Edit>>(
                1, Edit::ofText(Verb::rhs, scratch.write("old/b.txt", "7\n")))};
            saveWorkspace(workspace, scratch.path("old/w"));
            workspace.vectors = checksumOfVectors(openWorkspace(scratch.path("old/w")).last());
            saveWorkspace(workspace, scratch.path("old/w"));
            std::filesystem::rename(scratch.path("old"), scratch.path("new"));
            QVERIFY(openWorkspace(scratch.path("new/w")).last().rightHandSide().values[0] == Complex(7));
            std::ignore = scratch.write("new/b.txt", "8\n");
            VERIFY_CONTAINS(refusalOf([&] { openWorkspace(scratch.path("new/w")); }), "the file of b");
        }
    }

    static void aFaultyOneIsToldWhy() {
        const Scratch scratch;
        const auto refusal = [&](const QByteArray& text) {
            return refusalOf([&] { openWorkspace(scratch.write("w", text)); });
        };
        VERIFY_CONTAINS(refusal(versionOne().first(200)), "damaged");
        VERIFY_CONTAINS(refusal(versionOne().replace(": 1,", ": 3,")), "version 3");
        VERIFY_CONTAINS(refusal(versionOne().replace("2d,12", "2d,13")), "has changed");
        VERIFY_CONTAINS(refusal(versionOne().replace("pin 49", "pin 999")), "step 1: row 999");
        VERIFY_CONTAINS(refusal(versionOne().replace("gallery:", "/absent/")),
                        "/absent/poisson2d,12, is not there");
        VERIFY_CONTAINS(refusal(versionOne().replace("poisson2d", "nothing")), "source cannot be read");
    }
};

const bool added = addSuite<WorkspaceTest>("WorkspaceTest");

} // namespace
} // namespace nonzero::test

#include "workspace_test.moc"
