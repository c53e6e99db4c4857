#pragma once

#include "core/base/error.hpp"
#include "core/base/named.hpp"
#include "core/base/numbers.hpp"

namespace nonzero {

/// The row of that name. Throws InputError, with the names that there are.
template <class Table>
const auto& requireNamed(const Table& table, std::string_view name) {
    const auto* const row = findNamed(table, name);
    if (row == nullptr)
        throw InputError(quote(name) + " is none of " + listNames(table));
    return *row;
}

} // namespace nonzero
