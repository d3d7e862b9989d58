#include "workspace/workspace.h"

#include "base/parallel.h"
#include "discovery/find_runs.h"
#include "logs/text_reader.h"
#include "workspace/input_guard.h"
#include "workspace/open_run.h"

#include <chrono>

namespace npuscope {

namespace {

OpenRun::Checks checkCapture(const WholeCapture& whole, const std::shared_ptr<const RankContext>& context,
                             std::size_t captureCount, const Progress& progress)
{
    // A finding's ops are kept to light them up in the timeline. The more ranks, the fewer of each.
    constexpr std::size_t mostOps = 4'000'000;
    constexpr std::size_t fewestForRank = 200;
    OpenRun::Checks checks{context};
    for (const FiguresPtr& figures : whole.devices())
        checks.ofDevices.push_back(std::make_shared<const RankChecks>(checkRank(
            figures, *context, std::max(fewestForRank, mostOps / captureCount / captureCount), progress)));
    return checks;
}

void fetchDigest(OpenRun& open, std::size_t capture, const std::shared_ptr<const RankContext>& context,
                 Progress& progress)
{
    try {
        const WholeCapture digest(readCapture(open.source, capture, {.reading = {.isDigest = true}}, progress),
                                  progress);
        open.setDigested(capture, digest, checkCapture(digest, context, open.source.captures.size(), progress));
    } catch (const InputError& error) {
        open.setFailed(capture, error);
    }
}

/// How many of these captures may be read side by side. While it is read, a capture takes up to twice its
/// memory.
std::size_t ranksAtOnce(const OpenRun& open, std::span<const Row> captures)
{
    // A server answers one request at a time.
    if (open.source.isReadOnServer())
        return 1;
    double largest = 1;
    for (const Row capture : captures)
        largest = std::max(largest, open.expectedMemoryOf(capture));
    return std::max<std::size_t>(1, static_cast<std::size_t>(Workspace::readingBytes / (2 * largest)));
}

bool showsLog(const Run& run)
{
    return run.ranks.empty() && run.logFigures->times.typical;
}

RankKey keyOfView(const Run& run, std::size_t index)
{
    return run.ranks.empty() ? RankKey{run.captures.front()->index} : run.ranks.at(index)->key;
}

/// The pointer keeps the whole capture alive, so that the cache finds it again.
ViewPtr viewOf(const WholePtr& whole, std::size_t device)
{
    return {whole, whole->views().at(device).get()};
}

std::vector<Path> pathsOf(const Attachments& attachments)
{
    std::vector<Path> paths{attachments.side.hostNodesPath};
    for (const auto& log : attachments.logs)
        paths.emplace_back(log->path);
    for (const auto& monitor : attachments.monitors)
        paths.emplace_back(monitor->path);
    for (const auto& snapshot : attachments.snapshots)
        paths.emplace_back(snapshot->path);
    if (attachments.side.switches)
        paths.emplace_back(attachments.side.switches->path);
    if (attachments.side.fusion)
        paths.emplace_back(attachments.side.fusion->path);
    return paths;
}

Problem staleLogProblem(const Path& log)
{
    return {.kind = ProblemKind::Unreadable,
            .file = log.string(),
            .detail = Message("error.log-stale", log.string())};
}

bool isMarkedStale(const Attachments& attachments, const Path& log)
{
    return std::ranges::find(attachments.problems, staleLogProblem(log)) != attachments.problems.end();
}

} // namespace

std::shared_ptr<OpenRun> Workspace::find(RunId id) const
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_runs.find(id);
    return found == m_runs.end() ? nullptr : found->second;
}

std::shared_ptr<OpenRun> Workspace::require(RunId id) const
{
    std::shared_ptr<OpenRun> open = find(id);
    if (!open)
        throw Cancelled();
    return open;
}

RunPtr Workspace::run(RunId id) const
{
    const std::shared_ptr<OpenRun> open = find(id);
    return open ? open->snapshot() : nullptr;
}

