// The program's manifest makes UTF-8 its code page, so arguments and paths pass through `char` unharmed.

#include "platform/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <string>
#include <utility>

namespace npuscope {
namespace {

namespace fs = std::filesystem;

/// Runs a call that fills a buffer, or returns the size that it would need. The result is empty if the call
/// fails.
template <class Call>
std::wstring filledBy(Call call)
{
    std::wstring text(call(nullptr, 0), L'\0');
    const DWORD length = call(text.data(), static_cast<DWORD>(text.size()));
    text.resize(length < text.size() ? length : 0);
    return text;
}

/// `whole` is absolute.
fs::path withLinksFollowed(const fs::path& whole)
{
    HANDLE file = CreateFileW(whole.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    if (file == INVALID_HANDLE_VALUE)
        return whole.has_filename() ? withLinksFollowed(whole.parent_path()) / whole.filename() : whole;
    const std::wstring followed =
        filledBy([&](wchar_t* buffer, DWORD size) { return GetFinalPathNameByHandleW(file, buffer, size, 0); });
    CloseHandle(file);
    constexpr std::wstring_view sharePrefix = LR"(\\?\UNC\)";
    constexpr std::wstring_view drivePrefix = LR"(\\?\)";
    if (followed.starts_with(sharePrefix))
        return LR"(\\)" + followed.substr(sharePrefix.size());
    // Some drives, such as those in memory, have no name to give.
    return followed.starts_with(drivePrefix) ? fs::path(followed.substr(drivePrefix.size())) : whole;
}

/// Puts back the console's code page, which the shell shares.
void restoreConsole()
{
    static const UINT before = GetConsoleOutputCP();
    SetConsoleOutputCP(before);
}

/// A folder that is being listed.
struct Listing {
    HANDLE search = INVALID_HANDLE_VALUE;
    WIN32_FIND_DATAW found{};
    bool isFoundUnread = true;
    _wdirent entry{};
};

} // namespace

void prepareStandardStreams()
{
    for (std::FILE* stream : {stdin, stdout, stderr}) {
        // A program that is started from the desktop has none.
        if (_fileno(stream) >= 0)
            _setmode(_fileno(stream), _O_BINARY);
    }
    restoreConsole();
    std::atexit(restoreConsole);
    SetConsoleOutputCP(CP_UTF8);
}

void cleanUpOnSignals(std::function<void()> cleanUp)
{
    static const std::function<void()> kept = std::move(cleanUp);
    const auto onInterrupt = [](DWORD) -> BOOL {
        kept();
        restoreConsole();
        // Leaves it to the system to end the process.
        return FALSE;
    };
    SetConsoleCtrlHandler(onInterrupt, TRUE);
}

void returnFreeMemory()
{
    // The heap of Windows does that by itself.
}

bool outputGoesToTerminal()
{
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &mode) != 0;
}

bool errorsGoToTerminal()
{
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

bool hasDisplay()
{
    return true;
}

bool localeIsChinese()
{
    return PRIMARYLANGID(GetUserDefaultUILanguage()) == LANG_CHINESE;
}

std::shared_ptr<void> useUtf8Locale()
{
    const int sharing = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    const std::string before = std::setlocale(LC_CTYPE, nullptr);
    // With a name that holds no code page, libarchive takes the program's, and leaves names as they are stored.
    std::setlocale(LC_CTYPE, "en-US");
    return {nullptr, [sharing, before](void*) {
                std::setlocale(LC_CTYPE, before.c_str());
                _configthreadlocale(sharing);
            }};
}

std::FILE* openIfStandardStream(const fs::path& /*path*/)
{
    return nullptr;
}

std::FILE* openStandardOutput()
{
    return _fdopen(_dup(_fileno(stdout)), "wb");
}

bool isStandardInput(const fs::path& file)
{
    const fs::path input = filledBy([](wchar_t* buffer, DWORD size) {
        return GetFinalPathNameByHandleW(GetStdHandle(STD_INPUT_HANDLE), buffer, size, 0);
    });
    std::error_code ignored;
    return fs::equivalent(file, input, ignored);
}

bool flushToDisk(std::FILE* file)
{
    // Pipes and devices have no disk behind them.
    struct _stat64 status{};
    const bool isOnDisk = _fstat64(_fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    return std::fflush(file) == 0 && (!isOnDisk || _commit(_fileno(file)) == 0);
}

// The standard library's own functions follow no links here, and take \\server\share for a folder of the drive.
fs::path realPath(const fs::path& path, std::error_code& error)
{
    const fs::path whole = filledBy(
        [&](wchar_t* buffer, DWORD size) { return GetFullPathNameW(path.c_str(), size, buffer, nullptr); });
    error = whole.empty() ? std::make_error_code(std::errc::invalid_argument) : std::error_code();
    return error ? whole : withLinksFollowed(whole);
}

bool isReadOnly(const fs::path& file)
{
    const DWORD attributes = GetFileAttributesW(file.c_str());
    return attributes != INVALID_FILE_ATTRIBUTES &&
           (attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY)) == FILE_ATTRIBUTE_READONLY;
}

} // namespace npuscope

// std::filesystem lists folders through these three. They replace MinGW's, which stop at 260 characters of
// path.

extern "C" _WDIR* _wopendir(const wchar_t* folder)
try {
    auto listing = std::make_unique<npuscope::Listing>();
    listing->search = FindFirstFileW((std::filesystem::path(folder) / "*").c_str(), &listing->found);
    if (listing->search != INVALID_HANDLE_VALUE)
        return reinterpret_cast<_WDIR*>(listing.release());
    const DWORD cause = GetLastError();
    const DWORD attributes = GetFileAttributesW(folder);
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0)
        errno = ENOTDIR;
    else
        errno = cause == ERROR_ACCESS_DENIED ? EACCES : ENOENT;
    return nullptr;
} catch (const std::exception&) {
    errno = ENOMEM;
    return nullptr;
}

extern "C" _wdirent* _wreaddir(_WDIR* folder)
{
    auto* listing = reinterpret_cast<npuscope::Listing*>(folder);
    if (!std::exchange(listing->isFoundUnread, false) && FindNextFileW(listing->search, &listing->found) == 0) {
        if (GetLastError() != ERROR_NO_MORE_FILES)
            errno = EIO;
        return nullptr;
    }
    std::ranges::copy(listing->found.cFileName, listing->entry.d_name);
    return &listing->entry;
}

extern "C" int _wclosedir(_WDIR* folder)
{
    const std::unique_ptr<npuscope::Listing> listing(reinterpret_cast<npuscope::Listing*>(folder));
    return FindClose(listing->search) != 0 ? 0 : -1;
}
