#include "remote/remote_path.h"

#include "base/pattern.h"
#include "base/strings.h"

#include <filesystem>

namespace npuscope {

std::string RemotePath::destination() const
{
    return replaced(replaced(host, "[", ""), "]", "");
}

std::optional<RemotePath> parseRemotePath(std::string_view text)
{
    // A user's ProxyCommand hands the user and the host to a shell, so they hold nothing that a shell reads.
    static const Pattern remote(
        R"(\A(?![A-Za-z]:)((?:\w[\w.@+-]*@)?(?:\w[\w.+-]*|\[[\dA-Fa-f:.]+(?:%\w+)?\])):(?!//))");
    Pattern::Groups found;
    if (!remote.find(text, found) || contains(text, std::string_view("\0", 1)))
        return std::nullopt;
    std::string path(text.substr(found[0].size()));
    // Windows joins the parts of a shown path with its own separator.
    if (std::filesystem::path::preferred_separator != '/')
        path = replaced(path, "\\", "/");
    if (path == "~" || path.starts_with("~/"))
        path[0] = '.';
    else if (!path.starts_with('/'))
        path.insert(0, "./");
    return RemotePath{std::string(found[1]), path};
}

std::optional<RemotePath> remotePathIn(std::string_view text)
{
    std::error_code ignored;
    if (const std::filesystem::path local(text);
        local.empty() || std::filesystem::exists(*local.begin(), ignored))
        return std::nullopt;
    return parseRemotePath(text);
}

std::string shellWord(std::string_view text)
{
    return '\'' + replaced(text, "'", R"('\'')") + '\'';
}

} // namespace npuscope
