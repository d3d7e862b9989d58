#include "compare/doubts.h"

#include "base/statistics.h"

#include <set>

namespace npuscope {

namespace {

/// A table that was cut at the end of a row looks whole, except beside the recording that it was cut from.
bool isCutFrom(const DeviceFigures& part, const DeviceFigures& whole)
{
    return part.span && whole.span && isWallClock(part.span->start) && part.span->start == whole.span->start &&
           part.total.count < whole.total.count && part.span->length() < whole.span->length() / 50 * 49 &&
           std::ranges::equal(std::span(part.device->ops.duration),
                              std::span(whole.device->ops.duration)
                                  .first(std::min(part.device->ops.size(), whole.device->ops.size())));
}

/// Why `side` is not whole, if it is not. `name` is the message id of the side's name.
std::optional<Message> damageOf(const DeviceFigures& side, const DeviceFigures& opposite, bool isOfCompleteRun,
                                std::string_view name)
{
    if (!isOfCompleteRun || anyLeavesIncomplete(side.device.capture->problems))
        return Message("compare.incomplete", Message(name));
    if (isCutFrom(side, opposite))
        return Message("compare.cut-from-other", Message(name), asCount(side.total.count),
                       asCount(opposite.total.count));
    return std::nullopt;
}

/// The share of a side's op time that is in types which the other side has too.
double shareInCommonTypes(const DeviceFigures& side, const DeviceFigures& opposite)
{
    std::set<std::string_view> theirs;
    for (const TypeTally& type : opposite.types)
        theirs.insert(type.type);
    Nanos common = 0;
    for (const TypeTally& type : side.types) {
        if (theirs.contains(type.type))
            common += type.tally.time;
    }
    return shareOf(common, side.total.time);
}

/// Only Ascend's op types can tell. The names of a GPU's kernels change with the chip and the data type.
bool areUnrelated(const DeviceFigures& base, const DeviceFigures& other)
{
    constexpr double leastCommonShare = 0.05;
    // A test of one kernel may be set against a test of the kernel that replaces it.
    constexpr std::size_t fewestTypes = 3;
    const auto tellsItsWork = [](const DeviceFigures& side, const DeviceFigures& opposite) {
        // Totals leave the collectives out.
        const bool hasOnlyCollectives = side.total.count == side.collectiveOps.count;
        return side.device->vendor == Vendor::Ascend && side.types.size() >= fewestTypes &&
               !(hasOnlyCollectives && !opposite.has(Capability::SingleOps));
    };
    return tellsItsWork(base, other) && tellsItsWork(other, base) &&
           std::max(shareInCommonTypes(base, other), shareInCommonTypes(other, base)) < leastCommonShare;
}

bool isDecisivelyDifferent(const Trait& trait)
{
    return trait.decisive && trait.state() == Trait::State::Different;
}

std::vector<Message> reasonsOfDifferentWork(const Comparison& comparison)
{
    std::vector<Message> reasons;
    for (const Trait& trait : comparison.traits) {
        const bool isStated = comparison.work && (trait.key == "batch" || trait.key == "tokens");
        if (isDecisivelyDifferent(trait) && !isStated)
            reasons.push_back(changeOf(trait));
    }
    const CompareWindow& base = comparison.base;
    const CompareWindow& other = comparison.other;
    if ((base.isStep() && other.kind == WindowKind::All) || (other.isStep() && base.kind == WindowKind::All))
        reasons.emplace_back("compare.step-against-capture");
    return reasons;
}

bool isPartOfUnequalRuns(const Comparison& comparison)
{
    const auto showsSameWork = [](const Trait& trait) {
        return (trait.key == "batch" || trait.key == "tokens") && trait.state() == Trait::State::Same;
    };
    if (comparison.base.kind != WindowKind::Range || comparison.other.kind != WindowKind::Range ||
        std::ranges::any_of(comparison.traits, showsSameWork))
        return false;
    const std::optional<CompareWindow> base = defaultWindow(comparison.base.figures);
    const std::optional<CompareWindow> other = defaultWindow(comparison.other.figures);
    return base && other && std::ranges::any_of(compareTraits(*base, *other), isDecisivelyDifferent);
}

std::int64_t callsOfMatrixOps(const DeviceFigures& figures)
{
    std::int64_t calls = 0;
    for (const TypeTally& type : figures.types) {
        if (isMatrixFamily(familyOfType(type.type)))
            calls += type.tally.count;
    }
    return calls;
}

/// A table of totals does not say how many steps it covers. Fusing changes the calls of other ops, but seldom
/// those of matrix and attention ops, so these are asked first.
bool mayCoverUnequalWork(const CompareWindow& base, const CompareWindow& other)
{
    if (!base.isSum() || !other.isSum())
        return false;
    if (const std::int64_t calls = callsOfMatrixOps(*base.figures) / base.sumDivisor;
        calls > 0 && calls == callsOfMatrixOps(*other.figures) / other.sumDivisor)
        return false;
    const auto [fewer, more] = std::minmax(
        {base.figures->total.count / base.sumDivisor, other.figures->total.count / other.sumDivisor});
    return more - fewer > fewer / 10;
}

bool isTooNoisy(const Comparison& comparison)
{
    const Nanos difference = std::abs(comparison.delta());
    return difference <= comparison.noise &&
           difference > std::min(comparison.base.length, comparison.other.length) / 10;
}

std::pair<Doubt, std::vector<Message>> doubtOfWholeRuns(const Comparison& comparison)
{
    const DeviceFigures& base = *comparison.base.figures;
    const DeviceFigures& other = *comparison.other.figures;
    if (areUnrelated(base, other))
        return {Doubt::Unrelated, {Message("compare.unrelated")}};
    if (std::vector<Message> reasons = reasonsOfDifferentWork(comparison); !reasons.empty())
        return {Doubt::DifferentWork, reasons};
    if (!comparison.work && isPartOfUnequalRuns(comparison))
        return {Doubt::PartOfUnequalRuns, {Message("compare.batch-unknown")}};
    if (mayCoverUnequalWork(comparison.base, comparison.other))
        return {Doubt::UnequalCounts,
                {Message("compare.unequal-counts", asCount(base.total.count), asCount(other.total.count))}};
    if (isTooNoisy(comparison))
        return {Doubt::Noise, {Message("compare.noisy", asDuration(comparison.noise))}};
    return {Doubt::None, {}};
}

} // namespace

void findDoubt(Comparison& comparison, CompleteRuns complete)
{
    const DeviceFigures& base = *comparison.base.figures;
    const DeviceFigures& other = *comparison.other.figures;
    const std::optional<Message> inBase = damageOf(base, other, complete.base, "compare.base");
    const std::optional<Message> inOther = damageOf(other, base, complete.other, "compare.new");
    comparison.complete = {!inBase, !inOther};
    if (inBase)
        comparison.reasons.push_back(*inBase);
    if (inOther)
        comparison.reasons.push_back(*inOther);
    if (inBase || inOther)
        comparison.doubt = Doubt::Incomplete;
    else
        std::tie(comparison.doubt, comparison.reasons) = doubtOfWholeRuns(comparison);
}

} // namespace npuscope
