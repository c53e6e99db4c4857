#include "core/io/reading.hpp"

#include "core/base/memory.hpp"
#include "core/base/numbers.hpp"
#include "core/base/parallel.hpp"
#include "core/base/units.hpp"
#include "core/io/text.hpp"

#include <format>

namespace nonzero {

std::int64_t countEntries(const Batches& batches) {
    std::int64_t count = 0;
    std::visit(
        [&](const auto& all) {
            for (const auto& batch : all)
                count += std::ssize(batch.rows);
        },
        batches);
    return count;
}

void Reading::name(std::span<const Variable> all, std::size_t chosen) {
    variable = all[chosen].name;
    if (all.size() > 1)
        alsoHolds = "other variables";
    variables.clear();
    for (const Variable& each : all)
        variables.push_back(each.name);
}

void Reading::adoptRightHandSide(Reading b, std::string_view what) {
    const bool oneRow = b.shape == Shape{1, shape.rows};
    if (b.shape.rows != shape.rows && !oneRow)
        return note(std::format("{} is {} × {}, so it is not b", what, b.shape.rows, b.shape.columns));
    if (b.shape.columns > 1 && !oneRow)
        note(std::format("b is the first of {} right-hand sides", formatCount(b.shape.columns)));
    else
        note("has its own b");
    Dense first = takeDense(b, oneRow ? shape.rows : 1, Progress::unwatched());
    first.shape = {shape.rows, 1};
    rightHandSide = std::make_shared<const Dense>(std::move(first));
}

void Reading::adoptRightHandSide(const std::function<Reading()>& read, std::string_view what,
                                 const std::string& file, const ReadOptions& options) {
    try {
        adoptRightHandSide(read(), what);
    } catch (const NotFinite& error) {
        if (options.variable.empty())
            throw Ambiguity(std::format("{}: in {}, {}", file, what, error.what()),
                            {answer("Open the matrix without its b", "--variable " + variable,
                                    &ReadOptions::variable, variable)});
        note(std::format("{} is not finite, so it is left out", what));
    }
}

Shape checkedShape(std::int64_t rows, std::int64_t columns) {
    if (rows < 1 || columns < 1)
        throw InputError("a matrix needs at least one row and one column");
    const Shape shape{checkedCount(rows, "rows"), checkedCount(columns, "columns")};
    requireMemory(rows * sizeof(Index), std::format("a matrix of {} rows", formatCount(rows)));
    return shape;
}

AnyMatrix takeMatrix(Reading& reading, Progress& progress) {
    if (reading.formula)
        return reading.formula->stored();
    const std::int64_t given = countEntries(reading.batches);
    const auto build = [&](auto& batches) -> AnyMatrix {
        auto matrix = buildMatrix(reading.shape, std::move(batches), progress, reading.duplicates);
        if (given > matrix.entries())
            reading.note(formatCount(given - matrix.entries(), "repeated entry ", "repeated entries ") +
                         lowerCase(rowOf(duplicateRules, reading.duplicates).title));
        return matrix;
    };
    return std::visit(build, reading.batches);
}

Dense takeDense(Reading& reading, Index columns, Progress& progress) {
    const auto spread = [&]<class S>(const Matrix<S>& matrix) {
        const auto rows = static_cast<std::size_t>(matrix.shape().rows);
        requireMemory(checkedCount(std::int64_t{matrix.shape().rows} * columns, "values") * sizeof(S),
                      "storing it as dense vectors");
        Array<S> values(rows * columns);
        parallelFor(matrix.pageCount(), 32, [&](std::size_t index) {
            const auto page = matrix.page(index);
            for (Index j = 0; j < columns; ++j)
                std::fill_n(values.data() + page.rows.begin + rows * j, page.rows.size(), S{0});
            for (Index i = page.rows.begin; i < page.rows.end; ++i) {
                const auto row = page.row(i);
                for (Index k = 0; k < row.size && row.columns[k] < columns; ++k)
                    values[i + rows * row.columns[k]] = row.value(k);
            }
        });
        return Dense{{matrix.shape().rows, columns}, std::move(values)};
    };
    return std::visit(spread, takeMatrix(reading, progress));
}

std::size_t chooseVariable(const std::string& file, std::span<const Variable> variables,
                           const std::string& wanted) {
    if (variables.empty())
        throw InputError("holds no matrix");
    const auto only = [&](auto test) -> std::optional<std::size_t> {
        if (std::ranges::count_if(variables, test) != 1)
            return std::nullopt;
        return std::ranges::find_if(variables, test) - variables.begin();
    };
    const auto named = [&](std::string_view name) {
        return only([&](const Variable& each) { return each.name == name; });
    };
    if (const auto found = named(wanted))
        return *found;
    if (wanted.empty())
        for (const auto found :
             {named("Problem.A"), named("A"), only([](const Variable& each) { return each.sparse; }),
              only([](const Variable& each) { return each.sparse || !each.vector; }),
              only([](const Variable&) { return true; }), named("b")})
            if (found)
                return *found;
    std::vector<Ambiguity::Answer> answers;
    for (const Variable& each : variables)
        answers.push_back(answer(each.name, "--variable " + each.name, &ReadOptions::variable, each.name));
    throw Ambiguity(file + (wanted.empty() ? ": holds several matrices, and none is the obvious one"
                                           : ": holds no matrix named " + quote(wanted)),
                    std::move(answers));
}

} // namespace nonzero
