#pragma once

#include "base/nanos.h"
#include "store/device.h"
#include "store/marks.h"
#include "store/memory_snapshot.h"
#include "store/problem.h"

#include <map>
#include <memory>
#include <optional>

namespace npuscope {

/// The options that are applied while a capture is read, so that a change means reading it again.
struct ReadChoice {
    /// The name of host ranges that are the steps.
    std::string stepRange;
    /// The key of the `StepKind` that the figures are about.
    std::string stepKind;
    /// The chip's limits as the user gives them: FLOP a second on 16-bit types, and bytes a second.
    std::optional<std::int64_t> peakFlops;
    std::optional<std::int64_t> peakBytes;

    /// Only the tables are read, to show them while a large trace beside them is not. Never saved, and never
    /// the user's to choose.
    bool isPreview = false;
    /// Only a digest is fetched from a server. It holds for one reading, and no run has it.
    bool isDigest = false;

    auto operator<=>(const ReadChoice&) const = default;
};

inline constexpr std::string_view numberPrefix = "number:";

/// What the user knows and a log does not say.
struct RunOptions {
    std::optional<std::int64_t> stepsPerLine;
    std::optional<std::int64_t> batchSize;
    std::optional<Nanos> target;
    /// Nanoseconds in the unit of a time that is printed without one.
    std::optional<Nanos> timeUnit;
    /// A regular expression that replaces the dialects. It is applied while reading, so a change means reading
    /// the log again.
    std::string stepPattern;
    /// Overrides the choice of dialect. It is one of `LogFigures::dialects`, or `numberPrefix` and the title of
    /// a series.
    std::string dialect;
    ReadChoice reading;
    /// Which of a log's launches gives the step time, counting from 1.
    std::optional<std::int64_t> launch;

    RunOptions overriddenBy(RunOptions given) const
    {
        const auto keepUnlessGiven = []<class T>(T& value, const T& own) {
            if (value == T{})
                value = own;
        };
        keepUnlessGiven(given.stepsPerLine, stepsPerLine);
        keepUnlessGiven(given.batchSize, batchSize);
        keepUnlessGiven(given.target, target);
        keepUnlessGiven(given.timeUnit, timeUnit);
        keepUnlessGiven(given.stepPattern, stepPattern);
        keepUnlessGiven(given.dialect, dialect);
        keepUnlessGiven(given.launch, launch);
        keepUnlessGiven(given.reading.stepRange, reading.stepRange);
        keepUnlessGiven(given.reading.stepKind, reading.stepKind);
        keepUnlessGiven(given.reading.peakFlops, reading.peakFlops);
        keepUnlessGiven(given.reading.peakBytes, reading.peakBytes);
        return given;
    }
    bool operator==(const RunOptions&) const = default;
};

enum class MessageKind : std::uint8_t {
    /// A CANN code, an `[ERROR]` line, a traceback or a failed graph run.
    Error,
    OutOfMemory,
    TilingFailure,
    Overflow,
    PrecisionReduced,
    HostFallback,
    AiCpuFallback,
    RowSize,
    GraphRebuild,
    /// Any other warning.
    Warning,
    /// Looks alarming but is not: TF-Adapter's information lines and routine warnings.
    Routine,
};

/// Lines that are the same once digits are removed.
struct LogMessage {
    MessageKind kind = MessageKind::Warning;
    /// The first of the lines, as valid UTF-8 of bounded length.
    std::string text;
    std::uint64_t count = 0;
    /// Lines are numbered from 1.
    std::uint64_t firstLine = 0;
    std::uint64_t lastLine = 0;
    /// Where the first line starts in the text that `openText` gives.
    std::uint64_t firstOffset = 0;
    /// The op that it names, if any.
    std::string op;
    /// For a narrowed type: from and to. For `RowSize`: the limit and the row's size in bytes.
    std::string from;
    std::string to;
};

/// A line of an error's report, without the prefixes of launchers and loggers.
struct ErrorLine {
    std::string text;
    std::uint64_t line = 0;
    /// The date that the line prints, or else the one that the error's earlier lines print.
    std::optional<Nanos> time;
    std::optional<int> rank;
    /// Whether it could not have ended the run: an exception that was handled or is of a side thread, or a
    /// detail.
    bool isAside = false;
    /// Whether it is an exception that nothing shows to have ended its process.
    bool mayBeCaught = false;
};

/// What ended the last launch of a log, if that did not finish or just stop. `explainCrash` tells the cause.
struct LogFailure {
    /// The distinct error lines that the launch did not survive. There is at least one.
    std::vector<ErrorLine> lines;
    /// The line that says that training finished, before or after the errors; zero if none does.
    std::uint64_t finishLine = 0;
};

/// The ending is `Unknown` only in a run that was saved without it.
enum class Ending : std::uint8_t { Unfinished, Finished, Crashed, Killed, Interrupted, Unknown };

/// One start of a job, of those that wrote to a log.
struct JobLaunch {
    std::uint64_t firstLine = 1;
    Ending ending = Ending::Unfinished;
};

/// The printed norms of the gradient.
struct GradientNorms {
    /// The norm's name as the log spells it.
    std::string name;
    std::uint64_t count = 0;
    /// How many norms are not finite, and the line of the first such norm.
    std::uint64_t broken = 0;
    std::uint64_t firstBrokenLine = 0;
    /// How many of the broken norms no finite norm follows, and the line of the first such norm.
    std::uint64_t brokenAtEnd = 0;
    std::uint64_t endStartsOnLine = 0;
};

/// When a file was last written, and how long it was. Not saved.
struct FileState {
    std::int64_t written = 0;
    std::uint64_t bytes = 0;

