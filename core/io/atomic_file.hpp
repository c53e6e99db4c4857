#pragma once

#include <filesystem>
#include <string_view>

namespace nonzero {

/// Writes beside the target and renames on commit(), so that a failure, a cancel or a crash leaves the old
/// file whole. A replaced file keeps its permissions, and a symbolic link is followed. Devices and pipes
/// are written directly. Everything throws InputError, naming the file.
class AtomicFile {
public:
    explicit AtomicFile(const std::filesystem::path& path);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    void write(std::string_view bytes);
    void commit();

private:
    [[noreturn]] void fail() const;

    std::string name_;
    std::filesystem::path target_;
    std::filesystem::path temporary_; ///< empty when writing directly, and once committed
    int descriptor_ = -1;
    bool replaces_ = false;
    bool nameless_ = false; ///< until commit(), so that a process that is killed leaves nothing behind
};

void writeFile(const std::filesystem::path& path, std::string_view bytes);

} // namespace nonzero
