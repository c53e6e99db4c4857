#include "core/analysis/fields.hpp"
#include "core/io/edit_line.hpp"
#include "core/io/edit_script.hpp"
#include "tests/support/backend_suite.hpp"

#include <malloc.h>

#include <format>

namespace nonzero::test {
namespace {

SnapshotPointer after(const SnapshotPointer& system, const std::string& line) {
    return shared(applyStep(*system, std::array{parseEdit(line)}));
}

std::int64_t heapBytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

class EnduranceTest : public BackendSuite {
    Q_OBJECT

private slots:
    static void anyAllocationMayFail_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<SolveOptions>("options");
        QTest::newRow("amg") << "poisson2d,24"
                             << SolveOptions{.preconditioning = Preconditioning::amg,
                                             .format = ProductFormat::stencil};
        QTest::newRow("ilu") << "convection2d,8"
                             << SolveOptions{.method = Method::gmres,
                                             .preconditioning = Preconditioning::ilu};
        QTest::newRow("lsmr") << "arrow,30"
                              << SolveOptions{.method = Method::lsmr, .format = ProductFormat::sliced};
        QTest::newRow("direct") << "saddle2d,4" << SolveOptions{.method = Method::direct};
    }
    /// Each in turn. The engine then does without, or says so, and in either case serves the next request.
    void anyAllocationMayFail() {
        QFETCH(const QString, source);
        QFETCH(const SolveOptions, options);
        std::int64_t allowed = 0;
        for (bool refused = true; refused; ++allowed) {
            std::vector systems{gallery(qPrintable(source))};
            for (const char* line : {"scale-diagonal 2:9 2:9 1.5", "stamp 1 20 0.5"})
                systems.push_back(after(systems.back(), line));
            engine().device().refuseAfter(allowed);
            for (const SnapshotPointer& system : systems) {
                Report report;
                try {
                    report = solve(system, options);
                } catch (const std::runtime_error& error) {
                    QVERIFY2(
                        QString(error.what()).contains(QRegularExpression("is out of memory|does not fit")),
                        error.what());
                }
                if (!report.succeeded()) {
                    engine().forgetSolution();
                    report = solve(system, options);
                }
                QVERIFY2(report.succeeded(),
                         qPrintable(QString("allocation %1: %2").arg(allowed).arg(statusOf(report))));
                QCOMPARE_LT(toEigen(residualsOf(*system, engine().solution())).norm(), 1e-6);
            }
            refused = engine().device().refuseAfter(-1) < 0;
        }
        qInfo("%d allocations", static_cast<int>(allowed));
        QCOMPARE_GT(allowed, 5);
    }

    void roundsOfEditingAndSolvingLeaveMemoryFlat() {
        const int rounds = engine().device().describe().gpu ? 10'000 : 200;
        const SnapshotPointer opened = gallery(rounds > 200 ? "poisson2d,64" : "poisson2d,24");
        std::array<std::size_t, 2> device{};
        std::array<std::int64_t, 2> host{};
        SnapshotPointer system = opened;
        for (int round = 0; round < rounds; ++round) {
            const int row = 1 + round * 37 % 500;
            const std::array lines{std::format("scale-couplings {0}:{1} {0}:{1} 1.3", row, row + 30),
                                   std::format("stamp {} 555 2", row), std::format("add {0} {0} 1", row),
                                   std::format("set-b {} 3", row)};
            system = round % 10 == 0 ? opened : after(system, lines[round % lines.size()]);
            QCOMPARE(statusOf(solve(system, {.preconditioning = Preconditioning::amg})), "solved");
            const int half = 2 * round / rounds;
            device[half] = std::max(device[half], engine().device().bytesInUse());
            host[half] = std::max(host[half], heapBytes());
        }
        qInfo("the most in each half: device %zu and %zu B, heap %td and %td B", device[0], device[1],
              host[0], host[1]);
        QCOMPARE_LE(device[1], device[0] + device[0] / 10);
        QCOMPARE_LE(host[1], host[0] + (256 << 10));
    }
};

const bool added = addSuite<EnduranceTest>("EnduranceTest");

} // namespace
} // namespace nonzero::test

#include "endurance_test.moc"
