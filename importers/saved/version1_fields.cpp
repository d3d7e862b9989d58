#include "base/strings.h"
#include "saved/first_error.h"
#include "saved/section_content.h"
#include "saved/version1_reader.h"
#include "store/raw_samples.h"

namespace npuscope {

// Format 1 has no tags: the order and the types in these lists are its layout, and must stay. If a list no
// longer compiles because a member went away or changed its type, read into a local and convert, as in
// `Transfer`.

namespace {

using Text = std::string;
using Int32 = std::int32_t;
using Int64 = std::int64_t;
using UInt32 = std::uint32_t;
using UInt64 = std::uint64_t;
template <class T>
using Maybe = std::optional<T>;
template <class T>
using List = std::vector<T>;

// The file holds these values for an op with no start, and for a reference to no slice.
static_assert(OpTable::noStart == std::numeric_limits<Int64>::max());
static_assert(SliceRef{}.track == std::numeric_limits<UInt32>::max());

constexpr std::array version1Dialects{"pattern",    "mindformers", "mindspore", "megatron", "paddle",
                                      "mmengine",   "imagenet",    "estimator", "keras",    "per-step",
                                      "duration",   "cost",        "step_time", "time",     "tqdm",
                                      "throughput", "clock"};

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
    reader.fields<Int64, Int64>(it.start, it.end);
}

void readFields(Version1Reader& reader, Problem& it)
{
    std::string detail;
    reader.fields<ProblemKind, Text, Position::Kind, UInt64, UInt64, Text>(
        it.kind, it.file, it.position.kind, it.position.number, it.count, detail);
    it.detail = asText(detail);
}

void readFields(Version1Reader& reader, Message& it)
{
    std::vector<std::string> arguments;
    reader.fields<Text, List<Text>>(it.id, arguments);
    for (const std::string& argument : arguments)
        it.arguments.emplace_back(argument);
}

void readFields(Version1Reader& reader, Step& it)
{
    reader.fields<Int64, Maybe<Int64>, Int64, bool, Maybe<Int64>, Maybe<Int64>, bool>(
        it.number, it.start, it.duration, it.covered, it.forwardStart, it.backwardEnd, it.inferred);
}

void readFields(Version1Reader& reader, CaptureFacts& it)
{
    reader.fields<Text, Text, bool, Maybe<Int32>, Maybe<Int32>, Maybe<bool>, Maybe<bool>, bool>(
        it.format, it.path, it.synthetic, it.rank, it.worldSize, it.recordsStacks, it.recordsMemory,
        it.omitsOps);
    reader.fields<List<Step>, List<Problem>, List<Message>, Maybe<TimeRange>>(it.hostSteps, it.problems,
                                                                              it.notes, it.extent);
}

void readFields(Version1Reader& reader, ListedAverage& it)
{
    reader.fields<Int32, StringId, StringId, Int64>(it.device, it.name, it.type, it.time);
}

void readFields(Version1Reader& reader, ArgsBlock& it)
{
    reader.fields<Text, UInt32, List<Text>>(it.bytes, it.count, it.keys);
}

void readFields(Version1Reader& reader, TensorList& it)
{
    reader.fields<StringId, StringId, StringId>(it.shapes, it.types, it.formats);
}

void readFields(Version1Reader& reader, PipeRatios& it)
{
    for (const Pipe pipe : {Pipe::Cube, Pipe::Vector, Pipe::Scalar, Pipe::Load, Pipe::Store, Pipe::Move}) {
        // A ratio is in ten-thousandths plus one, and zero is unknown.
        UInt32 stored = 0;
        reader.fields<UInt32>(stored);
        it.raise(pipe, (stored - 1.0) / 10'000);
    }
}

void readFields(Version1Reader& reader, Transfer& it)
{
    std::optional<std::int64_t> bytes;
    std::optional<Nanos> transit;
    reader.fields<StringId, Maybe<Int64>, Maybe<Int64>>(it.name, bytes, transit);
    it.bytes = std::max<std::int64_t>(0, bytes.value_or(0));
    it.transit = std::max<Nanos>(0, transit.value_or(0));
}

void readFields(Version1Reader& reader, Counter& it)
{
    reader.fields<Text, Text, Maybe<Int32>, List<double>>(it.name, it.unit, it.device, it.value);
    reader.rising(it.time);
}

void readFields(Version1Reader& reader, Track& it)
{
    reader.fields<Text, Text, Maybe<Int32>>(it.process, it.name, it.device);
    reader.fields<List<Int64>, List<StringId>, List<StringId>>(it.slices.duration, it.slices.name,
                                                               it.slices.category.values());
    it.process = inEnglish(it.process);
    it.name = inEnglish(it.name);
    reader.rising(it.slices.start);
    reader.rising(it.slices.args.values());
}

void readFields(Version1Reader& reader, OpTable& it)
{
    reader.fields<List<Int64>, List<StringId>, List<StringId>, List<Unit>>(it.duration, it.name, it.type,
                                                                           it.unit);
    reader.fields<List<StringId>, List<TensorList>, List<TensorList>, List<PipeRatios>>(
        it.stream.values(), it.inputs.values(), it.outputs.values(), it.pipes.values());
    reader.fields<List<StringId>, List<StringId>, List<StringId>>(
        it.frameworkOp.values(), it.frameworkType.values(), it.frameworkShapes.values());
    reader.rising(it.start);
    reader.rising(it.args.values());
    for (OptionalColumn<SliceRef>* refs : {&it.launch, &it.runtimeCall, &it.frameworkCall}) {
        reader.column<UInt32>(refs->values(), &SliceRef::track);
        reader.rising(refs->values(), &SliceRef::row);
    }
}

void readFields(Version1Reader& reader, DeviceMemory& it)
{
    reader.fields<Counter, Counter, Counter, Maybe<Int64>, Maybe<Int64>>(it.allocated, it.reserved, it.process,
                                                                         it.peakBytes, it.capacityBytes);
    reader.rising(it.allocations, &Allocation::from);
    reader.column<StringId>(it.allocations, &Allocation::owner);
    reader.column<Int64>(it.allocations, &Allocation::bytes);
    reader.column<Maybe<Int64>>(it.allocations, &Allocation::until);
}

void readFields(Version1Reader& reader, Device& it)
{
    reader.fields<Int32, Maybe<Int32>, Vendor, Text, OpTable, List<Step>, DeviceMemory>(
        it.id, it.rank, it.vendor, it.name, it.ops, it.steps, it.memory);
}

void readFields(Version1Reader& reader, DeviceAndReport& it)
{
    reader.fields<Device, List<Transfer>>(it.device, it.transfers);
}

void readFields(Version1Reader& reader, CaptureRest& it)
{
    reader.fields<List<Counter>, List<ListedAverage>>(it.capture.counters, it.averages);
    reader.column<UInt32>(it.capture.flows, &Flow::fromTrack);
    reader.column<UInt32>(it.capture.flows, &Flow::toTrack);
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

void readFields(Version1Reader& reader, RunOptions& it)
{
    reader.fields<Maybe<Int64>, Maybe<Int64>, Maybe<Int64>, Maybe<Int64>, Text, Text, Text>(
        it.stepsPerLine, it.batchSize, it.target, it.timeUnit, it.stepPattern, it.dialect,
        it.reading.stepRange);
}

void readFields(Version1Reader& reader, LogMessage& it)
{
    reader.fields<MessageKind, Text, UInt64, UInt64, UInt64, UInt64, Text, Text, Text>(
        it.kind, it.text, it.count, it.firstLine, it.lastLine, it.firstOffset, it.op, it.from, it.to);
}

void readFields(Version1Reader& reader, FirstError& it)
{
    std::string code;
    std::string tilingOp;
    std::uint64_t offset = 0;
    bool claimsSuccess = false;
    reader.fields<Text, Text, Text, UInt64, UInt64, UInt64, bool>(code, it.text, tilingOp, it.line, offset,
                                                                  it.lastErrorLine, claimsSuccess);
    if (!contains(it.text, code))
        it.text = code + ": " + it.text;
}

void readFields(Version1Reader& reader, GraphRuns& it)
{
    reader.fields<UInt64, UInt64, Maybe<Int64>, List<UInt64>, List<UInt64>, std::map<Text, UInt64>>(
        it.runs, it.compiled, it.medianLatency, it.compileLines, it.rebuildLines, it.runsByKernel);
}

void readFields(Version1Reader& reader, RawStep& it)
{
    reader.fields<double, UInt32, UInt32, Int32, Int32, Int64, UInt64, bool, bool>(
        it.value, it.line, it.piece, it.step, it.epoch, it.dataWait, it.index, it.hasUnit, it.notable);
}

void readFields(Version1Reader& reader, RawLoss& it)
{
    reader.fields<double, UInt32, UInt32, UInt64, Maybe<std::uint8_t>, bool>(it.value, it.line, it.piece,
                                                                             it.index, it.dialect, it.notable);
}

void readFields(Version1Reader& reader, LossTally& it)
{
    reader.fields<UInt64, UInt64, Maybe<double>, Maybe<double>>(it.count, it.finite, it.first, it.last);
}

template <class Sample>
void readFields(Version1Reader& reader, Thinned<Sample>& it)
{
    reader.fields<std::deque<Sample>, UInt64, UInt32>(it.kept, it.count, it.level);
}

void readFields(Version1Reader& reader, RawSeries& it)
{
    List<std::pair<double, UInt64>> valueCounts;
    reader.fields<Thinned<RawStep>, List<std::pair<double, UInt64>>, LossTally>(it.steps, valueCounts,
                                                                                it.losses);
    List<Int64> wallTimes;
    reader.fields<UInt64, Maybe<Int64>, List<Int64>, bool, bool>(it.skipped, it.commonIter, wallTimes,
                                                                 it.runningMeans, it.includesValidation);
}

void readFields(Version1Reader& reader, RawSamples& it)
{
    for (const char* dialect : version1Dialects)
        reader.fields<RawSeries>(it.series.emplace_back(dialect, RawSeries()).second);
    reader.fields<Thinned<RawLoss>, LossTally, List<Text>>(it.losses, it.allLosses, it.candidates);
}

void readFields(Version1Reader& reader, TrainingLog& it)
{
    reader.fields<Text, Framework, bool, std::shared_ptr<const RawSamples>, List<LogMessage>>(
        it.path, it.framework, it.onAscend, it.samples, it.messages);
    Maybe<FirstError> first;
    reader.fields<Maybe<FirstError>, GraphRuns, List<UInt64>, List<std::pair<UInt64, double>>>(
        first, it.graphRuns, it.overflowLines, it.lossScales);
    settleEnding(it, first);
}

void readFields(Version1Reader& reader, MonitorSample& it)
{
    reader.fields<Maybe<Int64>, Maybe<double>, Maybe<double>>(it.time, it.utilizationPercent, it.aiCpuPercent);
    reader.fields<Maybe<Int64>, Maybe<Int64>, Maybe<double>>(it.memoryBytes, it.capacityBytes,
                                                             it.memoryPercent);
}

void readFields(Version1Reader& reader, MonitoredDevice& it)
{
    std::string name;
    reader.fields<Text, bool, Text, List<MonitorSample>>(name, it.isAscend, it.health, it.samples);
    it.name = asText(name);
}

void readFields(Version1Reader& reader, Monitor& it)
{
    reader.fields<Text, List<MonitoredDevice>>(it.path, it.devices);
}

void readFields(Version1Reader& reader, FusionSwitches& it)
{
    reader.fields<Text, Text, Text, std::map<Text, bool>>(it.path, it.graphAll, it.ubAll, it.graphPasses);
}

void readFields(Version1Reader& reader, FusionResult& it)
{
    reader.fields<Text, Int64, Int64, std::map<Text, Int64>>(it.path, it.graphs, it.effects, it.graphEffects);
}

void readFields(Version1Reader& reader, HostNode& it)
{
    reader.fields<Text, Text, bool>(it.name, it.type, it.unexpected);
}

void readFields(Version1Reader& reader, Attachments& it)
{
    reader.fields<List<std::shared_ptr<const TrainingLog>>, List<std::shared_ptr<const Monitor>>>(it.logs,
                                                                                                  it.monitors);
    reader.fields<Maybe<FusionSwitches>, Maybe<FusionResult>, Maybe<List<HostNode>>, Text>(
        it.side.switches, it.side.fusion, it.side.hostNodes, it.side.hostNodesPath);
    reader.fields<List<Problem>, List<Message>>(it.problems, it.notes);
}

void readFields(Version1Reader& reader, RunHead& it)
{
    reader.fields<Text, List<Maybe<Int32>>>(it.name, it.ranks);
}

void readFields(Version1Reader& reader, RunExtras& it)
{
    reader.fields<RunOptions, List<Problem>, Attachments>(it.options, it.failures, it.attachments);
}

void readFields(Version1Reader& reader, CaptureHead& it)
{
    reader.fields<CaptureFacts, List<Text>>(it.facts, it.texts);
}

void readFields(Version1Reader& reader, ArgsBlocks& it)
{
    reader.fields<List<ArgsBlock>>(it.blocks);
}

void decodeVersion1Section(std::string_view bytes, std::size_t stringCount, SectionContent content)
{
    Version1Reader reader(bytes, stringCount);
    std::visit([&](auto* value) { readFields(reader, *value); }, content);
}

} // namespace npuscope
