#include "core/matrix/gallery.hpp"

#include "core/base/named.hpp"
#include "core/base/numbers.hpp"
#include "core/matrix/stencil.hpp"

#include <format>
#include <ranges>

namespace nonzero {
namespace {

template <int Dimensions>
Matrix<double> poisson(const Parameters& given, Progress& progress) {
    return stencilMatrix(
        Dimensions, given.count(0), [](const GridPoint&, const GridPoint*, int, int) { return 1.0; },
        progress);
}

Matrix<double> jump3d(const Parameters& given, Progress& progress) {
    const auto conductivity = [](const GridPoint& point) {
        constexpr std::array levels{0.01, 0.1, 1.0, 10.0, 100.0};
        const auto [x, y, z] = point.position;
        return levels[(7 * (x / 12) + 13 * (y / 12) + 29 * (z / 12)) % 5] * (1 + 0.5 * std::sin(point.index));
    };
    const auto harmonicMean = [&](const GridPoint& point, const GridPoint* neighbour, int, int) {
        const double own = conductivity(point);
        if (neighbour == nullptr)
            return own;
        const double other = conductivity(*neighbour);
        return 2 * (own * other) / (own + other);
    };
    return stencilMatrix(3, given.count(0), harmonicMean, progress);
}

/// -Δu + w·∇u on the unit square with the wind w = (40, 20), by upwind differences, times h².
Matrix<double> convection2d(const Parameters& given, Progress& progress) {
    const Index side = given.count(0);
    const auto upwind = [&](const GridPoint&, const GridPoint*, int axis, int direction) {
        constexpr std::array wind{40.0, 20.0};
        return 1 + (direction < 0 ? wind[axis] / (side + 1) : 0);
    };
    return stencilMatrix(2, side, upwind, progress);
}

template <Index BlockSize>
Matrix<double> box(const Parameters& given, Progress& progress) {
    return boxMatrix(given.count(0), BlockSize, progress);
}

Matrix<double> cloud3d(const Parameters& given, Progress& progress) {
    return cloudMatrix(given.count(0), progress);
}

Matrix<double> web(const Parameters& given, Progress& progress) {
    return webMatrix(given.count(0), given.share(1), progress);
}

Matrix<double> thin(const Parameters& given, Progress& progress) {
    if (given.word(0) != "local" && given.word(0) != "random")
        throw InputError("the kind must be local or random, not " + quote(given.word(0)));
    return thinMatrix(given.word(0) == "local", given.count(1), progress);
}

constexpr auto table = std::to_array<Generator>({
    {"poisson2d", "5-point Laplacian on a square grid", "side", "100", "6", poisson<2>},
    {"poisson3d", "7-point Laplacian on a cubic grid", "side", "50", "4", poisson<3>},
    {"jump3d", "3D diffusion whose coefficient jumps over four orders of magnitude", "side", "48", "4",
     jump3d},
    {"convection2d", "2D convection-diffusion, upwind; unsymmetric", "side", "100", "6", convection2d},
    {"aniso2d", "2D diffusion that conducts far better along x than along y", "side,ratio", "100,100", "6,30",
     anisotropicMatrix},
    {"helmholtz2d", "Waves on a square; symmetric, but indefinite", "side,wavenumber", "60,20", "6,17",
     helmholtzMatrix},
    {"saddle2d", "Darcy flow: a saddle point, with zeros on the diagonal", "side", "30", "3", saddleMatrix},
    {"arrow", "A diagonal with a full first row and column, whose factor fills completely", "size", "200",
     "24", arrowMatrix},
    {"resistors", "A square net of random resistors, grounded at one corner", "side", "40", "6",
     resistorMatrix},
    {"spectrum", "So many distinct eigenvalues, evenly spaced from 1 to the condition number",
     "size,condition,distinct", "200,100,200", "24,100,24", spectrumMatrix},
    {"box3d", "27-point stencil with symmetric random values", "side", "30", "4", box<1>},
    {"block3d", "27-point stencil of dense 3 × 3 blocks, symmetric and random", "side", "16", "3", box<3>},
    {"beam3d", "Linear elasticity of a beam, clamped at one end, with its nodes' coordinates", "side", "8",
     "1", [](const Parameters& given, Progress& progress) { return beamMatrix(given.count(0), progress); },
     [](const Parameters& given) { return beamNodes(given.count(0)); }},
    {"cloud3d", "Laplacian of the 12 nearest neighbours among random points", "points", "50000", "90",
     cloud3d},
    {"web", "Links with a power law, of which a share stays near the diagonal", "nodes,share", "100000,0.8",
     "64,0", web},
    {"thin", "Tall pattern with three entries a row, local or random", "kind,rows", "local,9633792",
     "random,1500", thin},
});

std::vector<std::string_view> betweenCommas(std::string_view text) {
    std::vector<std::string_view> words;
    for (const auto word : std::views::split(text, ','))
        words.emplace_back(word.begin(), word.end());
    return words;
}

} // namespace

Index Parameters::count(std::size_t k) const {
    const auto number = toInteger(word(k));
    if (!number || *number < 1)
        throw InputError("the size must be a whole number from 1, not " + quote(word(k)));
    return checkedCount(*number, "rows");
}

double Parameters::share(std::size_t k) const {
    const double number = parseReal(word(k));
    if (number < 0 || number > 1)
        throw InputError("the share must lie between 0 and 1, not " + quote(word(k)));
    return number;
}

double Parameters::positive(std::size_t k) const {
    const double number = parseReal(word(k));
    if (number < 1e-12 || number > 1e12)
        throw InputError("expected a number from 1e-12 to 1e12, not " + quote(word(k)));
    return number;
}

std::span<const Generator> generators() {
    return table;
}

Snapshot generate(std::string_view specification, Progress& progress) {
    const auto given = betweenCommas(specification);
    const auto name = given.empty() ? "" : given[0];
    const auto* generator = findNamed(table, name);
    if (generator == nullptr)
        throw InputError(std::format("the gallery has no {}; it has {}", quote(name), listNames(table)));
    auto words = betweenCommas(generator->usual);
    if (given.size() - 1 > words.size())
        throw InputError(std::format("too many parameters: the form is {},{}", name, generator->parameters));
    std::copy(given.begin() + 1, given.end(), words.begin());
    const Parameters parameters(std::move(words));
    const Snapshot system(generator->generate(parameters, progress));
    return generator->nodes != nullptr ? system.with(generator->nodes(parameters)) : system;
}

} // namespace nonzero
