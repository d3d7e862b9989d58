#pragma once

#include "saved/capture_fields.h"
#include "store/raw_samples.h"

namespace npuscope {

// These lists are the file format: never reorder them. What is added goes into a section of its own.

template <bool Reads>
void transfer(Codec<Reads>& codec, Framework& it)
{
    codec.choice(it, Framework::Paddle);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, MessageKind& it)
{
    codec.choice(it, MessageKind::Routine);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, LogDialect& it)
{
    codec.choice(it, LogDialect::Clock);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, RunOptions& it)
{
    codec(it.stepsPerLine, it.batchSize, it.target, it.timeUnit, it.stepPattern, it.dialect, it.stepRange);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, LogMessage& it)
{
    codec(it.kind, it.text, it.count, it.firstLine, it.lastLine, it.firstOffset, it.op, it.from, it.to);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, LogFailure& it)
{
    codec(it.code, it.text, it.tilingOp, it.line, it.offset, it.lastErrorLine, it.claimsSuccess);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, GraphRuns& it)
{
    codec(it.runs, it.compiled, it.medianLatency, it.compileLines, it.rebuildLines, it.runsByKernel);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, RawStep& it)
{
    codec(it.value, it.line, it.piece, it.step, it.epoch, it.dataWait, it.index, it.hasUnit, it.notable);
    codec.require(it.value > 0);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, RawLoss& it)
{
    codec(it.value, it.line, it.piece, it.index, it.dialect, it.notable);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, LossTally& it)
{
    codec(it.count, it.finite, it.first, it.last);
}

template <bool Reads, class Sample>
void transfer(Codec<Reads>& codec, Thinned<Sample>& it)
{
    codec(it.kept, it.count, it.level);
    codec.require(it.count >= it.kept.size() && (it.count == 0) == it.kept.empty());
}

template <bool Reads>
void transfer(Codec<Reads>& codec, RawSeries& it)
{
    codec(it.steps, it.valueCounts, it.losses, it.skipped, it.commonIter, it.wallTimes, it.runningMeans,
          it.includesValidation);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, RawSamples& it)
{
    codec(it.series, it.losses, it.allLosses, it.candidates);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, TrainingLog& it)
{
    codec(it.path, it.framework, it.onAscend, it.samples, it.messages, it.failure, it.graphRuns,
          it.overflowLines, it.lossScales);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, MonitorSample& it)
{
    codec(it.time, it.utilizationPercent, it.aiCpuPercent, it.memoryBytes, it.capacityBytes, it.memoryPercent);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, MonitoredDevice& it)
{
    codec(it.name, it.isAscend, it.health, it.samples);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, Monitor& it)
{
    codec(it.path, it.devices);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, FusionSwitches& it)
{
    codec(it.path, it.graphAll, it.ubAll, it.graphPasses);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, FusionResult& it)
{
    codec(it.path, it.graphs, it.effects, it.graphEffects);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, HostNode& it)
{
    codec(it.name, it.type, it.unexpected);
}

template <bool Reads>
void transfer(Codec<Reads>& codec, Attachments& it)
{
    codec(it.logs, it.monitors, it.side.switches, it.side.fusion, it.side.hostNodes, it.side.hostNodesPath,
          it.problems, it.notes);
    codec.require(std::ranges::none_of(it.notes, [](const Message& note) { return note.arguments.empty(); }));
}

} // namespace npuscope
