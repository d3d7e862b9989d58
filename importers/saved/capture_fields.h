#pragma once

#include "saved/codec.h"
#include "store/capture.h"

namespace npuscope {

// These lists are the file format: never reorder them. What is added goes into a section of its own.

inline bool isPlausibleTime(Nanos time)
{
    return time >= -2 * latestTime && time <= 2 * latestTime;
}

inline bool isPlausibleDuration(Nanos duration)
{
    return duration >= 0 && duration <= longestDuration;
}

template <bool Reads>
void transfer(Codec<Reads>& codec, Unit& it)
{
    codec.choice(it, Unit::Other);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, Vendor& it)
{
    codec.choice(it, Vendor::Gpu);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, ProblemKind& it)
{
    codec.choice(it, ProblemKind::DamagedSource);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, Position::Kind& it)
{
    codec.choice(it, Position::Kind::Slice);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, TimeRange& it)
{
    codec(it.start, it.end);
    codec.require(isPlausibleTime(it.start) && isPlausibleTime(it.end));
}

template <bool Reads>
void transfer(Codec<Reads>& codec, Problem& it)
{
    codec(it.kind, it.file, it.position.kind, it.position.number, it.count, it.detail);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, Message& it)
{
    codec(it.id, it.arguments);
    codec.require(canWord(it));
}

template <bool Reads>
void transfer(Codec<Reads>& codec, Step& it)
{
    codec(it.number, it.start, it.duration, it.covered, it.forwardStart, it.backwardEnd, it.inferred);
    codec.require(isPlausibleTime(it.start.value_or(0)) && isPlausibleDuration(it.duration) &&
                  (it.start || !it.covered));
}

template <bool Reads>
void transfer(Codec<Reads>& codec, CaptureFacts& it)
{
    codec(it.format, it.path, it.synthetic, it.rank, it.worldSize, it.recordsStacks, it.recordsMemory,
          it.omitsOps, it.hostSteps, it.problems, it.notes, it.extent);
    codec.require(hasWording("format." + it.format));
}

template <bool Reads>
void transfer(Codec<Reads>& codec, OpAverage& it)
{
    codec(it.device, it.name, it.type, it.time);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, ArgsBlock& it)
{
    codec(it.bytes, it.count, it.keys);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, TensorList& it)
{
    codec(it.shapes, it.types, it.formats);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, PipeRatios& it)
{
    codec(it.stored());
}

template <bool Reads>
void transfer(Codec<Reads>& codec, Transfer& it)
{
    codec(it.name, it.bytes, it.transit);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, Counter& it)
{
    codec(it.name, it.unit, it.device, it.value);
    codec.rising(it.time);
    codec.require(it.time.size() == it.value.size() && std::ranges::is_sorted(it.time) &&
                  std::ranges::all_of(it.time, isPlausibleTime));
}

template <bool Reads>
void transfer(Codec<Reads>& codec, Track& it)
{
    codec(it.process, it.name, it.device, it.slices.duration, it.slices.name, it.slices.category);
    SliceTable& slices = it.slices;
    codec.rising(slices.start);
    codec.rising(slices.args.values());
    codec.require(slices.duration.size() == slices.size() && slices.name.size() == slices.size() &&
                  std::ranges::is_sorted(slices.start) && std::ranges::all_of(slices.start, isPlausibleTime) &&
                  std::ranges::all_of(slices.duration, isPlausibleDuration));
}

template <bool Reads>
void transfer(Codec<Reads>& codec, OpTable& it)
{
    codec(it.duration, it.name, it.type, it.unit, it.stream, it.inputs, it.outputs, it.pipes, it.frameworkOp,
          it.frameworkType, it.frameworkShapes);
    codec.rising(it.start);
    codec.rising(it.args.values());
    for (OptionalColumn<SliceRef>* refs : {&it.launch, &it.runtimeCall, &it.frameworkCall}) {
        codec.column(refs->values(), &SliceRef::track);
        codec.rising(refs->values(), &SliceRef::row);
    }
    codec.require(it.start.size() == it.size() && it.name.size() == it.size() && it.type.size() == it.size() &&
                  it.unit.size() == it.size() && std::ranges::is_sorted(it.start) &&
                  std::all_of(it.start.begin(), it.start.begin() + it.timedCount(), isPlausibleTime) &&
                  std::ranges::all_of(it.duration, isPlausibleDuration));
}

template <bool Reads>
void transfer(Codec<Reads>& codec, DeviceMemory& it)
{
    codec(it.allocated, it.reserved, it.process, it.peakBytes, it.capacityBytes);
    codec.rising(it.allocations, &Allocation::from);
    codec.column(it.allocations, &Allocation::owner);
    codec.column(it.allocations, &Allocation::bytes);
    codec.column(it.allocations, &Allocation::until);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, Device& it)
{
    codec(it.id, it.rank, it.vendor, it.name, it.ops, it.steps, it.memory, it.transfers);
}

/// What belongs to no device or track.
template <bool Reads>
void transferRest(Codec<Reads>& codec, Capture& it)
{
    codec(it.counters, it.averages);
    codec.column(it.flows, &Flow::fromTrack);
    codec.column(it.flows, &Flow::toTrack);
    codec.rising(it.flows, &Flow::from);
    codec.rising(it.flows, &Flow::to);
}

} // namespace npuscope
