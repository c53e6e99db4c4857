#pragma once

#include "core/solve/method.hpp"

// The kernels of PageRank. With α the damping, v the jumps and D the outflows, the ranks are the fixed point
// of
//
//   G x = α (AᵀD⁻¹x + s / n) + (1 - α) v,   where s is the rank of the nodes without links.
//
// G shrinks distances in the 1-norm by α, so G x is within α / (1 - α) · ‖G x - x‖₁ of it. The device keeps
// z = D⁻¹x, which is what products read.

namespace nonzero::surfer {

struct Sums {
    double change = 0;
    double stranded = 0; ///< s

    NZ_SHARED friend Sums operator+(Sums a, Sums b) { return {a.change + b.change, a.stranded + b.stranded}; }
};

struct State {
    Index nodes;
    double damping;
    const double* outflows; ///< -1 for a node without links
    const double* jumps;    ///< null means 1 / n
    double* z;
    double* y; ///< Aᵀz
    double* stranded;
    Monitor* monitor;

    [[nodiscard]] NZ_SHARED double rank(Index i) const { return z[i] * std::fabs(outflows[i]); }

    /// Row i of G x, given s / n.
    [[nodiscard]] NZ_SHARED double next(Index i, double spread) const {
        return damping * (y[i] + spread) + (1 - damping) * (jumps != nullptr ? jumps[i] : 1.0 / nodes);
    }

    /// Of G x, given ‖G x - x‖₁. Scaling the ranks to sum to 1 can double it.
    [[nodiscard]] NZ_SHARED double errorAfter(double change) const {
        constexpr double rounding = 2e-16;
        return 2 * (damping * change + rounding) / (1 - damping);
    }

    /// Sets xᵢ, and returns its part of s.
    [[nodiscard]] NZ_SHARED double put(Index i, double x) const {
        z[i] = x / std::fabs(outflows[i]);
        return outflows[i] < 0 ? x : 0;
    }
};

/// z = D⁻¹x, with x = max(0, from + factor · d) or, for a Krylov vector, `from` as it is.
struct Place : State {
    const double* from;
    const double* d = nullptr;
    double factor = 0;

    NZ_SHARED double operator()(Index i) const {
        return put(i, d != nullptr ? std::fmax(0.0, from[i] + factor * d[i]) : from[i]);
    }
    NZ_SHARED void finish(double sum) const { *stranded = sum; }
};

/// to = x
struct Fetch : State {
    double* to;
    NZ_SHARED void operator()(Index i) const { to[i] = rank(i); }
};

/// x = G x, after the product. Reads y, z, D; writes z.
struct Step : State {
    double spread = 0;

    NZ_SHARED bool begin() {
        spread = *stranded / nodes;
        return monitor->running();
    }
    NZ_SHARED Sums operator()(Index i) const {
        const double x = next(i, spread);
        const double change = std::fabs(x - rank(i));
        return {change, put(i, x)};
    }

    NZ_SHARED void finish(Sums sums) const {
        *stranded = sums.stranded;
        monitor->note(errorAfter(sums.change));
    }
};

/// y = G x - x, after the product. Sums its magnitudes, and their squares.
struct Residual : State {
    NZ_SHARED Dots<double> operator()(Index i) const {
        const double r = y[i] = next(i, *stranded / nodes) - rank(i);
        return {std::fabs(r), r * r};
    }
};

struct Scale {
    double* values;
    double factor;
    NZ_SHARED void operator()(Index i) const { values[i] *= factor; }
};

/// y = x - α (y + s / n), after the product, and then an epilogue.
template <class Then>
struct Subtract : Then {
    State state;
    const double* x;

    NZ_SHARED auto operator()(Index i) const {
        const double y = state.y[i] = x[i] - state.damping * (state.y[i] + *state.stranded / state.nodes);
        return Then::operator()(i, y);
    }
};

/// Nodes get new outflows, and keep their ranks.
struct Reweigh {
    const Index* nodes;
    const double* from;
    double* outflows;
    double* z;

    NZ_SHARED void operator()(Index n) const {
        const Index i = nodes[n];
        z[i] = z[i] * std::fabs(outflows[i]) / std::fabs(from[n]);
        outflows[i] = from[n];
    }
};

/// Power iteration, which always converges, and gives the bound on the error.
template <class Backend>
class Power final : public IterativeMethod {
public:
    Power(Backend& backend, Operator<double>& links, State state)
        : backend_(backend), links_(links), state_(state) {}

    void start() override {}
    void step(Index /*phase*/) override {
        links_.applyAdjoint(state_.z, state_.y);
        backend_.reduce(state_.nodes, Step{state_});
    }

private:
    Backend& backend_;
    Operator<double>& links_;
    State state_;
};

/// I - α (AᵀD⁻¹ + s / n), for Krylov methods. It overwrites z.
template <class Backend>
class System final : public Operator<double> {
public:
    System(Backend& backend, Operator<double>& links, State state)
        : backend_(backend), links_(links), state_(state) {}

    [[nodiscard]] Shape shape() const override { return links_.shape(); }

    void applyThen(const double* x, double* y, const Epilogue<double>& epilogue) override {
        State state = state_;
        state.y = y;
        backend_.reduce(state.nodes, Place{state, x});
        links_.applyAdjoint(state.z, y);
        std::visit([&]<class Then>(
                       const Then& then) { launch(backend_, state.nodes, Subtract<Then>{then, state, x}); },
                   epilogue);
    }
    void applyAdjoint(const double* /*x*/, double* /*y*/) override {
        throw std::logic_error("no method needs this");
    }

private:
    Backend& backend_;
    Operator<double>& links_;
    State state_;
};

} // namespace nonzero::surfer