void Workspace::close(RunId id)
{
    std::shared_ptr<OpenRun> closed;
    {
        const std::scoped_lock lock(m_mutex);
        if (auto entry = m_runs.extract(id))
            closed = std::move(entry.mapped());
    }
    m_cache.forget(id);
}

WholePtr Workspace::load(OpenRun& open, const Run& run, std::size_t capture, Use use, Progress& progress)
{
    WholePtr whole = m_cache.findOrRead({run.id, capture, run.options.reading}, use, [&] {
        auto read = std::make_shared<const WholeCapture>(
            readCapture(open.source, capture, run.options, progress), progress);
        // The trace can add a few ops to those of the table.
        if (run.isPreview() == open.basics().isPreview() && !open.isAsSummarised(capture, *read))
            throw InputError("error.changed", open.source.captures[capture].path);
        return read;
    });
    if (!find(run.id)) {
        m_cache.forget(run.id);
        throw Cancelled();
    }
    if (open.isDigested(capture))
        open.setRead(capture, *whole, run.options.reading);
    return whole;
}

WholePtr Workspace::summarise(OpenRun& open, const Run& run, std::size_t capture, Use use, Progress& progress)
{
    try {
        WholePtr whole = load(open, run, capture, use, progress);
        open.setRead(capture, *whole, run.options.reading);
        return whole;
    } catch (const InputError& error) {
        open.setFailed(capture, error);
        return nullptr;
    }
}

RunPtr Workspace::open(RunSource source, const RunOptions& options, Progress& progress)
{
    const auto started = std::chrono::steady_clock::now();
    progress.expect(source.captures.front().candidateFor(options.reading).bytes());
    Run basics{readExtras(source, options, progress), RunId{++m_lastId}, source.name, source.path.string()};
    basics.analyseLogs();
    const auto open = std::make_shared<OpenRun>(std::move(source), basics);
    {
        const std::scoped_lock lock(m_mutex);
        m_runs[basics.id] = open;
    }
    try {
        for (std::size_t capture = 0; !summarise(*open, basics, capture, Use::AskedFor, progress);) {
            if (++capture == open->source.captures.size())
                throw InputError(open->snapshot()->failures.at(basics.failures.size()).detail);
            progress.expect(open->source.captures[capture].bytes());
        }
    } catch (...) {
        close(basics.id);
        throw;
    }
    basics.secondsToOpen = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    open->setBasics(std::move(basics));
    return open->snapshot();
}

RunPtr Workspace::openWithPreview(RunSource source, std::uint64_t leastTraceBytes, Progress& progress)
{
    const CaptureSource& first = source.captures.front();
    if (first.preview && first.bytes() >= first.preview->bytes() + leastTraceBytes) {
        try {
            RunPtr run = open(source, {.reading = {.isPreview = true}}, progress);
            if (!run->ranks.empty() && run->captures.front()->index == 0)
                return run;
            close(run->id);
        } catch (const InputError&) {
            // The trace may make up for a table that cannot be read.
            return open(std::move(source), {}, progress);
        }
    }
    return open(std::move(source), {}, progress);
}

RunPtr Workspace::endPreview(RunId id, Progress& progress)
{
    const std::shared_ptr<OpenRun> held = require(id);
    OpenRun& open = *held;
    const auto started = std::chrono::steady_clock::now();
    // The reading holds no lock, so the options may change meanwhile.
    for (Run read = open.basics(); read.isPreview(); read = open.basics()) {
        const ReadChoice before = read.options.reading;
        read.options.reading.isPreview = false;
        progress.expect(open.source.captures.front().bytes());
        const WholePtr whole = load(open, read, 0, Use::AskedFor, progress);
        whole->views().front()->lanes(progress);
        const std::scoped_lock editing(open.editing);
        if (Run changed = open.basics(); changed.options.reading == before) {
            changed.options.reading = read.options.reading;
            changed.secondsToOpen +=
                std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
            open.setBasics(std::move(changed), std::pair(std::size_t{0}, whole));
        }
    }
    return open.snapshot();
}

