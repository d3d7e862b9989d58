#include "discovery/search.h"

#include "ascend/known_files.h"
#include "base/strings.h"
#include "discovery/lost_parts.h"
#include "discovery/own_copies.h"
#include "discovery/stand_ins.h"
#include "discovery/unread_formats.h"
#include "io/archive.h"
#include "io/limits.h"
#include "io/text_source.h"
#include "logs/record_files.h"
#include "logs/side_files.h"
#include "logs/text_looks.h"
#include "platform/system.h"
#include "registry.h"
#include "trace/trace_importer.h"

#include <set>
#include <utility>

namespace npuscope {
namespace {

namespace fs = std::filesystem;

/// The outermost capture that `folder` is a named part of.
std::optional<CaptureSource> enclosingCapture(const Path& folder)
{
    if (!isPartOfCapture(folder, true))
        return std::nullopt;
    if (auto outer = enclosingCapture(folder.parent_path()))
        return outer;
    return claimFolder(listFolder(folder.parent_path()));
}

/// A named file that starts with a brace is claimed as a trace, but side files and some logs start so too.
bool onlyStartsLikeTrace(const LooseFile& file)
{
    const std::string_view head = trimmed(file.head);
    if (looksLikeTrace(head) || !(head.starts_with('{') || head.starts_with("[{")))
        return false;
    return sideKindOf(file.path, head) || recordFormatOf(head) || isJsonLines(head) ||
           (!contains(nameOf(file.path), ".json") &&
            !looksLikeTrace(textHead(file.path, std::size_t{4} << 20)));
}

/// Checkpoints and wheels are zip files too.
bool isNamedAsArchive(const Path& file)
{
    constexpr std::string_view extensions[] = {".zip", ".7z", ".tar", ".tgz", ".gz", ".zst", ".xz", ".bz2"};
    return std::ranges::find(extensions, lowered(file.extension().string())) != std::end(extensions);
}

/// Whether an importer may want `file`. The others are dropped, so that a data set need not be held in memory.
/// `lastExtension` is that of the last file that was wanted, since asking twice about each rank of a job would
/// take long.
bool isOfInterest(const LooseFile& file, Path& lastExtension)
{
    if (isNamedAsExport(file.path) || (!lastExtension.empty() && file.path.extension() == lastExtension))
        return true;
    std::vector<LooseFile> alone{file};
    std::vector<CaptureSource> claimed;
    claimFiles(alone, false, claimed);
    if (alone.empty())
        lastExtension = file.path.extension();
    return alone.empty();
}

class Search {
public:
    Search(Progress& progress, const RunOptions& options, Mounts unpacked)
        : m_progress(progress), m_hasPattern(!options.stepPattern.empty()), m_mounts(std::move(unpacked))
    {
    }

    void inFiles(std::span<const Path> paths, bool openedDirectly)
    {
        constexpr std::size_t manyFiles = 256;
        std::vector<LooseFile> files;
        Path lastOfInterest;
        for (const Path& path : paths) {
            m_progress.stopIfCancelled();
            LooseFile file{path, textHead(path, LooseFile::headBytes)};
            const std::optional<InputError> unread =
                file.head.empty() ? whyUnreadable(path) : unreadFormat(file);
            if (!m_unread)
                m_unread = unread;
            if (!unread && (openedDirectly || isNamedAsArchive(path)) && isArchive(path, file.head)) {
                m_archives.push_back(path);
                continue;
            }
            if (openedDirectly && onlyStartsLikeTrace(file) && addIfAttachment(file, true))
                continue;
            file.binary = !isText(file.head) && !looksLikeTrace(file.head);
            if (file.binary && addIfAttachment(file, openedDirectly))
                continue;
            if (file.binary)
                file.head = file.head.substr(0, LooseFile::binaryHeadBytes);
            if (paths.size() > manyFiles && !isOfInterest(file, lastOfInterest)) {
                if (!file.binary)
                    addIfAttachment(file, openedDirectly);
                continue;
            }
            files.push_back(std::move(file));
        }
        claimFiles(files, openedDirectly, m_sources);
        for (const LooseFile& file : files) {
            if (!file.binary)
                addIfAttachment(file, openedDirectly);
        }
    }

    void inFolder(const Path& path, int depth)
    {
        m_progress.stopIfCancelled();
        std::error_code error;
        if (!m_visited.insert(realPath(path, error)).second)
            return;
        if (depth > deepestFolder) {
            m_unread = InputError("error.folder-too-deep", path, deepestFolder);
            return;
        }
        const Folder folder = listFolder(path);
        if (folder.error && !m_unread)
            m_unread = InputError("error.unreadable", path, folder.error.message());
        if (auto source = claimFolder(folder)) {
            if (depth == 0)
                inCaptureFolder(folder, *source);
            m_sources.push_back(std::move(*source));
            return;
        }
        inFiles(folder.files, false);
        for (const Path& child : folder.folders) {
            if (!nameOf(child).starts_with('.'))
                inFolder(child, depth + 1);
        }
    }

    /// Mounts the archives that a path such as `runs.zip/slow` leads through, and returns where it really is.
    Path mountAlong(const Path& path)
    {
        Path above;
        for (const Path& part : path.parent_path()) {
            std::error_code ignored;
            if (above /= part; fs::is_regular_file(above, ignored) && isArchive(above, textHead(above, 512)))
                above = mount(above);
        }
        return above / path.filename();
    }

    const Mounts& mounts() const { return m_mounts; }

