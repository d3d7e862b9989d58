#include "discovery/find_runs.h"

#include "analysis/step_sources.h"
#include "discovery/search.h"
#include "io/text_source.h"
#include "logs/attach.h"
#include "text/strings.h"
#include "text/unicode.h"

#include <map>
#include <set>

namespace npuscope {
namespace {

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

std::vector<RunSource> groupIntoRuns(const Path& whole, Discovered found)
{
    auto& [captures, attachments, unreadProfile, mounts] = found;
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

} // namespace

std::vector<RunSource> findRuns(const Path& path, Progress& progress, const RunOptions& options)
{
    std::error_code error;
    Path whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    if (error || path.empty())
        whole = path;
    const Discovered found = discover(path, whole, progress, options);
    std::vector<RunSource> runs = groupIntoRuns(whole, found);
    for (RunSource& run : runs) {
        std::ranges::copy_if(found.mounts, std::back_inserter(run.mounts), [&](const MountPtr& mount) {
            return runs.size() == 1 || (run.path / "").native().starts_with((mount->archive / "").native());
        });
    }
    return runs;
}

NewCapture readCapture(const CaptureSource& source, Progress& progress, const RunOptions& options)
{
    try {
        NewCapture capture = source.read(progress);
        if (!options.stepRange.empty() && !takeStepsFromRanges(*capture, options.stepRange))
            throw PatternError(printable(word("pattern.no-range", options.stepRange, source.path.string())));
        inferMissingSteps(*capture);
        return capture;
    } catch (const std::bad_alloc&) {
        throw InputError("error.out-of-memory", source.path);
    }
}

Run readRun(const RunSource& source, Progress& progress, const RunOptions& options)
{
    progress.expect(sizeOf(source.attachments));
    for (const CaptureSource& capture : source.captures)
        progress.expect(sizeOf(capture.files));
    Run run{.name = source.name, .path = source.path.string(), .options = options};
    for (const MountPtr& mount : source.mounts) {
        run.unpacked.push_back(mount);
        run.failures.insert(run.failures.end(), mount->problems.begin(), mount->problems.end());
    }
    std::exception_ptr firstFailure;
    for (const CaptureSource& capture : source.captures) {
        try {
            run.captures.push_back(readCapture(capture, progress, options));
        } catch (const InputError& error) {
            run.failures.push_back(
                {.kind = ProblemKind::Unreadable, .file = capture.path.string(), .detail = error.what()});
            firstFailure = firstFailure ? firstFailure : std::current_exception();
        }
    }
    if (run.captures.empty())
        std::rethrow_exception(firstFailure);
    attachSource(run, source, progress);
    return run;
}

} // namespace npuscope
