#include "app/cli/terminal.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include <condition_variable>
#include <format>
#include <iostream>

namespace nonzero::cli {

ProgressLine::ProgressLine() {
    if (isatty(STDERR_FILENO) == 0)
        return;
    painter_ = std::jthread([this](const std::stop_token& stop) {
        constexpr const char* clearLine = "\r\033[K";
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any alarm;
        while (!alarm.wait_for(lock, stop, std::chrono::milliseconds(200),
                               [&] { return stop.stop_requested(); }))
            std::cerr << std::format("{}{} {:.0f}%", clearLine, progress_.phase(),
                                     100 * progress_.fraction());
        std::cerr << clearLine;
    });
}

void printLine(std::string_view line) {
    if (!(std::cout << line << '\n' << std::flush))
        throw InputError("standard output cannot be written");
}

void printTable(std::span<const FactLine> lines) {
    for (const auto& [label, value] : lines)
        printLine(std::format("{:<17}{}", label, value));
}

void printJson(const Json& object) {
    printLine(object.dump(-1, ' ', false, Json::error_handler_t::replace)); // a file's name need not be UTF-8
}

void printMessage(std::string_view message) {
    // In one piece, since several ranks may share the stream.
    std::cerr << std::format("{}: {}\n", program_invocation_short_name, message);
}

} // namespace nonzero::cli