    /// Opens archives only if nothing else was found: an archive beside a profile is a copy of it, or a data
    /// set.
    void inArchives()
    {
        for (int level = 1; !m_archives.empty() && m_sources.empty() && m_attachments.empty(); ++level) {
            if (level > deepestArchive)
                throw InputError("error.archive-too-deep", m_archives.front(), deepestArchive);
            const std::vector<Path> archives = std::exchange(m_archives, {});
            for (const Path& archive : archives) {
                try {
                    inFolder(mount(archive), 0);
                } catch (const InputError& error) {
                    if (archives.size() == 1)
                        throw;
                    m_unread = error;
                }
            }
        }
        if (!m_archives.empty() && !m_unread)
            m_unread = InputError("unread.passed-archive", m_archives.front());
    }

    /// Whether the folder is part of a capture or, with `orItself`, is one.
    bool inEnclosing(const Path& folder, bool orItself)
    {
        std::optional<CaptureSource> capture = enclosingCapture(folder);
        if (!capture && orItself)
            capture = claimFolder(listFolder(folder));
        if (capture)
            m_sources.push_back(std::move(*capture));
        return !m_sources.empty();
    }

    /// Throws if nothing was found, with the most telling reason.
    Discovered take(const Path& opened, const Path& path, bool isFolder)
    {
        std::vector<Path> accountedFor = dropOwnCopies(m_sources);
        std::ranges::move(dropStandIns(m_sources), std::back_inserter(accountedFor));
        settleSpareLogs(m_attachments, !m_sources.empty());
        std::ranges::transform(m_attachments, std::back_inserter(accountedFor), &FoundAttachment::path);

        std::vector<Problem> lost = extractUnreadableRanks(m_sources, m_progress);
        std::ranges::transform(lost, std::back_inserter(accountedFor), &Problem::file);
        std::ranges::move(lostRanks(m_mounts.onDisk(m_mounts.shown(path)), m_sources, accountedFor),
                          std::back_inserter(lost));
        m_mounts.show(lost);
        for (CaptureSource& source : m_sources)
            source.path = m_mounts.shown(source.path);
        for (FoundAttachment& attachment : m_attachments)
            attachment.path = m_mounts.shown(attachment.path);
        if (!m_sources.empty() || !m_attachments.empty())
            return {std::move(m_sources), std::move(m_attachments), m_unread ? m_unread->message : Message(),
                    m_mounts, std::move(lost)};
        if (m_unread)
            throw InputError("error.nothing-readable", opened, m_unread->message,
                             Message("error.what-is-read"));
        if (const std::vector<Problem> damage = m_mounts.problems(); !damage.empty())
            throw InputError("error.archive-damaged", damage.front().file, Message("archive.cut-early"));
        if (isFolder || m_hasUnpacked)
            throw InputError("error.no-profile-inside", opened, Message("error.what-is-read"));
        throw InputError("error.not-a-profile", opened,
                         joined(" ", {describeLooks(path, textHead(path, LooseFile::headBytes)),
                                      Message("error.what-is-read")}));
    }

private:
    /// Unpacks `archive`, and returns the folder of its entries.
    Path mount(const Path& archive)
    {
        const MountPtr mounted = mountArchive(archive, m_progress);
        m_mounts.add(mounted);
        m_hasUnpacked = true;
        return mounted->folder;
    }

    static std::optional<InputError> whyUnreadable(const Path& file)
    {
        try {
            openFile(file, nullptr);
            return std::nullopt;
        } catch (const InputError& error) {
            return error;
        }
    }

    /// Returns whether the file is an attachment.
    bool addIfAttachment(const LooseFile& file, bool openedDirectly)
    {
        if (isPartialOpTable(file.head))
            return false;
        const std::size_t before = m_attachments.size();
        if (const auto kind = attachmentKindOf(file, openedDirectly, m_progress))
            m_attachments.push_back({file.path, *kind});
        else if (openedDirectly && m_hasPattern && !m_unread && isText(file.head))
            m_attachments.push_back({file.path, AttachmentKind::Log});
        return m_attachments.size() > before;
    }

    /// Looks only at the top of the folder, since the logs further down are the profiler's own.
    void inCaptureFolder(const Folder& folder, const CaptureSource& capture)
    {
        const std::set<Path> own(capture.files.begin(), capture.files.end());
        for (const Path& path : folder.files) {
            if (!own.contains(path))
                addIfAttachment({path, textHead(path, LooseFile::headBytes)}, false);
        }
    }

    Progress& m_progress;
    bool m_hasPattern;
    bool m_hasUnpacked = false;
    std::vector<FoundAttachment> m_attachments;
    std::vector<CaptureSource> m_sources;
    std::vector<Path> m_archives;
    Mounts m_mounts;
    std::set<Path> m_visited;
    std::optional<InputError> m_unread;
};

Discovered runSearch(Search& search, const Path& opened, const Path& path)
{
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found)
        throw InputError("error.missing", opened, Message("error.what-is-read"));
    if (error)
        throw InputError("error.unreadable", opened, error.message());

    const bool isFolder = fs::is_directory(status);

    if (isFolder && !search.inEnclosing(path, false)) {
        search.inFolder(path, 0);
    } else if (!isFolder && !(isPartOfCapture(path, false) && search.inEnclosing(path.parent_path(), true))) {
        if (std::string first; !openFile(path, nullptr)->append(first, 1))
            throw InputError("error.empty", opened);
        search.inFiles(std::array{fileToRead(path)}, true);
    }
    search.inArchives();
    return search.take(opened, path, isFolder);
}

} // namespace

Discovered discover(const Path& opened, const Path& path, Progress& progress, const RunOptions& options,
                    const Mounts& unpacked)
{
    Search search(progress, options, unpacked);
    return search.mounts().showingErrors(
        [&] { return runSearch(search, opened, search.mountAlong(unpacked.onDisk(path))); });
}

} // namespace npuscope
