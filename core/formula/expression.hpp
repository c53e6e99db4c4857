#pragma once

#include "core/base/error.hpp"
#include "core/formula/operations.hpp"

#include <string>
#include <vector>

namespace nonzero::formula {

/// A fault at a place in a formula's text.
class Mistake : public InputError {
public:
    Mistake(const std::string& cause, std::size_t at, std::size_t size)
        : InputError(cause), offset(at), length(size) {}

    std::size_t offset; ///< in bytes
    std::size_t length;
};

/// An operation, or else a name, or else a number.
struct Token {
    const Operation* operation = nullptr;
    std::string name;
    double number = 0;
    std::size_t offset = 0; ///< of a name's first use
};

/// By muparser, into reverse Polish order. `offset` is where `text` lies in the whole. Throws Mistake.
std::vector<Token> parseExpression(const std::string& text, std::size_t offset);

} // namespace nonzero::formula
