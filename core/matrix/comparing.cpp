#include "core/matrix/comparing.hpp"

#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"

#include <bit>
#include <format>

namespace nonzero {
namespace {

constexpr std::size_t rowsPerTask = 8192;

template <class A, class B>
Differences compareRows(const A& from, const B& to, Range rows, bool listing) {
    Differences found;
    for (Index i = rows.begin; i < rows.end; ++i)
        forColumnsOfEither(from.row(i), to.row(i),
                           [&](Index j, std::optional<Complex> before, std::optional<Complex> after) {
                               if (before == after)
                                   return;
                               ++found.cells;
                               found.largest =
                                   std::max(found.largest, magnitude(after.value_or(0) - before.value_or(0)));
                               if (listing)
                                   found.edits.push_back(Edit::ofCell(after ? Verb::set : Verb::remove, i, j,
                                                                      after.value_or(0)));
                           });
    return found;
}

/// Adding 0 makes -0 like 0.
std::uint64_t hashOf(std::uint64_t place, Complex value) {
    const std::uint64_t real = stirred(stirred(0, place), std::bit_cast<std::uint64_t>(value.re + 0.0));
    return value.im == 0 ? real : stirred(real, std::bit_cast<std::uint64_t>(value.im));
}

template <class Term>
std::uint64_t sumOver(std::size_t count, Term term) {
    std::atomic<std::uint64_t> total = 0;
    parallelRanges(count, rowsPerTask, [&](std::size_t begin, std::size_t end) {
        std::uint64_t sum = 0;
        for (std::size_t k = begin; k < end; ++k)
            sum += term(k);
        total += sum;
    });
    return total;
}

std::uint64_t hashOf(const Snapshot& system) {
    if (const auto formula = system.formula()) { // whose values may differ in the last bit between machines
        const std::string text = formula->text();
        return sumOver(text.size(),
                       [&](std::size_t k) { return hashOf(k, static_cast<unsigned char>(text[k])); });
    }
    const std::uint64_t entries = system.visit([](const auto& a) {
        return sumOver(a.shape().rows, [&](std::uint64_t i) {
            const auto row = a.row(static_cast<Index>(i));
            std::uint64_t sum = 0;
            for (Index k = 0; k < row.size; ++k)
                sum += hashOf(i << 32 | row.columns[k], row.value(k));
            return sum;
        });
    });
    return stirred(stirred(entries, system.shape().rows), system.shape().columns);
}

std::uint64_t hashOf(const std::shared_ptr<const Dense>& values) {
    return values ? sumOver(static_cast<std::size_t>(values->shape.rows) * values->shape.columns,
                            [&](std::size_t k) { return hashOf(k, (*values)[k]); })
                  : 0;
}

std::uint64_t hashOf(const PagedVector& b) {
    return b ? sumOver(b.shape().rows, [&](std::size_t k) { return hashOf(k, b[static_cast<Index>(k)]); })
             : 0;
}

} // namespace

bool keepsNumbers(const Labels& before, const Labels& after) {
    if (!before || !after)
        return before == after;
    return std::ranges::mismatch(*before, *after).in1 == before->end();
}

Differences compareMatrices(const Snapshot& from, const Snapshot& to, Progress& progress) {
    if (from.labels() && to.labels() && !keepsNumbers(from.labels(), to.labels()))
        throw InputError("has other nodes, or has them in another order, so its cells mean other links");
    const Shape shape = from.shape();
    if (shape != to.shape())
        throw InputError(std::format("is {} × {}, but the open matrix is {} × {}", to.shape().rows,
                                     to.shape().columns, shape.rows, shape.columns));
    std::vector<Differences> parts(groupsOf<std::size_t>(shape.rows, rowsPerTask));
    const auto compare = [&](bool listing) {
        parallelFor(
            parts.size(), 1,
            [&](std::size_t task) {
                const Range rows{
                    static_cast<Index>(task * rowsPerTask),
                    static_cast<Index>(std::min<std::size_t>(shape.rows, (task + 1) * rowsPerTask))};
                if (!listing || parts[task].cells > 0)
                    parts[task] = from.visitRows([&](const auto& a) {
                        return to.visitRows([&](const auto& b) { return compareRows(a, b, rows, listing); });
                    });
            },
            progress, "Comparing");
        Differences all;
        for (const Differences& part : parts) {
            all.cells += part.cells;
            all.largest = std::max(all.largest, part.largest);
            all.edits.insert(all.edits.end(), part.edits.begin(), part.edits.end());
        }
        return all;
    };
    Differences counted = compare(false);
    return counted.cells <= Differences::mostEdits ? compare(true) : std::move(counted);
}

std::string checksumOfMatrix(const Snapshot& system) {
    return std::format("{:016x}", hashOf(system));
}

std::string checksumOfSystem(const Snapshot& system) {
    const std::uint64_t nodes = stirred(hashOf(system.nodes().coordinates), system.nodes().blockSize);
    return std::format("{:016x}",
                       stirred(stirred(hashOf(system), hashOf(system.rightHandSide().values)), nodes));
}

std::string checksumOfVectors(const Snapshot& system) {
    return std::format("{:016x}",
                       stirred(hashOf(system.rightHandSide().values), hashOf(system.nodes().coordinates)));
}

} // namespace nonzero
