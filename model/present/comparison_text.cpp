#include "present/comparison_text.h"

#include "base/keys.h"
#include "base/statistics.h"
#include "present/plan_text.h"
#include "present/quantities.h"
#include "present/wording.h"

#include <fmt/format.h>

namespace npuscope {

namespace {

std::string amountBetween(Nanos base, Nanos other)
{
    const double factor = shareOf(std::max(base, other), std::max<Nanos>(1, std::min(base, other)));
    if (factor >= 1.5 || base == 0)
        return fmt::format("{:.{}f}×", factor, factor < 20 ? 1 : 0);
    return formatShare(shareOf(std::abs(other - base), base), factor < 1.1 ? 1 : 0);
}

Nanos busyTimeOf(const Comparison& comparison, Nanos Cause::* side)
{
    Nanos time = 0;
    for (const Cause& cause : comparison.causes) {
        if (cause.key != "idle")
            time += cause.*side;
    }
    return time;
}

/// A time of a few nanoseconds would lose its digits, and so is given for a thousand samples or tokens.
Message timesOfEqualWork(const Comparison& comparison)
{
    const StatedWork& work = *comparison.work;
    const std::string unit(keyOf(work.unit));
    const bool isTiny = std::min(comparison.base.length, comparison.other.length) / work.base < 100;
    const auto timeOf = [&](const CompareWindow& window) {
        return formatDuration(std::llround(shareOf(window.length, work.base) * (isTiny ? 1000 : 1)));
    };
    return Message(isTiny ? "verdict.a-thousand-" + unit + "s" : "verdict.a-" + unit, timeOf(comparison.other),
                   timeOf(comparison.base));
}

Message estimateBesideMeasurement(const FindingChanges& changes, Verdict verdict)
{
    const Message estimate = asEstimate(*changes.estimatedGain);
    if (verdict == Verdict::Same)
        return Message("gone.measured-same", estimate);
    return Message(*changes.measuredGain > 0 ? "gone.measured-gain" : "gone.measured-loss", estimate,
                   asDuration(std::abs(*changes.measuredGain)));
}

/// The findings that went away, of which there are some, on one line and by the names of their rules.
Message summariseFindingChanges(const FindingChanges& changes, Verdict verdict)
{
    std::vector<Message> rules;
    rules.reserve(changes.gone.size());
    for (const GoneFinding& finding : changes.gone)
        rules.emplace_back("rule." + finding.id);
    const Message gone("gone.finding", joined(" · ", rules));
    return changes.estimatedGain ? joined(" ", {gone, estimateBesideMeasurement(changes, verdict)}) : gone;
}

} // namespace

Message describe(const CompareWindow& window)
{
    switch (window.kind) {
    case WindowKind::Typical:
        return window.times.kind == StepKind::Plain
                   ? Message("window.typical")
                   : Message("window.typical-of-kind", nameOfKind(window.times.kind));
    case WindowKind::Step: return Message("window.step", *window.step);
    case WindowKind::Range:
        return window.name.empty() ? Message("window.selection") : Message("window.range", window.name);
    case WindowKind::All: break;
    }
    if (window.isSum())
        return Message(window.sumDivisor > 1 ? "window.mean-call" : "window.sum");
    return Message("window.all");
}

std::pair<Message, Message> sideNames(const Run& base, const Device& baseDevice, const Run& other,
                                      const Device& otherDevice)
{
    if (base.name != other.name)
        return {asText(base.name), asText(other.name)};
    if (productName(baseDevice) != productName(otherDevice))
        return {productName(baseDevice), productName(otherDevice)};
    if (placeOf(baseDevice) != placeOf(otherDevice))
        return {placeOf(baseDevice), placeOf(otherDevice)};
    return {Message("compare.base-name", base.name), Message("compare.new-name", other.name)};
}

Message verdictSentence(const Comparison& comparison, const Message& baseName, const Message& otherName)
{
    const Nanos base = comparison.base.length;
    const Nanos other = comparison.other.length;
    const bool steps = comparison.base.isStep() && comparison.other.isStep();
    const bool captures = comparison.base.kind == WindowKind::All && comparison.other.kind == WindowKind::All &&
                          !comparison.base.isSum();
    std::string_view timesId = "verdict.times";
    if (steps)
        timesId = "verdict.a-step";
    else if (captures)
        timesId = "verdict.a-capture";
    Message times(timesId, formatDuration(other), formatDuration(base));
    if (comparison.work)
        times = timesOfEqualWork(comparison);
    switch (comparison.doubt) {
    case Doubt::Incomplete:
        if (!comparison.complete.base && !comparison.complete.other)
            return Message("verdict.both-incomplete", otherName, baseName, times);
        return Message("verdict.incomplete", comparison.complete.base ? otherName : baseName, times);
    case Doubt::Unrelated: return Message("verdict.unrelated", otherName, baseName, times);
    case Doubt::UnequalCounts: return Message("verdict.unequal-counts", otherName, baseName, times);
    case Doubt::Noise: return Message("verdict.noisy", otherName, baseName, times);
    case Doubt::PartOfUnequalRuns:
        return Message("verdict.part", otherName, baseName, asDuration(busyTimeOf(comparison, &Cause::other)),
                       asDuration(busyTimeOf(comparison, &Cause::base)));
    default:
        return Message("verdict." + std::string(keyOf(comparison.verdict)), otherName, baseName, times,
                       describeAmount(comparison));
    }
}

Message withScaling(const Message& title, const Comparison& comparison)
{
    if (comparison.other.scale == 1)
        return title;
    return Message("compare.with-scaling", title, asCount(comparison.work->base),
                   asCount(comparison.work->other));
}

Message describeWindows(const Comparison& comparison)
{
    if (comparison.base.kind == WindowKind::Typical && comparison.other.kind == WindowKind::Typical &&
        comparison.base.times.count == 1 && comparison.other.times.count == 1)
        return Message("compare.windows", Message("window.step", *comparison.base.step),
                       Message("window.step", *comparison.other.step));
    if (comparison.base.kind == WindowKind::Typical && comparison.other.kind == WindowKind::Typical)
        return Message("compare.typical-windows", describeSteadySteps(comparison.base.times),
                       describeSteadySteps(comparison.other.times));
    return Message("compare.windows", describe(comparison.base), describe(comparison.other));
}

Message plainTitleOf(const Cause& cause)
{
    if (cause.line && cause.isWholePart)
        return titleOf(partOf(*cause.line));
    if (cause.line)
        return Message(cause.line == BudgetLine::OtherCompute ? "budget.other_kernels" : "budget." + cause.key);
    return Message((cause.layerPart ? "inferred." : "cause.") + cause.key);
}

Message titleOf(const Cause& cause)
{
    const bool isOnAiCpu =
        !cause.line && cause.delta() != 0 && shareOf(cause.deltaOnAiCpu(), cause.delta()) > 0.5;
    return isOnAiCpu ? Message("cause.on-ai-cpu", plainTitleOf(cause)) : plainTitleOf(cause);
}

Message describeChanges(const OpDifference& row)
{
    std::vector<Message> changes;
    const auto boundOfSide = [](const KeySide& side) {
        return side.bound ? nameOfBound(*side.bound, Vendor::Ascend) : Message("bound.none");
    };
    for (const std::string_view key : changeKeys(row)) {
        if (key == "moved")
            changes.emplace_back("change.from-to", titleOf(*row.base.unit), titleOf(*row.other.unit));
        else if (key == "data_type")
            changes.emplace_back("change.from-to", row.base.dataType, row.other.dataType);
        else if (key == "work")
            changes.emplace_back("change.work", asDecimal(*row.workRatio(), 2));
        else if (key == "bound")
            changes.emplace_back("change.bound", boundOfSide(row.base), boundOfSide(row.other));
        else
            changes.emplace_back("change." + std::string(key));
    }
    return joined(", ", changes);
}

std::string describeAmount(const Comparison& comparison)
{
    return amountBetween(comparison.base.length, comparison.other.length);
}

Message titleOfKey(const std::string& key, Matching matching, Unplaced unplaced)
{
    if (unplaced != Unplaced::No)
        return titleOf(PlaceName{{}, unplaced});
    if (matching == Matching::Layer)
        return titleOf(PlaceName{.text = key, .isInferred = true});
    if (key == topScopeName)
        return Message("scope.top");
    // A pair made by hand has a name of its own.
    if (matching == Matching::Family && valueOfKey(allFamilies, key))
        return Message("cause." + key);
    return asText(key);
}

Message describeSide(const KeySide& side, Vendor vendor)
{
    if (!side.unit)
        return Message("compare.no-such-op");
    std::vector<Message> parts{countedMessage("count.ops", std::max<std::int64_t>(1, std::llround(side.count))),
                               asDuration(side.time)};
    if (const Message rates = summaryOf(side.efficiency, vendor); !rates.empty())
        parts.push_back(rates);
    return joined(" · ", parts);
}

Message describeWork(const OpDifference& row)
{
    const std::optional<double> ratio = row.workRatio();
    if (!ratio)
        return {};
    const std::string amount = amountBetween(row.base.time, row.other.time);
    if (row.changedWork())
        return Message("compare.other-work", asDecimal(*ratio, 2),
                       asDecimal(shareOf(row.other.time, row.base.time), 2));
    if (std::abs(row.delta()) * 50 <= row.base.time)
        return Message("compare.same-work-same", amount);
    return Message(row.delta() > 0 ? "compare.same-work-slower" : "compare.same-work-faster", amount);
}

std::vector<Message> describeFindingChanges(const FindingChanges& changes, Verdict verdict)
{
    std::vector<Message> lines;
    for (const GoneFinding& finding : changes.gone) {
        if (finding.estimatedGain)
            lines.emplace_back("gone.planned", finding.title, asEstimate(*finding.estimatedGain));
        else
            lines.emplace_back("gone.finding", finding.title);
    }
    if (changes.estimatedGain)
        lines.push_back(estimateBesideMeasurement(changes, verdict));
    return lines;
}

std::vector<Message> notesOnVerdict(const Comparison& comparison, const FindingChanges& changes)
{
    std::vector<Message> differing = comparison.reasons;
    std::vector<Message> alike;
    for (const Trait& trait : comparison.traits) {
        // Where the work differs, the lesser differences are left to their table.
        const bool matters = trait.decisive || !comparison.didDifferentWork();
        if (trait.state() == Trait::State::Different && matters &&
            std::ranges::count(differing, changeOf(trait)) == 0)
            differing.push_back(changeOf(trait));
        if (trait.state() == Trait::State::Same && hasWording("trait.same-" + trait.key))
            alike.emplace_back("trait.same-" + trait.key);
    }
    // A caution that changes how the figures are read goes before what only limits their precision.
    std::vector<Message> notes = comparison.cautions;
    auto place = std::ranges::stable_partition(notes, [](const Message& caution) {
                     return caution.id.starts_with("compare.scaled") || caution.id == "compare.mixed-futile";
                 }).begin();
    if (!comparison.reasons.empty())
        place = notes.begin();
    if (!differing.empty())
        place = notes.emplace(place, "finding.sentence", joined(" · ", differing));
    else if (!alike.empty())
        place = notes.emplace(place, "trait.all-same", listOf(alike));
    if (!changes.gone.empty()) {
        notes.insert(place, summariseFindingChanges(changes, comparison.verdict));
        for (const GoneFinding& finding : changes.gone)
            notes.emplace_back("gone.in-base", finding.title);
    }
    notes.push_back(describeWindows(comparison));
    return notes;
}

} // namespace npuscope
