#include "support/simulated_job.h"

#include "ascend/common/device_info.h"
#include "frameworks/interpret.h"
#include "store/capture_builder.h"

#include <fmt/format.h>

namespace npuscope::test {

NewCapture captureOfSimulated(const SimulatedRank& rank, int number)
{
    CaptureBuilder builder("torch-npu", "simulated");
    Capture& facts = builder.capture();
    facts.framework = Framework::PyTorch;
    facts.synthetic = true;
    facts.rank = number;
    facts.worldSize = static_cast<int>(rank.groups.front()->ranks.size());
    for (const auto& group : rank.groups)
        facts.groups.push_back(
            {fmt::format("{:03}", hashOfGroup(group->id) % 1000), group->role, group->ranks});
    Device& device = builder.device(number % 8, Vendor::Ascend);
    for (const SimulatedOp& op : rank.ops) {
        const StringId name = builder.strings().intern(op.name);
        device.ops.append({op.range.start, op.range.length(), name, builder.strings().intern(op.type),
                           op.group ? Unit::Communication : Unit::AiCore});
        if (op.group)
            builder.reportOf(device).transfers.push_back({name, op.bytes, op.transit, op.linkTime});
        if (device.steps.empty() || device.steps.back().number != op.step)
            device.steps.push_back({op.step, op.range.start, 0, true});
        device.steps.back().duration = op.range.end - *device.steps.back().start;
    }
    builder.reportOf(device).links = rank.links;
    const DraftPtr capture = std::move(builder).finish();
    interpret(*capture, {});
    return capture;
}

} // namespace npuscope::test
