#include "core/io/png.hpp"

#include "core/base/error.hpp"
#include "core/io/atomic_file.hpp"

#include <png.h>

#include <vector>

namespace nonzero {

void savePng(Shape size, std::span<const std::uint32_t> colours, const std::filesystem::path& path) {
    std::vector<std::uint8_t> channels;
    for (const std::uint32_t colour : colours)
        for (const int shift : {16, 8, 0})
            channels.push_back(static_cast<std::uint8_t>(colour >> shift));
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = size.columns;
    image.height = size.rows;
    image.format = PNG_FORMAT_RGB;
    std::size_t length = 2 * channels.size() + 4096; // more than deflate can make of them
    std::string bytes(length, '\0');
    if (png_image_write_to_memory(&image, bytes.data(), &length, 0, channels.data(), 0, nullptr) == 0)
        throw InputError(path.string() + ": " + &image.message[0]);
    writeFile(path, {bytes.data(), length});
}

} // namespace nonzero
