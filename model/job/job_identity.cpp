#include "job/job_identity.h"

#include "base/statistics.h"

#include <map>
#include <set>

namespace npuscope {

namespace {

constexpr Nanos nanosInHour = 3'600'000'000'000;

/// The time between two captures. It is zero if they overlap or an extent is unknown.
Nanos timeBetween(const JobMarks& first, const JobMarks& second)
{
    if (!first.extent || !second.extent)
        return 0;
    return std::max<Nanos>(
        {0, first.extent->start - second.extent->end, second.extent->start - first.extent->end});
}

bool haveDifferentSteps(const JobMarks& first, const JobMarks& second)
{
    if (first.stepNumbers && second.stepNumbers &&
        (first.stepNumbers->second < second.stepNumbers->first ||
         second.stepNumbers->second < first.stepNumbers->first))
        return true;
    return first.typicalStep && second.typicalStep &&
           (*first.typicalStep > 2 * *second.typicalStep || *second.typicalStep > 2 * *first.typicalStep);
}

struct MarkedCapture {
    const CaptureSummary* capture;
    const DeviceFacts* firstDevice;
    JobMarks marks;
};

std::vector<MarkedCapture> markCaptures(const Run& run)
{
    std::map<std::size_t, const DeviceFacts*> firstDevices;
    for (const RankPtr& rank : run.ranks)
        firstDevices.try_emplace(rank->key.capture, &rank->device);
    std::vector<MarkedCapture> marked;
    marked.reserve(run.captures.size());
    for (const auto& capture : run.captures) {
        const DeviceFacts* device = firstDevices[capture->index];
        marked.push_back({capture.get(), device, JobMarks(*capture, device)});
    }
    return marked;
}

/// The first capture of the largest job. Among jobs of equal size, the one with the lowest rank wins.
const MarkedCapture& leaderOf(std::span<const MarkedCapture> captures)
{
    // More jobs than this in one folder are a collection, in which no job is the right one.
    constexpr std::size_t mostJobs = 16;
    std::vector<std::pair<const MarkedCapture*, std::size_t>> jobs;
    for (const MarkedCapture& each : captures) {
        if (!each.marks.vendor)
            continue;
        const auto job = std::ranges::find_if(
            jobs, [&](const auto& entry) { return !whyOtherJob(each.marks, entry.first->marks); });
        if (job != jobs.end())
            ++job->second;
        else if (jobs.size() < mostJobs)
            jobs.emplace_back(&each, 1);
    }
    if (jobs.empty())
        return captures.front();
    return *largestEntry(jobs).first;
}

/// The count is unknown for steps that may differ in number between sound ranks, as those of a server do.
std::optional<std::int64_t> markedStepCount(const MarkedCapture& each)
{
    if (!each.marks.stepNumbers || each.firstDevice->steps.front().kind != StepKind::Plain)
        return std::nullopt;
    return std::ssize(each.firstDevice->steps);
}

std::int64_t usualStepCount(std::span<const MarkedCapture> captures)
{
    std::map<std::int64_t, std::size_t> ranksByCount;
    for (const MarkedCapture& each : captures) {
        if (const std::optional<std::int64_t> count = markedStepCount(each))
            ++ranksByCount[*count];
    }
    const auto usual = std::ranges::max_element(
        ranksByCount, {}, [](const auto& entry) { return std::pair(entry.second, entry.first); });
    return usual == ranksByCount.end() ? 0 : usual->first;
}

} // namespace

JobMarks::JobMarks(const CaptureFacts& capture, const DeviceFacts* firstDevice)
    : rank(capture.rank), worldSize(capture.worldSize), synthetic(capture.synthetic)
{
    if (capture.extent && isWallClock(capture.extent->start))
        extent = capture.extent;
    if (!firstDevice)
        return;
    vendor = firstDevice->vendor;
    const std::vector<Step>& steps = firstDevice->steps;
    if (steps.empty() || steps.front().inferred)
        return;
    stepNumbers = {steps.front().number, steps.back().number};
    typicalStep = steps[steps.size() / 2].duration;
}

std::optional<Message> whyOtherJob(const JobMarks& one, const JobMarks& others)
{
    // A host that takes its local time for UTC is off by less than this.
    constexpr Nanos largestClockError = 15 * nanosInHour;
    if (one.worldSize && others.worldSize && one.worldSize != others.worldSize)
        return Message("other-job.size", *one.worldSize, *others.worldSize);
    for (const auto& [rank, size] : {std::pair(one.rank, others.worldSize), {others.rank, one.worldSize}}) {
        if (size && rank >= size && one.worldSize != others.worldSize)
            return Message("other-job.rank", *rank, *size);
    }
    if (!one.vendor || !others.vendor)
        return std::nullopt;
    if (one.vendor != others.vendor)
        return Message("other-job.vendor");
    if (one.synthetic != others.synthetic)
        return Message("other-job.synthetic");
    const Nanos apart = timeBetween(one, others);
    if (apart > largestClockError)
        return Message("other-job.time", asCount(apart / nanosInHour));
    if (apart > 0 && haveDifferentSteps(one, others))
        return Message("other-job.steps");
    return std::nullopt;
}

void keepOneJob(Run& run, const std::function<std::string(const CaptureSummary&)>& pathOf)
{
    constexpr Nanos largestUsualClockError = nanosInHour / 12;
    if (run.captures.size() < 2)
        return;
    std::vector<MarkedCapture> captures = markCaptures(run);
    const JobMarks leader = leaderOf(captures).marks;
    std::set<std::size_t> foreign;
    std::erase_if(captures, [&](const MarkedCapture& each) {
        const std::optional<Message> why = whyOtherJob(each.marks, leader);
        if (why) {
            run.failures.push_back(
                {.kind = ProblemKind::OtherJob, .file = pathOf(*each.capture), .detail = *why});
            foreign.insert(each.capture->index);
        }
        return why.has_value();
    });
    const std::int64_t usualSteps = usualStepCount(captures);
    for (const MarkedCapture& each : captures) {
        const auto report = [&](Message detail) {
            run.failures.push_back(
                {.kind = ProblemKind::Discrepancy, .file = pathOf(*each.capture), .detail = std::move(detail)});
        };
        if (const Nanos apart = timeBetween(each.marks, leader); apart > largestUsualClockError)
            report(Message("differs.clocks", asDuration(apart)));
        if (const std::optional<std::int64_t> steps = markedStepCount(each); steps && *steps < usualSteps)
            report(countedMessage("differs.steps", *steps, asCount(usualSteps)));
    }
    std::erase_if(run.ranks, [&](const RankPtr& rank) { return foreign.contains(rank->key.capture); });
    std::erase_if(run.captures, [&](const auto& capture) { return foreign.contains(capture->index); });
}

} // namespace npuscope
