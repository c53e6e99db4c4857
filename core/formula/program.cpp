#include "core/formula/program.hpp"

#include <algorithm>
#include <numeric>

namespace nonzero::formula {

bool Program::exact() const {
    return std::ranges::all_of(
        nodes, [](const Node& node) { return node.operation == nullptr || node.operation->exact; });
}

bool Program::uses(std::size_t parameter) const {
    return std::ranges::any_of(nodes, [&](const Node& node) {
        return node.source == Source::parameter && node.parameter == parameter;
    });
}

std::vector<std::size_t> Program::partsToTabulate(Index termsEach) const {
    constexpr std::size_t mostValues = 2048;
    std::vector<bool> wanted(nodes.size());
    wanted.back() = true;
    for (const Node& node : nodes)
        if (node.source == Source::operation && (node.varies & ~Node::bit(Source::k)) != 0)
            for (const std::size_t operand : node.operands)
                wanted[operand] = true;
    std::vector<std::size_t> parts;
    for (std::size_t n = 0; n < nodes.size() && (parts.size() + 1) * termsEach <= mostValues; ++n)
        if (wanted[n] && nodes[n].source == Source::operation &&
            (nodes[n].varies & ~Node::bit(Source::k)) == 0)
            parts.push_back(n);
    return parts;
}

Program Program::tabulated(std::span<const double> parameters, Index termsEach) const {
    Program result;
    std::vector<Node> changed = nodes;
    for (const std::size_t part : partsToTabulate(termsEach)) {
        changed[part] = {
            .source = Source::table, .parameter = result.table.size(), .varies = Node::bit(Source::k)};
        const Program head{{nodes.begin(), nodes.begin() + static_cast<std::ptrdiff_t>(part) + 1}};
        for (Index first = 0; first < termsEach; first += Terms::capacity) {
            Terms terms{std::min(termsEach - first, Terms::capacity), {}, {}, {}, {}};
            std::iota(terms.k.begin(), terms.k.end(), first);
            head.evaluate(parameters, terms);
            result.table.insert(result.table.end(), terms.value.begin(), terms.value.begin() + terms.count);
        }
    }
    std::vector<bool> needed(nodes.size());
    needed.back() = true;
    for (std::size_t n = nodes.size(); n-- > 0;)
        if (needed[n] && changed[n].source == Source::operation)
            for (const std::size_t operand : changed[n].operands)
                needed[operand] = true;
    std::vector<std::size_t> numbers(nodes.size());
    for (std::size_t n = 0; n < nodes.size(); ++n)
        if (needed[n]) {
            numbers[n] = result.nodes.size();
            for (std::size_t& operand : result.nodes.emplace_back(changed[n]).operands)
                operand = numbers[operand];
        }
    return result;
}

void Program::evaluate(std::span<const double> parameters, Terms& terms) const {
    thread_local std::vector<std::array<double, Terms::capacity>> scratch;
    scratch.resize(std::max(scratch.size(), nodes.size()));
    const std::span results = scratch;
    const std::array variables{terms.line.data(), terms.k.data(), terms.place.data()};
    for (std::size_t n = 0; n < nodes.size(); ++n) {
        const Node& node = nodes[n];
        double* const result = results[n].data();
        if (node.source == Source::operation)
            node.operation->apply(node.varies != 0 ? terms.count : 1, results[node.operands[0]].data(),
                                  results[node.operands[1]].data(), results[node.operands[2]].data(), result);
        else if (node.source == Source::table)
            std::transform(terms.k.begin(), terms.k.begin() + terms.count, result,
                           [&](Index k) { return table[node.parameter + k]; });
        else if (node.source <= Source::place)
            std::copy_n(variables[static_cast<std::size_t>(node.source)], terms.count, result);
        else
            *result = node.source == Source::constant ? node.constant : parameters[node.parameter];
        if (node.varies == 0)
            std::fill_n(result, terms.count, +*result);
    }
    std::copy_n(results[nodes.size() - 1].data(), terms.count, terms.value.data());
}

double Program::evaluate(std::span<const double> parameters) const {
    Terms one{1, {}, {}, {}, {}};
    evaluate(parameters, one);
    return one.value[0];
}

} // namespace nonzero::formula
