#pragma once

#include "core/analysis/facts.hpp"
#include "core/solve/driver.hpp"
#include "core/solve/experience.hpp"

namespace nonzero {

/// Norms of r = b - A x, in double precision, from the matrix as it is now. Any may be NaN.
struct Residual {
    double relative = 0;            ///< ‖r‖ / ‖b‖
    double scaled = 0;              ///< ‖D r‖ / ‖D b‖, where Dᵢᵢ = 1 / maxⱼ|aᵢⱼ|
    double scaledBound = 0;         ///< what `scaled` would be if all of r lay in the weakest row
    double normal = HUGE_VAL;       ///< ‖Aᴴr‖ / (‖A‖_F ‖r‖), for a rectangular or damped system
    double strictNormal = HUGE_VAL; ///< the same, where a few heavy entries do not count in ‖A‖_F
};

/// A, b and x on a device, as the solving logic sees them: whatever the backend and the scalar type.
/// x improves by corrections, x + ‖r‖·d where A d = r / ‖r‖, and each is measured before it is accepted.
class ResidentSystem {
public:
    ResidentSystem() = default;
    ResidentSystem(const ResidentSystem&) = delete;
    ResidentSystem& operator=(const ResidentSystem&) = delete;
    virtual ~ResidentSystem() = default;

    [[nodiscard]] virtual SnapshotPointer snapshot() const = 0;

    /// Brings all that is derived from A and b up to date. It comes first in every solve.
    virtual Facts prepare(double damping) = 0;

    /// At the last measure().
    [[nodiscard]] virtual Sizes sizes() const = 0;

    /// Settles the format for a solve. The products of the last solve, if any, count for more than the
    /// estimate.
    virtual void prepareProducts(ProductFormat format, double expectedProducts) = 0;

    /// Ends a solve, and notes its format in the report.
    virtual void countProducts(double products, Report& report) = 0;

    struct SetUp {
        Driver& driver;
        bool built; ///< whether the preconditioner was built just now
        bool exact; ///< or is as good as if it were
    };

    /// The driver and the preconditioner are kept until others are asked for. Throws Unsuitable.
    virtual SetUp setUp(const Recipe& recipe, const Checkpoint& checkpoint) = 0;
    virtual void dropPreconditioner() = 0;

    Experience& experience() { return experience_; }

    virtual Dense solution() = 0;
    virtual void setSolution(const Dense& x) = 0;

    /// x = 0
    virtual void forgetSolution() = 0;

    /// Of x. It leaves r / ‖r‖ where methods expect it.
    virtual Residual measure() = 0;

    /// The same for the corrected x.
    virtual Residual measureCorrected() = 0;
    virtual void acceptCorrected() = 0;

    /// Before x moves to a new system's solution: whether earlier solutions gave a correction.
    virtual bool extrapolate() = 0;

    /// ‖r‖ / ‖ |A| |x| + |b| ‖, right after measure().
    virtual double backwardError() = 0;

    /// For corrections that are computed on the host: r / ‖r‖, and d.
    virtual Dense unitResidual() = 0;
    virtual void setCorrection(const Dense& d) = 0;
    virtual Dense correction() = 0;

    /// M⁻¹ v, after setUp().
    virtual Dense preconditioned(const Dense& vector) = 0;

private:
    Experience experience_;
};

} // namespace nonzero
