#pragma once

#include "core/matrix/edit.hpp"

#include <filesystem>

// An edit as a line of text.

namespace nonzero {

/// "10:20" or "7", inclusive, and counted from `base`. Throws InputError.
Range parseRange(std::string_view text, Index base = 1);
std::string formatRange(Range range, Index base = 1);

/// The line has a verb, and may end in a comment. A file that it names is looked for from `folder`. Throws
/// InputError.
Edit parseEdit(std::string_view line, const std::filesystem::path& folder = {});

/// It reads back to the same edit, unless a list of over `mostRuns` runs is cut short.
std::string formatEdit(const Edit& edit, std::size_t mostRuns = SIZE_MAX);

/// Whether its text is the path of b or of the coordinates.
bool namesFile(const Edit& edit);

} // namespace nonzero
