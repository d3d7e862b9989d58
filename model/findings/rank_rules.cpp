#include "base/statistics.h"
#include "device/thresholds.h"
#include "findings/rules.h"
#include "job/ranks.h"

namespace npuscope {
namespace {

/// The stages of a pipeline run other ops in the same steps, and are meant to differ.
bool doSameWork(const DeviceFigures& first, const DeviceFigures& second)
{
    const auto numbers = [](const Step& step) { return step.number; };
    const double counts = shareOf(std::min(first.total.count, second.total.count),
                                  std::max(first.total.count, second.total.count));
    return first.perStep && second.perStep &&
           std::ranges::equal(first.device->steps, second.device->steps, {}, numbers, numbers) &&
           counts >= threshold("slow-rank.same_op_count");
}

} // namespace

Outcome exposedCommunication(const Case& of)
{
    const DeviceWindow* window = of.timeline();
    if (!window || window->figures().units[indexOf(Unit::Communication)].count == 0)
        return Outcome::nothing(false);
    std::vector<Row> collectives = allRows(window->ops().timedCount());
    std::erase_if(collectives, [&](Row row) {
        return window->ops().unit[row] != Unit::Communication ||
               window->time().within(window->ops().range(row)) == 0;
    });
    const Nanos exposed = window->exposed(collectives);
    const double share = shareOf(exposed, window->length());
    if (share <= threshold("exposed-communication.share"))
        return Outcome::nothing();
    Finding finding = window->costing(exposed, Message("exposed.title", asShare(share, 0)));
    finding.evidence = {Message("exposed.calls", window->describeCalls(collectives.size()),
                                window->describe(window->sum(collectives)))};
    finding.ops = std::move(collectives);
    finding.topic = Topic::Ranks;
    return finding;
}

Outcome slowRank(const Case& of)
{
    const auto likeFirst = [&](const FiguresPtr& device) { return doSameWork(*of.devices.front(), *device); };
    if (of.devices.size() < 2 || !(of.timeline() || of.window->device()->outline) ||
        !std::ranges::all_of(of.devices, likeFirst))
        return Outcome::nothing(false);
    const std::optional<SlowRank> slow = findSlowRank(of.devices);
    if (!slow || of.devices[slow->device].get() != &of.window->figures())
        return Outcome::nothing();
    const Parts& parts = *of.window->figures().typicalParts;
    return Finding{.title =
                       Message("slow.title", placeOf(*of.window->device().device), asDuration(slow->excess)),
                   .evidence = {Message("slow.parts", asDuration(parts[Part::Core]),
                                        asDuration(parts[Part::Idle]), asDuration(parts[Part::Communication]))},
                   .cost = slow->excess,
                   .topic = Topic::Ranks};
}

} // namespace npuscope
