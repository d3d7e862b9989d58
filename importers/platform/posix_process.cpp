#include "platform/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <sys/socket.h>
#include <sys/wait.h>
#include <system_error>

namespace npuscope {

/// Both ends of one stream. It is a socket, since writing to a pipe that nobody reads would raise a signal.
struct ChildStream {
    ChildStream()
    {
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw std::system_error(errno, std::generic_category());
    }
    ChildStream(const ChildStream&) = delete;
    ChildStream& operator=(const ChildStream&) = delete;
    ~ChildStream()
    {
        closeEnd(0);
        closeEnd(1);
    }

    void closeEnd(std::size_t end)
    {
        if (ends.at(end) >= 0)
            close(ends.at(end));
        ends.at(end) = -1;
    }

    /// Appends what has arrived, and closes the stream at its end.
    void receive(std::string& text)
    {
        std::array<char, 65'536> block{};
        const ssize_t count = recv(ends[0], block.data(), block.size(), MSG_DONTWAIT);
        if (count > 0)
            text.append(block.data(), count);
        else if (count == 0 || (errno != EAGAIN && errno != EINTR))
            closeEnd(0);
    }

    /// The first end is this program's.
    std::array<int, 2> ends{-1, -1};
};

namespace {

std::vector<char*> pointersTo(std::vector<std::string>& words)
{
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t index = 0; index < words.size(); ++index)
        pointers[index] = words[index].data();
    return pointers;
}

std::vector<std::string> environmentWith(const std::map<std::string, std::string>& added)
{
    std::vector<std::string> entries;
    for (char** entry = environ; *entry; ++entry) {
        if (const std::string text = *entry; !added.contains(text.substr(0, text.find('='))))
            entries.push_back(text);
    }
    for (const auto& [name, value] : added)
        entries.emplace_back(name).append("=").append(value);
    return entries;
}

} // namespace

struct ChildProcess::Handles {
    /// The streams are in the order of their descriptors.
    std::array<ChildStream, 3> streams;
    pid_t id = 0;
};

ChildProcess::ChildProcess(const Launch& launch) : m_handles(std::make_unique<Handles>())
{
    std::vector<std::string> words = launch.words;
    std::vector<std::string> variables = environmentWith(launch.variables);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int descriptor = 0; const ChildStream& stream : m_handles->streams)
        posix_spawn_file_actions_adddup2(&actions, stream.ends[1], descriptor++);
    // This program blocks the signals that would end it, and the child must not inherit that.
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, launch.isDetached ? POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID
                                                            : POSIX_SPAWN_SETSIGMASK);
    const int error = posix_spawnp(&m_handles->id, words.front().c_str(), &actions, &attributes,
                                   pointersTo(words).data(), pointersTo(variables).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw std::system_error(error, std::generic_category());
    for (ChildStream& stream : m_handles->streams)
        stream.closeEnd(1);
}

ChildProcess::~ChildProcess()
{
    // A detached program leads a group, which also holds any dialog that it has opened.
    kill(getpgid(m_handles->id) == m_handles->id ? -m_handles->id : m_handles->id, SIGTERM);
    for (ChildStream& stream : m_handles->streams)
        stream.closeEnd(0);
    waitpid(m_handles->id, nullptr, 0);
}

void ChildProcess::write(std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t count = send(m_handles->streams[0].ends[0], bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return;
        bytes.remove_prefix(std::max<ssize_t>(count, 0));
    }
}

bool ChildProcess::read(std::string& output, std::string& errors)
{
    auto& [in, out, err] = m_handles->streams;
    std::array<pollfd, 2> watched{{{out.ends[0], POLLIN, 0}, {err.ends[0], POLLIN, 0}}};
    poll(watched.data(), watched.size(), 100);
    out.receive(output);
    err.receive(errors);
    // A program may close its output first, and only then say why.
    while (out.ends[0] < 0 && err.ends[0] >= 0 && poll(&watched[1], 1, 300) > 0)
        err.receive(errors);
    return out.ends[0] >= 0;
}

} // namespace npuscope
