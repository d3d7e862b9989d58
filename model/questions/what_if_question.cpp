#include "questions/what_if_question.h"

#include "base/statistics.h"
#include "layers/call_paths.h"
#include "ops/kernel_names.h"
#include "ops/names.h"
#include "present/plan_text.h"
#include "questions/lacks.h"

#include <map>

namespace npuscope {

namespace {

FiguresPtr figuresWithOps(const Subject& subject)
{
    require(subject, Capability::ComputeOps);
    require(subject, Capability::Ops);
    return subject.figures;
}

bool isOpOf(Target target, const DeviceFigures& figures, Row op)
{
    const bool isCollective = figures.families[op] == Family::Communication;
    const bool fetches = figures.device->ops.isTimed(op) && figures.activity.partOf(op) == Part::Input;
    switch (target) {
    case Target::Ops: return !isCollective && !fetches && figures.device->ops.unit[op] != Unit::Memory;
    case Target::Collectives: return isCollective;
    case Target::Loader: return fetches;
    default: return false;
    }
}

/// "Cast takes 50 % of its time"
Message describeAlteration(const Alteration& alteration)
{
    const Message what("target." + std::string(keyOf(alteration.target)), alteration.name);
    if (alteration.isRemoval)
        return Message("whatif.removed", what);
    return Message("whatif.scaled", what, asShare(alteration.factor, 0));
}

} // namespace

std::string_view keyOf(Target target)
{
    constexpr std::array<std::string_view, allTargets.size()> keys{"ops",   "host", "loader", "collectives",
                                                                   "waits", "type", "call",   "module"};
    return keys[static_cast<std::size_t>(target)];
}

Table estimateTable(const WhatIfAnswer& answer)
{
    return tabulate<WhatIfAnswer>(
        std::span(&answer, 1),
        {{"steps", Quantity::Count, &WhatIfAnswer::steps, Message("column.replayed-steps")},
         {"step_ns", Quantity::Time, &WhatIfAnswer::step, Message("column.step-now")},
         {"step_after_ns", Quantity::Time, &WhatIfAnswer::stepAfter},
         {"gain_ns", Quantity::Time, &WhatIfAnswer::gain},
         {"method", Quantity::Text, [](const WhatIfAnswer& row) { return keyOf(row.method); }},
         {"reason", Quantity::Text, &WhatIfAnswer::reason, Message("column.no-estimate")}});
}

Table pathTable(const WhatIfAnswer& answer)
{
    const auto timeOf = [&](PathPart part) {
        return answer.path.empty() ? 0 : answer.path[static_cast<std::size_t>(part)];
    };
    std::vector<PathPart> parts;
    std::ranges::copy_if(allPathParts, std::back_inserter(parts),
                         [&](PathPart part) { return timeOf(part) > 0; });
    std::ranges::stable_sort(parts, std::greater(), timeOf);
    return tabulate<PathPart>(
        parts,
        {{"name", Quantity::Text, [](PathPart part) { return Message("path." + std::string(keyOf(part))); },
          Message("column.critical-path")},
         {"time_ns", Quantity::Time, timeOf, Message("column.step_time")},
         {"share", Quantity::Share, [&](PathPart part) { return shareOf(timeOf(part), answer.step); }}});
}

WhatIf::WhatIf(const Subject& subject) : m_figures(figuresWithOps(subject)), m_estimating(m_figures)
{
    if (m_estimating.replay)
        m_rows = m_estimating.replay->rows();
    else if (m_estimating.estimator)
        m_rows = m_estimating.estimator->rows();
}

void WhatIf::forEachNamed(Target target, const std::function<void(const Named&)>& visit) const
{
    const DeviceRef& device = m_figures->device;
    const Capture& capture = *device.capture;
    const auto [first, end] = m_rows;
    if (target == Target::Type) {
        PerString shortName(capture.strings, shortKernelName);
        for (Row op = first; op < end; ++op) {
            const std::string_view type = device.text(device->ops.type[op]);
            const std::string label = shortName(m_figures->labelOf(op));
            visit({label, op});
            // A GPU's kernel can also be named as the hotspots show it.
            if (label != type) {
                visit({.name = type, .op = op, .isAlias = true});
                visit({.name = shortName(device->ops.type[op]), .op = op, .isAlias = true});
            }
        }
    } else if (const std::optional<PathKind> kind = moduleKindOf(*m_figures);
               target == Target::Module && kind) {
        const CallPaths paths = placeOps(*m_figures, *kind, first, end);
        std::vector<std::string> classes(paths.size());
        for (CallPaths::Node node = 0; node < paths.size(); ++node)
            classes[node] = foldedName(paths[node].name.text);
        for (Row op = first; op < end; ++op) {
            for (CallPaths::Node node = paths.places[op - first].node;
                 node != CallPaths::root && paths[node].name.unplaced == Unplaced::No;
                 node = paths[node].parent) {
                visit({classes[node], op});
                visit({.name = paths[node].name.text, .op = op, .isAlias = true});
            }
        }
    } else if (target == Target::Call && replay()) {
        const TimeRange reach = replay()->window().reach;
        for (std::uint32_t track = 0; track < capture.tracks.size(); ++track) {
            const SliceTable& slices = capture.tracks[track].slices;
            for (Row row = 0;
                 !capture.tracks[track].device && row < slices.size() && slices.start[row] < reach.end; ++row) {
                if (slices.range(row).end > reach.start && slices.role[row] != SliceRole::StepMark)
                    visit(
                        {.name = withoutRuntimeLayer(capture.strings[slices.name[row]]), .call = {track, row}});
            }
        }
    }
}

std::vector<std::string> WhatIf::namesFor(Target target, std::size_t most) const
{
    std::map<std::string, Nanos, std::less<>> times;
    forEachNamed(target, [&](const Named& named) {
        if (!named.isAlias)
            times[std::string(named.name)] += named.call ? replay()->threads().rangeOf(named.call).length()
                                                         : m_figures->device->ops.duration[named.op];
    });
    std::vector<std::string> names;
    names.reserve(times.size());
    for (const auto& [name, time] : times)
        names.push_back(name);
    std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) { return times.at(name); });
    names.resize(std::min(most, names.size()));
    return names;
}

