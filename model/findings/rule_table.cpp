#include "base/registered.h"
#include "findings/rule.h"

namespace npuscope {

std::span<const Rule* const> allRules()
{
    static const Rule* const all[] = {
        REGISTERED(Rule, runtimeErrorRule),
        REGISTERED(Rule, stallRule),
        REGISTERED(Rule, belowTargetRule),
        REGISTERED(Rule, aiCpuFallbackRule),
        REGISTERED(Rule, hostFallbackRule),
        REGISTERED(Rule, inputBoundRule),
        REGISTERED(Rule, generationBoundRule),
        REGISTERED(Rule, launchBoundRule),
        REGISTERED(Rule, hostBoundRule),
        REGISTERED(Rule, copyBoundRule),
        REGISTERED(Rule, idleDeviceRule),
        REGISTERED(Rule, burstyUtilizationRule),
        REGISTERED(Rule, lateRankRule),
        REGISTERED(Rule, pipelineBubbleRule),
        REGISTERED(Rule, stageImbalanceRule),
        REGISTERED(Rule, slowLinkRule),
        REGISTERED(Rule, slowRankRule),
        REGISTERED(Rule, exposedCommunicationRule),
        REGISTERED(Rule, castOverheadRule),
        REGISTERED(Rule, dominantOpRule),
        REGISTERED(Rule, lowEfficiencyRule),
        REGISTERED(Rule, scalarBoundRule),
        REGISTERED(Rule, unusedCoresRule),
        REGISTERED(Rule, smallOpChainRule),
        REGISTERED(Rule, slowLayerRule),
        REGISTERED(Rule, dynamicShapeRule),
        REGISTERED(Rule, lowFrequencyRule),
        REGISTERED(Rule, fusionOffRule),
        REGISTERED(Rule, stepTimeShiftRule),
        REGISTERED(Rule, memoryGrowthRule),
        REGISTERED(Rule, memoryPeakRule),
        REGISTERED(Rule, overflowRule),
        REGISTERED(Rule, mixedPrecisionInactiveRule),
        REGISTERED(Rule, precisionReducedRule),
        REGISTERED(Rule, warmupRule),
        REGISTERED(Rule, hostCallsRule),
        REGISTERED(Rule, largestOpsRule),
    };
    return all;
}

} // namespace npuscope
