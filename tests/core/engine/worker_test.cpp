#include "core/cpu/cpu_engine.hpp"
#include "core/engine/worker.hpp"
#include "core/matrix/edit.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"

#include <semaphore>

namespace nonzero::test {
namespace {

/// A worker on the CPU, whose engine starts when the test lets it, and what the worker has said.
class Watched : public QObject {
public:
    std::binary_semaphore mayStart{0};
    std::vector<Answer> answers;
    QString failure;
    Worker worker;

    explicit Watched(std::size_t budget = noBudget)
        : worker(
              [this, budget](const DeviceOptions&) {
                  mayStart.acquire();
                  mayStart.release();
                  return StartedEngine{budget == noBudget ? makeCpuEngine() : makeStrictCpuEngine(budget),
                                       ""};
              },
              {[](const DeviceStatus&) {}, [](Transfer) {}, [](const ProductTiming&) {},
               [this](const Answer& answer) {
                   QMetaObject::invokeMethod(this, [this, answer] { answers.push_back(answer); });
               },
               [this](std::uint64_t, const std::string& message, bool) {
                   QMetaObject::invokeMethod(this, [this, message] { failure = message.c_str(); });
               }}) {}

    std::uint64_t submit(SnapshotPointer system, SolveOptions options = {}) {
        return worker.submit({std::move(system), options, {}});
    }
    [[nodiscard]] bool answered(std::uint64_t ticket) const {
        return !answers.empty() && answers.back().ticket == ticket;
    }
};

class WorkerTest : public QObject {
    Q_OBJECT

private slots:
    static void editsThatArriveWhileItIsBusyAreMerged() {
        Watched watched;
        auto system = gallery("poisson2d,10");
        std::uint64_t ticket = watched.submit(system);
        QTRY_COMPARE(watched.worker.progress().ticket, ticket);
        for (Index row = 0; row < 50; row += 10)
            ticket = watched.submit(system = shared(edited(*system, Edit::ofCell(Verb::add, row, row, 1))));
        watched.mayStart.release();
        QTRY_VERIFY(watched.answered(ticket));
        QCOMPARE(watched.answers.size(), 2U);
        const Answer& last = watched.answers.back();
        QCOMPARE(last.system->revision(), system->revision());
        QCOMPARE(last.transfer.bytes, 5U * 12);
        QCOMPARE(std::ssize(last.residuals), last.report.iterations + 1);
        QCOMPARE_LT(relativeError(toEigen(*system) * toEigen(*last.x), DenseVector::Ones(100)), 1e-8);
    }

    static void aLongSolveGivesWayToAnEdit() {
        Watched watched;
        watched.mayStart.release();
        const auto system = gallery("poisson2d,1200");
        watched.submit(system, {.preconditioning = Preconditioning::none});
        QTRY_VERIFY_WITH_TIMEOUT(!watched.worker.progress().residuals.empty(), 60'000);
        const auto ticket = watched.submit(
            shared(edited(*system, {Verb::scaleDiagonal, {{0, 1'440'000}, {0, 1'440'000}}, 100})));
        QTRY_VERIFY_WITH_TIMEOUT(watched.answered(ticket), 60'000);
        QVERIFY(watched.answers.back().report.succeeded());
        QCOMPARE(watched.answers[0].report.status, Status::cancelled);
    }

    static void aFactorisationCanBeCancelled() {
        Watched watched;
        watched.mayStart.release();
        SolveOptions options;
        options.method = Method::direct;
        const auto ticket = watched.submit(gallery("poisson3d,60"), options);
        QTRY_VERIFY(watched.worker.progress().activity.ends_with("(CHOLMOD)"));
        watched.worker.cancel();
        QTRY_VERIFY(watched.answered(ticket));
        QCOMPARE(watched.answers[0].report.status, Status::cancelled);
    }

    static void aDeviceFaultIsReportedAndTheNextRequestIsServed() {
        Watched watched(100'000);
        watched.mayStart.release();
        watched.submit(gallery("poisson2d,100"));
        QTRY_VERIFY(watched.failure.contains("out of memory"));
        const auto ticket = watched.submit(gallery("poisson2d,5"));
        QTRY_VERIFY(watched.answered(ticket));
        QVERIFY(watched.answers[0].report.succeeded());
    }
};

const bool added = addSuite<WorkerTest>("WorkerTest");

} // namespace
} // namespace nonzero::test

#include "worker_test.moc"
