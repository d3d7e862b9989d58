#pragma once

#include "base/progress.h"
#include "io/input_error.h"
#include "platform/child_process.h"
#include "remote/remote_path.h"

#include <functional>

namespace npuscope {

/// How the user is reached while ssh connects.
struct RemoteAccess {
    /// It is told what ssh says while it connects, and what makes the opening slower than it need be. Any
    /// thread may call it.
    std::function<void(const Message&)> remark = [](const Message&) {};
    /// The program that shows the prompts of ssh in a dialog. Without it, ssh asks on the terminal.
    std::string askingProgram{};
};

/// The variable that tells this program that ssh has started it to ask the user something.
inline constexpr const char* askingVariable = "NPUSCOPE_ASKS_FOR_SSH";

/// A POSIX shell on a server, reached through the system's ssh. The login shell is only told to start `sh`,
/// and all else goes through the standard streams. Its methods throw `InputError` and `Cancelled`.
class SshConnection {
public:
    SshConnection(RemotePath place, const RemoteAccess& access, Progress& progress);

    const RemotePath& place() const { return m_place; }
    /// Runs commands that read no input, and returns what they print.
    std::string ask(const std::string& script, Progress& progress);

    void send(std::string_view bytes) { m_ssh->write(bytes); }
    /// Waits for that many bytes, and leaves them unread. The view holds until the next call.
    std::string_view peek(std::size_t count, Progress& progress);
    void skip(std::size_t count) { m_received.erase(0, count); }
    /// Returns the next bytes, or none once the connection has ended.
    std::string receiveSome(Progress& progress);

    /// Throws the error of a connection that has ended too early, with what ssh and the server said.
    [[noreturn]] void failAsBroken() const;

private:
    /// Returns false at the end.
    bool receive(Progress& progress);

    RemotePath m_place;
    std::unique_ptr<ChildProcess> m_ssh;
    std::string m_received;
    std::string m_errors;
    /// It is set only while ssh connects.
    std::function<void(const Message&)> m_remark;
};

} // namespace npuscope
