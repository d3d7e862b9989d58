#include "findings/rule.h"
#include "layers/layer_costs.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

std::vector<Row> opsOfSlowPart(const LayerMap& map, const SlowLayer& slow)
{
    std::vector<Row> ops;
    for (const Layer* layer : slow.instances) {
        map.forEachOpOf(*layer, [&](Row op) {
            if (map.partOfOp[op] == slow.part)
                ops.push_back(op);
        });
    }
    std::ranges::sort(ops);
    return ops;
}

Outcome slowLayer(const OpEvidence& evidence)
{
    const DeviceWindow& window = evidence.window;
    const LayerMap& map = layersOf(window.figures());
    // A model that is no transformer lacks nothing that could be recorded.
    if (map.empty())
        return Outcome::fine();
    const std::vector<SlowLayer> slowLayers =
        findSlowLayers(map, findLayerStacks(window.figures(), window.figures().windowRanges));
    Nanos excess = 0;
    for (const SlowLayer& layer : slowLayers)
        excess += (layer.time - layer.usualTime) * std::ssize(layer.instances);
    if (slowLayers.empty() || shareOf(excess, window.opTime()) < threshold("slow-layer.share"))
        return Outcome::fine();

    const SlowLayer& worst = slowLayers.front();
    Finding finding{.title = describe(worst), .severity = Severity::Low, .ops = opsOfSlowPart(map, worst)};
    if (worst.instances.size() == 1) {
        finding.severity = Severity::Information;
        finding.evidence.emplace_back("slow-layer.one-pass");
    } else {
        finding.evidence.emplace_back("slow-layer.passes", worst.instances.size());
    }
    if (worst.part == LayerPart::Moe)
        finding.evidence.emplace_back("slow-layer.routing");
    else if (worst.number == 0)
        finding.evidence.emplace_back("slow-layer.first");
    for (const SlowLayer& layer : firstOf(slowLayers).subspan(1))
        finding.evidence.emplace_back("finding.sentence", describe(layer));
    finding.evidence.emplace_back("layers.inferred");
    return finding;
}

} // namespace

extern const Rule slowLayerRule{
    .id = "slow-layer", .checkOps = slowLayer, .needsCauses = false, .startsEarly = true};

} // namespace npuscope
