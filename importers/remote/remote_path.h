#pragma once

#include <optional>
#include <string>

namespace npuscope {

/// `[USER@]HOST:PATH`
struct RemotePath {
    /// All before the colon, as the user wrote it.
    std::string host;
    /// The path on the server. It starts with "/" or, if it counts from the home folder, with "./".
    std::string path;

    /// How a path of this server is shown, and opened again.
    std::string shown(std::string_view pathOnServer) const { return host + ':' + std::string(pathOnServer); }
    /// The host as ssh takes it, which is without the brackets of an IPv6 address.
    std::string destination() const;
};

/// Returns nothing for text that cannot name a server: a drive such as "C:", or a host that would be an option
/// or has characters that no host has.
std::optional<RemotePath> parseRemotePath(std::string_view text);

/// The same, but a path that exists on this machine wins, as does one that leads into a file or folder here.
std::optional<RemotePath> remotePathIn(std::string_view text);

/// Quotes any text as one word of a POSIX shell.
std::string shellWord(std::string_view text);

} // namespace npuscope
