#include "remote/copied_files.h"

#include "base/strings.h"
#include "discovery/cycles.h"
#include "io/archive.h"
#include "io/limits.h"
#include "io/numbers.h"
#include "io/text_source.h"
#include "remote/wanted_files.h"

#include <fmt/format.h>

#include <fstream>

namespace npuscope {
namespace {

/// All paths are absolute ones of the server.
struct Copying {
    std::string named;
    /// The file or folder that is copied.
    std::string root;
    bool isFolder = false;
    /// The folder above all that is copied.
    std::string base{};
    std::vector<ListedFile> files{};
    std::vector<std::string> folders{};
    std::vector<std::string> unreadable{};
    std::vector<std::string> brokenLinks{};

    std::string relative(const std::string& path) const
    {
        return path.substr(base == "/" ? 1 : base.size() + 1);
    }
};

/// Finds what must be copied to open the path, which may lead into an archive or name a cycle.
Copying locate(SshConnection& connection, Progress& progress)
{
    const RemotePath& place = connection.place();
    const std::string answer = connection.ask(
        fmt::format(R"(p=$(command -v tar >/dev/null && readlink -m -- {} && echo /); p=${{p%??}}; e=$p
while [ -n "$e" ] && [ ! -e "$e" ]; do e=${{e%/*}}; done
printf '%s\0%s\0' "$p" "$e"; if [ -d "$e" ]; then printf d; fi)",
                    shellWord(place.path)),
        progress);
    const std::vector<std::string_view> parts = split(answer, '\0');
    if (parts.size() != 3 || !parts[0].starts_with('/'))
        throw InputError("remote.no-tools", place.shown(place.path));
    Copying copying{std::string(parts[0]), std::string(parts[1]), parts[2] == "d"};
    const bool isCycle = parentOnServer(copying.named) == copying.root &&
                         isNameOfCycle(copying.named.substr(copying.named.rfind('/') + 1));
    if (copying.root.empty() || (copying.isFolder && copying.root != copying.named && !isCycle))
        throw InputError("error.missing", place.shown(copying.named), Message("error.what-is-read"));
    const std::string capture = captureAround(copying.root, copying.isFolder);
    copying.isFolder = copying.isFolder || capture != copying.root;
    copying.root = capture;
    copying.base = parentOnServer(parentOnServer(capture));
    return copying;
}

/// Returns the commands that list the root, and the files near it that a reader may turn to.
std::string listingScript(const Copying& copying)
{
    constexpr std::string_view print =
        R"(\( -readable -printf '%y %s %p\0' -o -type l -printf 'l 0 %p\0' -o -printf 'x 0 %p\0' \))";
    const std::string root = shellWord(copying.root);
    std::string script = fmt::format(
        R"(find -L {0} -maxdepth {1} \( -type d -name '.*' ! -samefile {0} -o -name lost+found \) -prune -o {2}
find -L {3} {4} -maxdepth 1 -type f -readable \( -name 'fusion*' -o -name 'profiler_*.json' -o -name '*.cfg' -o -name check_result.tf.json \) -size -16M {2})",
        root, deepestFolder, print, shellWord(parentOnServer(copying.root)), shellWord(copying.base));
    if (!copying.isFolder) {
        const std::string stem = copying.root.substr(0, copying.root.rfind('.'));
        const bool isReport = copying.root.ends_with("rep");
        script += fmt::format(
            "\nfind -L {} {} -maxdepth 0 -type f {}", shellWord(copying.root + "-wal"),
            shellWord(isReport ? stem + ".sqlite" : parentOnServer(copying.root) + "/analysis.db"), print);
    }
    // A step table is read with the small tables beside it, whatever their names.
    if (!copying.isFolder && copying.root.ends_with(".csv"))
        script += fmt::format(R"(
find -L {} -maxdepth 1 -type f -readable \( -name '*.csv' -o -name '*.json' \) -size -16M {})",
                              shellWord(parentOnServer(copying.root)), print);
    return fmt::format("{{ {}\n}} 2>/dev/null", script);
}

void list(Copying& copying, SshConnection& connection, Progress& progress)
{
    const std::string shown = connection.place().shown(copying.named);
    const std::string answer = connection.ask(listingScript(copying), progress);
    const std::vector<std::string_view> entries = split(answer, '\0');
    if (entries.size() < 2)
        throw InputError("remote.no-tools", shown);
    if (entries.size() > mostArchiveEntries)
        throw InputError("remote.too-many-files", shown, asCount(mostArchiveEntries));
    std::map<std::string, std::uint64_t> files;
    std::vector<ListedFile> unreadable;
    for (const std::string_view entry : std::span(entries).first(entries.size() - 1)) {
        const std::size_t slash = entry.find(" /");
        const std::optional<std::uint64_t> bytes =
            slash > 2 && slash < entry.size() ? parseUnsigned(entry.substr(2, slash - 2)) : std::nullopt;
        if (!bytes || !entry.substr(slash + 1).starts_with(copying.base))
            throw InputError("remote.not-understood", shown);
        const std::string path(entry.substr(slash + 1));
        if (entry.front() == 'f')
            files[path] = *bytes;
        else if (entry.front() == 'x')
            unreadable.push_back({path});
        else if (entry.front() == 'l' && !wantedFiles(std::vector(1, ListedFile{path})).empty())
            copying.brokenLinks.push_back(path);
        else if (entry.front() == 'd' && path.size() > copying.base.size())
            copying.folders.push_back(path);
    }
    for (const auto& [path, bytes] : files)
        copying.files.push_back({path, bytes});
    if (copying.isFolder) {
        copying.files = wantedFiles(std::move(copying.files));
        unreadable = wantedFiles(std::move(unreadable));
    }
    std::ranges::transform(unreadable, std::back_inserter(copying.unreadable), &ListedFile::path);
    if (std::ranges::count(copying.unreadable, copying.root) > 0)
        throw InputError("error.unreadable", shown, Message("remote.not-readable"));
}

/// Has the server pack the files, and stores what it sends in `archive`. Returns false if tar failed to read
/// some.
bool download(const Copying& copying, SshConnection& connection, const TemporaryFolder& folder,
              const Path& archive, Progress& progress)
{
    // The server prints this after the archive, so that no cut can pass for the end. The status of tar follows.
    constexpr std::string_view lastWords = "npuscope: the end of the files";
    // Profiles pack to about a tenth.
    constexpr std::uint64_t usualPacking = 10;
    std::string names;
    for (const ListedFile& file : copying.files) {
        names.append(" ").append(shellWord("./" + copying.relative(file.path)));
        progress.expect(file.bytes / usualPacking);
    }
    connection.send(fmt::format(R"(if command -v zstd >/dev/null; then pack='zstd -qc'; else pack='gzip -c'; fi
exec 4>&1
cd {} && s=$({{ {{ printf '%s\0' .{} | tar -chf - --null --no-recursion --no-unquote -T -; echo $? >&3; }} | $pack >&4; }} 3>&1) && printf %s '{}' "$s"; exit
)",
                                shellWord(copying.base), names, lastWords));

    std::ofstream file(archive, std::ios::binary);
    std::string tail;
    for (std::string bytes = connection.receiveSome(progress); !bytes.empty();
         bytes = connection.receiveSome(progress)) {
        progress.advance(bytes.size());
        tail += bytes;
        const std::size_t ready = tail.size() - std::min(tail.size(), lastWords.size() + 1);
        if (!file.write(tail.data(), static_cast<std::streamsize>(ready)))
            folder.failToWrite({errno, std::generic_category()});
        tail.erase(0, ready);
    }
    if (!tail.starts_with(lastWords))
        connection.failAsBroken();
    if (!file.flush())
        folder.failToWrite({errno, std::generic_category()});
    // A log that grows while it is packed gives status 1.
    return tail.back() == '0' || tail.back() == '1';
}

} // namespace

CopiedFiles copyFiles(SshConnection& connection, Progress& progress)
{
    const RemotePath& place = connection.place();
    Copying copying = locate(connection, progress);
    list(copying, connection, progress);
    const Path named = decodeText(place.shown(copying.named));
    const TemporaryFolder folder(named);
    const Path archive = folder.path() / "files";
    const bool isWhole = download(copying, connection, folder, archive, progress);

    std::shared_ptr<Mount> mount;
    try {
        mount = mountArchive(archive, progress);
    } catch (InputError& error) {
        changeTexts(error.message,
                    [&](std::string& text) { text = replaced(text, archive.string(), named.string()); });
        throw;
    }
    if (std::ranges::count(mount->problems, ProblemKind::Truncated, &Problem::kind) > 0)
        connection.failAsBroken();
    mount->problems.clear();
    mount->archive = decodeText(place.shown(copying.base == "/" ? "" : copying.base));
    const auto localOf = [&](const std::string& path) {
        return mount->folder / safeEntryName(copying.relative(path));
    };

    // A rank whose folder is empty is a lost one, as it is on the server.
    std::error_code ignored;
    for (const std::string& path : copying.folders)
        std::filesystem::create_directories(localOf(path), ignored);
    for (const ListedFile& file : copying.files) {
        if (!safeEntryName(file.path).empty() && !std::filesystem::exists(localOf(file.path), ignored))
            copying.unreadable.push_back(file.path);
    }
    for (const std::string& path : copying.unreadable) {
        const std::string shown = decodeText(place.shown(path));
        mount->problems.push_back(
            unreadable(shown, Message("error.unreadable", shown, Message("remote.not-readable"))));
    }
    for (const std::string& path : copying.brokenLinks) {
        const std::string shown = decodeText(place.shown(path));
        mount->problems.push_back(unreadable(shown, Message("lost.dangling", shown)));
    }
    if (!isWhole && mount->problems.empty())
        mount->problems.push_back(
            unreadable(named, Message("error.unreadable", named.string(), Message("remote.not-readable"))));
    Mounts mounts;
    mounts.add(mount);
    return {mount, mounts.shown(localOf(copying.named))};
}

} // namespace npuscope
