#include "core/formula/definition.hpp"

#include "core/base/named.hpp"
#include "core/base/numbers.hpp"
#include "core/base/units.hpp"

#include <format>
#include <map>
#include <regex>
#include <set>

namespace nonzero::formula {
namespace {

constexpr std::size_t mostStatements = 200;
constexpr std::size_t mostNodes = 4000;
constexpr auto keywords = std::to_array<std::string_view>(
    {"rows", "columns", "per_column", "per_row", "row", "column", "value", "rhs", "solution"});

struct Statement {
    Excerpt name;
    Excerpt where;
    std::vector<Token> tokens;
};

using Statements = std::map<std::string, Statement>;
using Variables = std::map<std::string, Source>;

Excerpt trimmed(std::string_view text, std::size_t begin, std::size_t end) {
    constexpr std::string_view blanks = " \t\r;";
    while (begin < end && blanks.find(text[begin]) != std::string_view::npos)
        ++begin;
    while (begin < end && blanks.find(text[end - 1]) != std::string_view::npos)
        --end;
    return {begin, end - begin};
}

Statements statementsOf(const std::string& text) {
    Statements statements;
    const std::regex word("[A-Za-z_]\\w{0,63}");
    for (std::size_t begin = 0, next = 0; begin < text.size(); begin = next + 1) {
        next = std::min(text.find('\n', begin), text.size());
        const std::size_t end = std::min(text.find_first_of("#\n", begin), next);
        const Excerpt line = trimmed(text, begin, end);
        if (line.length == 0 || text[line.offset] == '%')
            continue;
        const std::size_t equals = text.find('=', begin);
        const Excerpt named = trimmed(text, begin, std::min(equals, end));
        const std::string name = text.substr(named.offset, std::min<std::size_t>(named.length, 100));
        if (equals >= end || !std::regex_match(name, word))
            line.blame("expected NAME = EXPRESSION, but found " +
                       quote(text.substr(line.offset, line.length)));
        if (name == "i" || name == "j" || name == "k" || name == "pi" ||
            findNamed(operations(), name) != nullptr)
            named.blame(quote(name) + " already has a meaning");
        if (statements.size() == mostStatements)
            line.blame(std::format("there are over {} names", mostStatements));
        const Excerpt where = trimmed(text, equals + 1, end);
        if (where.length == 0)
            line.blame("an expression must follow the =");
        if (!statements
                 .emplace(name,
                          Statement{named, where,
                                    parseExpression(text.substr(where.offset, where.length), where.offset)})
                 .second)
            named.blame(quote(name) + " is defined twice");
    }
    return statements;
}

/// Makes one program, with the definitions of the names that it uses written into it.
class Compiler {
public:
    Compiler(const Statements& statements, std::span<const Parameter> parameters, Variables variables)
        : statements_(statements), parameters_(parameters), variables_(std::move(variables)) {}

    Rule compile(const std::string& name) {
        const auto statement = statements_.find(name);
        if (statement == statements_.end())
            return {};
        root_ = name;
        const std::size_t result = nodeOf(statement->second);
        if (result + 1 != program_.nodes.size())
            program_.nodes.resize(program_.nodes.size() + 1, program_.nodes[result]);
        return {program_, statement->second.where};
    }

private:
    std::size_t add(const Node& node) {
        program_.nodes.push_back(node);
        return program_.nodes.size() - 1;
    }

    std::size_t add(const Operation* operation, std::array<std::size_t, 3> operands) {
        Node node{.source = Source::operation, .operation = operation, .operands = operands};
        for (const std::size_t operand : operands)
            node.varies |= program_.nodes[operand].varies;
        return add(node);
    }

    /// Small powers become products, which are exact and far faster.
    std::size_t apply(const Operation* operation, std::array<std::size_t, 3> operands) {
        const Node exponent = program_.nodes[operands[1]];
        const double power = exponent.source == Source::constant ? exponent.constant : 0;
        if (operation != findNamed(operations(), "^") || (power != 2 && power != 3 && power != 4))
            return add(operation, operands);
        std::size_t product = operands[0];
        for (int factors = 1; factors < static_cast<int>(power); ++factors)
            product = add(findNamed(operations(), "*"), {product, operands[0], product});
        return product;
    }

    std::size_t nodeOf(const Statement& statement) { // NOLINT(misc-no-recursion): as deep as there are names
        std::vector<std::size_t> stack;
        for (const Token& token : statement.tokens) {
            if (token.operation == nullptr) {
                stack.push_back(token.name.empty() ? add({.constant = token.number}) : nodeOf(token));
                continue;
            }
            const auto first = stack.end() - token.operation->arity;
            std::array operands{*first, *first, *first};
            std::copy(first, stack.end(), operands.begin());
            stack.erase(first, stack.end());
            stack.push_back(apply(token.operation, operands));
        }
        if (program_.nodes.size() > mostNodes)
            statement.where.blame(std::format("this takes over {} operations", formatCount(mostNodes)));
        return stack.back();
    }

