#include "steps/host_ranges.h"

#include "base/text_values.h"
#include "steps/launched_work.h"
#include "steps/serving_steps.h"

#include <map>

namespace npuscope {

namespace {

/// The host process that launched the device's ops; empty if that was not recorded.
std::string_view launchingProcess(const Capture& capture, const OpTable& ops)
{
    if (!ops.launch.recorded())
        return {};
    for (Row row = 0; row < ops.size(); ++row) {
        if (ops.launch[row])
            return capture.tracks[ops.launch[row].track].process;
    }
    return {};
}

/// Sorts the marks by start, drops each that starts inside an earlier one, and numbers the rest.
std::vector<Step> outermost(std::vector<Step> marks)
{
    std::ranges::stable_sort(marks, {}, [](const Step& mark) { return std::pair(mark.start, -mark.duration); });
    std::vector<Step> steps;
    for (const Step& mark : marks) {
        if (!steps.empty() && mark.start < steps.back().range().end)
            continue;
        steps.push_back(mark);
        steps.back().number = std::ssize(steps);
    }
    return steps;
}

} // namespace

std::string_view rangeStem(std::string_view name)
{
    name = name.substr(0, name.find(','));
    const std::size_t last = name.find_last_not_of("0123456789 #_-:=");
    return last == std::string_view::npos ? name : name.substr(0, last + 1);
}

std::vector<std::string> repeatingRanges(const Capture& capture)
{
    constexpr std::size_t mostOffered = 30;

    std::map<std::string_view, std::pair<Nanos, std::size_t>> stems;
    for (const Track& track : capture.tracks) {
        if (track.device)
            continue;
        for (Row row = 0; row < track.slices.size(); ++row) {
            if (!isNamedRange(track.slices.role[row]) || track.slices.duration[row] == 0)
                continue;
            auto& [time, count] = stems[rangeStem(capture.strings[track.slices.name[row]])];
            time += track.slices.duration[row];
            ++count;
        }
    }
    std::vector<std::string> names;
    for (const auto& [stem, tally] : stems) {
        if (tally.second > 1)
            names.emplace_back(stem);
    }
    std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) { return stems[name]; });
    names.resize(std::min(names.size(), mostOffered));
    return names;
}

bool takeStepsFromRanges(Capture& capture, std::string_view name)
{
    const auto stepNamed = [stem = rangeStem(name)](std::string_view text) {
        return rangeStem(text) == stem ? std::optional(Step()) : std::nullopt;
    };
    return takeStepsFromMarks(capture, findHostMarks(capture, stepNamed));
}

MarksByProcess findHostMarks(const Capture& capture,
                             const std::function<std::optional<Step>(std::string_view name)>& stepNamed)
{
    const std::vector<bool> isMark =
        valuesOfTexts(capture.strings, [&](std::string_view name) { return stepNamed(name).has_value(); });
    if (std::ranges::find(isMark, true) == isMark.end())
        return {};

    // Among a process's threads, the one with most marks drives the steps.
    MarksByProcess byProcess;
    for (const Track& track : capture.tracks) {
        if (track.device)
            continue;
        std::vector<Step> marks;
        for (Row row = 0; row < track.slices.size(); ++row) {
            if (!isMark[indexOf(track.slices.name[row])] || track.slices.duration[row] == 0)
                continue;
            Step& mark = marks.emplace_back(*stepNamed(capture.strings[track.slices.name[row]]));
            mark.start = track.slices.start[row];
            mark.duration = track.slices.duration[row];
        }
        std::vector<Step> steps = outermost(std::move(marks));
        if (!steps.empty() && steps.size() > byProcess[track.process].size())
            byProcess[track.process] = std::move(steps);
    }
    return byProcess;
}

bool takeStepsFromMarks(Capture& capture, const MarksByProcess& marks)
{
    if (marks.empty())
        return false;
    const auto wholeSteps = [&](const OpTable& ops, const std::vector<Step>& own) {
        return own.front().kind == StepKind::Plain ? own : extendToNextToken(capture, ops, own);
    };
    capture.hostSteps = wholeSteps(OpTable(), marks.begin()->second);
    for (Device& device : capture.devices) {
        auto own = marks.find(launchingProcess(capture, device.ops));
        if (own == marks.end())
            own = marks.begin();
        takeHostSteps(capture, device, wholeSteps(device.ops, own->second));
    }
    return true;
}

} // namespace npuscope
