#include "core/formula/computed_matrix.hpp"

#include "core/base/memory.hpp"
#include "core/base/named.hpp"
#include "core/base/numbers.hpp"
#include "core/base/parallel.hpp"

#include <format>
#include <numeric>

namespace nonzero {
namespace {

using formula::Terms;

constexpr Index termsPerTask = 1 << 13;

/// A counting sort, in which each thread has a band of places.
ComputedMatrix::TermIndex indexOf(const formula::Definition& definition, std::span<const Index> places) {
    const auto count = static_cast<std::size_t>(definition.places());
    ComputedMatrix::TermIndex index{Array<Index>(count + 2, 0), Array<Index>(places.size())};
    const auto forTerms = [&](auto visit) {
        const std::size_t bands = std::min(threadCount(), places.size() / termsPerTask / 16 + 1);
        parallelRanges(count, groupsOf(count, bands), [&](std::size_t begin, std::size_t end) {
            for (Index term = 0; term < std::ssize(places); ++term)
                if (const auto place = static_cast<std::size_t>(places[term]); begin <= place && place < end)
                    visit(place, term);
        });
    };
    forTerms([&](std::size_t place, Index) { ++index.offsets[place + 2]; });
    std::partial_sum(index.offsets.begin(), index.offsets.end(), index.offsets.begin());
    forTerms([&](std::size_t place, Index term) { index.terms[index.offsets[place + 1]++] = term; });
    index.offsets.pop_back();
    std::atomic<Index> repeats = 0;
    parallelFor(count, 1 + count / 256, [&](std::size_t place) {
        for (Index n = index.offsets[place] + 1; n < index.offsets[place + 1]; ++n)
            if (index.terms[n] - index.terms[n - 1] <= index.terms[n] % definition.termsEach)
                ++repeats;
    });
    index.cells = definition.terms() - repeats;
    return index;
}

Array<double> tabulate(const formula::Rule& rule, std::span<const double> parameters, Index size,
                       char variable) {
    requireMemory(size * sizeof(double), "b");
    Array<double> values(size);
    parallelRanges(values.size(), Terms::capacity, [&](std::size_t begin, std::size_t end) {
        Terms terms{static_cast<int>(end - begin), {}, {}, {}, {}};
        std::iota(terms.line.begin(), terms.line.begin() + terms.count, static_cast<Index>(begin));
        rule.program.evaluate(parameters, terms);
        for (std::size_t n = begin; n < end; ++n)
            if (values[n] = terms.value[n - begin]; !isFinite(values[n]))
                rule.where.blame(std::format("this is not finite for {} = {}", variable, n));
    });
    return values;
}

} // namespace

ComputedMatrix::ComputedMatrix(std::shared_ptr<const formula::Definition> definition,
                               std::vector<double> parameters, std::shared_ptr<const TermIndex> index,
                               Progress& progress)
    : definition_(std::move(definition)), parameters_(std::move(parameters)),
      place_(definition_->place.program.tabulated(parameters_, definition_->termsEach)),
      value_(definition_->value.program.tabulated(parameters_, definition_->termsEach)),
      index_(std::move(index)) {
    const Index total = definition_->terms();
    if (!index_)
        requireMemory((2 * std::size_t{1} * total + definition_->places()) * sizeof(Index),
                      "the formula's index");
    Array<Index> places(index_ ? 0 : total);
    const auto check = [&](std::size_t task) {
        Index next = static_cast<Index>(task) * termsPerTask;
        forTerms({next, next + std::min(termsPerTask, total - next)}, [&](const Terms& terms) {
            for (int n = 0; n < terms.count; ++n)
                if (!isFinite(terms.value[n]))
                    blame(definition_->value, terms, n,
                          std::isnan(terms.value[n]) ? "the value is not a number" : "the value is infinite");
            if (!places.empty())
                std::copy_n(terms.place.begin(), terms.count,
                            &places[std::exchange(next, next + terms.count)]);
        });
    };
    parallelFor(groupsOf(total, termsPerTask), 1, check, progress, "Checking");
    if (!index_)
        index_ = std::make_shared<const TermIndex>(indexOf(*definition_, places));
    if (index_->cells < total)
        requireFiniteSums();
}

ComputedPointer ComputedMatrix::of(std::string text, Progress& progress) {
    const auto definition = std::make_shared<const formula::Definition>(std::move(text));
    return std::make_shared<const ComputedMatrix>(definition, definition->givenValues(), nullptr, progress);
}

ComputedPointer ComputedMatrix::with(const std::string& parameter, double value, Progress& progress) const {
    const auto& all = definition_->parameters;
    const auto* const found = findNamed(all, parameter);
    if (found == nullptr)
        throw InputError(std::format("the formula has no parameter {}{}{}", quote(parameter),
                                     all.empty() ? "" : ", only ", listNames(all)));
    if (found->sizes)
        throw InputError(parameter + " sets the size, so change it in the formula's text");
    const auto number = static_cast<std::size_t>(found - all.data());
    std::vector<double> values = parameters_;
    values[number] = value;
    return std::make_shared<const ComputedMatrix>(
        definition_, std::move(values), definition_->place.program.uses(number) ? nullptr : index_, progress);
}

void ComputedMatrix::blame(const formula::Rule& rule, const Terms& terms, int n,
                           const std::string& cause) const {
    const bool byRows = definition_->byRows;
    rule.where.blame(std::format(
        "in {} {} = {}, for k = {}{}, {}", byRows ? "row" : "column", byRows ? 'i' : 'j', terms.line[n],
        terms.k[n],
        byRows && &rule == &definition_->value ? std::format(" (column j = {})", terms.place[n]) : "",
        cause));
}

void ComputedMatrix::locate(Terms& terms) const {
    const formula::Rule& rule = definition_->place;
    const Index places = definition_->places();
    place_.evaluate(parameters_, terms);
    for (int n = 0; n < terms.count; ++n) {
        const double place = terms.value[n];
        const bool inside = place >= 0 && place < places;
        terms.place[n] = inside ? static_cast<Index>(place) : -1;
        if (!inside || terms.place[n] != place)
            blame(rule, terms, n,
                  std::format("the {} is {}, {}", definition_->byRows ? "column" : "row", place,
                              inside ? "not a whole number; use floor or round"
                                     : std::format("outside 0 to {}; mod wraps it, and min and max clamp it",
                                                   places - 1)));
    }
}

void ComputedMatrix::forTerms(Range numbers, const Visit& visit) const {
    const Index each = definition_->termsEach;
    Index line = numbers.begin / each;
    Index k = numbers.begin % each;
    Terms terms;
    for (Index left = numbers.size(); left > 0; left -= terms.count) {
        terms.count = std::min(left, Terms::capacity);
        for (int n = 0; n < terms.count; ++n) {
            terms.line[n] = line;
            terms.k[n] = k;
            k = k + 1 < each ? k + 1 : 0;
            line += k == 0 ? 1 : 0;
        }
        locate(terms);
        value_.evaluate(parameters_, terms);
        visit(terms);
    }
}

void ComputedMatrix::forIndexed(Range positions, const Visit& visit) const {
    const Index each = definition_->termsEach;
    Index place = countBelow(index_->offsets.data() + 1, definition_->places(), positions.begin + 1);
    Terms terms;
    for (Index position = positions.begin; position < positions.end;) {
        terms.count = std::min(positions.end - position, Terms::capacity);
        for (int n = 0; n < terms.count; ++n, ++position) {
            while (index_->offsets[place + 1] <= position)
                ++place;
            terms.line[n] = index_->terms[position] / each;
            terms.k[n] = index_->terms[position] % each;
            terms.place[n] = place;
        }
        value_.evaluate(parameters_, terms);
        visit(terms);
    }
}

Row<double> ComputedMatrix::row(Index i) const {
    struct Scratch {
        std::vector<Index> columns;
        std::vector<double> values;
    };
    thread_local std::array<Scratch, 2> both;
    std::swap(both[0], both[1]);
    Scratch& row = both[0];
    row.columns.clear();
    row.values.clear();
    const auto add = [&](Index column, double value) {
        if (!row.columns.empty() && row.columns.back() == column) {
            row.values.back() += value;
            return;
        }
        row.columns.push_back(column);
        row.values.push_back(value);
    };
    const Range own{rowOffset(i), rowOffset(i + 1)};
    if (definition_->byRows) {
        std::vector<std::tuple<Index, Index, double>> unsorted;
        unsorted.reserve(own.size());
        forTerms(own, [&](const Terms& terms) {
            for (int n = 0; n < terms.count; ++n)
                unsorted.emplace_back(terms.place[n], terms.k[n], terms.value[n]);
        });
        std::ranges::sort(unsorted);
        for (const auto& [column, k, value] : unsorted)
            add(column, value);
    } else {
        forIndexed(own, [&](const Terms& terms) {
            for (int n = 0; n < terms.count; ++n)
                add(terms.line[n], terms.value[n]);
        });
    }
    return {row.columns.data(), row.values.data(), static_cast<Index>(row.columns.size())};
}

std::optional<double> ComputedMatrix::entry(Index i, Index j) const {
    const Index place = definition_->byRows ? j : i;
    const Index begin = index_->offsets[place];
    const auto positionOf = [&](Index line) {
        return begin + countBelow(index_->terms.data() + begin, index_->offsets[place + 1] - begin,
                                  line * definition_->termsEach);
    };
    const Index line = definition_->byRows ? i : j;
    std::optional<double> sum;
    forIndexed({positionOf(line), positionOf(line + 1)}, [&](const Terms& terms) {
        for (const double value : std::span(terms.value.data(), terms.count))
            sum = sum ? *sum + value : value;
    });
    return sum;
}

std::shared_ptr<const Dense> ComputedMatrix::rightHandSide() const {
    const formula::Rule& solution = definition_->solution;
    if (!definition_->rhs.program.empty())
        return std::make_shared<const Dense>(
            Dense::column(tabulate(definition_->rhs, parameters_, shape().rows, 'i')));
    if (solution.program.empty())
        return nullptr;
    const Array<double> x = tabulate(solution, parameters_, shape().columns, 'j');
    Array<double> b(shape().rows, 0.0);
    parallelFor(b.size(), 64, [&](std::size_t i) {
        const Row<double> own = row(static_cast<Index>(i));
        for (Index k = 0; k < own.size; ++k)
            b[i] += own.values[k] * x[own.columns[k]];
        if (!isFinite(b[i]))
            solution.where.blame(std::format("b overflows for i = {}", i));
    });
    return std::make_shared<const Dense>(Dense::column(std::move(b)));
}

AnyMatrix ComputedMatrix::stored() const {
    Array<Index> lengths(shape().rows);
    parallelFor(lengths.size(), 64, [&](std::size_t i) { lengths[i] = row(static_cast<Index>(i)).size; });
    return Matrix<double>(shape(), lengths, true, [&](Index i, Index* columns, double* values) {
        const Row<double> own = row(i);
        std::copy_n(own.columns, own.size, columns);
        std::copy_n(own.values, own.size, values);
    });
}

void ComputedMatrix::requireFiniteSums() const {
    parallelFor(shape().rows, 64, [&](std::size_t i) {
        const Row<double> own = row(static_cast<Index>(i));
        for (Index k = 0; k < own.size; ++k)
            if (!isFinite(own.values[k]))
                definition_->value.where.blame(
                    std::format("in column j = {}, the terms in row i = {} overflow", own.columns[k], i));
    });
}

} // namespace nonzero
