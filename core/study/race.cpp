#include "core/study/race.hpp"

#include "core/base/stopwatch.hpp"
#include "core/solve/resident_system.hpp"

namespace nonzero {
namespace {

using Entry = std::pair<Method, Preconditioning>;

std::vector<Entry> entriesFor(const Facts& facts) {
    using enum Preconditioning;
    if (!facts.shape.square())
        return {{Method::lsmr, none}, {Method::direct, none}};
    std::vector<Entry> entries{{Method::jacobi, none}, {Method::gaussSeidel, none}, {Method::sor, none}};
    Method best = Method::bicgstab;
    if (facts.hermitian())
        best = facts.positiveDiagonal() || facts.negativeDiagonal() ? Method::cg : Method::minres;
    entries.emplace_back(best == Method::cg ? Method::steepest : Method::gmres, none);
    for (const Preconditioning kind : {none, jacobi, ilu, amg})
        entries.emplace_back(best, kind);
    return entries;
}

/// Residuals come in batches, whose steps are taken to have lasted equally long.
class Timekeeper final : public Canceller {
public:
    Timekeeper(const Progress& progress, Lap& lap, double limit)
        : Canceller(progress), lap_(lap), limit_(limit) {}

    void progressed(std::span<const double> residuals) override {
        const double from = lap_.seconds.empty() ? sinceStart_.seconds() : lap_.seconds.back();
        const double each = (sinceStart_.seconds() - from) / static_cast<double>(residuals.size());
        for (double time = from; const double residual : residuals) {
            lap_.residuals.push_back(residual);
            lap_.seconds.push_back(time += each);
        }
    }
    bool cancelled() override { return Canceller::cancelled() || sinceStart_.seconds() > limit_; }

private:
    Lap& lap_;
    double limit_;
    Stopwatch sinceStart_;
};

} // namespace

std::vector<Lap> raceMethods(Engine& engine, const SnapshotPointer& system, const SolveOptions& options,
                             Progress& progress, double secondsEach) {
    engine.update(system);
    const std::vector<Entry> entries = entriesFor(engine.resident().prepare(0));
    std::vector<Lap> laps;
    for (double done = 0; const auto& [method, kind] : entries) {
        progress.report("Comparing methods", done++ / static_cast<double>(entries.size()));
        SolveOptions own = options;
        own.method = method;
        own.preconditioning = kind;
        own.damping = 0;
        engine.forgetSolution();
        engine.resident().dropPreconditioner();
        Lap lap;
        Timekeeper timekeeper(progress, lap, secondsEach);
        lap.report = engine.solve(own, timekeeper);
        if (lap.report.status != Status::unsuitable)
            laps.push_back(std::move(lap));
    }
    engine.forgetSolution();
    progress.check();
    return laps;
}

} // namespace nonzero
