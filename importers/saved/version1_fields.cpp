#include "base/strings.h"
#include "saved/section_content.h"
#include "saved/version1_reader.h"
#include "store/raw_samples.h"

namespace npuscope {

// Format 1 has no tags: the order and the types in these lists are its layout, and must stay. A member may be
// renamed. One that goes away or changes its type is read into a local of the old type, as in `Transfer`.

namespace {

constexpr auto version1Dialects = [] {
    using enum LogDialect;
    return std::array{UserPattern, MindFormers, MindSpore, Megatron,   Paddle,   MmEngine,
                      ImageNet,    Estimator,   Keras,     PerStep,    Duration, Cost,
                      StepTime,    Time,        Tqdm,      Throughput, Clock};
}();

/// Names that were made up for lanes are in the language that the run was saved in.
std::string inEnglish(const std::string& name)
{
    constexpr std::pair<std::string_view, LaneKind> chinese[] = {
        {"进程 ", LaneKind::Process}, {"线程 ", LaneKind::Thread}, {"框架算子，rank ", LaneKind::FrameworkOps}};
    for (const auto& [start, kind] : chinese) {
        if (name.starts_with(start) && allDigits(name.substr(start.size())))
            return laneName(kind, name.substr(start.size()));
    }
    return name == "任务日志" ? laneName(LaneKind::TaskLog) : name;
}

} // namespace

void readFields(Version1Reader& reader, Unit& it)
{
    using enum Unit;
    it = reader.choice(std::array{AiCore, AiVector, Mix, AiCpu, Communication, GpuKernel, Memory, Other});
}

void readFields(Version1Reader& reader, Vendor& it)
{
    using enum Vendor;
    it = reader.choice(std::array{Ascend, Gpu});
}

void readFields(Version1Reader& reader, ProblemKind& it)
{
    using enum ProblemKind;
    it = reader.choice(std::array{Truncated, Unreadable, MissingSlice, MissingStream, DamagedEvent,
                                  RepairedEvent, BadRecord, ShortRow, BadTimestamp, BadStart, LostTimes,
                                  ZeroStart, Unfinished, UnpairedRecord, LostRecords, UnnamedTasks,
                                  DeviceMismatch, DamagedSource});
}

void readFields(Version1Reader& reader, Position::Kind& it)
{
    using enum Position::Kind;
    it = reader.choice(std::array{None, Byte, Line, Slice});
}

void readFields(Version1Reader& reader, TimeRange& it)
{
    reader(it.start, it.end);
}

void readFields(Version1Reader& reader, Problem& it)
{
    std::string detail;
    reader(it.kind, it.file, it.position.kind, it.position.number, it.count, detail);
    it.detail = asText(detail);
}

void readFields(Version1Reader& reader, Message& it)
{
    std::vector<std::string> arguments;
    reader(it.id, arguments);
    for (const std::string& argument : arguments)
        it.arguments.emplace_back(argument);
}

void readFields(Version1Reader& reader, Step& it)
{
    reader(it.number, it.start, it.duration, it.covered, it.forwardStart, it.backwardEnd, it.inferred);
}

void readFields(Version1Reader& reader, CaptureFacts& it)
{
    reader(it.format, it.path, it.synthetic, it.rank, it.worldSize, it.recordsStacks, it.recordsMemory,
           it.omitsOps, it.hostSteps, it.problems, it.notes, it.extent);
}

void readFields(Version1Reader& reader, ListedAverage& it)
{
    reader(it.device, it.name, it.type, it.time);
}

void readFields(Version1Reader& reader, ArgsBlock& it)
{
    reader(it.bytes, it.count, it.keys);
}

void readFields(Version1Reader& reader, TensorList& it)
{
    reader(it.shapes, it.types, it.formats);
}

void readFields(Version1Reader& reader, PipeRatios& it)
{
    for (const Pipe pipe : {Pipe::Cube, Pipe::Vector, Pipe::Scalar, Pipe::Load, Pipe::Store, Pipe::Move})
        reader(it.stored()[static_cast<std::size_t>(pipe)]);
}

void readFields(Version1Reader& reader, Transfer& it)
{
    std::optional<std::int64_t> bytes;
    std::optional<Nanos> transit;
    reader(it.name, bytes, transit);
    it.bytes = std::max<std::int64_t>(0, bytes.value_or(0));
    it.transit = std::max<Nanos>(0, transit.value_or(0));
}

void readFields(Version1Reader& reader, Counter& it)
{
    reader(it.name, it.unit, it.device, it.value);
    reader.rising(it.time);
}

void readFields(Version1Reader& reader, Track& it)
{
    reader(it.process, it.name, it.device, it.slices.duration, it.slices.name, it.slices.category);
    it.process = inEnglish(it.process);
    it.name = inEnglish(it.name);
    SliceTable& slices = it.slices;
    reader.rising(slices.start);
    reader.rising(slices.args.values());
}

void readFields(Version1Reader& reader, OpTable& it)
{
    reader(it.duration, it.name, it.type, it.unit, it.stream, it.inputs, it.outputs, it.pipes, it.frameworkOp,
           it.frameworkType, it.frameworkShapes);
    reader.rising(it.start);
    reader.rising(it.args.values());
    for (OptionalColumn<SliceRef>* refs : {&it.launch, &it.runtimeCall, &it.frameworkCall}) {
        reader.column(refs->values(), &SliceRef::track);
        reader.rising(refs->values(), &SliceRef::row);
    }
}

void readFields(Version1Reader& reader, DeviceMemory& it)
{
    reader(it.allocated, it.reserved, it.process, it.peakBytes, it.capacityBytes);
    reader.rising(it.allocations, &Allocation::from);
    reader.column(it.allocations, &Allocation::owner);
    reader.column(it.allocations, &Allocation::bytes);
    reader.column(it.allocations, &Allocation::until);
}

void readFields(Version1Reader& reader, Device& it)
{
    reader(it.id, it.rank, it.vendor, it.name, it.ops, it.steps, it.memory);
}

void readFields(Version1Reader& reader, DeviceAndReport& it)
{
    reader(it.device, it.transfers);
}

void readFields(Version1Reader& reader, CaptureRest& it)
{
    reader(it.capture.counters, it.averages);
    reader.column(it.capture.flows, &Flow::fromTrack);
    reader.column(it.capture.flows, &Flow::toTrack);
    reader.rising(it.capture.flows, &Flow::from);
    reader.rising(it.capture.flows, &Flow::to);
}

void readFields(Version1Reader& reader, Framework& it)
{
    using enum Framework;
    it = reader.choice(std::array{Unknown, TensorFlow, PyTorch, MindSpore, Paddle});
}

void readFields(Version1Reader& reader, MessageKind& it)
{
    using enum MessageKind;
    it = reader.choice(std::array{Error, OutOfMemory, TilingFailure, Overflow, PrecisionReduced, HostFallback,
                                  AiCpuFallback, RowSize, GraphRebuild, Warning, Routine});
}

void readFields(Version1Reader& reader, LogDialect& it)
{
    it = reader.choice(version1Dialects);
}

void readFields(Version1Reader& reader, RunOptions& it)
{
    reader(it.stepsPerLine, it.batchSize, it.target, it.timeUnit, it.stepPattern, it.dialect,
           it.reading.stepRange);
}

void readFields(Version1Reader& reader, LogMessage& it)
{
    reader(it.kind, it.text, it.count, it.firstLine, it.lastLine, it.firstOffset, it.op, it.from, it.to);
}

void readFields(Version1Reader& reader, LogFailure& it)
{
    reader(it.code, it.text, it.tilingOp, it.line, it.offset, it.lastErrorLine, it.claimsSuccess);
}

void readFields(Version1Reader& reader, GraphRuns& it)
{
    reader(it.runs, it.compiled, it.medianLatency, it.compileLines, it.rebuildLines, it.runsByKernel);
}

void readFields(Version1Reader& reader, RawStep& it)
{
    reader(it.value, it.line, it.piece, it.step, it.epoch, it.dataWait, it.index, it.hasUnit, it.notable);
}

void readFields(Version1Reader& reader, RawLoss& it)
{
    reader(it.value, it.line, it.piece, it.index, it.dialect, it.notable);
}

void readFields(Version1Reader& reader, LossTally& it)
{
    reader(it.count, it.finite, it.first, it.last);
}

template <class Sample>
void readFields(Version1Reader& reader, Thinned<Sample>& it)
{
    reader(it.kept, it.count, it.level);
}

void readFields(Version1Reader& reader, RawSeries& it)
{
    reader(it.steps, it.valueCounts, it.losses, it.skipped, it.commonIter, it.wallTimes, it.runningMeans,
           it.includesValidation);
}

void readFields(Version1Reader& reader, RawSamples& it)
{
    for (const LogDialect dialect : version1Dialects)
        reader(it.of(dialect));
    reader(it.losses, it.allLosses, it.candidates);
}

void readFields(Version1Reader& reader, TrainingLog& it)
{
    reader(it.path, it.framework, it.onAscend, it.samples, it.messages, it.failure, it.graphRuns,
           it.overflowLines, it.lossScales);
}

void readFields(Version1Reader& reader, MonitorSample& it)
{
    reader(it.time, it.utilizationPercent, it.aiCpuPercent, it.memoryBytes, it.capacityBytes, it.memoryPercent);
}

void readFields(Version1Reader& reader, MonitoredDevice& it)
{
    std::string name;
    reader(name, it.isAscend, it.health, it.samples);
    it.name = asText(name);
}

void readFields(Version1Reader& reader, Monitor& it)
{
    reader(it.path, it.devices);
}

void readFields(Version1Reader& reader, FusionSwitches& it)
{
    reader(it.path, it.graphAll, it.ubAll, it.graphPasses);
}

void readFields(Version1Reader& reader, FusionResult& it)
{
    reader(it.path, it.graphs, it.effects, it.graphEffects);
}

void readFields(Version1Reader& reader, HostNode& it)
{
    reader(it.name, it.type, it.unexpected);
}

void readFields(Version1Reader& reader, Attachments& it)
{
    reader(it.logs, it.monitors, it.side.switches, it.side.fusion, it.side.hostNodes, it.side.hostNodesPath,
           it.problems, it.notes);
}

void readFields(Version1Reader& reader, RunHead& it)
{
    reader(it.name, it.ranks);
}

void readFields(Version1Reader& reader, RunExtras& it)
{
    reader(it.options, it.failures, it.attachments);
}

void readFields(Version1Reader& reader, CaptureHead& it)
{
    reader(it.facts, it.texts);
}

void readFields(Version1Reader& reader, ArgsBlocks& it)
{
    reader(it.blocks);
}

void decodeVersion1Section(std::string_view bytes, std::size_t stringCount, SectionContent content)
{
    Version1Reader reader(bytes, stringCount);
    std::visit([&](auto* value) { reader(*value); }, content);
}

} // namespace npuscope
