#pragma once

#include "saved/capture_fields.h"
#include "saved/first_error.h"
#include "saved/message_fields.h"
#include "saved/section_content.h"
#include "store/raw_samples.h"

namespace npuscope {

// These numbers are the file format: never change one, or use it again for something else.

inline Framework knownValue(Framework value)
{
    return value <= Framework::Paddle ? value : Framework::Unknown;
}

inline MessageKind knownValue(MessageKind value)
{
    return value <= MessageKind::Routine ? value : MessageKind::Warning;
}

inline NumberForm knownValue(NumberForm value)
{
    return value <= NumberForm::Stamp ? value : NumberForm::Plain;
}

inline MemoryPhase knownValue(MemoryPhase value)
{
    return value <= MemoryPhase::Optimizer ? value : MemoryPhase::Unknown;
}

inline Ending knownValue(Ending value)
{
    return value <= Ending::Interrupted ? value : Ending::Unknown;
}

void listFields(auto& fields, RunOptions& it)
{
    fields(1, it.stepsPerLine);
    fields(2, it.batchSize);
    fields(3, it.target);
    fields(4, it.timeUnit);
    // Masking would break an expression such as "token=(\d+)".
    fields.verbatim(5, it.stepPattern);
    fields(6, it.dialect);
    fields(7, it.reading.stepRange);
    fields(8, it.reading.stepKind);
    fields(9, it.reading.peakFlops);
    fields(10, it.reading.peakBytes);
    fields(11, it.launch);
}

void listFields(auto& fields, LogMessage& it)
{
    fields(1, it.kind);
    fields(2, it.text);
    fields(3, it.count);
    fields(4, it.firstLine);
    fields(5, it.lastLine);
    fields(6, it.firstOffset);
    fields(7, it.op);
    fields(8, it.from);
    fields(9, it.to);
}

void listFields(auto& fields, ErrorLine& it)
{
    fields(1, it.text);
    fields(2, it.line);
    fields(3, it.time);
    fields(4, it.rank);
    fields(5, it.isAside);
    fields(6, it.mayBeCaught);
}

void listFields(auto& fields, JobLaunch& it)
{
    fields(1, it.firstLine);
    fields(2, it.ending);
}

void listFields(auto& fields, GradientNorms& it)
{
    fields(1, it.name);
    fields(2, it.count);
    fields(3, it.broken);
    fields(4, it.firstBrokenLine);
    fields(5, it.brokenAtEnd);
    fields(6, it.endStartsOnLine);
}

void listFields(auto& fields, SeriesColumn& it)
{
    fields(1, it.name);
    fields(2, it.form);
    fields(3, it.resolution);
    fields(4, it.from);
    fields(5, it.length);
    fields.column(6, it.values);
}

void listFields(auto& fields, LineSeries& it)
{
    fields(1, it.sample);
    fields.rising(2, it.lines);
    // A run that an earlier version saved has its samples unmasked, and masking moves the numbers in them.
    if (const std::string safe = masked(it.sample); !fields.reads && safe != it.sample) {
        std::vector<SeriesColumn> moved = it.columns;
        for (SeriesColumn& column : moved) {
            column.from = std::min(masked(it.sample.substr(0, column.from)).size(), safe.size());
            column.length = std::min<std::size_t>(column.length, safe.size() - column.from);
        }
        fields(3, moved);
        return;
    }
    fields(3, it.columns);
    for (const SeriesColumn& column : it.columns)
        requireIntact(!it.lines.empty() && column.values.size() == it.lines.size() &&
                      std::size_t{column.from} + column.length <= it.sample.size());
}

void listFields(auto& fields, PrintedSeries& it)
{
    fields(1, it.kinds);
    fields(2, it.isThinned);
    fields.rising(3, it.pauseLines);
}

void listFields(auto& fields, LogFailure& it)
{
    fields(8, it.lines);
    fields(9, it.finishLine);
}

/// It has the same field as a `LogFailure` in its log.
void listFields(auto& fields, FirstError& it)
{
    fields(2, it.text);
    fields(4, it.line);
    fields(6, it.lastErrorLine);
}

void listFields(auto& fields, GraphRuns& it)
{
    fields(1, it.runs);
    fields(2, it.compiled);
    fields(3, it.medianLatency);
    fields.rising(4, it.compileLines);
    fields.rising(5, it.rebuildLines);
    fields(6, it.runsByKernel);
}

void listFields(auto& fields, LossTally& it)
{
    fields(1, it.count);
    fields(2, it.finite);
    fields(3, it.first);
    fields(4, it.last);
}

void listFields(auto& fields, Thinned<RawStep>& it)
{
    fields(1, it.count);
    fields(2, it.level);
    fields.column(3, it.kept, &RawStep::value);
    fields.rising(4, it.kept, &RawStep::line);
    fields.column(5, it.kept, &RawStep::piece);
    fields.column(6, it.kept, &RawStep::step);
    fields.column(7, it.kept, &RawStep::epoch);
    fields.column(8, it.kept, &RawStep::dataWait);
    fields.rising(9, it.kept, &RawStep::index);
    fields.column(10, it.kept, &RawStep::hasUnit);
    fields.column(11, it.kept, &RawStep::notable);
}

void listFields(auto& fields, Thinned<RawLoss>& it)
{
    fields(1, it.count);
    fields(2, it.level);
    fields.column(3, it.kept, &RawLoss::value);
    fields.rising(4, it.kept, &RawLoss::line);
    fields.column(5, it.kept, &RawLoss::piece);
    fields.rising(6, it.kept, &RawLoss::index);
    fields.column(7, it.kept, &RawLoss::dialect);
    fields.column(8, it.kept, &RawLoss::notable);
}

void listFields(auto& fields, RawSeries& it)
{
    fields(1, it.steps);
    fields(3, it.losses);
    fields(4, it.skipped);
    fields(5, it.commonIter);
    fields(7, it.runningMeans);
    fields(8, it.includesValidation);
    fields(11, it.isInDoubt);
}

/// Each series goes by its dialect's name, so that dialects may come, go and change places.
void listFields(auto& fields, RawSamples& it)
{
    fields(1, it.series);
    fields(2, it.losses);
    fields(3, it.allLosses);
    fields(4, it.candidates);
    fields(5, it.printed);
}

void listFields(auto& fields, TrainingLog& it)
{
    fields(1, it.path);
    fields(2, it.framework);
    fields(3, it.onAscend);
    fields(4, it.samples);
    fields(5, it.messages);
    fields(6, it.failure);
    fields(7, it.graphRuns);
    fields.rising(8, it.overflowLines);
    fields(9, it.lossScales);
    fields(10, it.gradientNorms);
    fields(11, it.finalWait);
    fields(12, it.isServing);
    fields(13, it.launches);
    fields(14, it.survived);
    if (fields.reads && it.launches.empty()) {
        std::optional<FirstError> first;
        fields(6, first);
        settleEnding(it, first);
    }
}

void listFields(auto& fields, MonitorSample& it)
{
    fields(1, it.time);
    fields(2, it.utilizationPercent);
    fields(3, it.aiCpuPercent);
    fields(4, it.memoryBytes);
    fields(5, it.capacityBytes);
    fields(6, it.memoryPercent);
}

void listFields(auto& fields, MonitoredDevice& it)
{
    fields(1, it.name);
    fields(2, it.isAscend);
    fields(3, it.health);
    fields(4, it.samples);
}

void listFields(auto& fields, Monitor& it)
{
    fields(1, it.path);
    fields(2, it.devices);
}

void listFields(auto& fields, FusionSwitches& it)
{
    fields(1, it.path);
    fields(2, it.graphAll);
    fields(3, it.ubAll);
    fields(4, it.graphPasses);
}

void listFields(auto& fields, FusionResult& it)
{
    fields(1, it.path);
    fields(2, it.graphs);
    fields(3, it.effects);
    fields(4, it.graphEffects);
}

void listFields(auto& fields, HostNode& it)
{
    fields(1, it.name);
    fields(2, it.type);
    fields(3, it.unexpected);
}

void listFields(auto& fields, SideFiles& it)
{
    fields(1, it.switches);
    fields(2, it.fusion);
    fields(3, it.hostNodesPath);
    // An empty list is not the same as none.
    bool hasHostNodes = it.hostNodes.has_value();
    fields(4, hasHostNodes);
    if (hasHostNodes)
        fields(5, fields.reads ? it.hostNodes.emplace() : *it.hostNodes);
}

void listFields(auto& fields, SnapshotStack& it)
{
    fields.column(1, it.frames);
    fields(2, it.phase);
}

void listFields(auto& fields, SnapshotShortage& it)
{
    fields(1, it.event);
    fields(2, it.askedBytes);
    fields(3, it.freeBytes);
    fields(4, it.stack);
}

void listFields(auto& fields, SnapshotDevice& it)
{
    fields(1, it.id);
    fields(2, it.eventCount);
    fields(3, it.requested);
    fields(4, it.reserved);
    fields.rising(5, it.blocks, &SnapshotBlock::from);
    fields.column(6, it.blocks, &SnapshotBlock::until);
    fields.column(7, it.blocks, &SnapshotBlock::bytes);
    fields.column(8, it.blocks, &SnapshotBlock::stack);
    fields(9, it.unpairedEvents);
    fields(10, it.shortage);
    fields(11, it.reservedBytes);
    fields(12, it.freeSegmentBytes);
    fields(13, it.fragmentedBytes);
    fields(14, it.largestFreeBlock);
    fields(15, it.hasExpandableSegments);
}

void listFields(auto& fields, MemorySnapshot& it)
{
    fields(1, it.path);
    fields(2, it.isAscend);
    fields(3, it.frames);
    fields(4, it.stacks);
    fields(5, it.devices);
}

void listFields(auto& fields, Attachments& it)
{
    fields(1, it.logs);
    fields(2, it.monitors);
    fields(3, it.side);
    fields(4, it.problems);
    fields(5, it.notes);
    fields(6, it.snapshots);
}

void listFields(auto& fields, TimeMark& it)
{
    fields(1, it.range);
    fields(2, it.note);
}

void listFields(auto& fields, KeptTimeline& it)
{
    fields(1, it.extent);
    fields(2, it.visible);
    fields(3, it.marks);
}

void listFields(auto& fields, RunExtras& it)
{
    fields(1, it.options);
    fields(2, it.failures);
    fields(3, it.attachments);
    fields(4, it.timeline);
}

void listFields(auto& fields, RunHead& it)
{
    fields(1, it.name);
    fields.column(2, it.ranks);
    fields(3, it.digestedBytes);
    fields(4, it.digestedState);
    fields(5, it.digestedPlace);
}

} // namespace npuscope
