#pragma once

#include "core/matrix/edit.hpp"

#include <map>

namespace nonzero {

/// The unknowns that a history has pinned. A pin moves its column to b, so a second one would change the
/// unknown's own equation and leave its neighbours with the first value.
class Pins {
public:
    /// Takes in edits that have been made.
    void note(std::span<const Edit> edits);

    /// The same for one that is to be made. Throws InputError if it would be such a second pin.
    void admit(const Edit& edit);

private:
    std::map<Index, std::optional<Complex>> values_; ///< that b holds; none once b is replaced
};

} // namespace nonzero
