#include "discovery/find_runs.h"

#include "ascend/ascend_importers.h"
#include "ascend/job_importer.h"
#include "discovery/unread_formats.h"
#include "gpu/gpu_importers.h"
#include "io/text_source.h"
#include "logs/attach.h"
#include "logs/find_attachments.h"
#include "logs/side_files.h"
#include "text/strings.h"
#include "trace/trace_importer.h"

#include <map>
#include <set>

namespace npuscope {
namespace {

namespace fs = std::filesystem;

/// The first that claims a folder or file reads it.
const std::vector<const Importer*>& importers()
{
    static const std::vector<const Importer*> all = [] {
        std::vector<const Importer*> joined = ascendImporters();
        std::ranges::copy(gpuImporters(), std::back_inserter(joined));
        return joined;
    }();
    return all;
}

constexpr int deepestFolder = 64;

std::optional<CaptureSource> claimFolder(const Folder& folder)
{
    for (const Importer* importer : importers()) {
        if (auto source = importer->claimFolder ? importer->claimFolder(folder) : std::nullopt)
            return source;
    }
    return std::nullopt;
}

bool isPartOfCapture(const Path& folder)
{
    constexpr auto parts = std::to_array<std::string_view>(
        {"ASCEND_PROFILER_OUTPUT", "mindstudio_profiler_output", "host", "data", "summary", "timeline"});
    return std::ranges::find(parts, nameOf(folder)) != parts.end() || deviceOfFolder(folder);
}

/// The outermost capture that `folder` is a named part of.
std::optional<CaptureSource> enclosingCapture(const Path& folder)
{
    if (!isPartOfCapture(folder))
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
    return sideKindOf(file.path, head) || (!contains(nameOf(file.path), ".json") &&
                                           !looksLikeTrace(textHead(file.path, std::size_t{4} << 20)));
}

struct Discovered {
    std::vector<CaptureSource> captures;
    std::vector<FoundAttachment> attachments;
    std::string unreadProfile;
};

class Search {
public:
    Search(Progress& progress, const RunOptions& options)
        : m_progress(progress), m_hasPattern(!options.stepPattern.empty())
    {
    }

    void inFiles(std::span<const Path> paths, bool openedDirectly)
    {
        std::vector<LooseFile> files;
        for (const Path& path : paths) {
            m_progress.advance(0);
            LooseFile file{path, textHead(path, LooseFile::headBytes)};
            if (!m_unread)
                m_unread = unreadFormat(file);
            if (openedDirectly && onlyStartsLikeTrace(file) && addIfAttachment(file, true))
                continue;
            file.binary = !isText(file.head) && !looksLikeTrace(file.head);
            if (file.binary && addIfAttachment(file, openedDirectly))
                continue;
            if (file.binary)
                file.head = file.head.substr(0, LooseFile::binaryHeadBytes);
            files.push_back(std::move(file));
        }
        for (const Importer* importer : importers()) {
            if (importer->claimFiles)
                importer->claimFiles(files, openedDirectly, m_sources);
        }
        for (const LooseFile& file : files) {
            if (!file.binary)
                addIfAttachment(file, openedDirectly);
        }
    }

    void inFolder(const Path& path, int depth)
    {
        m_progress.advance(0);
        std::error_code error;
        if (depth > deepestFolder || !m_visited.insert(fs::canonical(path, error)).second)
            return;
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

    /// Throws if nothing was found, with the most telling reason.
    Discovered take(const Path& opened, bool isFolder) &&
    {
        if (!m_sources.empty() || !m_attachments.empty())
            return {std::move(m_sources), std::move(m_attachments), m_unread ? m_unread->what() : ""};
        if (m_unread)
            throw InputError("error.nothing-readable", opened, m_unread->what(), word("error.what-is-read"));
        throw InputError(isFolder ? "error.no-profile-inside" : "error.not-a-profile", opened,
                         word("error.what-is-read"));
    }

private:
    /// Whether it is one.
    bool addIfAttachment(const LooseFile& file, bool openedDirectly)
    {
        const std::size_t before = m_attachments.size();
        if (const auto kind = attachmentKindOf(file, openedDirectly, m_progress))
            m_attachments.push_back({file.path, *kind});
        else if (openedDirectly && m_hasPattern && !m_unread && isText(file.head))
            m_attachments.push_back({file.path, AttachmentKind::Log});
        return m_attachments.size() > before;
    }

    /// Only its top: the logs further down are the profiler's own.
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
    std::vector<FoundAttachment> m_attachments;
    std::vector<CaptureSource> m_sources;
    std::set<Path> m_visited;
    std::optional<InputError> m_unread;
};

Discovered discover(const Path& opened, const Path& path, Progress& progress, const RunOptions& options)
{
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found)
        throw InputError("error.missing", opened, word("error.what-is-read"));
    if (error)
        throw InputError("error.unreadable", opened, error.message());

