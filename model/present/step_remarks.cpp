#include "present/step_remarks.h"

#include <cmath>

namespace npuscope {

Message describeTokenRate(const TokenRate& rate)
{
    const Message number = rate.perSecond < 100 ? asDecimal(rate.perSecond, 1)
                                                : asCount(std::llround(std::min(rate.perSecond, 1e18)));
    return Message("token-rate." + std::string(keyOf(rate.kind)), number);
}

Message explainStepTable(const DeviceTotals& totals)
{
    const std::optional<ActiveSpan>& span = totals.activeSpan;
    if (!span)
        return {};
    if (!span->matchesStepTable)
        return Message("step-table.differs");
    return Message("step-table.differs-by", asDuration(*totals.steps.typical), asDuration(span->firstOpToLast),
                   asDuration(span->beforeFirstOp));
}

} // namespace npuscope
