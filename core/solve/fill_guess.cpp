#include "core/solve/direct.hpp"

#include <amd.h>

#include <unordered_map>

namespace nonzero {
namespace {

/// The entries below the diagonal of L, for the first `size` rows that a breadth-first search reaches from
/// the middle; 0 if it reaches fewer.
template <class S>
double fillOfSample(const Matrix<S>& a, Index size) {
    std::vector<Index> rows{a.shape().rows / 2};
    std::unordered_map<Index, Index> numbers{{rows[0], 0}};
    std::vector<Index> offsets{0};
    std::vector<Index> links;
    constexpr Index longestRow = 500; // an ordering sets denser rows aside
    for (std::size_t next = 0; next < rows.size(); ++next) {
        const Row<S> row = a.row(rows[next]);
        for (const Index j : std::span(row.columns, row.size <= longestRow ? row.size : 0)) {
            if (std::ssize(rows) < size && numbers.try_emplace(j, std::ssize(rows)).second)
                rows.push_back(j);
            if (const auto found = numbers.find(j); found != numbers.end())
                links.push_back(found->second);
        }
        offsets.push_back(static_cast<Index>(links.size()));
    }
    std::vector<Index> order(size);
    std::array<double, AMD_INFO> info{};
    const bool ordered = std::ssize(rows) == size && amd_order(size, offsets.data(), links.data(),
                                                               order.data(), nullptr, info.data()) >= AMD_OK;
    return ordered ? info[AMD_LNZ] : 0;
}

} // namespace

/// Fill grows as a power of the rows: the first on a line, about 1.2 in a plane and 1.5 in space.
double guessFactorEntries(const Snapshot& system) {
    constexpr double dissectionGains = 3; // at most, over minimum degree
    const Index n = system.shape().rows;
    const Index large = std::min(n / 8, 1 << 16);
    const Index small = large / 8;
    if (!system.shape().square() || small < 256)
        return 0;
    const auto fillOf = [&](Index size) {
        return system.visit([&](const auto& a) { return fillOfSample(a, size); });
    };
    const double less = fillOf(small);
    const double more = fillOf(large);
    if (less == 0 || more == 0)
        return 0;
    const double power = std::clamp(std::log(more / less) / std::log(8), 1.0, 2.0);
    return more * std::pow(static_cast<double>(n) / large, power) / dissectionGains;
}

} // namespace nonzero
