#pragma once

#include "core/formula/expression.hpp"
#include "core/formula/program.hpp"
#include "core/matrix/row.hpp"

namespace nonzero::formula {

/// Some bytes of the text.
struct Excerpt {
    std::size_t offset = 0;
    std::size_t length = 0;

    [[noreturn]] void blame(const std::string& cause) const { throw Mistake(cause, offset, length); }
};

struct Parameter {
    std::string name;
    double value; ///< in the text
    Excerpt where;
    bool sizes = false; ///< the operator, so that only a new text can change it
};

struct Rule {
    Program program; ///< empty if the text has none
    Excerpt where;
};

/// What the text of a formula says.
struct Definition {
    /// Throws Mistake.
    explicit Definition(std::string source);

    std::string text;
    bool byRows = false;
    Shape shape;
    Index termsEach = 0;
    std::vector<Parameter> parameters;
    Rule place;
    Rule value;
    Rule rhs;                        ///< bᵢ, with i as the line
    Rule solution;                   ///< xⱼ, with j as the line
    std::vector<std::string> unused; ///< names that nothing refers to, which may be slips

    [[nodiscard]] Index lines() const { return byRows ? shape.rows : shape.columns; }
    [[nodiscard]] Index places() const { return byRows ? shape.columns : shape.rows; }
    [[nodiscard]] Index terms() const { return lines() * termsEach; }
    [[nodiscard]] std::vector<double> givenValues() const;

    /// Whether `rhs` or `solution` depends on this parameter.
    [[nodiscard]] bool shapesB(const std::string& parameter) const;

    /// The text, with these values for its parameters.
    [[nodiscard]] std::string textWith(std::span<const double> values) const;
};

} // namespace nonzero::formula
