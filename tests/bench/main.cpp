#include "core/base/named.hpp"
#include "core/base/threads_setup.hpp"
#include "core/engine/devices.hpp"
#include "tests/bench/bench.hpp"

namespace {

struct Topic {
    const char* name;
    void (*run)();
};

constexpr auto topics = std::to_array<Topic>({{"edits", nonzero::bench::edits},
                                              {"products", nonzero::bench::products},
                                              {"cpu", nonzero::bench::cpuProducts},
                                              {"iterations", nonzero::bench::iterations},
                                              {"solves", nonzero::bench::solves},
                                              {"large", nonzero::bench::large},
                                              {"formulas", nonzero::bench::formulas}});

} // namespace

int main(int argc, char** argv) {
    nonzero::restartWithShortSpin(argv);
    using namespace nonzero;
    try {
        const auto arguments = std::span(argv, argc).subspan(1);
        const bool surveys = arguments.size() > 1 && std::string_view(arguments[0]) == "survey";
        if (!arguments.empty() && !surveys && findNamed(topics, arguments[0]) == nullptr)
            throw InputError("the topics are " + listNames(topics) + ", and survey FILE...");
        bench::print("# {}", startEngine({}).engine->device().describe().name);
        if (surveys)
            bench::survey({arguments.begin() + 1, arguments.end()});
        for (const Topic& topic : topics)
            if (arguments.empty() || std::string_view(arguments[0]) == topic.name)
                topic.run();
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "nonzero-bench: " << error.what() << '\n';
        return 2;
    }
}
