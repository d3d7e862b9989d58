#pragma once

#include "saved/message_fields.h"
#include "saved/section_content.h"

namespace npuscope {

// These numbers are the file format: never change one, or use it again for something else.

inline Unit knownValue(Unit value)
{
    return indexOf(value) < unitCount ? value : Unit::Other;
}

inline Vendor knownValue(Vendor value)
{
    return value <= Vendor::Gpu ? value : Vendor::Gpu;
}

inline StepKind knownValue(StepKind value)
{
    return value <= StepKind::Serving ? value : StepKind::Plain;
}

inline CollectiveKind knownValue(CollectiveKind value)
{
    return value <= CollectiveKind::Barrier ? value : CollectiveKind::Other;
}

inline Precision knownValue(Precision value)
{
    return value <= Precision::Float32 ? value : Precision::Unknown;
}

inline CoreSource knownValue(CoreSource value)
{
    return std::min(value, CoreSource::LargestOp);
}

void listFields(auto& fields, TimeRange& it)
{
    fields(1, it.start);
    fields(2, it.end);
}

void listFields(auto& fields, Step& it)
{
    fields(1, it.number);
    fields(2, it.start);
    fields(3, it.duration);
    fields(4, it.covered);
    fields(5, it.forwardStart);
    fields(6, it.backwardEnd);
    fields(7, it.inferred);
    fields(8, it.hostMark);
    fields(9, it.kind);
    fields(10, it.requests);
    fields(11, it.tokens);
}

void listFields(auto& fields, ProcessGroup& it)
{
    fields(1, it.name);
    fields(2, it.role);
    std::vector<int> uneven;
    // A progression is the first rank, the distance and the count.
    std::vector<int> progression;
    if (it.ranks.isEvenlySpaced())
        progression = {it.ranks[0], it.ranks[1] - it.ranks[0], static_cast<int>(it.ranks.size())};
    else
        uneven = it.ranks.listed();
    fields.column(3, uneven);
    fields.column(4, progression);
    if (!fields.reads)
        return;
    constexpr std::int64_t largestJob = 10'000'000;
    requireIntact(std::ranges::all_of(uneven, [](int rank) { return rank >= 0; }));
    requireIntact(progression.empty() ||
                  (progression.size() == 3 && progression[0] >= 0 && progression[1] > 0 && progression[2] > 2 &&
                   progression[0] + std::int64_t{progression[1]} * progression[2] < largestJob));
    if (progression.empty())
        it.ranks = RankList(uneven);
    else
        it.ranks = RankList::evenlySpaced(progression[0], progression[1], progression[2]);
}

void listFields(auto& fields, Link& it)
{
    fields(1, it.group);
    fields(2, it.kind);
    fields(3, it.source);
    fields(4, it.target);
    fields(5, it.transport);
    fields(6, it.bytes);
    fields(7, it.time);
}

void listFields(auto& fields, ReportedStep& it)
{
    fields(1, it.number);
    fields(2, it.computing);
    fields(3, it.exposed);
    fields(4, it.overlapped);
    fields(5, it.free);
    fields(6, it.receiving);
}

void listFields(auto& fields, CaptureFacts& it)
{
    fields(1, it.format);
    fields(2, it.path);
    fields(3, it.synthetic);
    fields(4, it.rank);
    fields(5, it.worldSize);
    fields(6, it.recordsStacks);
    fields(7, it.recordsMemory);
    fields(8, it.omitsOps);
    fields(9, it.hostSteps);
    fields(10, it.problems);
    fields(11, it.notes);
    fields(12, it.extent);
    fields(13, it.groups);
    fields(14, it.leastWorldSize);
    fields(15, it.profilerLevel);
    fields(16, it.lacksCauses);
    fields(17, it.framework);
    fields(18, it.blocksLaunches);
}

void listFields(auto& fields, CaptureHead& it)
{
    fields(1, it.facts);
    // The writer has masked the texts already, and kept them distinct.
    fields.verbatim(2, it.texts);
}

void listFields(auto& fields, ListedAverage& it)
{
    fields(1, it.device);
    fields(2, it.name);
    fields(3, it.type);
    fields(4, it.time);
}

void listFields(auto& fields, ArgsBlock& it)
{
    fields.verbatim(1, it.bytes);
    fields(2, it.count);
    fields(3, it.keys);
}

void listFields(auto& fields, ArgsBlocks& it)
{
    fields(1, it.blocks);
}

void listFields(auto& fields, Counter& it)
{
    fields(1, it.name);
    fields(2, it.unit);
    fields(3, it.device);
    fields.rising(4, it.time);
    fields.column(5, it.value);
}

void listFields(auto& fields, Track& it)
{
    fields(1, it.process);
    fields(2, it.name);
    fields(3, it.device);
    fields.rising(4, it.slices.start);
    fields.column(5, it.slices.duration);
    fields.column(6, it.slices.name);
    fields.column(7, it.slices.category.values());
    fields.rising(8, it.slices.args.values());
    fields.column(9, it.slices.sentBy.values(), &SliceRef::track);
    fields.rising(10, it.slices.sentBy.values(), &SliceRef::row);
}

// An op's column is a message of its own, with a field for each number that a value holds.

template <class T>
void listColumn(auto& fields, std::vector<T>& values)
{
    fields.column(1, values);
}

void listColumn(auto& fields, std::vector<ArgsId>& ids)
{
    fields.rising(1, ids);
}

void listColumn(auto& fields, std::vector<SliceRef>& refs)
{
    fields.column(1, refs, &SliceRef::track);
    fields.rising(2, refs, &SliceRef::row);
}

void listColumn(auto& fields, std::vector<TensorList>& lists)
{
    fields.column(1, lists, &TensorList::shapes);
    fields.column(2, lists, &TensorList::types);
    fields.column(3, lists, &TensorList::formats);
}

void listColumn(auto& fields, std::vector<PipeRatios>& ratios)
{
    // The core's share follows the pipelines.
    for (FieldTag pipe = 0; pipe <= allPipes.size(); ++pipe)
        fields.column(pipe + 1, ratios, [pipe](PipeRatios& each) -> auto& { return each.stored()[pipe]; });
}

template <class T>
void listColumn(auto& fields, OptionalColumn<T>& column)
{
    listColumn(fields, column.values());
}

void listFields(auto& fields, OpTable& it)
{
    forEachColumn(
        [&](OpColumnName name, auto& column) {
            fields.group(name.field, [&](auto& inner) {
                if (static_cast<void*>(&column) == &it.start)
                    inner.rising(1, it.start);
                else
                    listColumn(inner, column);
            });
        },
        it);
}

void listFields(auto& fields, DeviceMemory& it)
{
    fields(1, it.allocated);
    fields(2, it.reserved);
    fields(3, it.process);
    fields(4, it.peakBytes);
    fields(5, it.capacityBytes);
    fields.rising(6, it.allocations, &Allocation::from);
    fields.column(7, it.allocations, &Allocation::owner);
    fields.column(8, it.allocations, &Allocation::bytes);
    fields.column(9, it.allocations, &Allocation::until);
    fields(10, it.components);
}

void listFields(auto& fields, Chip& it)
{
    fields(1, it.matrixCores);
    fields(2, it.vectorCores);
    fields(3, it.megahertz);
    fields(4, it.coreSource);
    fields(5, it.multiprocessors);
}

void listFields(auto& fields, Work& it)
{
    fields(1, it.name);
    fields(2, it.shapes);
    fields(3, it.flops);
    fields(4, it.usefulFlops);
    fields(5, it.bytes);
    fields(6, it.precision);
    fields(7, it.blocks);
    fields(8, it.isPadded);
    fields(9, it.hasUnknownMask);
    fields(10, it.isUnaligned);
}

void listFields(auto& fields, StepSplit& it)
{
    fields(1, it.computing);
    fields(2, it.exposed);
    fields(3, it.free);
    fields(4, it.overlapped);
    fields(5, it.transfer);
    fields(6, it.stageWait);
    fields(7, it.rankWait);
}

void listFields(auto& fields, StepCost& it)
{
    fields(1, it.name);
    fields(2, it.shapes);
    fields(3, it.time);
}

void listFields(auto& fields, CollectiveSum& it)
{
    fields(1, it.group);
    fields(2, it.kind);
    fields(3, it.count);
    fields(4, it.duration);
    fields(5, it.bytes);
    fields(6, it.movedBytes);
    fields(7, it.transit);
    fields(8, it.linkTime);
}

void listFields(auto& fields, Digest& it)
{
    fields(1, it.opCount);
    fields(2, it.split);
    fields.column(3, it.typicalParts);
    fields(4, it.computeCosts);
    fields(5, it.idleCosts);
    fields.column(6, it.waits, &PeerWait::op);
    fields.column(7, it.waits, &PeerWait::peer);
    fields.column(8, it.waits, &PeerWait::time);
    fields(9, it.leftOut);
}

void listFields(auto& fields, PathTraffic& it)
{
    fields(1, it.rate);
    fields(2, it.bytes);
    fields(3, it.usage);
}

void listFields(auto& fields, KernelLaunch& it)
{
    fields(1, it.op);
    fields(2, it.blocks);
    fields(3, it.megahertz);
    fields(4, it.ratedMegahertz);
}

void listFields(auto& fields, CoreRun& it)
{
    fields(1, it.op);
    fields(2, it.block);
    fields(3, it.core);
    fields(4, it.unit);
    fields(5, it.time);
    for (FieldTag pipe = 0; pipe < allPipes.size(); ++pipe) {
        fields(pipe + 16, it.pipes.stored()[pipe]);
        fields(pipe + 32, it.blocked.stored()[pipe]);
        fields(pipe + 48, it.pipeTimes[pipe]);
    }
    for (FieldTag ratio = 0; ratio < it.ratios.size(); ++ratio)
        fields(ratio + 64, it.ratios[ratio]);
    for (FieldTag path = 0; path < it.traffic.size(); ++path)
        fields(path + 128, it.traffic[path]);
}

void listFields(auto& fields, Device& it)
{
    fields(1, it.id);
    fields(2, it.rank);
    fields(3, it.vendor);
    fields(4, it.name);
    fields(5, it.steps);
    fields(6, it.ops);
    fields(7, it.memory);
    fields.rising(8, it.collectives, &Collective::op);
    fields.column(9, it.collectives, &Collective::kind);
    fields.column(10, it.collectives, &Collective::group);
    fields.column(11, it.collectives, &Collective::bytes);
    fields.column(12, it.collectives, &Collective::peer);
    fields.column(13, it.collectives, &Collective::movedBytes);
    fields.column(14, it.collectives, &Collective::transit);
    fields(15, it.chip);
    fields(16, it.works);
    fields.column(17, it.collectives, &Collective::linkTime);
    fields(18, it.links);
    fields(19, it.reportedSteps);
    fields(20, it.stage);
    fields(21, it.digest);
    fields(22, it.coreRuns);
    fields(23, it.opsAreAverages);
    fields(24, it.averagesBesideOps);
    fields(25, it.kernelLaunches);
}

void listFields(auto& fields, DeviceAndReport& it)
{
    listFields(fields, it.device);
}

void listFields(auto& fields, CaptureRest& it)
{
    fields(1, it.capture.counters);
    fields(2, it.averages);
    fields.column(3, it.capture.flows, &Flow::fromTrack);
    fields.column(4, it.capture.flows, &Flow::toTrack);
    fields.rising(5, it.capture.flows, &Flow::from);
    fields.rising(6, it.capture.flows, &Flow::to);
}

} // namespace npuscope
