#include "frameworks/interpret.h"

#include "base/parallel.h"
#include "frameworks/ascend_work.h"
#include "frameworks/collectives.h"
#include "frameworks/peers.h"
#include "frameworks/slice_roles.h"
#include "frameworks/tensor_names.h"

#include <utility>

namespace npuscope {

namespace {

std::optional<Nanos> firstSampleOf(const Capture& capture)
{
    std::optional<Nanos> first;
    const auto look = [&](const Counter& counter) {
        if (!counter.time.empty())
            first = std::min(first.value_or(latestTime), counter.time.front());
    };
    std::ranges::for_each(capture.counters, look);
    for (const Device& device : capture.devices) {
        for (const Counter* curve : {&device.memory.allocated, &device.memory.reserved, &device.memory.process})
            look(*curve);
    }
    return first;
}

Framework frameworkOf(const Capture& capture, const OpTable& ops)
{
    if (capture.framework != Framework::Unknown)
        return capture.framework;
    if (ops.frameworkOp.recorded())
        return Framework::PyTorch;
    Framework named = Framework::Unknown;
    for (const StringId id : std::span(ops.name).first(std::min<std::size_t>(ops.size(), 1000))) {
        const std::string_view name = capture.strings[id];
        if (name.starts_with("Default/") || name.starts_with("Gradients/"))
            return Framework::MindSpore;
        if (name.starts_with("gradients/") || name.starts_with("gradient_tape/") || name == "IteratorGetNext")
            named = Framework::TensorFlow;
    }
    return named;
}

/// Reads the tensors, the framework and the collectives out of the ops' names and arguments.
void interpretTexts(Draft& capture, const Progress& progress)
{
    std::map<int, CommunicationReport> reports = std::exchange(capture.reports, {});
    parseTensors(capture);
    for (Device& device : capture.devices) {
        device.framework = frameworkOf(capture, device.ops);
        progress.stopIfCancelled();
        settleCollectiveUnits(capture, device);
        // A saved run brings its own.
        if (device.collectives.empty())
            findCollectives(capture, device, reports[device.id]);
        for (Counter* curve : {&device.memory.allocated, &device.memory.reserved, &device.memory.process})
            curve->meaning = CounterMeaning::MemoryBytes;
    }
    settleGroupPurposes(capture);
    for (Device& device : capture.devices)
        findPeers(capture, device, reports[device.id].links);
}

} // namespace

void interpret(Draft& capture, const Progress& progress)
{
    capture.firstSample = firstSampleOf(capture);
    assignSliceRoles(capture, progress);
    // Only a GPU's ops change their unit meanwhile.
    std::vector<std::vector<Row>> firstOps(capture.devices.size());
    const auto groupAscendOps = [&] {
        for (std::size_t index = 0; index < firstOps.size(); ++index) {
            if (capture.devices[index].vendor == Vendor::Ascend)
                firstOps[index] = groupAlikeOps(capture.devices[index].ops, progress);
        }
    };
    const auto hasManyOps = [](const Device& device) { return device.ops.size() > 50'000; };
    runSideBySideIf(std::ranges::any_of(capture.devices, hasManyOps),
                    {[&] { interpretTexts(capture, progress); }, groupAscendOps});
    for (Counter& counter : capture.counters) {
        // A chip of several dies has a series for each.
        if (counter.name == "AI Core Freq" || counter.name.starts_with("AI Core Freq Die "))
            counter.meaning = CounterMeaning::CoreFrequency;
    }
    for (std::size_t index = 0; index < firstOps.size(); ++index) {
        if (capture.devices[index].vendor == Vendor::Ascend)
            measureAscendWork(capture, capture.devices[index], firstOps[index], progress);
    }
}

} // namespace npuscope
