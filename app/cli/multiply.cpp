#include "app/cli/inputs.hpp"
#include "app/cli/terminal.hpp"
#include "core/base/memory.hpp"
#include "core/base/units.hpp"
#include "core/io/save.hpp"

#include <nlohmann/json.hpp>

#include <format>

namespace nonzero::cli {

Exit multiply(const Arguments& arguments) {
    Machine machine(arguments.device);
    const Snapshot edited = readInput(arguments).edited();
    const Index length = arguments.product.transpose ? edited.shape().rows : edited.shape().columns;
    requireMemory(length * sizeof(double), "the vector");
    const Dense x = arguments.by == "ones"
                        ? Dense::column(Array<double>(length, 1.0))
                        : openVectors(arguments.by, length, arguments.reading, ProgressLine().progress());
    Snapshot::Entries matrix = edited.source();
    if (x.complex())
        makeComplex(std::get<AnyMatrix>(matrix = edited.stored().matrix()));
    const auto system = std::make_shared<const Snapshot>(std::move(matrix));

    Product product;
    machine.run([&](Engine& engine) {
        engine.update(system);
        product = engine.multiply(x, arguments.product);
    });
    if (!arguments.output.empty())
        saveVectors(product.y, arguments.output, ProgressLine().progress());

    const Shape shape = product.y.shape;
    if (arguments.json) {
        Json object{{"rows", shape.rows},
                    {"columns", shape.columns},
                    {"by", arguments.by},
                    {"kernel", product.timing.kernel},
                    {"format", rowOf(productFormats, product.timing.format).name},
                    {"seconds", product.timing.seconds},
                    {"seconds_per_vector", product.timing.seconds / shape.columns},
                    {"choosing_seconds", product.choosingSeconds},
                    {"gigabytes_per_second", product.timing.gigabytesPerSecond()}};
        machine.addDevice(object);
        printJson(object);
    } else {
        printTable(std::array<FactLine, 4>{{{"Device", machine.describe()},
                                            {"x", arguments.by},
                                            {arguments.product.transpose ? "y = Aᵀ x" : "y = A x",
                                             std::format("{} × {}", formatCount(shape.rows), shape.columns)},
                                            {"Time", describeTiming(product.timing)}}});
    }
    return Exit::done;
}

} // namespace nonzero::cli
