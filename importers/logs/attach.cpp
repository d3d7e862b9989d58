#include "logs/attach.h"

#include "base/masking.h"
#include "io/text_source.h"
#include "logs/find_attachments.h"
#include "logs/sample_collector.h"
#include "logs/side_files.h"
#include "logs/text_reader.h"
#include "platform/system.h"
#include "snapshot/snapshot_reader.h"

#include <cassert>
#include <utility>

namespace npuscope {
namespace {

/// Collects attachments under the paths that the user sees. The readers get the real ones.
class Attacher {
public:
    Attacher(Attachments held, const Mounts& mounts, std::string pattern, Progress& progress)
        : m_all(std::move(held)), m_mounts(mounts), m_pattern(std::move(pattern)), m_progress(progress)
    {
    }

    /// A file that cannot be read becomes a problem, since the rest of the run is still of use.
    void addFound(const Path& file)
    {
        try {
            addFile(file, false);
        } catch (const InputError& error) {
            m_all.problems.push_back(unreadable(file, error.message));
        }
    }

    void addChosen(const Path& given)
    {
        std::error_code error;
        if (std::filesystem::is_other(given, error))
            throw InputError("error.not-a-file", given);
        error.clear();
        const Path unpacked = m_mounts.onDisk(given);
        const Path path = unpacked != given ? unpacked : realPath(given, error);
        if (!error && !std::filesystem::exists(path, error) && !error)
            error = std::make_error_code(std::errc::no_such_file_or_directory);
        if (error)
            throw InputError("error.unreadable", given, error.message());
        std::vector<Path> files;
        if (std::filesystem::is_directory(path, error))
            listAttachments(path, 0, files);
        else if (std::string head;
                 openText(path, nullptr)->append(head, LooseFile::headBytes) || !head.empty()) {
            if (attachmentKindOf({path, head}, true, m_progress) || (!m_pattern.empty() && isText(head)))
                files.push_back(path);
        }
        if (files.empty())
            throw InputError("error.not-an-attachment", given);
        m_progress.expect(sizeOf(files));
        // Of two side files of a kind the last wins, and the nearest was listed first.
        std::ranges::stable_sort(files, std::greater(), [](const Path& file) {
            return sideKindOf(file, textHead(file, 4096)) ? std::distance(file.begin(), file.end()) : 0;
        });
        for (const Path& file : files)
            addFile(m_mounts.shown(file), true);
        addSideFilesOfLogs();
    }

    void addSideFilesOfLogs()
    {
        for (const Path& folder : std::exchange(m_logFolders, {}))
            addSideFilesNear(folder);
    }

    void addSideFilesNear(const Path& folder)
    {
        for (const Path& searched : {folder, folder.parent_path()}) {
            for (const Path& file : sideFilesIn(m_mounts.onDisk(searched)))
                addFound(m_mounts.shown(file));
        }
    }

    Attachments finish() &&
    {
        m_mounts.show(m_all);
        if (m_pattern.empty())
            return std::move(m_all);
        if (const Message fault = faultOfPattern(m_pattern); !fault.empty())
            refusePattern(fault, {});
        // A driver's log beside the training log need not match.
        const auto matches = [](const auto& log) {
            return !log->samples->series.empty() && log->samples->series.front().second.steps.count > 0;
        };
        if (!m_all.logs.empty() && std::ranges::none_of(m_all.logs, matches))
            refusePattern(Message("pattern.no-match", m_pattern, m_all.logs.back()->path),
                          m_all.logs.back()->samples->candidates);
        return std::move(m_all);
    }

private:
    void listAttachments(const Path& path, int depth, std::vector<Path>& files)
    {
        const Folder folder = listFolder(path);
        for (const Path& file : folder.files) {
            m_progress.stopIfCancelled();
            if (const auto kind =
                    attachmentKindOf({file, textHead(file, LooseFile::headBytes)}, false, m_progress);
                kind && kind != AttachmentKind::SpareLog)
                files.push_back(file);
        }
        for (const Path& child : folder.folders) {
            std::error_code ignored;
            if (depth < 16 && !nameOf(child).starts_with('.') && !std::filesystem::is_symlink(child, ignored))
                listAttachments(child, depth + 1, files);
        }
    }

