#include "core/formula/expression.hpp"

#include "core/base/named.hpp"
#include "core/base/numbers.hpp"

#include <muParser.h>

#include <map>
#include <numbers>
#include <regex>

namespace nonzero::formula {
namespace {

// muparser only parses, so all that matters of a function is its arity and the row that it carries.
double oneOperand(void* /*row*/, double /*a*/) {
    return 0;
}
double twoOperands(void* /*row*/, double /*a*/, double /*b*/) {
    return 0;
}
double negation(double a) {
    return -a;
}
double identity(double a) {
    return a;
}

void teach(mu::Parser& parser) {
    parser.EnableOptimizer(false);
    parser.ClearFun();
    parser.ClearConst();
    parser.DefineConst("pi", std::numbers::pi);
    parser.DefineInfixOprt("-", negation);
    parser.DefineInfixOprt("+", identity);
    for (const Operation& operation : operations()) {
        void* const row = const_cast<Operation*>(&operation);
        if (std::isalpha(operation.name[0]) != 0)
            operation.arity == 1 ? parser.DefineFunUserData(operation.name, oneOperand, row)
                                 : parser.DefineFunUserData(operation.name, twoOperands, row);
    }
}

/// Null for what leaves its operand as it is.
const Operation* operationOf(const mu::SToken& token) {
    if (token.Cmd <= mu::cmLOR) // the table begins in muparser's order
        return &operations()[token.Cmd];
    if (token.Cmd == mu::cmENDIF)
        return findNamed(operations(), "?");
    if (token.Cmd != mu::cmFUNC)
        return nullptr;
    const auto& function = token.Fun.cb; // NOLINT(cppcoreguidelines-pro-type-union-access)
    return function._pRawFun == reinterpret_cast<mu::erased_fun_type>(negation)
               ? findNamed(operations(), "~")
               : static_cast<const Operation*>(function._pUserData);
}

/// Of the first match's second group.
std::size_t placeOf(const std::string& text, const std::string& pattern) {
    std::smatch found;
    return std::regex_search(text, found, std::regex(pattern)) ? found.position(2) : std::string::npos;
}

void refuseUnknownFunctions(const std::string& text, std::size_t offset) {
    const std::regex call(R"(\b([A-Za-z_]\w*)\s*\()");
    for (auto found = std::sregex_iterator(text.begin(), text.end(), call); found != std::sregex_iterator();
         ++found)
        if (findNamed(operations(), found->str(1)) == nullptr) {
            const auto all = operations();
            throw Mistake(quote(found->str(1)) + " is none of the functions " +
                              listNames(all.subspan(findNamed(all, "mod") - all.data())),
                          offset + found->position(1), found->length(1));
        }
}

} // namespace

std::vector<Token> parseExpression(const std::string& text, std::size_t offset) try {
    constexpr std::size_t longest = 2000;
    if (text.size() > longest)
        throw Mistake("it is over 2,000 characters long; give its parts names", offset, text.size());
    if (const auto equals = placeOf(text, "([^=<>!]|^)(=)(?!=)"); equals != std::string::npos)
        throw Mistake("write == to compare", offset + equals, 1);
    refuseUnknownFunctions(text, offset);
    mu::Parser parser;
    teach(parser);
    parser.SetExpr(text);
    std::map<std::string, double> variables;
    for (const auto& [name, unused] : mu::varmap_type(parser.GetUsedVar()))
        parser.DefineVar(name, &variables[name]);
    int results = 0;
    parser.Eval(results);
    if (results != 1)
        throw Mistake("a comma stands outside a function; the decimal mark is a point", offset, text.size());

    std::vector<Token> tokens;
    // NOLINTBEGIN(cppcoreguidelines-pro-type-union-access)
    for (const mu::SToken& token : std::span(parser.GetByteCode().GetBase(), parser.GetByteCode().GetSize()))
        if (token.Cmd == mu::cmVAL) {
            tokens.push_back({nullptr, "", token.Val.data2});
        } else if (token.Cmd == mu::cmVAR) {
            const std::string& name =
                std::ranges::find(variables, token.Val.ptr, [](auto& each) { return &each.second; })->first;
            tokens.push_back(
                {nullptr, name, 0, offset + std::min(placeOf(text, "(\\b)(" + name + ")\\b"), text.size())});
        } else if (const Operation* const operation = operationOf(token)) {
            tokens.push_back({operation, ""});
        }
    // NOLINTEND(cppcoreguidelines-pro-type-union-access)
    return tokens;
} catch (const mu::ParserError& error) {
    const std::size_t at =
        std::min<std::size_t>(std::max(error.GetPos(), 0), std::max<std::size_t>(text.size(), 1) - 1);
    std::string cause = std::regex_replace(
        error.GetMsg(), std::regex(R"(( found)? at (expression )?position:? -?\d+|\.$)"), "");
    cause[0] = static_cast<char>(std::tolower(cause[0]));
    throw Mistake(
        cause, offset + at,
        std::clamp<std::size_t>(error.GetToken().size(), 1, std::max<std::size_t>(text.size() - at, 1)));
}

} // namespace nonzero::formula
