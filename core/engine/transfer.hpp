#pragma once

#include "core/base/named.hpp"
#include "core/base/scalar.hpp"

#include <array>
#include <span>

namespace nonzero {

/// How values reach the device.
enum class Route : std::uint8_t { nothing, contiguous, strided, scatter, whole, load, parameters };

inline constexpr std::array<Choice<Route>, 7> routes{{
    {Route::nothing, "nothing", "A is unchanged"},
    {Route::contiguous, "contiguous", "one copy"},
    {Route::strided, "strided", "strided copy"},
    {Route::scatter, "scatter", "scatter kernel"},
    {Route::whole, "whole", "all values"},
    {Route::load, "load", "whole matrix"},
    {Route::parameters, "parameters", "kernel arguments"},
}};

/// What it took to bring the device's A up to date.
struct Transfer {
    Route route = Route::nothing;
    std::size_t bytes = 0;
    std::size_t wholeBytes = 0; ///< of all values; for a load, of the pattern too
    double seconds = 0;         ///< from knowing the changed entries until the device has them
    double findingSeconds = 0;  ///< before that, to find them
};

/// "sent 12 kB of 562 MB in 14 µs"
std::string describeTransfer(const Transfer& transfer);

/// Runs of `width` values whose starts lie `pitch` apart.
struct RoutePlan {
    Route route;
    std::size_t width = 0;
    std::size_t pitch = 0;
};

/// Past this many changed values, sending all of them is cheaper than sending these with their positions.
std::size_t longestPatch(Index entries, std::size_t valueBytes);

/// The cheapest route for values at these ascending positions.
RoutePlan planRoute(std::span<const Index> positions, std::size_t valueBytes);

} // namespace nonzero
