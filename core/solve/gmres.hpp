#pragma once

#include "core/solve/method.hpp"

// Restarted GMRES, preconditioned on the right, with modified Gram-Schmidt and Givens rotations.
// Saad and Schultz (1986); Saad, "Iterative Methods for Sparse Linear Systems", 2nd ed., sections 6.5
// and 9.3.2.

namespace nonzero::gmres {

template <class S>
struct Scalars {
    Dots<S> projection; ///< vᵢᴴw for the next vᵢ to be removed from w; after the last, ‖w‖²
    Index columns;      ///< basis vectors that d does not include yet
    Index solved;       ///< coefficients in y
};

/// Takes (a, b) to (c̄ a + s b, c b - s a).
template <class S>
struct Rotation {
    S c;
    double s;

    NZ_SHARED void apply(S& a, S& b) const {
        const S top = conjugate(c) * a + s * b;
        b = c * b - s * a;
        a = top;
    }
};

template <class S>
struct State {
    Scalars<S>* scalars;
    Monitor* monitor;
    Pointwise<S> m;
    S* d;
    S* w;
    S* z;
    S* basis;
    std::size_t stride; ///< from one basis vector to the next
    S* triangle;        ///< the rotated Hessenberg matrix, packed by columns
    Rotation<S>* rotations;
    S* g; ///< ‖r‖ e₁, rotated

    [[nodiscard]] NZ_SHARED S* v(Index j) const { return basis + stride * j; }
    [[nodiscard]] NZ_SHARED S* column(Index j) const { return triangle + j * (j + 1) / 2; }
};

/// Opens a cycle on the residual in w: g₀ = ‖w‖.
template <class S>
struct Open : State<S> {
    NZ_SHARED double operator()(Index i) const { return squaredMagnitude(this->w[i]); }
    NZ_SHARED void finish(double squaredNorm) const {
        *this->scalars = {{0, squaredNorm}, 0, 0};
        this->g[0] = std::sqrt(squaredNorm);
    }
};

/// vⱼ = w / ‖w‖, z = M⁻¹vⱼ. Reads w, M⁻¹; writes vⱼ, z.
template <class S>
struct Normalise : State<S> {
    Index j;
    double factor = 0;

    NZ_SHARED bool begin() {
        factor = 1 / std::sqrt(this->scalars->projection.squaredNorm);
        return this->monitor->running();
    }
    NZ_SHARED void operator()(Index i) const { this->z[i] = this->m(i, this->v(j)[i] = factor * this->w[i]); }
};

/// w -= hₖⱼ vₖ, fused with hₖ₊₁,ⱼ = vₖ₊₁ᴴw, or with ‖w‖ if k = j. Reads w, vₖ, vₖ₊₁; writes w.
template <class S>
struct Orthogonalise : State<S> {
    Index j;
    Index k;
    S h = 0;

    NZ_SHARED bool begin() {
        h = this->scalars->projection.dot;
        return this->monitor->running();
    }
    NZ_SHARED Dots<S> operator()(Index i) const {
        const S w = this->w[i] -= h * this->v(k)[i];
        return {k < j ? conjugate(this->v(k + 1)[i]) * w : S{0}, squaredMagnitude(w)};
    }
    NZ_SHARED void finish(const Dots<S>& sum) const {
        S* const column = this->column(j);
        column[k] = h;
        if (k > 0)
            this->rotations[k - 1].apply(column[k - 1], column[k]);
        this->scalars->projection = sum;
        if (k < j)
            return;
        const double below = std::sqrt(sum.squaredNorm);
        const double pivot = std::hypot(magnitude(column[j]), below);
        if (!this->monitor->requireUsable(pivot))
            return;
        this->rotations[j] = {column[j] / pivot, below / pivot};
        column[j] = pivot;
        this->g[j + 1] = 0;
        this->rotations[j].apply(this->g[j], this->g[j + 1]);
        this->scalars->columns = j + 1;
        this->monitor->note(magnitude(this->g[j + 1]));
    }
};

/// y = R⁻¹g, by one thread.
template <class S>
struct BackSubstitute : State<S> {
    S* y;

