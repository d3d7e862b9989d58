#include "questions/memory_questions.h"

#include "findings/remedies.h"
#include "memory/allocation_sites.h"
#include "memory/peak_advice.h"
#include "present/memory_tables.h"
#include "present/wording.h"

namespace npuscope {

namespace {

/// The components share out the memory of the whole process, whatever the source's curve counts.
std::string_view measureOfOwners(const MemorySource& source, OwnerKind by)
{
    return by == OwnerKind::Component ? "process" : source.measure();
}

bool hasNoHistory(const MemorySource& source)
{
    return source.snapshot() && source.snapshotDevice()->eventCount == 0;
}

Lack lackOfOwners(std::span<const OwnerKind> kinds)
{
    std::vector<Message> names;
    for (const OwnerKind kind : allOwnerKinds) {
        if (std::ranges::count(kinds, kind) > 0)
            names.push_back(nameOfGrouping(keyOf(kind)));
    }
    if (names.empty())
        return {Message("lack.owners"), Message("lack.owners.remedy")};
    return {Message("lack.other-owners"), Message("lack.other-owners.remedy", listOf(names))};
}

/// The result is never empty.
std::vector<MemorySource> sourcesOfDevice(const Subject& subject, std::optional<int> device)
{
    std::vector<MemorySource> sources = memorySourcesOf(subject);
    if (sources.empty())
        throw LackError(*subject.run, lackOfMemory(subject));
    std::vector<std::string> ids;
    std::erase_if(sources, [&](const MemorySource& source) {
        const int id = source.snapshot() ? source.snapshotDevice()->id : source.figures()->device->id;
        ids.push_back(std::to_string(id));
        return device && id != device;
    });
    if (sources.empty())
        throw LackError(*subject.run, {Message("lack.memory-device", *device),
                                       Message("lack.memory-device.remedy", listOf(ids))});
    return sources;
}

MemorySource chooseSource(const Subject& subject, const MemoryRequest& request)
{
    std::vector<MemorySource> sources = sourcesOfDevice(subject, request.device);
    if (request.prefersSnapshot)
        std::ranges::stable_partition(sources,
                                      [](const MemorySource& source) { return source.snapshot() != nullptr; });
    if (request.source)
        sources = {memorySourcesOf(subject).at(*request.source)};
    std::vector<OwnerKind> kinds;
    for (const MemorySource& source : sources) {
        if (!request.by || source.records(*request.by))
            return source;
        std::ranges::copy(source.ownerKinds(), std::back_inserter(kinds));
    }
    throw LackError(*subject.run, lackOfOwners(kinds));
}

/// A curve with no allocations is all older.
OwnerKind bestKindOf(const MemorySource& source)
{
    const std::vector<OwnerKind> kinds = source.ownerKinds();
    return kinds.empty() ? OwnerKind::Operator : kinds.front();
}

void addGrowth(MemoryAnswer& answer)
{
    if (!answer.growth.grows())
        return;
    const std::vector<GrowingOwner>& owners = answer.growth.owners;
    answer.advice.insert(isLargeGrowth(answer.growth, answer.source) ? answer.advice.begin()
                                                                     : answer.advice.end(),
                         {Message("finding.sentence", describe(answer.growth)),
                          owners.empty() ? Message("growth.no-owner")
                                         : Message("remedy.release-tensors", titleOf(owners.front().name))});
}

/// The advice goes by the source's best kind of owner, so that it is the same under every grouping.
void addAdvice(MemoryAnswer& answer, std::optional<Nanos> moment)
{
    const MemorySource& source = answer.source;
    if (!source.records(OwnerKind::Allocation)) {
        answer.advice.push_back(
            {Message("finding.sentence", Message("lack.owners")), Message("lack.owners.remedy")});
        return;
    }
    const OwnerKind best = bestKindOf(source);
    const MemoryOwners owners = answer.owners.by == best ? answer.owners : findOwners(source, best, moment);
    if (const Message largest = listLargestOwners(owners); !largest.empty())
        answer.remarks.emplace_back("peak.holders", largest);
    for (const PeakSign& sign : signsOfPeak(source, owners))
        answer.advice.push_back({sign.because, remedyForSign("memory-peak", sign.name)});
    std::ranges::move(describeUnusedMemory(source, owners), std::back_inserter(answer.remarks));
}

struct ComparableSources {
    std::array<MemorySource, 2> sources;
    OwnerKind by;
};

/// Each kind is listed once, with the best pair of sources that has it.
std::vector<ComparableSources> pairSources(std::span<const MemorySource> ofBase,
                                           std::span<const MemorySource> ofOther)
{
    std::vector<ComparableSources> pairs;
    for (const MemorySource& base : ofBase) {
        for (const MemorySource& other : ofOther) {
            if (base.measure() != other.measure())
                continue;
            for (const OwnerKind kind : base.ownerKinds()) {
                if (kind != OwnerKind::Allocation && other.records(kind) &&
                    std::ranges::count(pairs, kind, &ComparableSources::by) == 0)
                    pairs.push_back({{base, other}, kind});
            }
        }
    }
    return pairs;
}

std::vector<OwnerKind> kindsOfPairs(std::span<const ComparableSources> pairs)
{
    std::vector<OwnerKind> kinds;
    std::ranges::transform(pairs, std::back_inserter(kinds), &ComparableSources::by);
    return kinds;
}

Message describePeaks(std::int64_t base, std::int64_t other)
{
    if (base == other)
        return Message("memory.same-peak", asBytes(base));
    return Message(other > base ? "memory.higher-peak" : "memory.lower-peak", asBytes(std::abs(other - base)),
                   asBytes(other), asBytes(base));
}

} // namespace

std::vector<MemorySource> memorySourcesOf(const Subject& subject)
{
    std::vector<MemorySource> sources = sourcesOfSnapshots(subject.run->attachments);
    if (!subject.figures)
        return sources;
    std::ranges::stable_partition(sources, [&](const MemorySource& source) {
        return source.snapshotDevice()->id == subject.figures->device->id;
    });
    if (hasMemoryCurve(*subject.figures))
        sources.emplace(sources.begin(), *subject.figures);
    return sources;
}

MemoryAnswer askMemory(const Subject& subject, const MemoryRequest& request)
{
    const MemorySource source = chooseSource(subject, request);
    MemoryAnswer answer{subject, source,
                        findOwners(source, request.by.value_or(bestKindOf(source)), request.moment),
                        findGrowth(source)};
    const MemoryOwners& owners = answer.owners;
    const Message when = describeMoment(source, owners.moment);
    answer.measure = measureOfOwners(source, owners.by);
    answer.headline = Message("memory.holds-" + std::string(answer.measure), asBytes(owners.bytes),
                              request.moment ? when : Message("memory.at-peak", when));
    if (hasNoHistory(source))
        answer.headline = describePeakOfSnapshot(source);
    if (const std::size_t count = memorySourcesOf(subject).size(); count > 1)
        answer.remarks.emplace_back("memory.one-of-sources", titleOf(source), count);
    answer.table = ownerTable(source, owners);
    if (source.figures() && source.figures()->device->memory.peakIsImpossible()) {
        answer.headline = Message("memory.impossible", asBytes(owners.bytes),
                                  asBytes(*source.figures()->device->memory.capacityBytes));
        answer.advice.push_back({Message("peak.why-impossible"), Message("peak.measure-again")});
        return answer;
    }
    addAdvice(answer, request.moment);
    addGrowth(answer);
    if (const std::vector<Message> shortage = describeShortage(source); !shortage.empty())
        answer.advice.insert(answer.advice.begin(),
                             {Message("finding.sentence", Message("peak.ran-out")), joined(" ", shortage)});
    return answer;
}

std::vector<OwnerKind> commonOwnerKinds(const std::array<Subject, 2>& sides)
{
    return kindsOfPairs(pairSources(memorySourcesOf(sides[0]), memorySourcesOf(sides[1])));
}

MemoryDifference askMemoryDifference(const std::array<Subject, 2>& sides, const MemoryRequest& request)
{
    const std::vector<MemorySource> ofBase = sourcesOfDevice(sides[0], request.device);
    const std::vector<MemorySource> ofOther = sourcesOfDevice(sides[1], request.device);
    const std::vector<ComparableSources> pairs = pairSources(ofBase, ofOther);
    if (pairs.empty() && ofBase.front().measure() != ofOther.front().measure())
        throw LackError(*sides[1].run, {Message("lack.measure"), Message("lack.measure.remedy")});
    const auto chosen =
        request.by ? std::ranges::find(pairs, *request.by, &ComparableSources::by) : pairs.begin();
    if (chosen == pairs.end())
        throw LackError(*sides[ofBase.front().ownerKinds().empty() ? 0 : 1].run,
                        lackOfOwners(kindsOfPairs(pairs)));

    const MemoryOwners base = findOwners(chosen->sources[0], chosen->by);
    const MemoryOwners other = findOwners(chosen->sources[1], chosen->by);
    MemoryDifference answer{.by = chosen->by,
                            .measure = measureOfOwners(chosen->sources[0], chosen->by),
                            .bytes = {base.bytes, other.bytes},
                            .headline = describePeaks(base.bytes, other.bytes),
                            .table = ownerDifferenceTable(subtractOwners(base, other), chosen->by)};
    if (memorySourcesOf(sides[0]).size() > 1 || memorySourcesOf(sides[1]).size() > 1)
        answer.remarks.emplace_back("memory.compared-sources", titleOf(chosen->sources[0]),
                                    titleOf(chosen->sources[1]));
    if (std::ranges::any_of(chosen->sources, hasNoHistory))
        answer.remarks.emplace_back("memory.side-without-history");
    if (base.phase() != other.phase() && base.phase() != MemoryPhase::Unknown &&
        other.phase() != MemoryPhase::Unknown)
        answer.remarks.emplace_back("memory.other-phases", titleOf(nameOfPhase(base.phase())),
                                    titleOf(nameOfPhase(other.phase())));
    return answer;
}

} // namespace npuscope
