#include "remote/ssh_connection.h"

#include "base/strings.h"
#include "io/text_source.h"

#include <fmt/format.h>

#include <random>
#include <utility>

namespace npuscope {
namespace {

ChildProcess::Launch launchOfSsh(const RemotePath& place, const RemoteAccess& access)
{
    // As with scp, what the user's configuration sets up for a login is left out. Keys and their checks stay as
    // they are configured.
    ChildProcess::Launch launch{{"ssh", "-T", "-x", "-a", "-oClearAllForwardings=yes",
                                 "-oPermitLocalCommand=no", "-oRemoteCommand=none", "-oServerAliveInterval=30",
                                 "--", place.destination(), "sh"}};
    if (access.askingProgram.empty())
        return launch;
    // OpenSSH before 8.4 ignores the variable that forces the dialog, and uses it only if it has no terminal.
    launch.isDetached = true;
    launch.variables = {
        {"SSH_ASKPASS", access.askingProgram}, {"SSH_ASKPASS_REQUIRE", "force"}, {askingVariable, "1"}};
    return launch;
}

/// Quotes what ssh has printed on one line. The message is empty if it has printed nothing.
Message quoteSsh(std::string_view said)
{
    std::vector<Message> lines;
    for (const std::string_view line : split(said, '\n')) {
        if (!trimmed(line).empty())
            lines.push_back(asText(decodeText(trimmed(line))));
    }
    return lines.empty() ? Message() : Message("remote.ssh-says", joined(" ", lines));
}

} // namespace

SshConnection::SshConnection(RemotePath place, const RemoteAccess& access, Progress& progress)
    : m_place(std::move(place)), m_remark(access.remark)
{
    try {
        m_ssh = std::make_unique<ChildProcess>(launchOfSsh(m_place, access));
    } catch (const std::system_error& error) {
        throw InputError("remote.no-ssh", m_place.shown(m_place.path), error.code().message());
    }
    // The answer is whatever the login prints, such as a greeting.
    ask("cd", progress);
    if (!trimmed(m_errors).empty())
        m_remark(quoteSsh(std::exchange(m_errors, {})));
    m_remark = nullptr;
}

bool SshConnection::receive(Progress& progress)
{
    constexpr std::size_t mostErrorBytes = 4000;
    progress.stopIfCancelled();
    const std::size_t before = m_received.size() + m_errors.size();
    const bool isOpen = m_ssh->read(m_received, m_errors);
    // A login may wait for the user to do what it has printed, such as to touch a key.
    if (isOpen && m_remark && m_received.size() + m_errors.size() == before && !trimmed(m_errors).empty())
        m_remark(quoteSsh(std::exchange(m_errors, {})));
    m_errors.erase(0, m_errors.size() - std::min(m_errors.size(), mostErrorBytes));
    return isOpen;
}

std::string SshConnection::ask(const std::string& script, Progress& progress)
{
    constexpr std::size_t mostAnswerBytes = std::size_t{256} << 20;
    std::random_device random;
    const std::string mark = fmt::format("end-{:08x}{:08x}", random(), random());
    send(fmt::format("{{ {}\n}} </dev/null; printf %s {}\n", script, mark));
    for (std::size_t searched = 0; true;) {
        if (const std::size_t end = m_received.find(mark, searched); end != std::string::npos) {
            std::string answer = m_received.substr(0, end);
            skip(end + mark.size());
            return answer;
        }
        searched = m_received.size() - std::min(m_received.size(), mark.size());
        if (m_received.size() > mostAnswerBytes)
            throw InputError("remote.not-understood", m_place.shown(m_place.path));
        if (!receive(progress))
            failAsBroken();
    }
}

std::string_view SshConnection::peek(std::size_t count, Progress& progress)
{
    while (m_received.size() < count) {
        if (!receive(progress))
            failAsBroken();
    }
    return std::string_view(m_received).substr(0, count);
}

std::string SshConnection::receiveSome(Progress& progress)
{
    for (bool isOpen = true; isOpen && m_received.empty();)
        isOpen = receive(progress);
    return std::exchange(m_received, {});
}

void SshConnection::failAsBroken() const
{
    throw InputError(m_remark ? "remote.refused" : "remote.broken", m_place.shown(m_place.path),
                     quoteSsh(m_errors), m_place.destination());
}

} // namespace npuscope
