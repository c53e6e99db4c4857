#include "core/solve/strategy.hpp"

#include "core/solve/direct.hpp"

#include <format>

namespace nonzero {
namespace {

bool oneSignedDiagonal(const Facts& facts) {
    return facts.positiveDiagonal() || facts.negativeDiagonal();
}

/// Whether Jacobi would need hundreds of iterations, and the matrix is of the kind that multigrid is made
/// for, but for a few rows.
bool wantsMultigrid(const Facts& facts) {
    constexpr Index smallest = 3000;
    const RowSummary& rows = facts.rows;
    const Index n = facts.shape.rows;
    const bool diffusive =
        rows.likeSignedRows <= RowSummary::fewOf(n) || rows.asymmetricRows <= RowSummary::fewOf(n);
    return !facts.complex && n >= smallest && rows.mostlyOneSigned(n) && diffusive &&
           rows.coupledRows > n / 10;
}

/// Whether no row or column is far weaker than the largest entry. LSMR would not notice what such a one
/// fixes.
bool evenlyScaled(const Snapshot& system, const Facts& facts) {
    const double least = 1e-5 * facts.rows.largest;
    std::vector<double> columns(facts.shape.columns);
    system.visit([&](const auto& a) {
        for (Index i = 0; i < facts.shape.rows; ++i) {
            const auto row = a.row(i);
            for (Index k = 0; k < row.size; ++k)
                columns[row.columns[k]] = std::max(columns[row.columns[k]], magnitude(row.value(k)));
        }
    });
    return facts.rows.weakestRow >= least &&
           std::ranges::none_of(columns, [&](double size) { return size > 0 && size < least; });
}

std::vector<Preconditioning> preconditionersFor(const Facts& facts, const SolveOptions& options) {
    if (options.preconditioning != Preconditioning::automatic)
        return {options.preconditioning};
    std::vector<Preconditioning> kinds{Preconditioning::jacobi};
    if (!facts.resident)
        return kinds;
    if (wantsMultigrid(facts))
        kinds.insert(kinds.begin(), Preconditioning::amg);
    if (options.method == Method::automatic && facts.shape.rows >= easilyFactorised)
        kinds.push_back(Preconditioning::ilu);
    constexpr Index narrowBand = 8; // whose factors cost less than a second preconditioner's iterations
    if (options.method == Method::automatic && facts.rows.bandwidth <= narrowBand &&
        facts.shape.rows >= easilyFactorised)
        kinds.resize(1);
    return kinds;
}

std::vector<Method> methodsFor(const Facts& facts, const SolveOptions& options, Preconditioning kind) {
    if (options.method != Method::automatic)
        return {options.method};
    if (!facts.hermitian())
        return {Method::bicgstab, Method::gmres};
    std::vector<Method> tried{kind == Preconditioning::ilu ? Method::gmres : Method::minres};
    if (oneSignedDiagonal(facts))
        tried.insert(tried.begin(), Method::cg);
    return tried;
}

} // namespace

bool smallForQr(const Facts& facts) {
    return facts.resident && std::max(facts.shape.rows, facts.shape.columns) < easilyFactorised;
}

std::vector<Recipe> candidatesFor(const Snapshot& system, const Facts& facts, const SolveOptions& options) {
    const bool automatic = options.method == Method::automatic;
    if (options.method == Method::direct ||
        (automatic && (!facts.shape.square() || options.damping > 0) && smallForQr(facts) &&
         (!evenlyScaled(system, facts) || qrIsCheap(system, options.damping > 0))))
        return {}; // QR loses only as many digits as the condition demands
    if (options.method == Method::lsmr || (automatic && (!facts.shape.square() || options.damping > 0))) {
        const bool given = !automatic && options.preconditioning != Preconditioning::automatic;
        return {{Method::lsmr, given ? options.preconditioning : Preconditioning::none, options.restart}};
    }
    if (isSplitting(options.method))
        return {{options.method,
                 options.method == Method::jacobi ? Preconditioning::jacobi : Preconditioning::sweep, 0,
                 options.method == Method::sor ? options.omega : 1}};
    std::vector<Recipe> recipes;
    for (const Preconditioning kind : preconditionersFor(facts, options))
        for (const Method method : methodsFor(facts, options, kind))
            recipes.push_back({method, kind, options.restart});
    return recipes;
}

std::string objectionTo(const Recipe& recipe, const Facts& facts, const SolveOptions& options) {
    const char* const method = rowOf(methods, recipe.method).title;
    if (recipe.method == Method::lsmr)
        return recipe.preconditioning == Preconditioning::none
                   ? ""
                   : "LSMR takes no preconditioner, which would change the norms that it minimises.";
    if (options.damping > 0 && recipe.method != Method::direct)
        return "Only LSMR and a direct solve take a damping.";
    if (recipe.method != Method::direct && !facts.shape.square())
        return std::format("{} needs a square matrix, and this one is not.", method);
    if (isSplitting(recipe.method) && options.preconditioning != Preconditioning::automatic &&
        options.preconditioning != Preconditioning::none)
        return std::format("{} takes no preconditioner.", method);
    if (isSplitting(recipe.method) && facts.rows.zeroDiagonals > 0)
        return std::format("{} divides by the diagonal, and this one has zeros.", method);
    if (recipe.hermitian() && !facts.hermitian())
        return std::format("{} needs a {} matrix, and this one is not.", method,
                           facts.complex ? "Hermitian" : "symmetric");
    return "";
}

std::string describePreconditioner(const Recipe& recipe) {
    if (isSplitting(recipe.method))
        return rowOf(methods, recipe.method).title;
    return recipe.preconditioning == Preconditioning::ilu && recipe.hermitian()
               ? "IC(0)"
               : rowOf(preconditionings, recipe.preconditioning).title;
}

std::string describeRecipe(const Recipe& recipe) {
    std::string words = rowOf(methods, recipe.method).title;
    if (recipe.method == Method::gmres)
        words += std::format("({})", recipe.restart);
    if (recipe.method == Method::sor)
        words += std::format("({})", recipe.omega);
    if (recipe.preconditioning != Preconditioning::none && !isSplitting(recipe.method))
        words += " with " + describePreconditioner(recipe);
    return words;
}

/// Without multigrid a grid's take about its diameter, and CG's residual may rest much longer while its error
/// falls. On a large matrix, though, a GPU should not wait for over about half a second. With no other method
/// to turn to, waiting is worth more.
Index patienceFor(const Recipe& recipe, const Facts& facts, Index entries, bool lastResort) {
    const bool cg = recipe.method == Method::cg;
    const double diameter = std::sqrt(facts.shape.rows);
    double iterations = (recipe.hermitian() ? 2000 : 200) + 3 * diameter;
    double productsEach = recipe.method == Method::gmres ? 10 : 3;
    if (recipe.preconditioning == Preconditioning::amg) {
        iterations = recipe.hermitian() ? 300 : 60;
        iterations *= cg ? 3 : 1;
        productsEach += 10;
    } else if (recipe.preconditioning == Preconditioning::ilu) {
        iterations = (cg ? 500 : 60) + diameter;
        productsEach += 60;
    }
    constexpr double entriesWaitedFor = 1e11;
    const double affordable = std::max(30.0, entriesWaitedFor / productsEach / std::max(entries, 1));
    return static_cast<Index>(lastResort
                                  ? 20 * iterations
                                  : std::min(iterations, recipe.hermitian() ? 4 * affordable : affordable));
}

/// A few dozen do where the diagonal clearly dominates.
double expectedProducts(const Facts& facts, const SolveOptions& options) {
    if (options.method == Method::direct || (facts.shape.square() && facts.rows.coupledRows == 0))
        return 0;
    return std::min<double>(options.maxIterations.value_or(facts.shape.rows),
                            3 * std::sqrt(facts.shape.rows));
}

} // namespace nonzero
