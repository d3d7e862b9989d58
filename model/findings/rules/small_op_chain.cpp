#include "base/statistics.h"
#include "findings/knowledge.h"
#include "findings/rule.h"
#include "hotspots/chains.h"
#include "layers/call_paths.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

/// Each sign has the ops of its chains, and the share of their time that they keep once they are fused.
void addChainSigns(Finding& finding, const DeviceWindow& window, std::span<const OpChain> chains)
{
    // A fused op reads and writes the data once, as one op of the chain does. Twice that leaves a margin.
    constexpr double opsWorthOfFused = 2;
    constexpr double leastFactor = 0.2;
    // A known pattern may be only a part of a chain, and then saves only its own ops.
    constexpr double savedByPattern = 4;
    const auto add = [&](const std::string& name, const OpChain& chain, double factor) {
        Sign& sign = finding.see(name);
        const double weight = shareOf(chain.time, chain.time + window.sum(sign.ops));
        sign.factor = factor * weight + sign.factor.value_or(factor) * (1 - weight);
        sign.ops.insert(sign.ops.end(), chain.ops.begin(), chain.ops.end());
        std::ranges::inplace_merge(sign.ops, sign.ops.end() - std::ssize(chain.ops));
    };
    for (const OpChain& chain : chains) {
        std::vector<std::string_view> labels;
        labels.reserve(chain.labels.size());
        for (const StringId label : chain.labels)
            labels.push_back(window.device().text(label));
        const auto length = static_cast<double>(labels.size());
        const double factor = std::max(leastFactor, opsWorthOfFused / length);
        add("chain", chain, factor);
        for (const std::string& pattern : fusionsFor(labels))
            add(pattern, chain, std::max(factor, 1 - savedByPattern / length));
    }
    finding.see("chain").because = Message("finding.sentence", finding.title);
}

/// Whether the chain's span is mostly the time of other ops, such as those on the AI CPU between its own.
bool spansOtherOps(const DeviceWindow& window, const OpChain& chain)
{
    Nanos own = chain.time;
    std::size_t hint = 0;
    for (const Row op : chain.ops)
        own += window.figures().activity.busy().gapBefore(window.ops().start[op], hint);
    return own * 2 < chain.span;
}

void describeChain(Finding& finding, const DeviceWindow& window, const OpChain& chain)
{
    constexpr std::size_t mostNamed = 24;
    const Message name =
        withUsualPlace(asText(nameOfChain(window.device(), chain, mostNamed)), window.figures(), chain.ops);
    finding.evidence.emplace_back("chain.each", window.perStep(chain.repeats), name,
                                  asDuration(window.perStep(chain.time)),
                                  asDuration(window.perStep(chain.span)));
}

Outcome smallOpChain(const OpEvidence& evidence)
{
    const DeviceWindow& window = evidence.typical;
    if (!window.hasTimeline() || !window.figures().perStep)
        return Outcome::notChecked();
    std::vector<OpChain> chains = findChains(window.figures(), window.rows());
    std::erase_if(chains, [&, repeats = threshold("small-op-chain.repeats"),
                           share = threshold("small-op-chain.share")](const OpChain& chain) {
        return static_cast<double>(window.perStep(chain.repeats)) < repeats ||
               shareOf(chain.span, window.length()) < share || spansOtherOps(window, chain);
    });
    if (chains.empty())
        return Outcome::fine();

    const OpChain& longest = chains.front();
    const bool isMostlyGaps = longest.span > 2 * longest.time;
    Finding finding{.title = Message("chain.title", longest.labels.size(), window.perStep(longest.repeats)),
                    .cost = window.perStep(longest.span),
                    .ops = longest.ops,
                    .topic = Topic::Chains,
                    .budgetLine = isMostlyGaps ? BudgetLine::IdleLaunch : BudgetLine::OtherCompute};
    describeChain(finding, window, longest);
    if (chains.size() > 1) {
        const Nanos others = std::accumulate(chains.begin() + 1, chains.end(), Nanos{0},
                                             [](Nanos sum, const OpChain& chain) { return sum + chain.span; });
        finding.evidence.push_back(
            countedMessage("chain.others", std::ssize(chains) - 1, window.describe(others)));
    }
    addChainSigns(finding, window, chains);
    return finding;
}

} // namespace

extern const Rule smallOpChainRule{.id = "small-op-chain", .checkOps = smallOpChain};

} // namespace npuscope