RunPtr Workspace::readAllRanks(RunId id, Progress& progress)
{
    return readRanks(id, false, progress);
}

RunPtr Workspace::summariseAllRanks(RunId id, Progress& progress)
{
    return readRanks(id, true, progress);
}

RunPtr Workspace::readRanks(RunId id, bool takesDigests, Progress& progress)
{
    const std::shared_ptr<OpenRun> open = require(id);
    const std::vector<CaptureSource>& captures = open->source.captures;
    const auto isWanted = [&](std::size_t capture) {
        return open->isUnread(capture) || (!takesDigests && open->isDigested(capture));
    };
    // A change of the `ReadChoice` meanwhile makes captures unread again.
    for (RunPtr run = open->snapshot(); true; run = open->snapshot()) {
        std::vector<Row> wanted = allRows(captures.size());
        std::erase_if(wanted, std::not_fn(isWanted));
        if (wanted.empty())
            return open->snapshot();
        for (const Row capture : wanted)
            progress.expect(captures[capture].bytes());
        const auto context = std::make_shared<const RankContext>(contextOf(*run));
        const auto read = [&](std::size_t capture) {
            if (!isWanted(capture) || open->basics().options.reading != run->options.reading)
                return;
            // A digest keeps the steps that it was made with.
            if (takesDigests && captures[capture].digest && run->options.reading == ReadChoice())
                fetchDigest(*open, capture, context, progress);
            else if (const WholePtr whole = summarise(*open, *run, capture, Use::InPassing, progress))
                open->setChecks(capture, checkCapture(*whole, context, captures.size(), progress),
                                run->options.reading);
        };
        forEachOnThreads(ranksAtOnce(*open, wanted), wanted.size(),
                         [&](std::size_t index) { read(wanted[index]); });
    }
}

RankPtr Workspace::findRank(RunId id, std::optional<int> rank, std::optional<int> device, Progress& progress)
{
    const std::shared_ptr<OpenRun> open = require(id);
    const std::vector<CaptureSource>& captures = open->source.captures;
    const auto matches = [&](const DeviceFacts& facts) {
        return (!rank || facts.rank.value_or(0) == rank) && (!device || facts.id == device);
    };
    const auto firstMatchIn = [&](const Run& run) {
        const auto found = std::ranges::find_if(run.ranks, matches, &RankSummary::device);
        return found == run.ranks.end() ? nullptr : *found;
    };
    const RunPtr before = open->snapshot();
    if (RankPtr found = firstMatchIn(*before))
        return found;
    // The captures that say that they have the rank come first.
    std::vector<Row> order = allRows(captures.size());
    std::ranges::stable_partition(order, [&](Row capture) { return captures[capture].rank == rank; });
    for (const Row capture : order) {
        if (!open->isUnread(capture))
            continue;
        progress.expect(captures[capture].bytes());
        if (const WholePtr whole = summarise(*open, *before, capture, Use::AskedFor, progress);
            whole && std::ranges::any_of(whole->capture().devices, matches))
            break;
    }
    return firstMatchIn(*open->snapshot());
}

RunPtr Workspace::attach(RunId id, const RunSource& found, Progress& progress)
{
    const std::shared_ptr<OpenRun> open = require(id);
    const std::scoped_lock editing(open->editing);
    Run changed = open->basics();
    changed.attachments =
        attachFiles(changed.attachments, found.path, found.mounts, changed.options.stepPattern, progress);
    changed.analyseLogs();
    open->addMounts(found.mounts);
    open->setBasics(std::move(changed));
    return open->snapshot();
}