    bool operator==(const FileState&) const = default;
};

/// What TF-Adapter's lines say.
struct GraphRuns {
    std::uint64_t runs = 0;
    std::uint64_t compiled = 0;
    /// The median over the runs whose results were seen to come back.
    std::optional<Nanos> medianLatency;
    std::vector<std::uint64_t> compileLines;
    std::vector<std::uint64_t> rebuildLines;
    std::map<std::string, std::uint64_t> runsByKernel;
};

/// The step and loss samples as printed, before any option is applied. See `logs/log_figures.h`.
struct RawSamples;

struct TrainingLog {
    std::string path;
    Framework framework = Framework::Unknown;
    /// Whether any line shows that it ran on Ascend.
    bool onAscend = false;
    std::shared_ptr<const RawSamples> samples;
    /// The messages are in order of their first lines.
    std::vector<LogMessage> messages;
    /// The launches in their order. There is at least one.
    std::vector<JobLaunch> launches;
    std::optional<LogFailure> failure;
    /// The first error that the job went on after, with the count of all such errors.
    std::optional<LogMessage> survived;
    GraphRuns graphRuns;
    /// The lines of the first and of every later overflow, up to a bound, and each printed loss scale with its
    /// line.
    std::vector<std::uint64_t> overflowLines;
    std::vector<std::pair<std::uint64_t, double>> lossScales;
    GradientNorms gradientNorms;
    /// A message of waiting that repeats until the log ends.
    std::optional<LogMessage> finalWait;
    /// Whether a serving engine wrote to it.
    bool isServing = false;
    /// The state of the file before it was read. A log out of a saved run has none.
    std::optional<FileState> fileState;
};

/// One reading of one device.
struct MonitorSample {
    /// The time since the first sample; unknown if the output has no times.
    std::optional<Nanos> time;
    std::optional<double> utilizationPercent;
    std::optional<double> aiCpuPercent;
    std::optional<std::int64_t> memoryBytes;
    std::optional<std::int64_t> capacityBytes;
    std::optional<double> memoryPercent;
};

struct MonitoredDevice {
    /// "NPU 0", "NPU 0 chip 1", "GPU 3"
    Message name;
    bool isAscend = false;
    /// A health other than OK, if one was seen.
    std::string health;
    std::vector<MonitorSample> samples;
};

/// Saved output of npu-smi or nvidia-smi.
struct Monitor {
    std::string path;
    std::vector<MonitoredDevice> devices;
};

struct FusionSwitches {
    std::string path;
    /// "on" or "off"; empty if not set.
    std::string graphAll;
    std::string ubAll;
    /// Whether each graph pass that the file names is on.
    std::map<std::string, bool> graphPasses;

    bool operator==(const FusionSwitches&) const = default;
    /// A named pass overrides `ALL`; the default is on.
    bool allows(const std::string& pass) const
    {
        const auto named = graphPasses.find(pass);
        return named != graphPasses.end() ? named->second : graphAll != "off";
    }
};

/// The graph passes that the file names as on, sorted.
inline std::vector<std::string> passesSwitchedOn(const FusionSwitches& switches)
{
    std::vector<std::string> passes;
    for (const auto& [pass, isOn] : switches.graphPasses) {
        if (isOn)
            passes.push_back(pass);
    }
    return passes;
}

struct FusionResult {
    std::string path;
    std::int64_t graphs = 0;
    /// How often passes took effect, over both kinds of pass.
    std::int64_t effects = 0;
    /// How often each graph pass that is listed took effect.
    std::map<std::string, std::int64_t> graphEffects;

    bool operator==(const FusionResult&) const = default;
};

/// A node that TF-Adapter did not place on the device.
struct HostNode {
    std::string name;
    std::string type;
    /// Whether it is something other than a summary, dataset or checkpoint node.
    bool unexpected = false;

    bool operator==(const HostNode&) const = default;
};

struct SideFiles {
    std::optional<FusionSwitches> switches;
    std::optional<FusionResult> fusion;
    std::optional<std::vector<HostNode>> hostNodes;
    std::string hostNodesPath;

    bool empty() const { return !switches && !fusion && !hostNodes; }
    bool operator==(const SideFiles&) const = default;
};

/// What a run has besides its profile.
struct Attachments {
    std::vector<std::shared_ptr<const TrainingLog>> logs;
    std::vector<std::shared_ptr<const Monitor>> monitors;
    SideFiles side;
    std::vector<Problem> problems;
    /// The first argument of each note is the file that it is about.
    std::vector<Message> notes;
    std::vector<std::shared_ptr<const MemorySnapshot>> snapshots{};

    bool empty() const { return logs.empty() && monitors.empty() && side.empty() && snapshots.empty(); }
};

/// What a saved run holds besides its captures.
struct RunExtras {
    RunOptions options;
    /// Captures that could not be read.
    std::vector<Problem> failures;
    Attachments attachments;
    /// The zoom and marks that the run was saved with. The window keeps later changes apart from the run.
    std::optional<KeptTimeline> timeline{};
};

} // namespace npuscope
