#include "io/temporary_folder.h"

#include <fmt/format.h>

#include <mutex>
#include <random>
#include <set>

namespace npuscope {
namespace {

struct LiveFolders {
    std::mutex mutex;
    std::set<Path> paths;
};

/// Never destroyed: a signal can come while the process exits.
LiveFolders& liveFolders()
{
    static auto* const folders = new LiveFolders;
    return *folders;
}

} // namespace

TemporaryFolder::TemporaryFolder(Path input) : m_input(std::move(input))
{
    namespace fs = std::filesystem;
    std::error_code error;
    const Path parent = fs::temp_directory_path(error);
    std::random_device random;
    m_path = parent / fmt::format("npuscope-{:08x}{:08x}", random(), random());
    const std::scoped_lock lock(liveFolders().mutex);
    if (error || !fs::create_directory(m_path, error))
        failToWrite(error);
    fs::permissions(m_path, fs::perms::owner_all, error);
    // Under a lax umask, another user could have put a link into it before it was closed.
    if (error || !fs::is_empty(m_path, error))
        failToWrite(error ? error : std::make_error_code(std::errc::directory_not_empty));
    liveFolders().paths.insert(m_path);
}

TemporaryFolder::~TemporaryFolder()
{
    const std::scoped_lock lock(liveFolders().mutex);
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
    liveFolders().paths.erase(m_path);
}

void TemporaryFolder::failToWrite(std::error_code cause) const
{
    throw InputError("error.temporary-folder", m_input, cause.message());
}

void TemporaryFolder::removeAll()
{
    liveFolders().mutex.lock();
    for (const Path& path : liveFolders().paths) {
        // Another thread may still be adding files.
        std::error_code error = std::make_error_code(std::errc::directory_not_empty);
        for (int attempt = 0; attempt < 100 && error; ++attempt)
            std::filesystem::remove_all(path, error);
    }
}

} // namespace npuscope
