#pragma once

#include "core/solve/method.hpp"

// z = M⁻¹r, d += α z, r -= α A z. With α = 1 this is Jacobi for M = diag(A), and SOR for M = diag(A) / ω plus
// the lower triangle. With α = zᴴr / zᴴA z it is steepest descent. Saad, "Iterative Methods for Sparse Linear
// Systems", 2nd ed., sections 4.1 and 5.3.1.

namespace nonzero::richardson {

template <class S>
struct Scalars {
    Dots<S> zq;
    double zr;
    double alpha; ///< of the last step; 0 before the first
};

template <class S>
struct State {
    Scalars<S>* scalars;
    Monitor* monitor;
    Pointwise<S> m;
    S* r;
    S* d;
    S* z;
    S* q; ///< A z
};

template <class S>
struct Start : State<S> {
    NZ_SHARED Index operator()(Index i) const {
        this->d[i] = 0;
        this->z[i] = this->m(i, this->r[i]);
        return 0;
    }
    NZ_SHARED void finish(Index /*nothing*/) const { *this->scalars = {}; }
};

template <class S>
struct Correlate : State<S> {
    NZ_SHARED double operator()(Index i) const { return realPart(conjugate(this->z[i]) * this->r[i]); }
    NZ_SHARED void finish(double sum) const { this->scalars->zr = sum; }
};

/// Reads z, q, d, r; writes d, r, z.
template <class S>
struct Advance : State<S> {
    bool steepest;
    double alpha = 1;

    NZ_SHARED bool begin() {
        if (steepest)
            alpha = this->scalars->zr / realPart(this->scalars->zq.dot);
        return this->monitor->running();
    }
    NZ_SHARED double operator()(Index i) const {
        this->d[i] += alpha * this->z[i];
        const S r = this->r[i] -= alpha * this->q[i];
        this->z[i] = this->m(i, r);
        return squaredMagnitude(r);
    }
    NZ_SHARED void finish(double square) const {
        constexpr double diverged = 1e40;
        this->monitor->note(std::sqrt(square));
        if (alpha * this->scalars->alpha < 0)
            this->monitor->stop = Stop::indefinite;
        else if (square > diverged)
            this->monitor->stop = Stop::diverged;
        this->scalars->alpha = alpha;
    }
};

template <class Backend, class S>
class Method final : public IterativeMethod {
public:
    Method(Problem<Backend, S> problem, bool steepest)
        : problem_(problem), steepest_(steepest), scalars_(problem.backend, 1), z_(problem.newVector()),
          q_(problem.newVector()),
          state_{scalars_.data(), problem.monitor, problem.m.pointwise(), problem.r, problem.d,
                 z_.data(),       q_.data()} {}

    void start() override { problem_.run(Start<S>{state_}); }

    void step(Index /*phase*/) override {
        problem_.m.applyRest(state_.z);
        if (steepest_)
            problem_.run(Correlate<S>{state_});
        problem_.a.applyDot(state_.z, state_.q, state_.z, &state_.scalars->zq);
        problem_.run(Advance<S>{state_, steepest_});
    }

private:
    Problem<Backend, S> problem_;
    bool steepest_;
    Buffer<Scalars<S>> scalars_;
    Buffer<S> z_;
    Buffer<S> q_;
    State<S> state_;
};

} // namespace nonzero::richardson
