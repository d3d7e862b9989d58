#include "job/run.h"

#include <ranges>
#include <set>

#include "hotspots/host_hotspots.h"

namespace npuscope {

bool Run::synthetic() const
{
    return std::ranges::any_of(captures, [](const auto& capture) { return capture->synthetic; });
}

bool Run::complete() const
{
    return !anyLeavesIncomplete(problems());
}

std::optional<int> Run::worldSize() const
{
    std::optional<int> size;
    for (const auto& capture : captures)
        size = std::max({size, capture->worldSize, capture->leastWorldSize});
    return size;
}

bool Run::statesWorldSize() const
{
    return std::ranges::any_of(captures, [](const auto& capture) { return capture->worldSize.has_value(); });
}

std::vector<int> Run::missingRanks() const
{
    constexpr int largestJob = 1'000'000;
    std::vector<int> open;
    open.reserve(unreadRanks.size() + ranks.size());
    for (const std::optional<int> rank : unreadRanks)
        open.push_back(rank.value_or(-1));
    for (const RankPtr& rank : ranks)
        open.push_back(rank->device.rank.value_or(-1));
    std::ranges::sort(open);
    std::vector<int> missing;
    if (open.empty() || open.front() < 0)
        return missing;
    const std::optional<int> size = worldSize();
    const int first = size || open.front() != open.back() ? 0 : open.front();
    std::ranges::set_difference(
        std::views::iota(first, std::max(first, std::min(size.value_or(open.back()), largestJob))), open,
        std::back_inserter(missing));
    return missing;
}

bool Run::hasRank(int rank) const
{
    return std::ranges::find(unreadRanks, rank) != unreadRanks.end() ||
           std::ranges::any_of(ranks, [rank](const RankPtr& each) { return each->device.rank == rank; });
}

std::size_t Run::indexOfSameRank(const Run& earlier, std::size_t index) const
{
    if (index >= earlier.ranks.size())
        return 0;
    const auto found = std::ranges::find(ranks, earlier.ranks[index]->key, &RankSummary::key);
    return found == ranks.end() ? 0 : found - ranks.begin();
}

std::size_t Run::indexOfRank(std::optional<int> rank, std::optional<int> device) const
{
    const auto found = std::ranges::find_if(
        ranks, [&](const RankPtr& each) { return each->device.rank == rank && each->device.id == device; });
    return found == ranks.end() ? 0 : found - ranks.begin();
}

void Run::sortRanks()
{
    std::ranges::stable_sort(ranks, {},
                             [](const RankPtr& each) { return std::pair(each->device.rank, each->device.id); });
}

void Run::analyseLogs()
{
    log = mainLog(attachments, options);
    logFigures = std::make_shared<const LogFigures>(log ? analyseLog(*log, options) : LogFigures());
}

std::vector<Problem> Run::problems() const
{
    std::vector<Problem> all = failures;
    // An archive and the file in it both notice a cut.
    const auto isNew = [this](const Problem& problem) {
        return std::ranges::find(failures, problem) == failures.end();
    };
    for (const auto& capture : captures)
        std::ranges::copy_if(capture->problems, std::back_inserter(all), isNew);
    all.insert(all.end(), attachments.problems.begin(), attachments.problems.end());
    return all;
}

std::vector<Message> Run::notes() const
{
    std::vector<Message> all;
    for (const auto& capture : captures) {
        for (const Message& note : capture->notes) {
            if (std::ranges::find(all, note) == all.end())
                all.push_back(note);
        }
    }
    all.insert(all.end(), attachments.notes.begin(), attachments.notes.end());
    return all;
}

bool isSameRecording(const KeptRun& kept, const Run& run)
{
    const std::optional<TimeRange>& extent = run.captures.front()->extent;
    if (kept.path != run.path)
        return false;
    // The extent grows once the trace is read after a preview.
    if (kept.wasPreview != run.isPreview() && kept.extent && extent)
        return kept.extent->overlaps(*extent);
    return kept.extent == extent;
}

std::optional<int> lowestCommonRank(const Run& first, const Run& second)
{
    const auto ranksOf = [](const Run& run) {
        std::set<std::optional<int>> numbers(run.unreadRanks.begin(), run.unreadRanks.end());
        for (const RankPtr& rank : run.ranks)
            numbers.insert(rank->device.rank);
        return numbers;
    };
    const std::set<std::optional<int>> theirs = ranksOf(second);
    for (const std::optional<int> rank : ranksOf(first)) {
        if (rank && theirs.contains(rank))
            return rank;
    }
    return std::nullopt;
}

std::shared_ptr<const CaptureSummary> summariseCapture(const Capture& capture, std::size_t index)
{
    constexpr std::size_t mostCalls = 3;
    CaptureSummary summary{capture, index};
    if (capture.devices.empty()) {
        for (const HostHotspot& call : findHostHotspots(capture, std::nullopt)) {
            summary.hostTime += call.selfTime;
            if (summary.hostCalls.size() < mostCalls && call.selfTime > 0)
                summary.hostCalls.push_back({call.name, {}, call.selfTime});
        }
    }
    return std::make_shared<const CaptureSummary>(std::move(summary));
}

} // namespace npuscope
