#pragma once

#include "core/base/scalar.hpp"
#include "core/product/format.hpp"

#include <array>
#include <optional>

namespace nonzero {

enum class Method : std::uint8_t {
    automatic,
    cg,
    minres,
    bicgstab,
    gmres,
    lsmr,
    direct,
    jacobi,
    gaussSeidel,
    sor,
    steepest
};

inline constexpr auto methods = std::to_array<Choice<Method>>({
    {Method::automatic, "auto", "Automatic"},
    {Method::cg, "cg", "CG"},
    {Method::minres, "minres", "MINRES"},
    {Method::bicgstab, "bicgstab", "BiCGSTAB"},
    {Method::gmres, "gmres", "GMRES"},
    {Method::lsmr, "lsmr", "LSMR"},
    {Method::direct, "direct", "Direct"},
    {Method::jacobi, "jacobi", "Jacobi"}, // from here on, for teaching: `auto` takes none of them
    {Method::gaussSeidel, "gauss-seidel", "Gauss-Seidel"},
    {Method::sor, "sor", "SOR"},
    {Method::steepest, "steepest", "Steepest descent"},
});

/// Whether it is a splitting of A, which leaves no room for a preconditioner.
inline bool isSplitting(Method method) {
    return method >= Method::jacobi && method <= Method::sor;
}

/// `factors` is how a direct solve follows an edit, and `sweep` is SOR's. Nobody chooses those, so the table
/// leaves them out.
enum class Preconditioning : std::uint8_t { automatic, none, jacobi, ilu, amg, factors, sweep };

inline constexpr auto preconditionings = std::to_array<Choice<Preconditioning>>({
    {Preconditioning::automatic, "auto", "Automatic"},
    {Preconditioning::none, "none", "None"},
    {Preconditioning::jacobi, "jacobi", "Jacobi"},
    {Preconditioning::ilu, "ilu", "ILU(0)"},
    {Preconditioning::amg, "amg", "AMG"},
});

struct SolveOptions {
    static constexpr Index longestRestart = 10000;

    Method method = Method::automatic;
    Preconditioning preconditioning = Preconditioning::automatic;
    ProductFormat format = ProductFormat::automatic;
    double rtol = 1e-8;
    std::optional<Index> maxIterations =
        std::nullopt;   ///< over all methods tried; by default 10 n, and at least 1,000
    Index restart = 30; ///< of GMRES
    double damping = 0; ///< λ, for the x that minimises ‖b - A x‖² + λ²‖x‖²
    double omega = 1.5; ///< of SOR

    friend bool operator==(const SolveOptions&, const SolveOptions&) = default;
};

/// A value for rtol. Throws InputError unless it lies between 1e-100 and 1.
double parseTolerance(std::string_view text);

/// Throws InputError if it is negative.
double parseDamping(std::string_view text);

/// Throws InputError unless it lies between 0 and 2.
double parseOmega(std::string_view text);

/// An iterative method, with nothing left automatic.
struct Recipe {
    Method method;
    Preconditioning preconditioning;
    Index restart;
    double omega = 1;

    /// Whether the method needs a Hermitian matrix, and a definite preconditioner.
    [[nodiscard]] bool hermitian() const {
        return method == Method::cg || method == Method::minres || method == Method::steepest;
    }

    friend bool operator==(const Recipe&, const Recipe&) = default;
};

} // namespace nonzero
