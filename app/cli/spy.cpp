#include "app/cli/inputs.hpp"
#include "app/cli/terminal.hpp"
#include "core/analysis/facts.hpp"
#include "core/analysis/palette.hpp"
#include "core/io/png.hpp"
#include "core/io/save.hpp"
#include "core/io/text.hpp"
#include "core/study/fill.hpp"

#include <nlohmann/json.hpp>

namespace nonzero::cli {

Exit spy(const Arguments& arguments) {
    constexpr Index longerSide = 1024;
    const std::string extension = lowerCase(std::filesystem::path(arguments.output).extension().string());
    if (!extension.empty() && extension != ".png")
        throw InputError(arguments.output + ": spy writes PNG files only");
    requireWritable(arguments.output);
    const Input input = readInput(arguments);
    const auto system = std::make_shared<const Snapshot>(input.edited());
    const OrderingPointer ordering = orderingOf(*system, arguments.order, ProgressLine().progress());
    const Snapshot reference = arguments.colouring == Colouring::fill
                                   ? filledPattern(*system, *ordering, ProgressLine().progress())
                                   : input.opened.snapshot;
    const Scene scene{system, std::make_shared<const Snapshot>(reference), ordering, arguments.colouring};
    const Shape shape = system->shape();
    const Index binSize = groupsOf(std::max(shape.rows, shape.columns), longerSide);
    const Raster raster =
        rasterise(scene, {{0, shape.rows}, {0, shape.columns}}, binSize, ProgressLine().progress());
    const Pixels pixels =
        stretched(raster, Palette(scene, computeFacts(*system).rows, binSize, Palette::white), longerSide);
    savePng(pixels.size, pixels.colours, arguments.output);
    if (arguments.json)
        printJson(
            {{"output", arguments.output}, {"width", pixels.size.columns}, {"height", pixels.size.rows}});
    return Exit::done;
}

} // namespace nonzero::cli
