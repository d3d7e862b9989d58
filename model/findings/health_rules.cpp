#include "base/statistics.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "device/memory_use.h"
#include "device/thresholds.h"
#include "findings/knowledge.h"
#include "findings/rules.h"

#include <cmath>

namespace npuscope {
namespace {

constexpr std::size_t mostQuoted = 5;

/// Nothing below the limit. A figure above the capacity is no peak, but a sign that something else was
/// measured.
std::optional<Finding> judgeMemory(std::int64_t bytes, std::int64_t capacity, const Message& what)
{
    const auto megabytes = [](std::int64_t size) { return joined(" ", {asCount(size >> 20), asText("MB")}); };
    if (bytes > capacity) {
        return Finding{.title = Message("peak.impossible", what, megabytes(bytes), megabytes(capacity)),
                       .evidence = {Message("peak.why-impossible")},
                       .advice = {Message("peak.measure-again")},
                       .adviceIsComplete = true,
                       .severity = Severity::Low,
                       .topic = Topic::Memory};
    }
    if (shareOf(bytes, capacity) < threshold("memory-peak.share"))
        return std::nullopt;
    return Finding{.title = Message("peak.title", what, asBytes(bytes), asShare(shareOf(bytes, capacity), 0),
                                    asBytes(capacity)),
                   .severity = Severity::Medium,
                   .topic = Topic::Memory};
}

std::optional<Finding> memoryInProfile(const DeviceRef& device)
{
    const DeviceMemory& memory = device->memory;
    for (const auto& [curve, id] : {std::pair(&memory.allocated, "peak.allocated"),
                                    {&memory.reserved, "peak.reserved"},
                                    {&memory.process, "peak.process"}}) {
        const std::optional<CounterPeak> peak = peakOf(*curve);
        std::optional<Finding> finding =
            peak ? judgeMemory(std::llround(peak->value), *memory.capacityBytes, Message(id)) : std::nullopt;
        if (!finding)
            continue;
        const std::vector<Allocation> live = liveAt(memory, peak->time).allocations;
        std::vector<Message> holders;
        for (const Allocation& allocation : std::span(live).first(std::min<std::size_t>(3, live.size())))
            holders.emplace_back("bursty.filler", device.text(allocation.owner), asBytes(allocation.bytes));
        finding->evidence.emplace_back(
            "peak.when", asDuration(peak->time - device.capture->extent.value_or(TimeRange{}).start));
        if (!holders.empty())
            finding->evidence.emplace_back("peak.holders", listOf(holders));
        return finding;
    }
    return std::nullopt;
}

std::optional<Finding> memoryInSamples(const MonitoredDevice& device, bool& checked)
{
    const auto shareIn = [](const MonitorSample& sample) {
        return sample.memoryBytes && sample.capacityBytes > 0
                   ? shareOf(*sample.memoryBytes, *sample.capacityBytes)
                   : sample.memoryPercent.value_or(-100) / 100;
    };
    const auto fullest = std::ranges::max_element(device.samples, {}, shareIn);
    if (fullest == device.samples.end() || shareIn(*fullest) < 0)
        return std::nullopt;
    checked = true;
    const Message what = Message("peak.device", device.name);
    std::optional<Finding> finding;
    if (fullest->memoryBytes && fullest->capacityBytes > 0)
        finding = judgeMemory(*fullest->memoryBytes, *fullest->capacityBytes, what);
    else if (shareIn(*fullest) >= threshold("memory-peak.share"))
        finding = Finding{.title = Message("peak.percent", what, asShare(shareIn(*fullest), 0)),
                          .severity = Severity::Medium,
                          .topic = Topic::Memory};
    if (finding && !finding->adviceIsComplete)
        finding->evidence.emplace_back("peak.sampled", fullest - device.samples.begin() + 1);
    return finding;
}

std::int64_t countOf(const std::vector<const LogMessage*>& messages)
{
    return std::accumulate(messages.begin(), messages.end(), std::int64_t{0},
                           [](std::int64_t sum, const LogMessage* message) {
                               return sum + static_cast<std::int64_t>(message->count);
                           });
}

} // namespace

Outcome memoryPeak(const Case& of)
{
    if (const std::vector<const LogMessage*> failed = of.messages(MessageKind::OutOfMemory); !failed.empty())
        return Finding{.title = Message("peak.ran-out"),
                       .evidence = {quote(*failed.front())},
                       .severity = Severity::High,
                       .line = failed.front()->firstLine};
    bool checked =
        of.window && of.window->device()->memory.peakBytes && of.window->device()->memory.capacityBytes > 0;
    if (std::optional<Finding> found = checked ? memoryInProfile(of.window->device()) : std::nullopt)
        return *found;
    for (const auto& monitor : of.run.attachments.monitors) {
        for (const MonitoredDevice& device : monitor->devices) {
            if (std::optional<Finding> found = memoryInSamples(device, checked))
                return *found;
        }
    }
    return Outcome::nothing(checked);
}

Outcome lossOverflow(const Case& of)
{
    const LogFigures& figures = of.logFigures;
    const std::vector<const LogMessage*> messages = of.messages(MessageKind::Overflow);
    const auto broken =
        std::ranges::find_if(figures.losses, [](const LossSample& loss) { return !std::isfinite(loss.value); });
    if (broken != figures.losses.end()) {
        return Finding{
            .title = Message("overflow.not-finite", figures.brokenLosses, figures.lossCount, broken->line),
            .evidence = {Message("overflow.no-profile")},
            .severity = Severity::High,
            .line = broken->line,
            .topic = Topic::Steps};
    }
    if (messages.empty())
        return Outcome::nothing(of.log != nullptr);

    const std::int64_t count = countOf(messages);
    const std::uint64_t lastLine = std::ranges::max(messages, {}, &LogMessage::lastLine)->lastLine;
    const auto stepsBefore =
        std::ranges::lower_bound(figures.samples, lastLine, {}, &LogSample::line) - figures.samples.begin();
    const double share = shareOf(count, std::ssize(figures.samples));
    const bool probing =
        !figures.samples.empty() && (static_cast<double>(stepsBefore) < threshold("overflow.first_steps") ||
                                     share < threshold("overflow.share"));
    const auto& scales = of.log->lossScales;
    const bool falling = scales.size() > 1 && scales.back().second < scales[scales.size() - 2].second;
    Finding finding{.title = figures.samples.empty()
                                 ? countedMessage("overflow.title", count)
                                 : Message("overflow.share", asCount(count), asShare(std::min(share, 1.0), 0)),
                    .evidence = {quote(*messages.front())},
                    .severity = probing                               ? Severity::Low
                                : falling && !figures.samples.empty() ? Severity::High
                                                                      : Severity::Medium,
                    .line = messages.front()->firstLine};
    if (probing || falling)
        finding.evidence.emplace_back(probing ? "overflow.probing" : "overflow.falling");
    finding.evidence.emplace_back("overflow.no-profile");
    return finding;
}

Outcome precisionReduced(const Case& of)
{
    std::vector<const LogMessage*> messages = of.messages(MessageKind::PrecisionReduced);
    if (messages.empty())
        return Outcome::nothing(of.log != nullptr);
    // A line that names no op is the total of those that do.
    if (std::ranges::any_of(messages, [](const LogMessage* message) { return !message->op.empty(); }))
        std::erase_if(messages,
                      [](const LogMessage* message) { return message->op.empty() && message->from.empty(); });
    const bool harmless = std::ranges::all_of(messages, [](const LogMessage* message) {
        return equalsNoCase(message->from, "int64") && equalsNoCase(message->to, "int32");
    });
    Finding finding{.title = Message(harmless ? "reduced.harmless" : "reduced.title"),
                    .severity = harmless ? Severity::Low : Severity::Medium,
                    .line = messages.front()->firstLine};
    for (const LogMessage* message : std::span(messages).first(std::min(mostQuoted, messages.size()))) {
        finding.evidence.push_back(message->op.empty()
                                       ? quote(*message)
                                       : countedMessage("reduced.op", static_cast<std::int64_t>(message->count),
                                                        message->op, message->from, message->to));
    }
    return finding;
}

Outcome runtimeError(const Case& of)
{
    if (!of.log || !of.log->failure)
        return Outcome::nothing(of.log != nullptr);
    const LogFailure& failure = *of.log->failure;
    const bool wentOn =
        !of.logFigures.samples.empty() && of.logFigures.samples.back().line > failure.lastErrorLine;
    Message cause = asText(failure.code.empty() ? elided(failure.text, 120) : failure.code);
    if (!failure.tilingOp.empty())
        cause = Message("failure.tiling", cause, failure.tilingOp);
    Finding finding{.title = Message(wentOn ? "failure.went-on" : "failure.title", cause),
                    .severity = wentOn ? Severity::Medium : Severity::High,
                    .line = failure.line};
    finding.evidence.emplace_back("failure.first", failure.line, elided(failure.text, 300));
    const ErrorCodeNotes known = notesOnErrorCode(failure.code);
    if (!known.meaning.empty())
        finding.evidence.push_back(known.meaning);
    if (failure.claimsSuccess && !wentOn)
        finding.evidence.emplace_back("failure.exit-zero");
    if (!failure.tilingOp.empty())
        finding.advice.emplace_back("failure.try-shapes");
    if (!known.advice.empty())
        finding.advice.push_back(known.advice);
    return finding;
}

Outcome lowFrequency(const Case& of)
{
    const DeviceWindow* window = of.timeline();
    if (!window)
        return Outcome::nothing(false);
    const std::vector<Counter>& counters = window->device().capture->counters;
    const auto clock = std::ranges::find_if(counters, [&](const Counter& counter) {
        return counter.meaning == CounterMeaning::CoreFrequency && counter.device == window->device()->id;
    });
    if (clock == counters.end() || clock->value.empty())
        return Outcome::nothing(false);
    // Only while ops ran: an idle core slows down by design.
    double weighted = 0;
    Nanos computing = 0;
    for (std::size_t sample = 0; sample < clock->time.size(); ++sample) {
        const TimeRange held{clock->time[sample],
                             sample + 1 < clock->time.size() ? clock->time[sample + 1] : latestTime};
        for (const TimeRange stretch : window->time().piecesIn(held)) {
            const Nanos time = window->figures().activity.core().within(
                {std::max(held.start, stretch.start), std::min(held.end, stretch.end)});
            weighted += clock->value[sample] * static_cast<double>(time);
            computing += time;
        }
    }
    const double rated = std::ranges::max(clock->value);
    const double mean = computing > 0 ? weighted / static_cast<double>(computing) : rated;
    if (rated <= 0 || rated - mean < rated * threshold("low-frequency.share"))
        return Outcome::nothing();
    Finding finding = window->costing(
        std::llround(static_cast<double>(computing) * (1 - mean / rated)),
        Message("frequency.title", std::llround(mean), asShare(1 - mean / rated, 0), std::llround(rated)));
    finding.evidence.emplace_back("frequency.estimate");
    finding.range = window->figures().window();
    return finding;
}

} // namespace npuscope
