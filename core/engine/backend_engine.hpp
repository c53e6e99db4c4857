#pragma once

#include "core/engine/kept_system.hpp"
#include "core/rank/ranker.hpp"
#include "core/solve/solve.hpp"

namespace nonzero {

/// The one implementation of Engine. Each backend instantiates it once.
template <class Backend>
class BackendEngine final : public Engine {
public:
    template <class... Arguments>
    explicit BackendEngine(Arguments... arguments) : backend_(arguments...) {}

    [[nodiscard]] Device& device() override { return backend_; }

    [[nodiscard]] Residency residency() const override {
        if (ranker_)
            return ranker_->residency();
        return std::visit(
            [](const auto& system) { return system ? system->matrix().residency() : Residency(); }, system_);
    }

    Ranking rank(SnapshotPointer graph, const RankOptions& options, SolveObserver& observer) override try {
        requireGraph(*graph);
        if (graph->formula())
            graph = std::make_shared<const Snapshot>(graph->stored());
        if (!ranker_ || !ranker_->graph().related(*graph)) {
            dropAll();
            ranker_ = std::make_unique<Ranker<Backend>>(backend_, graph);
        }
        return ranker_->rank(graph, options, observer);
    } catch (...) {
        ranker_.reset();
        throw;
    }

    Transfer update(SnapshotPointer next) override {
        try {
            return next->complex() ? follow<Complex>(std::move(next)) : follow<double>(std::move(next));
        } catch (...) {
            system_ = {};
            throw;
        }
    }

    Report solve(const SolveOptions& options, SolveObserver& observer) override {
        return withVectors([&](ResidentSystem& system) { return nonzero::solve(system, options, observer); });
    }
    Dense solution() override {
        return withVectors([](ResidentSystem& system) { return system.solution(); });
    }

    void forgetSolution() override {
        ranker_.reset();
        if (held() != nullptr)
            withSystem([](auto& system) { system.forgetSolution(); });
    }

    void setSolution(const Dense& x) override {
        withVectors([&](ResidentSystem& system) {
            requireVector(x.shape, system.snapshot()->shape().columns, "the starting vector");
            system.setSolution(x);
        });
    }

    Product multiply(const Dense& vectors, const ProductOptions& options) override {
        Product product = withSystem([&](auto& system) {
            const Shape shape = system.matrix().shape();
            if (vectors.shape.rows != (options.transpose ? shape.rows : shape.columns) ||
                (vectors.complex() && !system.snapshot().complex()))
                throw std::logic_error("the vectors do not fit the matrix");
            return system.multiply(vectors, options);
        });
        if (!product.y.finite())
            throw InputError(options.singlePrecision ? "the product overflows in single precision"
                                                     : "the product overflows");
        return product;
    }

    ProductTiming timeProduct() override {
        return withVectors([](auto& system) { return system.timeProduct(); });
    }

    Comparison compareKernels(const Announce& announce) override {
        if (ranker_)
            throw InputError(
                "the kernel lab times the products of a solve, so choose a method other than PageRank");
        return withSystem([&](auto& system) { return system.compareKernels(announce); });
    }

    ResidentSystem& resident() override {
        return withVectors([](ResidentSystem& system) -> ResidentSystem& { return system; });
    }

    AnyMatrix readBack() override {
        return withSystem([](auto& system) { return system.readBack(); });
    }

private:
    template <class S>
    using SystemPointer = std::unique_ptr<KeptSystem<Backend, S>>;

    template <class Use>
    decltype(auto) withSystem(Use use) {
        return std::visit(
            [&](auto& system) -> decltype(auto) {
                if (!system)
                    throw std::logic_error("the engine holds no system");
                return use(*system);
            },
            system_);
    }

    template <class Use>
    decltype(auto) withVectors(Use use) {
        return withSystem([&](auto& system) -> decltype(auto) { return system.withVectors(use); });
    }

    const Snapshot* held() {
        return std::visit([](auto& system) { return system ? &system->snapshot() : nullptr; }, system_);
    }

    void dropAll() {
        ranker_.reset();
        system_ = {};
        backend_.returnUnused();
    }

    template <class S>
    Transfer follow(SnapshotPointer next) {
        const bool related = held() != nullptr && held()->related(*next);
        if (related && std::holds_alternative<SystemPointer<S>>(system_))
            return std::get<SystemPointer<S>>(system_)->follow(std::move(next));

        const auto x = related ? std::optional(solution()) : std::nullopt; // across a change of scalar type
        const auto format =
            related ? withSystem([](auto& old) { return old.pinnedFormat(); }) : ProductFormat::automatic;
        dropAll();
        const Stopwatch loading;
        auto system = std::make_unique<KeptSystem<Backend, S>>(backend_, std::move(next), format);
        const std::size_t bytes = system->matrix().bytes();
        system_ = std::move(system);
        if (x)
            setSolution(*x);
        backend_.synchronize();
        return {Route::load, bytes, bytes, loading.seconds()};
    }

    Backend backend_;
    std::variant<SystemPointer<double>, SystemPointer<Complex>> system_;
    std::unique_ptr<Ranker<Backend>> ranker_;
};

} // namespace nonzero