Change WhatIf::changeOf(const Alteration& alteration) const
{
    const double factor = alteration.factor;
    if (alteration.target == Target::Waits)
        return {scaledWaits(*m_figures->device.device, factor)};
    Change change{.host = alteration.target == Target::Host ? factor : 1,
                  .loader = alteration.target == Target::Loader ? factor : 1};
    if (!takesName(alteration.target)) {
        for (Row op = m_rows.first; op < m_rows.second; ++op) {
            if (isOpOf(alteration.target, *m_figures, op))
                change.ops.push_back({op, factor});
        }
        return change;
    }
    const std::string_view wanted =
        alteration.target == Target::Call ? withoutRuntimeLayer(alteration.name) : alteration.name;
    forEachNamed(alteration.target, [&](const Named& named) {
        if (named.name != wanted)
            return;
        if (named.call)
            change.calls.push_back(named.call);
        else if (change.ops.empty() || change.ops.back().op != named.op)
            change.ops.push_back({named.op, factor});
    });
    if (alteration.target == Target::Module && alteration.isRemoval) {
        forEachNamed(Target::Call, [&](const Named& named) {
            if (replay()->threads().roleOf(named.call) == SliceRole::Module &&
                (moduleName(named.name) == wanted || foldedName(moduleName(named.name)) == wanted))
                change.calls.push_back(named.call);
        });
    }
    change.workForOps = alteration.isRemoval ? 0 : 1;
    change.workInCalls = factor;
    change.dropsWaitsInCalls = alteration.isRemoval;
    return change;
}

Message WhatIf::obstacleTo(const Alteration& alteration, const Change& change) const
{
    constexpr std::size_t mostSuggested = 5;
    const Target target = alteration.target;
    if (!replay() && (target == Target::Host || target == Target::Call))
        return Message("whatif.no-launches");
    if (takesName(target) && change.ops.empty() && change.calls.empty()) {
        const std::vector<std::string> names = namesFor(target, mostSuggested);
        if (names.empty())
            return Message("whatif.no-modules");
        throw UnknownNameError(Message("whatif.unknown-name", keyOf(target), alteration.name, listOf(names)));
    }
    if (target == Target::Waits && change.ops.empty() && m_figures->collectiveOps.count > 0)
        return Message("whatif.no-transits");
    if (target == Target::Loader && change.ops.empty() && !m_figures->host.has(SliceRole::Loader))
        return Message("whatif.no-loader");
    return {};
}