std::vector<Path> Workspace::changedLogs(const Run& run) const
{
    std::vector<Path> changed;
    const std::shared_ptr<OpenRun> open = find(run.id);
    if (!open)
        return changed;
    for (const auto& log : run.attachments.logs) {
        if (!log->fileState || open->mounts().onDisk(log->path) != log->path)
            continue;
        if (stateOfFile(log->path) != log->fileState || isMarkedStale(run.attachments, log->path))
            changed.emplace_back(log->path);
    }
    return changed;
}

RunPtr Workspace::followLogs(RunId id, Progress& progress)
{
    const std::shared_ptr<OpenRun> open = require(id);
    const std::scoped_lock editing(open->editing);
    Run changed = open->basics();
    const std::vector<Path> logs = changedLogs(*open->snapshot());
    for (const Path& log : logs) {
        try {
            changed.attachments =
                attachFiles(changed.attachments, log, {}, changed.options.stepPattern, progress);
        } catch (const MessageError&) {
            // The first lines of a new log may show nothing yet. Reading it later removes the mark.
            if (!isMarkedStale(changed.attachments, log))
                changed.attachments.problems.push_back(staleLogProblem(log));
        }
    }
    if (const Attachments before = open->basics().attachments;
        changed.attachments.logs == before.logs && changed.attachments.problems == before.problems)
        return open->snapshot();
    changed.analyseLogs();
    open->setBasics(std::move(changed));
    return open->snapshot();
}

RunPtr Workspace::setOptions(RunId id, const RunOptions& options, Progress& progress)
{
    const std::shared_ptr<OpenRun> open = require(id);
    const std::scoped_lock editing(open->editing);
    Run changed = open->basics();
    const RunOptions before = std::exchange(changed.options, options);
    changed.options.reading.isPreview = before.reading.isPreview;
    if (options.stepPattern != before.stepPattern) {
        const Mounts mounts = open->mounts();
        const auto logs = changed.attachments.logs;
        const auto ofServer = open->source.isReadOnServer()
                                  ? readExtras(open->source, options, progress).attachments.logs
                                  : decltype(logs)();
        for (const auto& log : logs) {
            if (const auto again = std::ranges::find(ofServer, log->path, &TrainingLog::path);
                again != ofServer.end())
                std::ranges::replace(changed.attachments.logs, log, *again);
            else
                changed.attachments =
                    attachFiles(changed.attachments, log->path, mounts, options.stepPattern, progress);
        }
    }
    changed.analyseLogs();
    std::optional<std::pair<std::size_t, WholePtr>> first;
    if (changed.options.reading != before.reading) {
        const std::size_t capture = open->snapshot()->captures.front()->index;
        progress.expect(open->source.captures[capture].bytes());
        first.emplace(capture, load(*open, changed, capture, Use::AskedFor, progress));
    }
    open->setBasics(std::move(changed), first);
    return open->snapshot();
}

CapturePtr Workspace::capture(const Run& run, const CaptureSummary& summary, Progress& progress)
{
    const WholePtr whole = load(*require(run.id), run, summary.index, Use::AskedFor, progress);
    return {whole, &whole->capture()};
}

CapturePtr Workspace::narrowedCapture(const Run& run, const CaptureSummary& summary, Progress& progress)
{
    const NewCapture capture = readCapture(require(run.id)->source, summary.index, run.options, progress);
    std::vector<Device> kept;
    for (std::size_t device = 0; device < capture->devices.size(); ++device) {
        if (std::ranges::find(run.ranks, RankKey{summary.index, device}, &RankSummary::key) != run.ranks.end())
            kept.push_back(std::move(capture->devices[device]));
    }
    keepOnlyDevices(*capture, std::move(kept));
    return capture;
}

FiguresPtr Workspace::figures(const Run& run, const RankSummary& rank, Progress& progress)
{
    const WholePtr whole = load(*require(run.id), run, rank.key.capture, Use::AskedFor, progress);
    return {whole, whole->devices().at(rank.key.device).get()};
}

