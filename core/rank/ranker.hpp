#pragma once

#include "core/rank/ranking.hpp"
#include "core/rank/surfer.hpp"
#include "core/solve/bicgstab.hpp"
#include "core/solve/driver.hpp"
#include "core/stream/streamed_products.hpp"

namespace nonzero {

/// PageRank of a graph that may be edited between calls, each of which starts from the last ranks. It needs
/// three vectors on the device, and streams the links if they do not fit beside those.
template <class Backend>
class Ranker {
public:
    Ranker(Backend& backend, SnapshotPointer graph)
        : backend_(backend), graph_(std::move(graph)), n_(graph_->shape().rows),
          outflows_(filled(backend, n_, 1.0)), z_(filled(backend, n_, 1.0 / n_)), y_(backend, n_),
          stranded_(backend, 1), monitor_(backend, 1), links_(backend, matrixOf<double>(*graph_)) {}

    [[nodiscard]] const Snapshot& graph() const { return *graph_; }
    [[nodiscard]] Residency residency() const { return links_.residency(); }

    /// `next` is related to graph().
    Ranking rank(SnapshotPointer next, const RankOptions& options, SolveObserver& observer) {
        Ranking ranking{follow(std::move(next)), {}, {}};
        Report& report = ranking.report;
        report.format = ProductFormat::panels;
        const Stopwatch settingUp;
        backend_.interruptibly(
            [&] {
                if (observer.cancelled())
                    throw Cancelled();
            },
            [&] { links_.products(true).prepare(ProductFormat::automatic, 0, 1); });
        const surfer::State state{n_,        options.damping, outflows_.data(), jumps_.data(),
                                  z_.data(), y_.data(),       stranded_.data(), monitor_.data()};
        backend_.forEach(n_, surfer::Fetch{state, y_.data()});
        backend_.reduce(n_, surfer::Place{state, y_.data()});
        const std::unique_ptr<Krylov> krylov = krylovIfRoom(state);
        backend_.synchronize();
        report.setupSeconds = settingUp.seconds();

        const Stopwatch iterating;
        Turn turn{state, options.tolerance, observer, report};
        observer.began(report.approach = "Power iteration");
        constexpr double fastEnough = 0.45; // Krylov steps cost more, and do little better than this
        double before = HUGE_VAL;
        for (power(turn, 1); turn.stop == Stop::limit && report.relativeResidual < fastEnough * before;
             power(turn, 1))
            before = report.relativeResidual;
        if (krylov && turn.stop == Stop::limit)
            accelerate(turn, *krylov);
        if (turn.stop == Stop::limit)
            power(turn, std::numeric_limits<Index>::max() / 2);
        report.status = turn.stop == Stop::converged ? Status::solved : Status::precisionLimit;
        if (turn.stop == Stop::cancelled)
            report.status = Status::cancelled;
        backend_.forEach(n_, surfer::Fetch{state, y_.data()});
        report.solveSeconds = iterating.seconds();
        Array<double> ranks = downloaded(backend_, y_);
        normalise(ranks);
        ranking.ranks = Dense::column(std::move(ranks));
        return ranking;
    }

private:
    struct Turn {
        surfer::State state;
        double tolerance;
        SolveObserver& observer;
        Report& report;
        Stop stop = Stop::limit;
    };

    struct Krylov {
        Buffer<double> x;
        Buffer<double> d;
        surfer::System<Backend> system;
        Preconditioner<double> none;
        Driver driver;

        Krylov(Backend& backend, Operator<double>& links, const surfer::State& state)
            : x(backend, state.nodes), d(backend, state.nodes), system(backend, links, state),
              driver(backend, state.monitor,
                     std::make_unique<bicgstab::Method<Backend, double>>(
                         Problem<Backend, double>{backend, system, none, state.y, d.data(), state.monitor}),
                     Steps::waiting) {}
    };

    /// BiCGSTAB needs fewer products, but seven more vectors, which are not worth evicting a panel.
    std::unique_ptr<Krylov> krylovIfRoom(const surfer::State& state) try {
        return backend_.bytesLeft() / 8 < z_.bytes() ? nullptr
                                                     : std::make_unique<Krylov>(backend_, links_, state);
    } catch (const OutOfDeviceMemory&) {
        return nullptr;
    }