    NZ_SHARED void operator()(Index /*only*/) const {
        Scalars<S>& s = *this->scalars;
        for (Index j = 0; j < s.columns; ++j)
            y[j] = this->g[j];
        for (Index j = s.columns - 1; j >= 0; --j) {
            y[j] = y[j] / this->column(j)[j];
            for (Index k = 0; k < j; ++k)
                y[k] -= y[j] * this->column(j)[k];
        }
        s.solved = s.columns;
        s.columns = 0;
    }
};

template <class S>
struct Resume : State<S> {
    NZ_SHARED void operator()(Index /*only*/) const { this->scalars->columns = this->scalars->solved; }
};

/// z = M⁻¹V y
template <class S>
struct Combine : State<S> {
    const S* y;

    NZ_SHARED void operator()(Index i) const {
        S sum = 0;
        for (Index j = 0; j < this->scalars->solved; ++j)
            sum += y[j] * this->v(j)[i];
        this->z[i] = this->m(i, sum);
    }
};

/// d += z
template <class S>
struct Accumulate : State<S> {
    NZ_SHARED void operator()(Index i) const { this->d[i] += this->z[i]; }
};

template <class Backend, class S>
class Method final : public IterativeMethod {
public:
    Method(Problem<Backend, S> problem, Index restart)
        : problem_(problem), restart_(std::min(restart, problem.size())), scalars_(problem.backend, 1),
          w_(problem.newVector()), z_(problem.newVector()), basis_(problem.backend, stride() * restart_),
          triangle_(problem.backend, restart_ * (restart_ + 1) / 2), rotations_(problem.backend, restart_),
          g_(problem.backend, restart_ + 1), y_(problem.backend, restart_),
          state_{scalars_.data(),   problem.monitor, problem.m.pointwise(),
                 problem.d,         w_.data(),       z_.data(),
                 basis_.data(),     stride(),        triangle_.data(),
                 rotations_.data(), g_.data()} {}

    [[nodiscard]] Index period() const override { return restart_; }

    void start() override {
        problem_.run(Fill<S>{state_.d, 0});
        problem_.run(Copy<S>{state_.w, problem_.r});
        problem_.run(Open<S>{state_});
    }

    void step(Index j) override {
        problem_.run(Normalise<S>{state_, j});
        problem_.m.applyRest(state_.z);
        problem_.a.applyDot(state_.z, state_.w, state_.v(0), &state_.scalars->projection);
        for (Index k = 0; k <= j; ++k)
            problem_.run(Orthogonalise<S>{state_, j, k});
        if (j + 1 == restart_) {
            finish();
            problem_.a.residual(state_.d, problem_.r, state_.w);
            problem_.run(Open<S>{state_});
        }
    }

    void finish() override {
        problem_.backend.forEach(1, BackSubstitute<S>{state_, y_.data()});
        problem_.run(Combine<S>{state_, y_.data()});
        problem_.m.applyRest(state_.z);
        problem_.run(Accumulate<S>{state_});
    }

    void resume() override { problem_.backend.forEach(1, Resume<S>{state_}); }

private:
    /// Keeps every basis vector aligned.
    [[nodiscard]] std::size_t stride() const {
        return (static_cast<std::size_t>(problem_.size()) + 31) / 32 * 32;
    }

    Problem<Backend, S> problem_;
    Index restart_;
    Buffer<Scalars<S>> scalars_;
    Buffer<S> w_;
    Buffer<S> z_;
    Buffer<S> basis_;
    Buffer<S> triangle_;
    Buffer<Rotation<S>> rotations_;
    Buffer<S> g_;
    Buffer<S> y_;
    State<S> state_;
};

} // namespace nonzero::gmres
