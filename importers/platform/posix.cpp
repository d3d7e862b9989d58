#include "platform/system.h"

#include <unistd.h>

#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <sys/stat.h>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace npuscope {
namespace {

/// Whether `path` names the file that `descriptor` is open on.
bool isOpenAs(const std::filesystem::path& path, int descriptor)
{
    struct stat named{};
    struct stat opened{};
    return stat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/// The value of the first of these variables that is not empty, if there is one.
std::string_view firstSetVariable(std::initializer_list<const char*> names)
{
    for (const char* name : names) {
        if (const char* value = std::getenv(name); value && *value != '\0')
            return value;
    }
    return {};
}

} // namespace

void prepareStandardStreams()
{
    // On POSIX the streams need no preparation.
}

void returnFreeMemory()
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

bool outputGoesToTerminal()
{
    return isatty(STDOUT_FILENO) == 1;
}

bool errorsGoToTerminal()
{
    return isatty(STDERR_FILENO) == 1;
}

bool hasDisplay()
{
    return !firstSetVariable({"DISPLAY", "WAYLAND_DISPLAY"}).empty();
}

bool localeIsChinese()
{
    // As with gettext, LANGUAGE counts only once there is a locale.
    const std::string_view locale = firstSetVariable({"LC_ALL", "LC_MESSAGES", "LANG"});
    return !locale.empty() && locale != "C" && locale != "POSIX" &&
           firstSetVariable({"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"}).starts_with("zh");
}

std::shared_ptr<void> useUtf8Locale()
{
    const locale_t own = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return {nullptr, [own, before = uselocale(own)](void*) {
                uselocale(before);
                if (own)
                    freelocale(own);
            }};
}

bool flushToDisk(std::FILE* file)
{
    // Pipes and devices have no disk behind them.
    return std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL || errno == EROFS);
}

void cleanUpOnSignals(std::function<void()> cleanUp)
{
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        // What the caller ignores, as nohup does, stays ignored.
        if (struct sigaction action{}; sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, signal);
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    // A write past the size limit then fails like one to a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    std::thread([signals, cleanUp = std::move(cleanUp)] {
        int signal = 0;
        sigwait(&signals, &signal);
        cleanUp();
        pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
        std::raise(signal);
    }).detach();
}

std::FILE* openIfStandardStream(const std::filesystem::path& path)
{
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
        if (isOpenAs(path, stream))
            return fdopen(dup(stream), "wb");
    }
    // The path may name any other descriptor that the shell has opened.
    const bool isDescriptor = path.parent_path() == "/dev/fd" || path.parent_path() == "/proc/self/fd";
    return isDescriptor ? std::fopen(path.c_str(), "ab") : nullptr;
}

std::FILE* openStandardOutput()
{
    return fdopen(dup(STDOUT_FILENO), "wb");
}

bool isStandardInput(const std::filesystem::path& file)
{
    return isOpenAs(file, STDIN_FILENO);
}

std::filesystem::path realPath(const std::filesystem::path& path, std::error_code& error)
{
    const std::filesystem::path whole = std::filesystem::absolute(path, error);
    return error ? whole : std::filesystem::weakly_canonical(whole, error);
}

bool isReadOnly(const std::filesystem::path& file)
{
    struct stat status{};
    return stat(file.c_str(), &status) == 0 &&
           ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || access(file.c_str(), W_OK) != 0);
}

} // namespace npuscope
