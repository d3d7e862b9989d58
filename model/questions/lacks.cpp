#include "questions/lacks.h"

#include "layers/call_paths.h"
#include "present/wording.h"

namespace npuscope {

namespace {

/// The catalogue words it under `lack.<key>` and `lack.<key>.remedy`.
Lack lackNamed(const std::string& key)
{
    return {Message("lack." + key), Message("lack." + key + ".remedy")};
}

std::string keyOfLack(const Subject& subject, Capability need)
{
    if (need == Capability::CoreRuns)
        return "cores";
    if (!subject.figures)
        return subject.run->attachments.empty() ? "ops" : "profile";
    if (!subject.has(Capability::ComputeOps))
        return subject.has(Capability::StepTable) ? "step-table" : "digest";
    if (!subject.has(Capability::Ops))
        return "ops";
    if (!subject.has(Capability::SingleOps))
        return "totals";
    if (!subject.has(Capability::Timeline))
        return subject.has(Capability::KernelTest) ? "kernel-timeline" : "starts";
    return subject.has(Capability::IdleTime) ? "causes" : "some-ops";
}

} // namespace

std::optional<Lack> lackOf(const Subject& subject, Capability need)
{
    if (subject.has(need))
        return std::nullopt;
    return lackNamed(keyOfLack(subject, need));
}

Lack lackOfPlaces(const DeviceFigures& figures)
{
    std::vector<Message> kinds;
    for (const PathKind kind : availablePathKinds(figures))
        kinds.push_back(nameOfGrouping(keyOf(kind)));
    if (kinds.empty())
        return lackNamed("places");
    return {Message("lack.other-places"), Message("lack.other-places.remedy", listOf(kinds))};
}

Lack lackOfLayers(const Subject& subject)
{
    return lackOf(subject, Capability::ComputeOps)
        .value_or(lackOf(subject, Capability::SingleOps).value_or(lackNamed("layers")));
}

Lack lackOfMemory(const Subject& subject)
{
    return lackNamed(subject.has(Capability::Memory) && !subject.has(Capability::ComputeOps) ? "digest"
                                                                                             : "memory");
}

void require(const Subject& subject, Capability need)
{
    if (const std::optional<Lack> lack = lackOf(subject, need))
        throw LackError(*subject.run, *lack, need == Capability::Ops || need == Capability::SingleOps);
}

} // namespace npuscope
