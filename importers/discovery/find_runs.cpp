#include "discovery/find_runs.h"

#include "base/strings.h"
#include "device/step_sources.h"
#include "discovery/search.h"
#include "findings/outline.h"
#include "frameworks/interpret.h"
#include "io/text_source.h"
#include "logs/attach.h"

#include <map>
#include <set>
#include <utility>

namespace npuscope {
namespace {

bool areRanksOfOneRun(std::span<const CaptureSource> captures)
{
    // One saved file.
    if (std::ranges::all_of(
            captures, [&](const CaptureSource& capture) { return capture.path == captures.front().path; }))
        return true;
    std::set<int> ranks;
    return std::ranges::all_of(captures, [&](const CaptureSource& capture) {
        return capture.family == captures.front().family && capture.rank && ranks.insert(*capture.rank).second;
    });
}

bool isLargeJob(const RunSource& source)
{
    std::uint64_t bytes = 0;
    for (const CaptureSource& capture : source.captures)
        bytes += sizeOf(capture.files);
    return bytes > source.largeJobBytes;
}

Problem failureOf(const CaptureSource& capture, const InputError& error)
{
    return {.kind = ProblemKind::Unreadable, .file = capture.path.string(), .detail = error.message};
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
        if (siblings.front().path != siblings.back().path && areRanksOfOneRun(siblings)) {
            runs.push_back(runOf(folder, std::move(siblings)));
            continue;
        }
        std::map<Path, std::vector<CaptureSource>> byPath;
        for (const CaptureSource& capture : siblings)
            byPath[capture.path].push_back(capture);
        for (const auto& [own, parts] : byPath)
            runs.push_back(runOf(own, parts));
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
        const CancelScope cancellable(&progress);
        NewCapture capture = source.read(progress);
        interpret(*capture);
        if (!options.stepRange.empty() && !takeStepsFromRanges(*capture, options.stepRange))
            throw PatternError(Message("pattern.no-range", options.stepRange, source.path.string()));
        inferMissingSteps(*capture);
        return capture;
    } catch (const std::bad_alloc&) {
        throw InputError("error.out-of-memory", source.path);
    }
}

Run readRun(const RunSource& source, Progress& progress, const RunOptions& options, OtherRanks others)
{
    others = isLargeJob(source) ? others : OtherRanks::Whole;
    progress.expect(sizeOf(source.attachments));
    for (const CaptureSource& capture :
         std::span(source.captures).first(others == OtherRanks::Unread ? 1 : source.captures.size()))
        progress.expect(sizeOf(capture.files));
    Run run{.name = source.name, .path = source.path.string()};
    for (const MountPtr& mount : source.mounts) {
        run.unpacked.push_back(mount);
        run.failures.insert(run.failures.end(), mount->problems.begin(), mount->problems.end());
    }
    for (const CaptureSource& capture : source.captures) {
        if (capture.restore && (&capture == source.captures.data() || (&capture)[-1].path != capture.path))
            capture.restore(run);
    }
    run.options = run.options.overriddenBy(options);
    std::exception_ptr firstFailure;
    auto next = source.captures.begin();
    for (; next != source.captures.end() && (run.captures.empty() || others == OtherRanks::Whole); ++next) {
        try {
            run.captures.push_back(readCapture(*next, progress, options));
        } catch (const InputError& error) {
            run.failures.push_back(failureOf(*next, error));
            firstFailure = firstFailure ? firstFailure : std::current_exception();
        }
    }
    if (run.captures.empty())
        std::rethrow_exception(firstFailure);
    attachSource(run, source, progress);
    run.unreadRanks = source.captures.end() - next;
    if (others == OtherRanks::Outlined)
        outlineUnreadRanks(run, source, progress);
    return run;
}

void outlineUnreadRanks(Run& run, const RunSource& source, Progress& progress)
{
    for (const CaptureSource& capture : std::span(source.captures).last(std::exchange(run.unreadRanks, 0))) {
        try {
            const NewCapture outline = outlineCapture(readCapture(capture, progress, run.options), run);
            outline->sourceIndex = &capture - source.captures.data();
            run.captures.push_back(outline);
        } catch (const InputError& error) {
            run.failures.push_back(failureOf(capture, error));
        }
    }
}

CapturePtr wholeCapture(const CapturePtr& capture, const RunSource& source, Progress& progress,
                        const RunOptions& options)
{
    if (!isOutline(*capture))
        return capture;
    const CaptureSource& own = source.captures.at(capture->sourceIndex);
    progress.expect(sizeOf(own.files));
    CapturePtr whole = readCapture(own, progress, options);
    const auto opCount = [](const Device& device) {
        return device.outline ? device.outline->totals.total.count : std::ssize(device.ops);
    };
    if (!std::ranges::equal(whole->devices, capture->devices, {}, opCount, opCount))
        throw InputError("error.changed", own.path);
    return whole;
}

} // namespace npuscope
