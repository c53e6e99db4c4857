#pragma once

#include "core/base/stopwatch.hpp"
#include "core/matrix/snapshot.hpp"

#include <algorithm>
#include <format>
#include <iostream>
#include <vector>

namespace nonzero::bench {

// Each prints one Markdown table or more, and throws if a result that it times is wrong.
void edits();
void iterations();
void products();
void solves();
void cpuProducts();
void large();
void formulas();
void survey(const std::vector<std::string>& sources);

inline double median(std::vector<double> samples) {
    std::ranges::sort(samples);
    return samples[samples.size() / 2];
}

template <class Measure>
double medianOf(std::size_t runs, Measure measure) {
    std::vector<double> samples(runs);
    std::ranges::generate(samples, measure);
    return median(samples);
}

/// In microseconds, after one run to warm up.
template <class Work>
double medianTime(std::size_t runs, Work work) {
    work();
    return medianOf(runs, [&] {
        const Stopwatch stopwatch;
        work();
        return 1e6 * stopwatch.seconds();
    });
}

inline double geometricMean(const std::vector<double>& ratios) {
    double sum = 0;
    for (const double ratio : ratios)
        sum += std::log(ratio);
    return std::exp(sum / static_cast<double>(ratios.size()));
}

inline Dense onesFor(const Snapshot& system) {
    return Dense::column(Array<double>(system.shape().columns, 1.0));
}

inline double relativeDifference(const Array<double>& found, const Dense& expected) {
    double error = 0;
    double size = 0;
    for (std::size_t i = 0; i < found.size(); ++i) {
        error += squaredMagnitude(found[i] - expected[i].re);
        size += squaredMagnitude(expected[i].re);
    }
    return std::sqrt(error / size);
}

inline void require(bool holds, const char* claim) {
    if (!holds)
        throw std::runtime_error(std::string("not true: ") + claim);
}

template <class... Arguments>
void print(std::format_string<Arguments...> format, Arguments&&... arguments) {
    std::cout << std::format(format, std::forward<Arguments>(arguments)...) << '\n' << std::flush;
}

inline const char* verdict(bool met) {
    return met ? "met" : "MISSED";
}

} // namespace nonzero::bench
