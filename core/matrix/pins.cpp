#include "core/matrix/pins.hpp"

#include "core/base/error.hpp"

#include <format>

namespace nonzero {

void Pins::note(std::span<const Edit> edits) {
    for (const Edit& edit : edits) {
        if (edit.verb == Verb::pin)
            values_[edit.block.rows.begin] = edit.operand;
        else if (edit.verb == Verb::rhs)
            std::ranges::for_each(values_, [](auto& pin) { pin.second.reset(); });
    }
}

void Pins::admit(const Edit& edit) {
    const auto earlier = values_.find(edit.block.rows.begin);
    if (edit.verb == Verb::pin && earlier != values_.end() && earlier->second != edit.operand)
        throw InputError(
            std::format("unknown {} is already pinned, so another value would not reach its neighbours; "
                        "take the first pin back",
                        earlier->first + 1));
    note({&edit, 1});
}

} // namespace nonzero
