#include "core/matrix/right_hand_sides.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/matrix/adjustments.hpp"

#include <random>

namespace nonzero {
namespace {

std::shared_ptr<const Dense> ones(const Snapshot& /*system*/) {
    return nullptr;
}

std::shared_ptr<const Dense> uniformRandom(const Snapshot& system) {
    requireMemory(system.shape().rows * sizeof(double), "b");
    Array<double> b(system.shape().rows);
    parallelRanges(b.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
        std::mt19937_64 bits(begin + 1); // the standard fixes this sequence, but not its distributions
        for (std::size_t row = begin; row < end; ++row)
            b[row] = static_cast<double>(bits() >> 11) * 0x1p-53;
    });
    return std::make_shared<const Dense>(Dense::column(std::move(b)));
}

/// Of the rows as they were before any pin or equilibration, like any other b that is given.
std::shared_ptr<const Dense> rowSums(const Snapshot& system) {
    const Adjustments none;
    const Adjustments& done = system.rightHandSide().adjustments ? *system.rightHandSide().adjustments : none;
    return system.visitRows([&]<class Rows>(const Rows& matrix) {
        using S = Rows::Scalar;
        requireMemory(matrix.shape().rows * sizeof(S), "b");
        Array<S> b(matrix.shape().rows);
        parallelFor(b.size(), 8 * static_cast<std::size_t>(system.rowsPerTask()), [&](std::size_t i) {
            const auto row = matrix.row(static_cast<Index>(i));
            b[i] = 0;
            for (Index k = 0; k < row.size; ++k)
                b[i] += row.value(k);
            b[i] = done.divisorOf(static_cast<Index>(i)) * b[i];
            if (!isFinite(b[i]))
                throw InputError("the sum of row " + std::to_string(i + 1) + " overflows");
        });
        for (const Adjustments::Pin& pin : done.pins)
            for (const auto& [row, coupling] : *pin.couplings)
                b[row] += scalarCast<S>(coupling);
        return std::make_shared<const Dense>(Dense::column(std::move(b)));
    });
}

constexpr std::array<RightHandSideRule, 3> rules{
    {{"ones", ones}, {"random", uniformRandom}, {"row-sums", rowSums}}};

} // namespace

std::span<const RightHandSideRule> rightHandSideRules() {
    return rules;
}

} // namespace nonzero
