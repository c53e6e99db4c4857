#include "tests/support/backend_suite.hpp"

#include "core/cpu/cpu_engine.hpp"
#include "core/engine/devices.hpp"

namespace nonzero::test {

void BackendSuite::initTestCase_data() {
    QTest::addColumn<QString>("backend");
    const QString only = qEnvironmentVariable("NONZERO_TEST_BACKEND");
    for (const char* backend : {"cpu", "strict", "gpu"})
        if (only.isEmpty() || only == backend)
            QTest::newRow(backend) << backend;
}

std::unique_ptr<Engine> BackendSuite::newEngine(std::size_t budget) {
    QFETCH_GLOBAL(const QString, backend);
    if (backend == "gpu")
        return startEngine({DeviceChoice::gpu, budget}).engine;
    return backend == "strict" ? makeStrictCpuEngine(budget) : makeCpuEngine(budget);
}

void BackendSuite::init() {
    try {
        engine_ = newEngine();
        baseline_ = engine_->device().bytesInUse();
    } catch (const DeviceError& error) {
        QVERIFY2(qEnvironmentVariable("NONZERO_TEST_BACKEND") != "gpu", error.what());
        QSKIP(error.what());
    }
}

Report BackendSuite::solve(SnapshotPointer system, const SolveOptions& options) {
    engine().update(std::move(system));
    SolveObserver nobody;
    return engine().solve(options, nobody);
}

QString statusOf(const Report& report) {
    return rowOf(statuses, report.status).name;
}

} // namespace nonzero::test
