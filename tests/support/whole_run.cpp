#include "support/whole_run.h"

#include "findings/diagnose.h"
#include "workspace/whole_capture.h"

namespace npuscope::test {

std::vector<DeviceRef> WholeRun::devices() const
{
    std::vector<DeviceRef> all;
    for (const RankPtr& rank : ranks) {
        const auto place =
            std::ranges::find(captures, rank->key.capture, &CaptureSummary::index) - captures.begin();
        all.push_back({whole.at(place), &whole.at(place)->devices.at(rank->key.device)});
    }
    return all;
}

ViewPtr WholeRun::firstView() const
{
    return WholeCapture(whole.front(), Progress()).views().front();
}

Diagnosis WholeRun::findings() const
{
    std::vector<std::shared_ptr<const RankChecks>> checks;
    for (const DeviceRef& device : devices())
        checks.push_back(std::make_shared<const RankChecks>(
            checkRank(std::make_shared<const DeviceFigures>(device, Progress()), contextOf(*this),
                      device->ops.size(), {})));
    const auto figuresOf = [this](const RankSummary& rank) {
        const auto place = std::ranges::find(ranks, rank.key, &RankSummary::key) - ranks.begin();
        return std::make_shared<const DeviceFigures>(devices().at(place), Progress());
    };
    return diagnose(*this, ranks, checks, figuresOf, {});
}

WholeRun runOfCaptures(const std::vector<CapturePtr>& captures)
{
    WholeRun run{{.name = "test"}, captures};
    for (std::size_t index = 0; index < captures.size(); ++index) {
        run.captures.push_back(std::make_shared<const CaptureSummary>(CaptureSummary{*captures[index], index}));
        for (std::size_t device = 0; device < captures[index]->devices.size(); ++device)
            run.ranks.push_back(summariseRank(
                DeviceFigures({captures[index], &captures[index]->devices[device]}, {}), {index, device}));
    }
    run.sortRanks();
    return run;
}

} // namespace npuscope::test
