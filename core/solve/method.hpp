#pragma once

#include "core/solve/operator.hpp"
#include "core/solve/preconditioner.hpp"

namespace nonzero {

/// Why iterations ended. The driver sets the last two, and kernels the rest.
enum class Stop : std::uint8_t {
    running,
    converged,
    limit,
    breakdown,
    indefinite,
    inconsistent,
    diverged,
    stagnated,
    cancelled
};

/// Of a system and its residual.
struct Sizes {
    bool leastSquares = false; ///< whether a small ‖Aᴴr‖ is success too
    double damping = 0;        ///< λ
    double matrix = 0;         ///< √(‖A‖_F² + λ²)
    double strictness =
        1; ///< by how much a few heavy entries raise that, and so would loosen the test on ‖Aᴴr‖
    double relative = 0; ///< ‖r‖ / ‖b‖
    double norm = 0;     ///< ‖r‖ is norm · unit, which might overflow
    double unit = 1;

    template <class S>
    [[nodiscard]] NZ_SHARED S perResidual(S value) const {
        return value / unit / norm;
    }
};

/// Lives on the device, so that no iteration waits for the host. Once it has stopped, kernels skip their
/// work, so queueing too many steps is harmless.
struct Monitor {
    static constexpr Index historySize = 256;

    double target;
    Index limit;
    Index iterations;
    Stop stop;
    double history[historySize]; // NOLINT(modernize-avoid-c-arrays): std::array is not device code

    [[nodiscard]] NZ_SHARED bool running() const { return stop == Stop::running; }

    /// Ends an iteration that left a residual of this norm.
    NZ_SHARED void note(double norm) {
        if (!isFinite(norm)) {
            stop = Stop::breakdown;
            return;
        }
        history[iterations++ % historySize] = norm;
        if (norm <= target)
            stop = Stop::converged;
        else if (iterations >= limit)
            stop = Stop::limit;
    }

    /// Stops if a recurrence is about to use this coefficient, and cannot.
    template <class S>
    NZ_SHARED bool requireUsable(S coefficient) {
        if (running() && (!isFinite(coefficient) || magnitude(coefficient) == 0))
            stop = Stop::breakdown;
        return running();
    }
};

/// Methods solve A d = r for a correction d, from d = 0, where ‖r‖ = 1. They may overwrite r.
template <class Backend, class S>
struct Problem {
    Backend& backend;
    Operator<S>& a;
    Preconditioner<S>& m;
    S* r;
    S* d;
    Monitor* monitor;

    [[nodiscard]] Index size() const { return a.shape().rows; }
    [[nodiscard]] Buffer<S> newVector() const { return {backend, static_cast<std::size_t>(size())}; }

    template <class Kernel>
    void run(const Kernel& kernel) const {
        launch(backend, size(), kernel);
    }
};

/// An iterative method. Its calls only queue work.
class IterativeMethod {
public:
    IterativeMethod() = default;
    IterativeMethod(const IterativeMethod&) = delete;
    IterativeMethod& operator=(const IterativeMethod&) = delete;
    virtual ~IterativeMethod() = default;

    /// Steps that are this far apart queue the very same work.
    [[nodiscard]] virtual Index period() const { return 1; }

    virtual void start() = 0;

    /// `phase` counts the steps since start(), modulo period().
    virtual void step(Index phase) = 0;

    /// Brings d up to date.
    virtual void finish() {}

    /// Lets steps go on after finish(), once d is again what it was before.
    virtual void resume() {}
};

} // namespace nonzero
