#include "core/study/watch.hpp"

#include "core/analysis/fields.hpp"
#include "core/analysis/lanczos.hpp"
#include "core/base/stopwatch.hpp"
#include "core/cpu/cpu_engine.hpp"
#include "core/solve/resident_system.hpp"
#include "core/solve/strategy.hpp"
#include "core/study/ritz.hpp"

namespace nonzero {
namespace {

Recipe recipeFor(const Snapshot& system, Facts facts, const SolveOptions& options) {
    facts.resident =
        facts.resident && facts.shape.square() && options.damping == 0; // so that LSMR comes before QR
    const std::vector<Recipe> candidates = candidatesFor(system, facts, options);
    if (candidates.empty())
        throw InputError("a direct solve takes no steps, so choose an iterative method");
    if (const std::string objection = objectionTo(candidates[0], facts, options); !objection.empty())
        throw InputError(objection);
    return candidates[0];
}

const char* endingOf(Stop stop) {
    switch (stop) {
    case Stop::running:
        return "";
    case Stop::converged:
        return "converged";
    case Stop::indefinite:
        return "the matrix is not definite";
    case Stop::diverged:
        return "diverged";
    case Stop::limit:
        return "reached the limit";
    default:
        return "broke down";
    }
}

std::optional<double> conditionOf(double low, double high) {
    return low * high > 0 ? std::optional(std::max(high / low, low / high)) : std::nullopt;
}

/// Also gives up after a time.
class Impatient final : public Canceller {
public:
    Impatient(const Progress& progress, double seconds) : Canceller(progress), seconds_(seconds) {}
    bool cancelled() override { return Canceller::cancelled() || stopwatch_.seconds() > seconds_; }

private:
    Stopwatch stopwatch_;
    double seconds_;
};

template <class S>
class WatchOf final : public Watch {
public:
    WatchOf(SnapshotPointer snapshot, const SolveOptions& options, Progress& progress)
        : snapshot_(std::move(snapshot)), engine_(makeCpuEngine()), rtol_(options.rtol) {
        engine_->update(snapshot_);
        ResidentSystem& system = engine_->resident();
        const Facts facts = system.prepare(options.damping);
        recipe_ = recipeFor(*snapshot_, facts, options);
        findSolution(options, progress);
        system.forgetSolution();
        system.dropPreconditioner();
        system.measure();
        driver_ = &system.setUp(recipe_, [&] { progress.check(); }).driver;
        stage_.approach = describeRecipe(recipe_);
        stage_.preconditioned = recipe_.preconditioning != Preconditioning::none;
        stage_.energyNorm = recipe_.method == Method::cg || recipe_.method == Method::steepest;
        if (facts.shape.square() && facts.shape.rows <= Stage::largestSpectrum)
            findSpectra(facts, progress);
        if (recipe_.method == Method::cg)
            findCondition(facts, progress);

        look(Array<S>(facts.shape.columns, S{0}));
        if (bNorm_ == 0)
            now_.ending = "b is zero";
        else if (recipe_.method < Method::lsmr)
            ritz_.emplace(
                *snapshot_, [this](const Array<S>& v) { return preconditioned(v); }, recipe_.hermitian(),
                host::valuesOf<S>(system.unitResidual()));
        driver_->start({options.rtol, options.maxIterations.value_or(100'000), 0, 1});
    }

    [[nodiscard]] const Stage& stage() const override { return stage_; }
    [[nodiscard]] const Moment& now() const override { return now_; }

    void step() override {
        if (!now_.ending.empty())
            return;
        ResidentSystem& system = engine_->resident();
        Dense kept;
        Array<S> x;
        const Run run = driver_->step([&] { kept = system.correction(); },
                                      [&] {
                                          x = host::valuesOf<S>(system.correction());
                                          system.setCorrection(kept);
                                      });
        now_.ending = endingOf(run.stop);
        host::scale(x, bNorm_);
        if (run.iterations == now_.iteration || !isFinite(host::norm(x)))
            return;
        now_.iteration = run.iterations;
        now_.recurrence = run.residual;
        look(std::move(x));
        for (int product = recipe_.method == Method::bicgstab ? 2 : 1; ritz_ && product > 0; --product)
            now_.ritzValues = ritz_->advance();
        if (run.stop == Stop::converged && recipe_.method != Method::lsmr && now_.residual > 2 * rtol_)
            now_.ending = "converged in the recurrence alone";
    }

private:
    [[nodiscard]] Array<S> preconditioned(const Array<S>& v) const {
        return host::valuesOf<S>(engine_->resident().preconditioned(Dense::column(v)));
    }

    /// A singular system has many, and the method need not head for the one that is found. The
    /// solution serves only to show the error, so it is not worth a factorisation of hours.
    void findSolution(const SolveOptions& options, Progress& progress) {
        progress.report("Finding the solution", 0);
        Impatient canceller(progress, 5 + 2e-6 * static_cast<double>(snapshot_->entries()));
        const Report report = engine_->solve({.rtol = 1e-13, .damping = options.damping}, canceller);
        progress.check();
        if (!report.oneOfMany && (report.succeeded() || report.relativeResidual < 1e-9))
            stage_.solution = std::make_shared<const Dense>(engine_->solution());
    }

    void findSpectra(const Facts& facts, Progress& progress) {
        const Index n = facts.shape.rows;
        std::vector<Complex> plain;
        std::vector<Complex> mixed;
        for (Index j = 0; j < n; ++j) {
            Array<S> unit(n, S{0});
            unit[j] = 1;
            const Array<S> column = host::product(*snapshot_, unit);
            plain.insert(plain.end(), column.begin(), column.end());
            std::ranges::copy(preconditioned(column), std::back_inserter(mixed));
        }
        for (Index i = 0; i < n; ++i) {
            Disc& disc = stage_.discs.emplace_back(plain[i * n + i], 0);
            for (Index j = 0; j < n; ++j)
                disc.radius += j != i ? magnitude(plain[j * n + i]) : 0;
        }
        progress.report("Finding the spectrum", 0.3);
        stage_.eigenvalues = eigenvaluesOf(plain, n, facts.hermitian());
        progress.report("Finding the spectrum", 0.6);
        if (stage_.preconditioned)
            stage_.preconditionedEigenvalues =
                eigenvaluesOf(mixed, n, stage_.energyNorm && facts.positiveDiagonal());
    }

    /// Lanczos' method costs some solves, so a large matrix goes without.
    void findCondition(const Facts& facts, Progress& progress) {
        const auto& spectrum = stage_.preconditioned ? stage_.preconditionedEigenvalues : stage_.eigenvalues;
        if (!spectrum.empty()) {
            stage_.condition = conditionOf(spectrum.front().re, spectrum.back().re);
        } else if (snapshot_->entries() <= 1'000'000) {
            const auto positive = [&](const Array<S>& v) {
                Array<S> image = preconditioned(v);
                host::scale(image, stage_.preconditioned && facts.negativeDiagonal() ? -1 : 1);
                return image;
            };
            const host::Extremes ends =
                host::extremesOf<S>([&](const Array<S>& v) { return host::product(*snapshot_, v); },
                                    facts.shape.rows, true, progress, positive);
            stage_.condition = ends.settled ? conditionOf(ends.low, ends.high) : std::nullopt;
        }
    }

    void look(Array<S> x) {
        now_.x = std::make_shared<const Dense>(Dense::column(x));
        now_.r = std::make_shared<const Dense>(residualsOf(*snapshot_, *now_.x));
        const double residual = host::norm(std::get<Array<S>>(now_.r->values));
        if (now_.iteration == 0)
            bNorm_ = residual;
        now_.residual = bNorm_ > 0 ? residual / bNorm_ : 0;
        if (!stage_.solution)
            return;
        host::combine(-1, x, S{1}, std::get<Array<S>>(stage_.solution->values));
        const double error = stage_.energyNorm
                                 ? std::sqrt(magnitude(host::dot(x, host::product(*snapshot_, x))))
                                 : host::norm(x);
        if (now_.iteration == 0)
            firstError_ = error;
        now_.error = firstError_ > 0 ? error / firstError_ : 0;
        now_.e = std::make_shared<const Dense>(Dense::column(std::move(x)));
    }

    SnapshotPointer snapshot_;
    std::unique_ptr<Engine> engine_;
    double rtol_;
    Recipe recipe_{};
    Driver* driver_ = nullptr;
    std::optional<RitzValues<S>> ritz_;
    Stage stage_;
    Moment now_;
    double bNorm_ = 0;
    double firstError_ = 0;
};

} // namespace

double Moment::boundOfCg(double condition, Index steps) {
    return 2 * std::pow((std::sqrt(condition) - 1) / (std::sqrt(condition) + 1), steps);
}

std::unique_ptr<Watch> Watch::of(SnapshotPointer system, const SolveOptions& options,
                                 Progress& progress) try {
    if (system->complex())
        return std::make_unique<WatchOf<Complex>>(std::move(system), options, progress);
    return std::make_unique<WatchOf<double>>(std::move(system), options, progress);
} catch (const Unsuitable& reason) {
    throw InputError(std::string("the preconditioner does not suit this matrix: ") + reason.what());
}

} // namespace nonzero
