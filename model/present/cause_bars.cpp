#include "present/cause_bars.h"

#include "present/comparison_text.h"
#include "present/quantities.h"

namespace npuscope {

namespace {

Colour colourOfCause(const Cause& cause, Vendor vendor)
{
    if (cause.layerPart)
        return colourOf(*cause.layerPart);
    if (cause.line) {
        const Colour colour =
            cause.isWholePart ? colourOf(partOf(*cause.line), vendor) : colourOf(*cause.line, {}, vendor);
        return colour == Colour::Idle ? Colour::IdleDark : colour;
    }
    if (const std::optional<Family> family = valueOfKey(allFamilies, cause.key))
        return colourOf(*family);
    if (cause.key == "communication_exposed")
        return Colour::Communication;
    return cause.key == "copies" ? Colour::Memory : Colour::IdleDark;
}

CauseBar barOfCauses(std::span<const Cause> causes, Vendor vendor)
{
    const bool isOne = causes.size() == 1;
    CauseBar bar{.title = isOne ? titleOf(causes.front()) : Message("causes.rest"),
                 .causes = {causes.begin(), causes.end()}};
    Nanos onAiCpu = 0;
    for (const Cause& cause : causes) {
        bar.delta += cause.delta();
        onAiCpu += cause.deltaOnAiCpu();
        bar.details.emplace_back("causes.change", plainTitleOf(cause), formatExactDuration(cause.base),
                                 formatExactDuration(cause.other));
        if (!cause.line && (cause.baseOnAiCpu != 0 || cause.otherOnAiCpu != 0))
            bar.details.emplace_back("causes.on-ai-cpu", formatDuration(cause.baseOnAiCpu),
                                     formatDuration(cause.otherOnAiCpu));
    }
    // The AI CPU's share of the change has its own colour, as far as it goes the same way.
    const Nanos aiCpuPart = std::clamp(onAiCpu, std::min<Nanos>(bar.delta, 0), std::max<Nanos>(bar.delta, 0));
    if (aiCpuPart != 0)
        bar.pieces.push_back({0, aiCpuPart, Colour::AiCpu});
    if (aiCpuPart != bar.delta)
        bar.pieces.push_back(
            {aiCpuPart, bar.delta, isOne ? colourOfCause(causes.front(), vendor) : Colour::NotRecorded});
    return bar;
}

} // namespace

std::vector<CauseBar> causeBars(const Comparison& comparison, std::span<const Cause> all)
{
    constexpr std::size_t mostBars = 6;
    std::vector<CauseBar> bars;
    for (std::span rest(all); !rest.empty();) {
        const std::span causes = rest.first(bars.size() + 1 < mostBars ? 1 : rest.size());
        bars.push_back(barOfCauses(causes, comparison.other.figures->device->vendor));
        rest = rest.subspan(causes.size());
    }
    return bars;
}

} // namespace npuscope