    void addFile(const Path& file, bool isChosen)
    {
        const Path real = m_mounts.onDisk(file);
        if (const std::optional<SideKind> kind = sideKindOf(real, textHead(real, 4096))) {
            addSideFile(real, *kind, isChosen);
            return;
        }
        const bool isSnapshot = looksLikeSnapshot({real, textHead(real, LooseFile::binaryHeadBytes)}, true);
        Attachments read = isSnapshot ? readSnapshot(real, m_progress) : readText(real, m_pattern, m_progress);
        m_mounts.show(read);
        forgetRemarks(file.string());
        replaceByPath(m_all.logs, read.logs, file.string());
        replaceByPath(m_all.monitors, read.monitors, file.string());
        replaceByPath(m_all.snapshots, read.snapshots, file.string());
        m_all.problems.insert(m_all.problems.end(), read.problems.begin(), read.problems.end());
        m_all.notes.insert(m_all.notes.end(), read.notes.begin(), read.notes.end());
        if (!read.logs.empty() && std::ranges::find(m_logFolders, file.parent_path()) == m_logFolders.end())
            m_logFolders.push_back(file.parent_path());
    }

    void addSideFile(const Path& file, SideKind kind, bool isChosen)
    {
        const SideFiles& side = m_all.side;
        std::string present;
        if (kind == SideKind::HostNodes)
            present = side.hostNodesPath;
        else if (kind == SideKind::Switches && side.switches)
            present = side.switches->path;
        else if (kind == SideKind::Fusion && side.fusion)
            present = side.fusion->path;
        if (!present.empty() && !isChosen)
            return;
        forgetRemarks(present);
        readSideFile(file, kind, m_all);
        m_mounts.show(m_all);
    }

    void forgetRemarks(const std::string& file)
    {
        std::erase_if(m_all.problems, [&](const Problem& problem) { return problem.file == file; });
        std::erase_if(m_all.notes, [&](const Message& note) {
            return !note.arguments.empty() && note.arguments.front() == MessageArgument(file);
        });
    }

    /// Puts what was read from `path`, which is at most one entry, in place of that path's earlier entry.
    template <class Pointer>
    static void replaceByPath(std::vector<Pointer>& all, const std::vector<Pointer>& read,
                              const std::string& path)
    {
        assert(read.size() <= 1);
        // A saved run holds the path masked.
        const std::string asSaved = masked(path);
        auto position = std::ranges::find_if(
            all, [&](const Pointer& each) { return each->path == path || each->path == asSaved; });
        if (position != all.end())
            position = all.erase(position);
        all.insert(position, read.begin(), read.end());
    }

    Attachments m_all;
    const Mounts& m_mounts;
    std::string m_pattern;
    Progress& m_progress;
    std::vector<Path> m_logFolders;
};

} // namespace

Attachments attachFiles(Attachments held, const Path& fileOrFolder, const Mounts& mounts,
                        const std::string& stepPattern, Progress& progress)
{
    Attacher attacher(std::move(held), mounts, stepPattern, progress);
    mounts.showingErrors([&] { attacher.addChosen(fileOrFolder); });
    return std::move(attacher).finish();
}

Attachments attachSource(Attachments held, const RunSource& source, const std::string& stepPattern,
                         Progress& progress)
{
    Attacher attacher(std::move(held), source.mounts, stepPattern, progress);
    // A snapshot that is all there is to open leaves nothing if it cannot be read.
    const bool isLoneSnapshot = holdsOnlyAttachments(source) && source.attachments.size() == 1 &&
                                source.captures.front().read({progress})->format == "snapshot";
    for (const Path& file : source.attachments) {
        if (isLoneSnapshot)
            source.mounts.showingErrors([&] { attacher.addChosen(file); });
        else
            attacher.addFound(file);
    }
    if (source.seeksSideFiles) {
        if (!holdsOnlyAttachments(source) && source.captures.front().family != "saved")
            attacher.addSideFilesNear(source.captures.front().path.parent_path());
        attacher.addSideFilesOfLogs();
    }
    for (const Path& path : source.chosen)
        attacher.addChosen(path);
    Attachments all = std::move(attacher).finish();
    if (!source.unreadProfile.empty())
        source.mounts.show(
            all.notes.emplace_back("note.unread-profile", source.path.string(), source.unreadProfile));
    return all;
}

bool holdsOnlyAttachments(const RunSource& source)
{
    return !source.captures.empty() && source.captures.front().family == attachmentFamily;
}

} // namespace npuscope
