#include "core/lab/trial.hpp"

#include "core/base/hash.hpp"
#include "core/base/memory.hpp"
#include "core/product/timing.hpp"

namespace nonzero {

template <class S>
Trial<S>::Trial(Device& device, const Matrix<S>& matrix, double slack)
    : device_(device), entries_(matrix.entries()), y_(device, matrix.shape().rows + std::size_t{overhang}) {
    const Shape shape = matrix.shape();
    requireMemory(shape.columns * sizeof(S) + 3 * sizeof(S) * shape.rows, "the kernel lab");
    Array<S> x(shape.columns + std::size_t{overhang});
    parallelFor(x.size(), 1 << 16, [&](std::size_t j) {
        x[j] = scalarCast<S>(Complex(uniformAt(0, j) - 0.3, uniformAt(1, j)));
    });
    x_ = uploaded(device, x.data(), x.size());
    expected_.resize(shape.rows);
    tolerances_.resize(shape.rows);
    parallelFor(shape.rows, 1 << 12, [&](std::size_t i) {
        const auto row = matrix.row(static_cast<Index>(i));
        S sum = 0;
        double size = 0;
        for (Index k = 0; k < row.size; ++k) {
            const S term = row.value(k) * x[row.columns[k]];
            sum += term;
            size += magnitude(term);
        }
        expected_[i] = sum;
        // The bound on rounding for any order of the additions.
        tolerances_[i] =
            (row.size + 4.0) * (size * 0x1p-51 + std::numeric_limits<double>::min()) + slack * size;
    });
}

template <class S>
bool Trial<S>::isRight(const Converted<S>& kernel) {
    uploadWith(device_, y_.data(), y_.size(),
               [](std::size_t, std::span<S> to) { std::ranges::fill(to, S{1e300}); });
    kernel.multiply(x_.data(), y_.data());
    const auto y = downloaded(device_, y_);
    std::atomic<bool> right = true;
    parallelFor(expected_.size(), 1 << 16, [&](std::size_t i) {
        if (isFinite(tolerances_[i]) && !(magnitude(y[i] - expected_[i]) <= tolerances_[i]))
            right = false;
    });
    return right;
}

template <class S>
KernelResult Trial<S>::run(const Entrant<S>& entrant) {
    KernelResult result;
    result.name = entrant.name;
    result.origin = entrant.origin;
    result.format = entrant.format;
    try {
        Converted<S> kernel = entrant.convert();
        if (!isRight(kernel))
            throw Declined("its result is wrong");

        // The first conversion has loaded the code and grown the memory pool.
        const auto multiply = [&] { kernel.multiply(x_.data(), y_.data()); };
        const auto convertAndMultiply = [&] {
            kernel = {};
            kernel = entrant.convert();
            multiply(); // which may preprocess
        };
        const double withConversion = secondsEach(device_, convertAndMultiply, 1);
        const double once = secondsEach(device_, multiply, 1);
        constexpr double tooSlowToRepeat = 0.1;
        const Spread times = once > tooSlowToRepeat ? Spread{once, once, once} : spreadOf(device_, multiply);

        const double entries = std::max(entries_, 1);
        const auto bytes = static_cast<double>(kernel.footprint.bytes);
        if (!kernel.footprint.kernel.empty())
            result.name = kernel.footprint.kernel;
        result.seconds = times.median;
        result.spread = (times.high - times.low) / times.median;
        result.gigabytesPerSecond =
            (bytes + static_cast<double>(x_.bytes() + y_.bytes() - 2 * overhang * sizeof(S))) / times.median /
            1e9;
        result.bytesPerEntry = bytes / entries;
        result.padding = (static_cast<double>(kernel.footprint.places) - entries_) / entries;
        result.conversionSeconds = std::max(0.0, withConversion - once);
    } catch (const Declined& reason) {
        result.declined = reason.what();
    } catch (const OutOfDeviceMemory& reason) {
        result.declined = reason.what();
    }
    return result;
}

template class Trial<double>;
template class Trial<Complex>;

} // namespace nonzero