    std::size_t nodeOf(const Token& use) { // NOLINT(misc-no-recursion)
        const std::string& name = use.name;
        const Excerpt where{use.offset, name.size()};
        if (const auto known = known_.find(name); known != known_.end()) {
            if (!known->second)
                where.blame(quote(name) + " is defined by itself");
            return known->second.value();
        }
        auto& node = known_[name];
        if (const auto variable = variables_.find(name); variable != variables_.end())
            return node.emplace(add({.source = variable->second, .varies = Node::bit(variable->second)}));
        if (const Parameter* const parameter = findNamed(parameters_, name))
            return node.emplace(add({.source = Source::parameter,
                                     .parameter = static_cast<std::size_t>(parameter - parameters_.data())}));
        const auto statement = statements_.find(name);
        if (statement == statements_.end())
            where.blame(name == "i" || name == "j" || name == "k"
                            ? std::format("{} cannot depend on {}", root_, name)
                            : quote(name) + " is not defined");
        return node.emplace(nodeOf(statement->second));
    }

    const Statements& statements_;
    std::span<const Parameter> parameters_;
    Variables variables_;
    std::string root_;
    std::map<std::string, std::optional<std::size_t>> known_; ///< empty while it is being compiled
    Program program_;
};

std::vector<Parameter> parametersOf(const Statements& statements) {
    std::vector<Parameter> parameters;
    for (const auto& [name, statement] : statements) {
        if (std::ranges::count(keywords, name) > 0 ||
            !std::ranges::all_of(statement.tokens, &std::string::empty, &Token::name))
            continue;
        const double value = Compiler(statements, {}, {}).compile(name).program.evaluate({});
        if (!isFinite(value))
            statement.where.blame(name + " is not finite");
        parameters.push_back({name, value, statement.where});
    }
    std::ranges::sort(parameters, {}, [](const Parameter& each) { return each.where.offset; });
    return parameters;
}

void requireComplete(const Statements& statements, bool byRows, std::initializer_list<std::string> needed,
                     std::size_t end) {
    for (const char* const other : {byRows ? "per_column" : "per_row", byRows ? "row" : "column"})
        if (statements.contains(other))
            statements.at(other).name.blame("give either per_column and row, or per_row and column");
    for (const std::string& name : needed)
        if (!statements.contains(name))
            Excerpt{end, 0}.blame(std::format("a line \"{} = ...\" is missing", name));
    if (statements.contains("rhs") && statements.contains("solution"))
        statements.at("rhs").name.blame("give either rhs or solution, from which b follows");
}

} // namespace

Definition::Definition(std::string source) : text(std::move(source)) {
    const Statements statements = statementsOf(text);
    byRows = statements.contains("per_row") ||
             (statements.contains("column") && !statements.contains("per_column"));
    const std::string across = byRows ? "column" : "row";
    const std::string count = byRows ? "per_row" : "per_column";
    requireComplete(statements, byRows, {"rows", "columns", count, across, "value"}, text.size());
    parameters = parametersOf(statements);

    const auto compile = [&](const std::string& name, Variables variables) {
        return Compiler(statements, parameters, std::move(variables)).compile(name);
    };
    const auto size = [&](const std::string& name, Index factor) {
        const Rule rule = compile(name, {});
        const double found = rule.program.evaluate(givenValues());
        constexpr Index limit = std::numeric_limits<Index>::max() - 1;
        if (!(found >= 1) || found != std::floor(found))
            rule.where.blame(std::format("{} must be a whole number from 1 on, not {}", name, found));
        if (found * factor > limit)
            rule.where.blame(std::format("{} {} are past the limit of {}", found * factor,
                                         name == count ? "entries" : name, formatCount(limit)));
        for (std::size_t p = 0; p < parameters.size(); ++p)
            parameters[p].sizes = parameters[p].sizes || rule.program.uses(p);
        return static_cast<Index>(found);
    };
    shape = {size("rows", 1), size("columns", 1)};
    termsEach = size(count, lines());

    Variables variables{{byRows ? "i" : "j", Source::line}, {"k", Source::k}};
    place = compile(across, variables);
    variables.insert({{byRows ? "j" : "i", Source::place}, {across, Source::place}});
    value = compile("value", variables);
    rhs = compile("rhs", {{"i", Source::line}});
    solution = compile("solution", {{"j", Source::line}});
    std::set<std::string_view> used(keywords.begin(), keywords.end());
    for (const auto& [name, statement] : statements) {
        compile(name, variables); // so that a slip in a line that is not used shows too
        for (const Token& token : statement.tokens)
            used.insert(token.name);
    }
    for (const auto& [name, statement] : statements)
        if (!used.contains(name))
            unused.push_back(name);
}

bool Definition::shapesB(const std::string& parameter) const {
    const auto number = static_cast<std::size_t>(findNamed(parameters, parameter) - parameters.data());
    return rhs.program.uses(number) || solution.program.uses(number);
}

std::vector<double> Definition::givenValues() const {
    std::vector<double> values(parameters.size());
    std::ranges::transform(parameters, values.begin(), &Parameter::value);
    return values;
}

std::string Definition::textWith(std::span<const double> values) const {
    std::string changed = text;
    for (std::size_t p = parameters.size(); p-- > 0;)
        if (values[p] != parameters[p].value)
            changed.replace(parameters[p].where.offset, parameters[p].where.length, formatScalar(values[p]));
    return changed;
}

} // namespace nonzero::formula