ViewPtr Workspace::view(const Run& run, std::size_t index, Progress& progress)
{
    const std::shared_ptr<OpenRun> open = require(run.id);
    const RankKey key = keyOfView(run, index);
    ViewPtr view = viewOf(showsLog(run) ? open->logDevice(run, true)
                                        : load(*open, run, key.capture, Use::AskedFor, progress),
                          key.device);
    view->lanes(progress);
    return view;
}

ViewPtr Workspace::viewIfReady(const Run& run, std::size_t index)
{
    const std::shared_ptr<OpenRun> open = find(run.id);
    if (!open)
        return nullptr;
    const RankKey key = keyOfView(run, index);
    const WholePtr whole = showsLog(run)
                               ? open->logDevice(run, false)
                               : m_cache.find({run.id, key.capture, run.options.reading}, Use::AskedFor);
    return whole ? viewOf(whole, key.device) : nullptr;
}

Diagnosis Workspace::diagnose(const Run& run, std::span<const RankPtr> ranks, Progress& progress)
{
    const std::shared_ptr<OpenRun> open = require(run.id);
    const auto figuresOf = [&](const RankSummary& rank) {
        const WholePtr whole = load(*open, run, rank.key.capture, Use::InPassing, progress);
        return FiguresPtr(whole, whole->devices().at(rank.key.device).get());
    };
    const auto make = [&] {
        const auto context = std::make_shared<const RankContext>(contextOf(run));
        std::vector<std::shared_ptr<const RankChecks>> checks;
        for (const RankPtr& rank : ranks) {
            OpenRun::Checks held = open->checksOf(rank->key.capture);
            // A digest has no ops for another context to change.
            if ((!held.context || *held.context != *context) && !open->isDigested(rank->key.capture)) {
                held = checkCapture(*load(*open, run, rank->key.capture, Use::InPassing, progress), context,
                                    open->source.captures.size(), progress);
                open->setChecks(rank->key.capture, held, run.options.reading);
            }
            checks.push_back(held.ofDevices.at(rank->key.device));
        }
        return npuscope::diagnose(run, ranks, checks, figuresOf, progress);
    };
    return std::ranges::equal(ranks, run.ranks) ? open->diagnosisOf(run, make) : make();
}

LogLines Workspace::linesAround(const Run& run, const LogMessage& message) const
{
    // The cause of a crash may be this far below the message that heads its report.
    constexpr int linesOfReport = 30;
    const Mounts mounts = require(run.id)->mounts();
    if (std::error_code ignored;
        !run.log->fileState && !std::filesystem::exists(mounts.onDisk(run.log->path), ignored))
        throw InputError("error.log-not-here", run.log->path);
    return mounts.showingErrors([&] {
        return npuscope::linesAround(mounts.onDisk(run.log->path), message.firstOffset, message.firstLine,
                                     linesOfReport);
    });
}

bool Workspace::isInput(const Path& path) const
{
    std::unique_lock lock(m_mutex);
    const std::map<RunId, std::shared_ptr<OpenRun>> runs = m_runs;
    lock.unlock();
    return std::ranges::any_of(runs, [&](const auto& entry) { return isInputOf(entry.first, path); });
}

bool Workspace::isInputOf(RunId id, const Path& path) const
{
    const std::shared_ptr<OpenRun> open = find(id);
    return open && (isFileOf(open->source, path) || isAmong(open->mounts().archives(), path) ||
                    isAmong(pathsOf(open->basics().attachments), path));
}

RunSource Workspace::sourceOf(RunId id) const
{
    return require(id)->source;
}

RunPtr Workspace::rename(RunId id, const std::string& name)
{
    const std::shared_ptr<OpenRun> open = require(id);
    const std::scoped_lock editing(open->editing);
    Run changed = open->basics();
    changed.name = name;
    open->setBasics(std::move(changed));
    return open->snapshot();
}

} // namespace npuscope
