#pragma once

#include "core/analysis/raster.hpp"
#include "core/engine/devices.hpp"
#include "core/io/open.hpp"

#include <nlohmann/json_fwd.hpp>

namespace nonzero::cli {

enum class Exit : std::uint8_t { done = 0, unsolved = 1, badInput = 2 };

using Json = nlohmann::ordered_json;

/// What the command line said.
struct Arguments {
    std::string file;
    std::string edits;
    ReadOptions reading;
    DeviceOptions device;
    std::string output;
    bool json = false;

    bool brief = false;
    bool estimates = false;
    bool fill = false;
    bool levels = false;
    bool compare = false;
    std::string labels;

    std::string by = "ones";
    ProductOptions product;

    std::string rightHandSide; ///< empty for the file's own, or else ones
    std::string start;
    std::optional<Index> blockSize;
    std::string coordinates;
    SolveOptions solving;
    std::function<bool(const char*)> given; ///< whether an option of this name was

    RankOptions ranking;
    std::vector<std::string> seeds;
    Index top = 10;

    Colouring colouring = Colouring::value;
    Order order = Order::natural;
};

Exit info(const Arguments& arguments);
Exit convert(const Arguments& arguments);
Exit spy(const Arguments& arguments);
Exit multiply(const Arguments& arguments);
Exit solve(const Arguments& arguments);
Exit watch(const Arguments& arguments);
Exit pagerank(const Arguments& given);
Exit bench(const Arguments& arguments);

} // namespace nonzero::cli
