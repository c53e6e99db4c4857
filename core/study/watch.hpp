#pragma once

#include "core/matrix/snapshot.hpp"
#include "core/solve/options.hpp"

namespace nonzero {

struct Disc {
    Complex centre;
    double radius;
};

/// What is known before the first step.
struct Stage {
    static constexpr Index largestSpectrum = 400;

    std::string approach; ///< "CG with Jacobi"
    bool preconditioned = false;
    bool energyNorm = false;               ///< errors are in √(eᴴA e), and else in the 2-norm
    std::shared_ptr<const Dense> solution; ///< null if none was found
    std::vector<Complex> eigenvalues;      ///< these three only for a small square matrix
    std::vector<Complex> preconditionedEigenvalues;
    std::vector<Disc> discs;         ///< Gershgorin's
    std::optional<double> condition; ///< of M⁻¹A, for CG; an estimate unless there are eigenvalues
};

/// Norms are relative to those at x = 0.
struct Moment {
    Index iteration = 0;
    double residual = 1;   ///< of b - A x
    double recurrence = 1; ///< as the method itself has it
    std::optional<double> error;
    std::shared_ptr<const Dense> x;
    std::shared_ptr<const Dense> r;
    std::shared_ptr<const Dense> e; ///< null without a solution
    std::vector<Complex> ritzValues;
    std::string ending; ///< why there is no next step; empty if there is

    /// 2 ((√κ - 1) / (√κ + 1))ᵏ, on CG's error after k steps.
    static double boundOfCg(double condition, Index steps);
};

/// One method on the CPU, from x = 0, a step at a time. It is the code that solves, under the same driver.
class Watch {
public:
    /// With `auto` it takes the first method that a solve would. Throws InputError, or Cancelled.
    static std::unique_ptr<Watch> of(SnapshotPointer system, const SolveOptions& options,
                                     Progress& progress = Progress::unwatched());

    Watch() = default;
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    virtual ~Watch() = default;

    [[nodiscard]] virtual const Stage& stage() const = 0;
    [[nodiscard]] virtual const Moment& now() const = 0;

    /// It does nothing after the ending.
    virtual void step() = 0;
};

} // namespace nonzero