    Search search(progress, options);
    if (fs::is_directory(status)) {
        if (auto capture = enclosingCapture(path))
            return {.captures = {*capture}};
        search.inFolder(path, 0);
        return std::move(search).take(opened, true);
    }
    if (isJobSlice(path)) {
        if (auto capture = enclosingCapture(path.parent_path()))
            return {.captures = {*capture}};
        if (auto capture = claimFolder(listFolder(path.parent_path())))
            return {.captures = {*capture}};
    }
    if (std::string first; !openFile(path, nullptr)->append(first, 1))
        throw InputError("error.empty", opened);
    search.inFiles(std::array{path}, true);
    return std::move(search).take(opened, false);
}

bool areRanksOfOneRun(std::span<const CaptureSource> captures)
{
    std::set<int> ranks;
    return std::ranges::all_of(captures, [&](const CaptureSource& capture) {
        return capture.family == captures.front().family && capture.rank && ranks.insert(*capture.rank).second;
    });
}

RunSource runOf(const Path& path, std::vector<CaptureSource> captures)
{
    std::ranges::stable_sort(captures, {}, &CaptureSource::rank);
    return {decodeText(nameOf(path)), path, std::move(captures)};
}

} // namespace

std::vector<RunSource> findRuns(const Path& path, Progress& progress, const RunOptions& options)
{
    std::error_code error;
    Path whole = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error || path.empty())
        whole = path;
    auto [captures, attachments, unreadProfile] = discover(path, whole, progress, options);
    if (captures.empty()) {
        std::vector<RunSource> runs = runsOfAttachments(whole, attachments);
        if (runs.size() == 1)
            runs.front().unreadProfile = unreadProfile;
        return runs;
    }
    if (captures.size() == 1 || areRanksOfOneRun(captures)) {
        // The user's own name for the folder says more than the generated one inside it.
        const bool openedAbove = captures.front().path.native().size() > whole.native().size();
        const Path named = openedAbove ? whole : captures.front().path;
        RunSource run = runOf(named, std::move(captures));
        run.attachments.resize(attachments.size());
        std::ranges::transform(attachments, run.attachments.begin(), &FoundAttachment::path);
        return {run};
    }

    std::map<Path, std::vector<CaptureSource>> byFolder;
    for (CaptureSource& capture : captures)
        byFolder[capture.path.parent_path()].push_back(std::move(capture));
    std::vector<RunSource> runs;
    for (auto& [folder, siblings] : byFolder) {
        if (siblings.size() > 1 && areRanksOfOneRun(siblings)) {
            runs.push_back(runOf(folder, std::move(siblings)));
            continue;
        }
        for (const CaptureSource& capture : siblings)
            runs.push_back(runOf(capture.path, {capture}));
    }
    for (RunSource& run : runs) {
        if (run.path != whole)
            run.name = decodeText(run.path.lexically_relative(whole).string());
    }
    std::ranges::sort(runs, naturalLess, &RunSource::name);
    return runs;
}

Run readRun(const RunSource& source, Progress& progress, const RunOptions& options)
{
    progress.expect(sizeOf(source.attachments));
    for (const CaptureSource& capture : source.captures)
        progress.expect(sizeOf(capture.files));
    Run run{.name = source.name, .path = source.path.string(), .options = options};
    std::exception_ptr firstFailure;
    for (const CaptureSource& capture : source.captures) {
        try {
            run.captures.push_back(capture.read(progress));
        } catch (const InputError& error) {
            run.failures.push_back(
                {.kind = ProblemKind::Unreadable, .file = capture.path.string(), .detail = error.what()});
            firstFailure = firstFailure ? firstFailure : std::current_exception();
        } catch (const std::bad_alloc&) {
            throw InputError("error.out-of-memory", capture.path);
        }
    }
    if (run.captures.empty())
        std::rethrow_exception(firstFailure);
    attachSource(run, source, progress);
    return run;
}

} // namespace npuscope
