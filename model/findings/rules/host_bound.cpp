#include "base/parallel.h"
#include "base/statistics.h"
#include "base/text_values.h"
#include "base/unicode.h"
#include "findings/rule.h"
#include "hotspots/host_hotspots.h"

namespace npuscope {

namespace {

/// Whether a call is a synchronize or holds one. An op's name alone proves no wait.
bool holdsWait(const DeviceWindow& window, std::span<const SliceRef> calls)
{
    const Coverage waiting(window.hostSpans(SliceRole::Synchronize));
    Nanos inside = 0;
    Nanos all = 0;
    for (const SliceRef call : calls) {
        const TimeRange range = window.device().capture->rangeOf(call);
        inside += waiting.within(range);
        all += range.length();
    }
    return inside * 2 > all;
}

/// Whether most of the calls send work to the device. They are in order.
bool holdsLaunches(const Capture& capture, std::span<const SliceRef> calls)
{
    std::size_t launching = 0;
    // A track may have only one of the two roles, so each search goes on from where it stopped.
    SliceRef launch;
    SliceRef enqueue;
    for (const SliceRef call : calls) {
        const SliceTable& slices = capture.tracks[call.track].slices;
        const auto holds = [&](SliceRole role, SliceRef& next) {
            if (!next || next < call)
                next = {call.track, slices.nextWith(role, call.row)};
            return next.row < slices.firstAfter(call.row);
        };
        launching += holds(SliceRole::Launch, launch) || holds(SliceRole::Enqueue, enqueue) ? 1 : 0;
    }
    return launching * 2 > calls.size();
}

/// The name of the sign that selects the remedies for this call.
std::string kindOfHostCall(const DeviceWindow& window, const IdleCause& cause, std::span<const SliceRef> calls)
{
    if (cause.role == SliceRole::Compile)
        return "compiling";
    if (nameHas(NameTrait::GarbageCollection, cause.call))
        return "collecting";
    if (nameHas(NameTrait::HostCopy, cause.call))
        return "copying";
    if (isPythonCall(cause.role))
        return "python";
    if (holdsWait(window, calls))
        return "waiting";
    if (isNamedRange(cause.role))
        return "range";
    // The model's own ops can be neither left out nor moved to another thread, so they have no remedy here.
    return holdsLaunches(*window.device().capture, calls) ? "launching" : "other";
}

/// The calls with that name. A Python function that launches ops is left out, since most of its time is theirs.
std::vector<SliceRef> callsOfCause(const DeviceWindow& window, const IdleCause& cause)
{
    const std::vector<bool> isNamed = valuesOfTexts(
        window.device().capture->strings, [&](std::string_view name) { return name.ends_with(cause.call); });
    return window.hostCalls(cause.role, [&](const SliceTable& slices, Row row) {
        if (!isNamed[indexOf(slices.name[row])])
            return false;
        const auto roles = slices.role.values().begin();
        return !isPythonCall(cause.role) ||
               std::count(roles + row, roles + slices.firstAfter(row), SliceRole::FrameworkOp) == 0;
    });
}

Finding describeHostCalls(const DeviceWindow& window, Nanos cost)
{
    const std::vector<IdleCause> causes =
        findIdleCauses(window.figures(), window.time().pieces(), BudgetLine::IdleHost);
    Finding finding{.title = Message("host-bound.title", asShare(shareOf(cost, window.parts().total()), 0)),
                    .explainedBy = {"warmup"},
                    .topic = Topic::IdleCauses,
                    .budgetLine = BudgetLine::IdleHost};
    const auto isLarge = [&](const IdleCause& cause) { return window.perStep(cause.tally.time) * 5 >= cost; };
    // Each search goes through all of the host's calls.
    std::vector<std::vector<SliceRef>> callsOfCauses(std::ranges::count_if(firstOf(causes), isLarge));
    forEachInParallel(callsOfCauses.size(),
                      [&](std::size_t index) { callsOfCauses[index] = callsOfCause(window, causes[index]); });
    for (std::size_t index = 0; const IdleCause& cause : firstOf(causes)) {
        Message call = asText(elided(cause.call, 90));
        if (!cause.modelLine.empty() && cause.modelLine != cause.call)
            call = Message("host-bound.from", elided(cause.call, 90), elided(cause.modelLine, 90));
        finding.evidence.emplace_back("host-bound.call", call, window.describe(cause.tally.time));
        finding.range = finding.range.value_or(cause.longestGap);
        if (!isLarge(cause))
            continue;
        const std::vector<SliceRef>& calls = callsOfCauses[index++];
        Sign& sign = finding.see(kindOfHostCall(window, cause, calls));
        if (sign.subject.empty())
            sign = {Message("because.host-call", call, window.describe(cause.tally.time)), call};
        sign.calls.insert(sign.calls.end(), calls.begin(), calls.end());
        if (cause.role == SliceRole::Compile && window.perStep(cause.tally.time) * 2 > cost)
            finding.explainedBy.emplace_back("dynamic-shape");
    }
    addHostWaits(finding, window);
    if (window.figures().host.has(SliceRole::Frame))
        finding.evidence.emplace_back("launch.overhead");
    return finding;
}

Outcome hostBound(const OpEvidence& evidence)
{
    const DeviceWindow& steady = evidence.window;
    if (!steady.figures().budget || !steady.ops().launch.recorded() ||
        !(steady.hasEnoughOps() || steady.figures().perStep))
        return Outcome::notChecked();
    if (!evidence.isLarge(BudgetLine::IdleHost))
        return Outcome::fine();
    return evidence.costing([](const DeviceWindow& window) { return window.budget()[BudgetLine::IdleHost]; },
                            describeHostCalls);
}

} // namespace

extern const Rule hostBoundRule{.id = "host-bound", .checkOps = hostBound, .startsEarly = true};

} // namespace npuscope
