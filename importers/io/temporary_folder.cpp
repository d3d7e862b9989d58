#include "io/temporary_folder.h"

#include <fmt/format.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <random>
#include <set>

namespace npuscope {
namespace {

struct LivePaths {
    std::mutex mutex;
    std::set<Path> paths;
};

/// The result is never destroyed, since a signal can come while the process exits.
LivePaths& livePaths()
{
    static auto* const folders = new LivePaths;
    return *folders;
}

std::atomic<bool> areFoldersForbidden = false;

} // namespace

void forbidTemporaryFolders()
{
    areFoldersForbidden = true;
}

TemporaryFolder::TemporaryFolder(Path input) : m_input(std::move(input))
{
    if (areFoldersForbidden)
        throw WritingForbidden(m_input);
    namespace fs = std::filesystem;
    std::error_code error;
    // An empty variable is one that is not set, as for other programs.
    const char* const chosen = std::getenv("TMPDIR");
    const Path parent = chosen && *chosen == '\0' ? Path(P_tmpdir) : fs::temp_directory_path(error);
    std::random_device random;
    m_path = parent / fmt::format("npuscope-{:08x}{:08x}", random(), random());
    const std::scoped_lock lock(livePaths().mutex);
    if (error || !fs::create_directory(m_path, error))
        failToWrite(error);
    fs::permissions(m_path, fs::perms::owner_all, error);
    // Under a lax umask, another user could have put a link into it before it was closed.
    if (error || !fs::is_empty(m_path, error))
        failToWrite(error ? error : std::make_error_code(std::errc::directory_not_empty));
    livePaths().paths.insert(m_path);
}

TemporaryFolder::~TemporaryFolder()
{
    removeTemporaryPath(m_path);
}

std::FILE* createTemporaryFile(const Path& path)
{
    const std::scoped_lock lock(livePaths().mutex);
    std::FILE* file = std::fopen(path.string().c_str(), "wbx");
    if (file)
        livePaths().paths.insert(path);
    return file;
}

void removeTemporaryPath(const Path& path)
{
    const std::scoped_lock lock(livePaths().mutex);
    std::error_code ignored;
    if (livePaths().paths.erase(path) > 0)
        std::filesystem::remove_all(path, ignored);
}

void TemporaryFolder::failToWrite(std::error_code cause) const
{
    throw InputError("error.temporary-folder", m_input, cause.message());
}

void removeAllTemporaryPaths()
{
    livePaths().mutex.lock();
    for (const Path& path : livePaths().paths) {
        // Another thread may still be adding files.
        std::error_code error = std::make_error_code(std::errc::directory_not_empty);
        for (int attempt = 0; attempt < 100 && error; ++attempt)
            std::filesystem::remove_all(path, error);
    }
}

} // namespace npuscope
