#include "core/findings/rules.hpp"

namespace nonzero::rules {

Verdict zeroDiagonals(const Evidence& evidence) {
    const auto& all = evidence.census.rows;
    const Indices rows =
        those(evidence.facts.shape.rows, [&](Index i) { return all[i].zeroDiagonal && !all[i].empty; });
    if (rows.empty())
        return {};
    return Finding{"zero_diagonal", false,
                   sentence("the diagonal is zero or missing in " + named(evidence, rows, "row") +
                            ", which rules out CG and weakens Jacobi and ILU"),
                   inRows(evidence, rows)};
}

} // namespace nonzero::rules
