#include "core/io/atomic_file.hpp"

#include "core/io/source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <format>
#include <random>
#include <system_error>
#include <utility>

namespace nonzero {
namespace {

constexpr const char* descriptors = "/proc/self/fd/";

} // namespace

AtomicFile::AtomicFile(const std::filesystem::path& path) : name_(path.string()), target_(path) {
    struct stat old{};
    const bool exists = stat(path.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    } else if (!exists || access(path.c_str(), W_OK) == 0) {
        replaces_ = exists;
        if (exists)
            target_ = canonical(path);
        temporary_ = target_.parent_path() / std::format(".nonzero-{:08x}.part", std::random_device()());
        const mode_t mode = exists ? old.st_mode & 0777 : 0666;
        if (access(descriptors, X_OK) == 0)
            descriptor_ = open((target_.parent_path() / ".").c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
        nameless_ = descriptor_ >= 0;
        if (!nameless_)
            descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (exists && descriptor_ >= 0)
            fchmod(descriptor_, old.st_mode & 0777); // past the umask; some file systems have no permissions
    }
    if (descriptor_ < 0)
        fail();
}

AtomicFile::~AtomicFile() {
    if (descriptor_ >= 0)
        close(descriptor_);
    if (!temporary_.empty())
        unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written >= 0)
            bytes.remove_prefix(static_cast<std::size_t>(written));
        else if (errno != EINTR)
            fail();
    }
}

void AtomicFile::commit() {
    // The old file may go only once the new one is on the disk. Network file systems report failures on
    // closing.
    const std::string self = descriptors + std::to_string(descriptor_);
    if ((replaces_ && fsync(descriptor_) != 0) ||
        (nameless_ && linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) ||
        close(std::exchange(descriptor_, -1)) != 0 ||
        (!temporary_.empty() && rename(temporary_.c_str(), target_.c_str()) != 0))
        fail();
    temporary_.clear();
}

void writeFile(const std::filesystem::path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

void AtomicFile::fail() const {
    throw FileError(std::format("{}: cannot be written: {}", name_, std::generic_category().message(errno)));
}

} // namespace nonzero
