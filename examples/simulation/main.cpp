// A patch of a plate conducts better and better. The matrix is uploaded once; each step sends only the patch.
#include <core/engine/devices.hpp>
#include <core/io/open.hpp>
#include <core/matrix/edit.hpp>

#include <iostream>

int main() try {
    using namespace nonzero;
    const auto engine = startEngine({}).engine; // the GPU if there is one, else the CPU
    auto system = std::make_shared<const Snapshot>(openSystem("gallery:poisson2d,300").snapshot);
    const Range patch{45'000, 45'900};
    SolveObserver nobody;

    for (int step = 0; step < 10; ++step) {
        const Transfer sent = engine->update(system);
        const Report report = engine->solve({.rtol = 1e-8}, nobody); // from the last x
        std::cout << describeTransfer(sent) << "; " << describeOutcome(report) << '\n';
        if (!report.succeeded())
            return 1;
        system =
            std::make_shared<const Snapshot>(edited(*system, {Verb::scaleCouplings, {patch, patch}, 1.2}));
    }
    std::cout << "x in the middle is " << engine->solution()[45'150].re << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
