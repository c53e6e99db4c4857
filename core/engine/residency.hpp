#pragma once

#include "core/base/named.hpp"
#include "core/matrix/row.hpp"

#include <array>
#include <vector>

namespace nonzero {

/// Where the device finds the entries of A.
enum class Holding : std::uint8_t { resident, streamed, computed };

inline constexpr auto holdings = std::to_array<Choice<Holding>>({
    {Holding::resident, "resident", "on the device"},
    {Holding::streamed, "streamed", "streamed"},
    {Holding::computed, "computed", "computed when used"},
});

struct RowPanel {
    Range rows; ///< a row may go on in the next panel
    bool resident;

    friend bool operator==(const RowPanel&, const RowPanel&) = default;
};

struct Residency {
    Holding holding = Holding::resident;
    std::vector<RowPanel> panels = {}; // NOLINT(readability-redundant-member-init): only if it is streamed
    bool transposed = false;           ///< they are panels of Aᵀ, and so ranges of A's columns

    [[nodiscard]] std::ptrdiff_t residentPanels() const {
        return std::ranges::count_if(panels, &RowPanel::resident);
    }
    /// Whether products have to fetch panels from the host.
    [[nodiscard]] bool streams() const { return residentPanels() < std::ssize(panels); }

    friend bool operator==(const Residency&, const Residency&) = default;
};

/// "streamed: 18 of 25 panels stay on the device"
std::string describeResidency(const Residency& residency);

} // namespace nonzero