WhatIfAnswer WhatIf::ask(std::span<const Alteration> alterations) const
{
    const Estimator* estimator = m_estimating.estimator.get();
    WhatIfAnswer answer{.perStep = m_figures->perStep || m_figures->has(Capability::StepTable)};
    Weights weights = estimator ? estimator->recordedWeights() : Weights();
    if (replay()) {
        answer.steps = replay()->stepCount();
        answer.step = replay()->window().range.length() / answer.steps;
        answer.reason = replay()->refusal();
        if (!replay()->path().pieces.empty())
            answer.path = meansThatAddUp(replay()->path().parts, answer.steps);
    } else if (estimator) {
        answer.steps = estimator->stepCount();
        answer.step = estimator->recordedStep();
    } else {
        answer.reason = Message("whatif.no-time");
    }
    for (const Alteration& alteration : alterations) {
        const Change change = changeOf(alteration);
        if (const Message obstacle = obstacleTo(alteration, change); answer.reason.empty())
            answer.reason = obstacle;
        if (estimator)
            estimator->apply(change, weights);
    }
    if (estimator && answer.reason.empty()) {
        answer.method = estimator->method();
        if (!alterations.empty())
            answer.stepAfter = estimator->stepWith(weights);
        const auto isOfHost = [](const Alteration& each) { return each.target == Target::Host; };
        const auto isOfCollectives = [](const Alteration& each) {
            return each.target == Target::Waits || each.target == Target::Collectives;
        };
        if (answer.stepAfter && replay() && std::ranges::none_of(alterations, isOfHost))
            answer.stepWithFasterHost = replay()->stepAfter({.host = 0.5}, weights);
        if (answer.stepAfter && replay() && replay()->hasCollectives() &&
            std::ranges::none_of(alterations, isOfCollectives))
            answer.stepAfterAlone = replay()->stepOfThisRankAlone(weights);
    }
    explain(answer, alterations);
    return answer;
}

void WhatIf::explain(WhatIfAnswer& answer, std::span<const Alteration> alterations) const
{
    const Message step = describeLength(answer.step, answer.perStep, m_figures->span.has_value());
    if (!answer.stepAfter) {
        answer.headline = alterations.empty() ? step : Message("whatif.none", step);
        if (!answer.reason.empty())
            answer.remarks.push_back(answer.reason);
        if (!answer.path.empty())
            answer.remarks.emplace_back("whatif.path-is-no-gain");
        else if (answer.reason.empty())
            answer.remarks.emplace_back("whatif.no-path");
        return;
    }
    const Nanos gain = *answer.gain();
    if (shareOf(std::abs(gain), answer.step) < leastClearGain)
        answer.headline = Message("whatif.no-gain", step);
    else
        answer.headline = Message(gain > 0 ? "whatif.gain" : "whatif.loss", step, asEstimate(*answer.stepAfter),
                                  asEstimate(std::abs(gain)));
    std::vector<Message> changes;
    std::ranges::transform(alterations, std::back_inserter(changes), describeAlteration);
    answer.remarks.emplace_back("whatif.change", joined("; ", changes));
    if (answer.stepAfterAlone &&
        shareOf(*answer.stepAfterAlone - *answer.stepAfter, answer.step) >= leastClearGain)
        answer.remarks.emplace_back("whatif.alone", asEstimate(*answer.stepAfterAlone));
    if (gain >= 0 && shareOf(gain, answer.step) < leastClearGain && answer.stepWithFasterHost &&
        shareOf(*answer.stepAfter - *answer.stepWithFasterHost, answer.step) >= largeShare)
        answer.remarks.emplace_back("whatif.host-sets-pace", asEstimate(*answer.stepWithFasterHost));
    answer.remarks.push_back(describeMethod(answer.method));
    if (answer.steps > 1)
        answer.remarks.emplace_back("whatif.mean-of-steps", answer.steps);
    if (answer.method == Method::Replay && m_figures->host.has(SliceRole::Frame))
        answer.remarks.emplace_back("whatif.slow-profiler");
}

} // namespace npuscope
