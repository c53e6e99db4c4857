#include "core/analysis/fields.hpp"

#include "core/base/numbers.hpp"
#include "core/base/parallel.hpp"

#include <format>
#include <regex>
#include <set>

namespace nonzero {
namespace {

template <class Value>
Dense columnOf(Index size, bool complex, Progress& progress, Value valueAt) {
    const auto fill = [&]<class S>(Array<S> values) {
        parallelRanges(size, 1 << 14, [&](std::size_t begin, std::size_t end) {
            progress.check();
            for (std::size_t i = begin; i < end; ++i)
                values[i] = scalarCast<S>(valueAt(static_cast<Index>(i)));
        });
        return Dense::column(std::move(values));
    };
    return complex ? fill(Array<Complex>(size)) : fill(Array<double>(size));
}

/// The middles of the runs of neighbouring diagonals, in nodes, above the run around the main one.
std::vector<Index> stridesOf(const Snapshot& system, Index components) {
    constexpr Index samples = 61;
    constexpr std::size_t mostDiagonals = 64;
    std::set<Index> offsets{0};
    system.visitRows([&](const auto& a) {
        for (std::int64_t k = 0; k < samples && offsets.size() <= mostDiagonals; ++k) {
            const auto i = static_cast<Index>(k * a.shape().rows / samples);
            const auto row = a.row(i);
            for (const Index j : std::span(row.columns, std::min<std::size_t>(row.size, 1000)))
                offsets.insert(std::abs(j / components - i / components));
        }
    });
    std::vector<Index> strides;
    for (auto first = offsets.begin(); first != offsets.end() && offsets.size() <= mostDiagonals;) {
        auto last = std::adjacent_find(first, offsets.end(), [](Index a, Index b) { return b > a + 1; });
        last = last == offsets.end() ? std::prev(last) : last;
        if (*first > 0)
            strides.push_back(*first + (*last - *first) / 2);
        first = std::next(last);
    }
    return strides;
}

} // namespace

Dense residualsOf(const Snapshot& system, const Dense& x, Progress& progress) {
    const PagedVector& b = system.rightHandSide().values;
    return system.visitRows([&]<class Rows>(const Rows& a) {
        using S = Rows::Scalar;
        const auto& unknowns = std::get<Array<S>>(x.values);
        return columnOf(a.shape().rows, isComplex<S>, progress, [&](Index i) {
            const Row<S> row = a.row(i);
            S rest = scalarCast<S>(b[i]);
            for (Index k = 0; k < row.size; ++k)
                rest -= row.value(k) * unknowns[row.columns[k]];
            return rest;
        });
    });
}

Dense changeBetween(const Dense& before, const Dense& after) {
    return columnOf(after.shape.rows, before.complex() || after.complex(), Progress::unwatched(),
                    [&](Index i) { return after[i] - before[i]; });
}

std::optional<Grid> guessGrid(const Snapshot& system) {
    const Index components = system.nodes().blockSize;
    const Index nodes = system.shape().columns / components;
    if (const auto side = static_cast<Index>(std::sqrt(nodes));
        system.formula() && !system.formula()->definition().solution.program.empty() && side * side == nodes)
        return Grid{side, side, 1, components};
    const std::vector<Index> strides =
        system.shape().square() ? stridesOf(system, components) : std::vector<Index>();
    if (strides.empty() || nodes % strides[0] != 0)
        return std::nullopt;
    const Index width = strides[0];
    if (strides.size() == 1)
        return Grid{width, nodes / width, 1, components};
    const Index plane = strides[strides.size() / 2]; // the second of two, or the third of four
    if (strides.size() > 4 || plane % width != 0 || nodes % plane != 0)
        return std::nullopt;
    return Grid{width, plane / width, nodes / plane, components};
}

Grid parseGrid(std::string_view text, Index unknowns) {
    static const std::regex sides(
        " *([0-9]{1,9})(?:[ xX*,]|×)+([0-9]{1,9})(?:(?:[ xX*,]|×)+([0-9]{1,9}))? *");
    std::match_results<std::string_view::const_iterator> found;
    if (text.size() > 100 || !std::regex_match(text.begin(), text.end(), found, sides))
        throw InputError(quote(text) + " is not a grid, like 100 x 50 or 20 x 20 x 20");
    Grid grid{std::stoi(found[1]), std::stoi(found[2]), found[3].matched ? std::stoi(found[3]) : 1};
    const double nodes = 1.0 * grid.width * grid.height * grid.depth;
    if (nodes < 1 || std::fmod(unknowns, nodes) != 0 || unknowns / nodes > Nodes::largestBlock)
        throw InputError(std::format("a grid of {} nodes does not fit {} unknowns", nodes, unknowns));
    grid.components = unknowns / static_cast<Index>(nodes);
    return grid;
}

std::string formatGrid(const Grid& grid) {
    return std::format("{} × {}", grid.width, grid.height) +
           (grid.depth > 1 ? std::format(" × {}", grid.depth) : "");
}

Slice sliceOf(const Dense& vector, const Grid& grid, Index z, Index mostDotsASide) {
    const Index dot = groupsOf(std::max(grid.width, grid.height), mostDotsASide);
    Slice slice{{groupsOf(grid.height, dot), groupsOf(grid.width, dot)}, {}, {}};
    slice.values.assign(static_cast<std::size_t>(slice.dots.rows) * slice.dots.columns, 0);
    slice.unknowns.assign(slice.values.size(), -1);
    const bool signedValue = grid.components == 1 && !vector.complex();
    parallelFor(slice.dots.rows, 1 + (1 << 17) / grid.width / dot, [&](std::size_t line) {
        for (auto y = static_cast<Index>(line) * dot, end = std::min(y + dot, grid.height); y < end; ++y)
            for (Index x = 0; x < grid.width; ++x) {
                const Index first = grid.indexAt(x, y, z);
                double value = signedValue ? vector[first].re : 0;
                for (Index component = 0; !signedValue && component < grid.components; ++component)
                    value = std::hypot(value, magnitude(vector[first + component]));
                if (const std::size_t place = line * slice.dots.columns + x / dot;
                    slice.unknowns[place] < 0 || std::fabs(value) > std::fabs(slice.values[place])) {
                    slice.values[place] = value;
                    slice.unknowns[place] = first;
                }
            }
    });
    return slice;
}

} // namespace nonzero