    Transfer follow(SnapshotPointer next) {
        const Stopwatch sending;
        Transfer transfer = links_.follow(*next);
        const auto cells = std::exchange(fresh_, false)
                               ? std::nullopt
                               : changedCells(matrixOf<double>(*graph_), matrixOf<double>(*next), n_ / 8 + 1);
        Array<Index> nodes(cells ? cells->size() : n_);
        std::iota(nodes.begin(), nodes.end(), 0);
        if (cells) {
            std::ranges::transform(*cells, nodes.begin(), &ChangedCell<double>::row);
            std::ranges::sort(nodes);
            nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
        }
        inPieces(nodes.size(), sizeof(double) + sizeof(Index), [&](std::size_t first, std::size_t count) {
            const auto outflows = outflowsOf(*next, std::span(nodes).subspan(first, count));
            auto* const staged =
                reinterpret_cast<double*>(backend_.stage(count * (sizeof(double) + sizeof(Index))));
            auto* const stagedNodes = reinterpret_cast<Index*>(std::ranges::copy(outflows, staged).out);
            std::copy_n(&nodes[first], count, stagedNodes);
            backend_.forEach(static_cast<Index>(count),
                             surfer::Reweigh{stagedNodes, staged, outflows_.data(), z_.data()});
        });
        if (const auto b = personalisationOf(*next); b != std::exchange(b_, b)) {
            jumps_ = {};
            if (b)
                jumps_ = uploaded(backend_, jumpsOf(b).data(), n_);
        }
        if (!cells && transfer.route == Route::nothing)
            transfer = {Route::load, links_.bytes(), links_.bytes(), sending.seconds()};
        graph_ = std::move(next);
        return transfer;
    }

    /// The bound shrinks by the damping or more at each step, until rounding stops it.
    void power(Turn& turn, Index limit) {
        const auto patience = static_cast<Index>(10 + 2 / (1 - turn.state.damping));
        Driver driver(backend_, monitor_.data(),
                      std::make_unique<surfer::Power<Backend>>(backend_, links_, turn.state), Steps::waiting);
        Goal goal{turn.tolerance, limit, patience, 1};
        goal.first = turn.report.iterations > 0 ? turn.report.relativeResidual : 1.0;
        const Run run = driver.run(goal, turn.observer);
        turn.stop = run.stop;
        turn.report.iterations += run.iterations;
        turn.report.relativeResidual = run.residual;
    }

    /// BiCGSTAB may fail, so a step of power iteration judges each of its corrections.
    void accelerate(Turn& turn, Krylov& krylov) {
        Report& report = turn.report;
        const surfer::State& state = turn.state;
        turn.observer.began(report.approach = "BiCGSTAB and power iteration");
        const auto patience = static_cast<Index>(std::min(2 + 0.5 / (1 - state.damping), 200.0));
        for (double before = HUGE_VAL; turn.stop == Stop::limit && report.relativeResidual < before / 4;) {
            before = report.relativeResidual;
            backend_.forEach(n_, surfer::Fetch{state, krylov.x.data()});
            links_.applyAdjoint(state.z, state.y);
            const auto [change, square] = sumOnHost(backend_, n_, surfer::Residual{state});
            const double error = state.errorAfter(change);
            backend_.forEach(n_, surfer::Scale{state.y, 1 / std::sqrt(square)});
            const Run run = krylov.driver.run(
                {std::min(0.9 * turn.tolerance / error, 0.2), 100 * patience, patience, error},
                turn.observer);
            report.iterations += 1 + 2 * run.iterations;
            backend_.reduce(n_, surfer::Place{state, krylov.x.data(), krylov.d.data(), std::sqrt(square)});
            power(turn, 1);
            if (turn.stop == Stop::breakdown || report.relativeResidual > before) {
                backend_.reduce(n_, surfer::Place{state, krylov.x.data()});
                report.relativeResidual = before;
                turn.stop = Stop::limit;
            }
            if (run.stop == Stop::cancelled && turn.stop == Stop::limit)
                turn.stop = Stop::cancelled;
        }
    }

    Backend& backend_;
    SnapshotPointer graph_;
    Index n_;
    bool fresh_ = true;
    PagedVector b_;
    Buffer<double> outflows_;
    Buffer<double> jumps_;
    Buffer<double> z_;
    Buffer<double> y_;
    Buffer<double> stranded_;
    Buffer<Monitor> monitor_;
    StreamedMatrix<Backend, double> links_;
};

} // namespace nonzero
