#pragma once

#include "core/engine/engine.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/suites.hpp"

namespace nonzero::test {

/// Runs each test of a derived suite on the CPU, the strict CPU and the GPU. Without a GPU those runs are
/// skipped, or fail if NONZERO_TEST_BACKEND is "gpu". That variable limits the runs to the backend that it
/// names.
class BackendSuite : public QObject {
    Q_OBJECT

protected:
    Engine& engine() { return *engine_; }

    /// Another of the same backend.
    static std::unique_ptr<Engine> newEngine(std::size_t budget = noBudget);

    /// What an engine that holds nothing takes of its budget.
    [[nodiscard]] std::size_t baseline() const { return baseline_; }

    /// Updates, and solves unobserved.
    Report solve(SnapshotPointer system, const SolveOptions& options = {});
    DenseVector x() { return toEigen(engine().solution()); }

private slots:
    static void initTestCase_data();
    void init();
    void cleanup() { engine_.reset(); }

private:
    std::unique_ptr<Engine> engine_;
    std::size_t baseline_ = 0;
};

QString statusOf(const Report& report);

} // namespace nonzero::test
