#include "core/io/elements.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/io/mirror.hpp"

#include <format>

namespace nonzero {
namespace {

class Assembler {
public:
    explicit Assembler(const Elements& elements) : elements_(elements), lists_(elements.rectangular ? 2 : 1) {
        skipsDiagonal_ = elements.symmetry == Symmetry::skew;
        countValues();
        if (skipsDiagonal_ && elements.values.copy && elements.values.size != firstValue_.back()) {
            skipsDiagonal_ = false;
            countValues();
        }
        if (elements.values.copy && elements.values.size != firstValue_.back())
            throw InputError(std::format("its elements need {} values, and it promises {}",
                                         firstValue_.back(), elements.values.size));
    }

    template <class S>
    Batches run(Progress& progress) const {
        constexpr std::size_t perBatch = 512;
        const std::size_t count = firstValue_.size() - 1;
        requireMemory(firstValue_.back() * (triangle() ? 2 : 1) * (2 * sizeof(Index) + sizeof(S)),
                      "the matrix");
        std::vector<Triplets<S>> batches(groupsOf(count, perBatch));
        parallelRanges(count, perBatch, [&](std::size_t begin, std::size_t end) {
            progress.report("Assembling", static_cast<double>(begin) / static_cast<double>(count));
            for (std::size_t element = begin; element < end; ++element)
                add(element, batches[begin / perBatch]);
        });
        return batches;
    }

private:
    [[nodiscard]] bool triangle() const { return elements_.symmetry != Symmetry::general; }

    [[nodiscard]] Range listOf(std::size_t element, bool columns) const {
        const std::size_t list = element * lists_ + (columns ? lists_ - 1 : 0);
        return {elements_.offsets[list], elements_.offsets[list + 1]};
    }

    void countValues() {
        firstValue_ = {0};
        for (std::size_t element = 0; element < (elements_.offsets.size() - 1) / lists_; ++element) {
            const std::int64_t rows = listOf(element, false).size();
            const std::int64_t size = triangle() ? rows * (rows + (skipsDiagonal_ ? -1 : 1)) / 2
                                                 : rows * listOf(element, true).size();
            firstValue_.push_back(
                checkedCount(static_cast<std::int64_t>(firstValue_.back()) + size, "entries"));
        }
    }

    template <class S>
    void add(std::size_t element, Triplets<S>& batch) const {
        const auto indices = [&](bool columns) {
            const Range list = listOf(element, columns);
            Array<Index> found(list.size());
            copyIndices(elements_.variables, list.begin, found, 1,
                        columns ? elements_.shape.columns : elements_.shape.rows, columns ? "column" : "row");
            return found;
        };
        const auto rows = indices(false);
        const auto columns = indices(true);
        const bool valued = elements_.values.copy != nullptr;
        const auto values = valued ? elements_.values.slice(firstValue_[element],
                                                            firstValue_[element + 1] - firstValue_[element])
                                   : Array<double>();
        const auto push = [&](Index row, Index column, S value) {
            batch.rows.push_back(row);
            batch.columns.push_back(column);
            if (valued)
                batch.values.push_back(value);
        };
        std::size_t k = 0;
        for (std::size_t j = 0; j < columns.size(); ++j)
            for (std::size_t i = triangle() ? j + static_cast<std::size_t>(skipsDiagonal_) : 0;
                 i < rows.size(); ++i, ++k) {
                S value{1};
                if (valued)
                    value =
                        scalarCast<S>(isComplex<S> ? Complex{values[2 * k], values[2 * k + 1]} : values[k]);
                push(rows[i], columns[j], value);
                if (triangle() && i != j)
                    push(columns[j], rows[i], mirrorImage(value, elements_.symmetry));
            }
    }

    const Elements& elements_;
    std::size_t lists_;
    bool skipsDiagonal_ = false;
    std::vector<std::size_t> firstValue_;
};

} // namespace

Batches assemble(const Elements& elements, Progress& progress) {
    const Assembler assembler(elements);
    return elements.values.complex ? assembler.run<Complex>(progress) : assembler.run<double>(progress);
}

} // namespace nonzero
