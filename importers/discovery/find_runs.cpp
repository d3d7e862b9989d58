#include "discovery/find_runs.h"

#include "base/parallel.h"
#include "base/strings.h"
#include "discovery/cycles.h"
#include "discovery/lost_parts.h"
#include "discovery/piped_text.h"
#include "discovery/search.h"
#include "frameworks/interpret.h"
#include "frameworks/settle_steps.h"
#include "io/text_source.h"
#include "logs/attach.h"
#include "logs/pattern_error.h"
#include "platform/system.h"
#include <cassert>
#include <map>
#include <set>
#include <utility>

namespace npuscope {
namespace {

bool areRanksOfOneRun(std::span<const CaptureSource> captures)
{
    // The captures of one saved file are one run.
    if (std::ranges::all_of(
            captures, [&](const CaptureSource& capture) { return capture.path == captures.front().path; }))
        return true;
    std::set<int> ranks;
    return std::ranges::all_of(captures, [&](const CaptureSource& capture) {
        return capture.family == captures.front().family && capture.rank && ranks.insert(*capture.rank).second;
    });
}

RunSource runOf(const Path& path, std::vector<CaptureSource> captures)
{
    assert(!captures.empty());
    const CaptureSource& first = captures.front();
    const bool hasSavedName = first.path == path && first.saved && !first.saved->runName.empty();
    std::string name = hasSavedName ? first.saved->runName : decodeText(nameOf(path));
    std::ranges::stable_sort(captures, {}, &CaptureSource::rank);
    return {std::move(name), path, std::move(captures)};
}

constexpr std::string_view savedRunPrefix = "run-";

/// Whether the name stands for one of several runs in a folder or a saved file, and for nothing on the disk.
bool isNameOfPart(std::string_view name)
{
    return isNameOfCycle(name) ||
           (name.starts_with(savedRunPrefix) && allDigits(name.substr(savedRunPrefix.size())));
}

/// Takes the captures of saved files with several runs out of `captures`, and returns those runs in order.
std::vector<RunSource> takeRunsSavedTogether(std::vector<CaptureSource>& captures)
{
    std::map<std::pair<Path, std::size_t>, std::vector<CaptureSource>> byRun;
    std::erase_if(captures, [&](const CaptureSource& capture) {
        const bool isOneOfSeveral = capture.saved && capture.saved->runInFile;
        if (isOneOfSeveral)
            byRun[{capture.path, *capture.saved->runInFile}].push_back(capture);
        return isOneOfSeveral;
    });
    std::vector<RunSource> runs;
    for (auto& [place, own] : byRun) {
        RunSource& run = runs.emplace_back(runOf(place.first, std::move(own)));
        run.path /= std::string(savedRunPrefix) + std::to_string(place.second + 1);
    }
    return runs;
}

std::vector<RunSource> groupIntoRuns(const Path& whole, Discovered found)
{
    auto& [captures, attachments, unreadProfile, mounts, lost] = found;
    if (captures.empty()) {
        std::vector<RunSource> runs = runsOfAttachments(whole, attachments);
        if (runs.size() == 1)
            runs.front().unreadProfile = unreadProfile;
        return runs;
    }
    if (areRanksOfOneRun(captures)) {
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
        std::vector<std::vector<CaptureSource>> cycles = groupByCycle(siblings);
        for (std::size_t cycle = 0; cycle < cycles.size(); ++cycle) {
            runs.push_back(runOf(folder / nameOfCycle(cycle), std::move(cycles[cycle])));
            runs.back().isCycle = true;
        }
        if (!cycles.empty())
            continue;
        std::map<Path, std::vector<CaptureSource>> byPath;
        for (const CaptureSource& capture : siblings)
            byPath[capture.path].push_back(capture);
        for (const auto& [own, parts] : byPath)
            runs.push_back(runOf(own, parts));
    }
    for (RunSource& run : runs) {
        if (run.path != whole)
            run.name = decodeText(run.path.lexically_relative(whole).generic_string());
    }
    std::ranges::sort(runs, naturalLess, &RunSource::name);
    return runs;
}

/// Sums of durations must stay far from the end of their 64 bits.
void refuseEndlessTimes(const Capture& capture, const Path& path)
{
    const auto check = [&](std::span<const Nanos> durations) {
        Nanos sum = 0;
        for (const Nanos duration : durations) {
            if (sum += duration; sum > latestTime)
                throw InputError("error.endless-times", path);
        }
    };
    for (const Device& device : capture.devices)
        check(device.ops.duration);
    forEachInParallelIf(capture.hasLongTrack(), capture.tracks.size(),
                        [&](std::size_t index) { check(capture.tracks[index].slices.duration); });
}

void addLostFiles(Capture& capture, const Path& folder)
{
    for (Problem& problem : lostFiles(folder)) {
        if (std::ranges::find(capture.problems, problem.file, &Problem::file) == capture.problems.end())
            capture.problems.push_back(std::move(problem));
    }
}

} // namespace

std::vector<RunSource> findRuns(const Path& path, Progress& progress, const RunOptions& options,
                                const Mounts& unpacked)
{
    std::error_code error;
    Path whole = realPath(path, error);
    if (error || path.empty() || unpacked.onDisk(path) != path)
        whole = path;
    if (isNameOfPart(nameOf(whole)) && !std::filesystem::exists(unpacked.onDisk(whole), error)) {
        for (RunSource& part : findRuns(whole.parent_path(), progress, options, unpacked)) {
            part.view.reset();
            if (part.path == whole)
                return {part};
        }
    }
    Discovered found = discover(path, whole, progress, options, unpacked);
    std::vector<RunSource> runs = takeRunsSavedTogether(found.captures);
    if (!found.captures.empty() || !found.attachments.empty())
        std::ranges::move(groupIntoRuns(whole, found), std::back_inserter(runs));
    for (RunSource& run : runs) {
        if (const CaptureSource& first = run.captures.front(); first.saved && first.path == whole)
            run.view = first.saved->view;
        std::vector<Path> paths = run.attachments;
        std::ranges::transform(run.captures, std::back_inserter(paths), &CaptureSource::path);
        run.mounts = runs.size() == 1 ? found.mounts : found.mounts.holding(paths);
        std::ranges::copy_if(found.lost, std::back_inserter(run.lost), [&](const Problem& problem) {
            return runs.size() == 1 || liesIn(problem.file, run.path);
        });
    }
    return runs;
}

std::vector<RunSource> findRunsInStream(const std::string& name, std::istream& stream, Progress& progress,
                                        const RunOptions& options)
{
    const MountPtr mount = mountText(name, stream);
    const bool lostItsName = restoreFileName(*mount);
    Mounts mounts;
    mounts.add(mount);
    std::vector<RunSource> runs;
    try {
        runs = findRuns(name, progress, options, mounts);
    } catch (const InputError& error) {
        if (error.message.id == "error.not-a-profile" && !isText(textHead(mount->folder, LooseFile::headBytes)))
            throw InputError("error.piped-nameless", name);
        throw;
    }
    if (!lostItsName)
        return runs;
    for (CaptureSource& capture : runs.front().captures) {
        capture.read = [read = capture.read](const ReadContext& context) {
            DraftPtr whole = read(context);
            whole->notes.emplace_back("note.piped-device");
            return whole;
        };
    }
    return runs;
}

NewCapture readCapture(const RunSource& run, std::size_t index, const RunOptions& options, Progress& progress)
{
    const CaptureSource& source = run.captures.at(index);
    try {
        const ReadContext context{progress, run.leavesArgumentsFrom};
        DraftPtr capture =
            run.mounts.showingErrors([&] { return source.candidateFor(options.reading).read(context); });
        refuseEndlessTimes(*capture, source.path);
        if (!holdsOnlyAttachments(run))
            addLostFiles(*capture, run.mounts.onDisk(source.path));
        run.mounts.show(*capture);
        interpret(*capture, progress);
        for (Device& device : capture->devices) {
            device.chip.givenFlops = options.reading.peakFlops;
            device.chip.givenBytes = options.reading.peakBytes;
        }
        progress.stopIfCancelled();
        if (!settleSteps(*capture, options.reading))
            throw PatternError(Message("pattern.no-range", options.reading.stepRange, source.path.string()));
        return capture;
    } catch (const std::bad_alloc&) {
        throw InputError("error.out-of-memory", source.path);
    }
}

RunExtras readExtras(const RunSource& run, const RunOptions& given, Progress& progress)
{
    RunExtras extras{.failures = run.mounts.problems()};
    extras.failures.insert(extras.failures.end(), run.lost.begin(), run.lost.end());
    for (const CaptureSource& capture : run.captures) {
        if (!capture.saved || !capture.saved->readExtras)
            continue;
        RunExtras saved = run.mounts.showingErrors([&] { return capture.saved->readExtras(given, progress); });
        extras.options = saved.options.overriddenBy(extras.options);
        extras.failures.insert(extras.failures.end(), saved.failures.begin(), saved.failures.end());
        if (saved.timeline && (!extras.timeline || extras.timeline->marks.empty()))
            extras.timeline = std::move(saved.timeline);
        // The first saved file that has attachments gives them.
        if (extras.attachments.empty())
            extras.attachments = std::move(saved.attachments);
    }
    extras.options = extras.options.overriddenBy(given);
    progress.expect(sizeOf(run.attachments));
    extras.attachments = attachSource(std::move(extras.attachments), run, extras.options.stepPattern, progress);
    return extras;
}

} // namespace npuscope
