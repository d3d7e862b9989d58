#include "logs/text_reader.h"

#include "base/parallel.h"
#include "base/pipeline.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "logs/cues.h"
#include "logs/line_reader.h"
#include "logs/log_names.h"
#include "logs/message_collector.h"
#include "logs/monitor_collector.h"
#include "logs/pattern_error.h"
#include "logs/record_files.h"
#include "logs/sample_collector.h"
#include "logs/text_looks.h"

#include <span>
#include <vector>

namespace npuscope {
namespace {

struct CuedLine {
    TextLine line;
    Cues cues;
    /// These are cleared for a line that is empty or a monitor's. An echo only has numbers, for its time stamp.
    bool isMessage = true;
    bool hasNumbers = true;
    Advance advance = Advance::None;
};

/// Some hundred lines that stay valid while other threads read on.
class LineBlock {
public:
    /// Replaces the lines with the next ones of `reader`. Returns false if there are none.
    bool fill(LineReader& reader);
    /// Returns the lines with their cues. Call it once after each `fill`.
    std::span<CuedLine> findCues();

private:
    std::string m_text;
    std::vector<TextLine> m_lines;
    std::vector<CuedLine> m_cued;
};

bool LineBlock::fill(LineReader& reader)
{
    constexpr std::size_t blockBytes = std::size_t{256} << 10;
    constexpr std::size_t blockLines = 4096;
    m_text.clear();
    m_lines.clear();
    // The text must not move under the lines that point into it.
    m_text.reserve(blockBytes + LineReader::longestLine);
    for (TextLine line; m_text.size() < blockBytes && m_lines.size() < blockLines && reader.next(line);) {
        const std::size_t start = m_text.size();
        m_text.append(line.text.substr(0, LineReader::longestLine));
        m_lines.push_back({std::string_view(m_text).substr(start), line.number, line.offset});
    }
    return !m_lines.empty();
}

std::span<CuedLine> LineBlock::findCues()
{
    m_cued.clear();
    for (const TextLine& line : m_lines)
        m_cued.push_back({line, Cues(line.text)});
    return m_cued;
}

/// Tells the framework by how many lines name it or are in its dialect.
class FrameworkVotes {
public:
    void add(std::string_view text, const Cues& cues)
    {
        static const Pattern tensorFlow("tensorflow|tf_adapter");
        static const Pattern ascend(R"(Ascend(?!ing)|ascend[-_/]|\bNPU\b|npu_bridge|_npu\b|\b(?:hccl|HCCL))");
        if (cues.has(Cue::TensorFlow, Cue::Adapter) && tensorFlow.isFoundIn(text))
            vote(Framework::TensorFlow, 1);
        if (cues.has(Cue::PyTorch) && containsNoCase(text, "torch"))
            vote(Framework::PyTorch, 1);
        if (cues.has(Cue::MindSpore) && (containsNoCase(text, "mindspore") || contains(text, "mindformers")))
            vote(Framework::MindSpore, 1);
        if (cues.has(Cue::Paddle) && (containsNoCase(text, "paddle") || contains(text, "ppcls")))
            vote(Framework::Paddle, 1);
        static const Pattern serving(R"((?i)vllm|APIServer|EngineCore|sglang|mindie|KV cache usage)");
        m_isServing = m_isServing || (cues.has(Cue::Serving) && serving.isFoundIn(text));
        m_onAscend = m_onAscend || (cues.has(Cue::Ascend) && ascend.isFoundIn(text));
    }

    void decide(TrainingLog& log) &&
    {
        for (const auto& [dialect, framework] : {std::pair("mindformers", Framework::MindSpore),
                                                 {"mindspore", Framework::MindSpore},
                                                 {"mindyolo", Framework::MindSpore},
                                                 {"megatron", Framework::PyTorch},
                                                 {"mmengine", Framework::PyTorch},
                                                 {"imagenet", Framework::PyTorch},
                                                 {"paddle", Framework::Paddle},
                                                 {"estimator", Framework::TensorFlow},
                                                 {"keras", Framework::TensorFlow}})
            vote(framework, log.samples->series.at(placeOfDialect(dialect)).second.steps.count);
        log.framework = static_cast<Framework>(std::ranges::max_element(m_votes) - m_votes.begin());
        log.onAscend = log.onAscend || m_onAscend;
        log.isServing = m_isServing;
    }

private:
    void vote(Framework framework, std::uint64_t count)
    {
        m_votes[static_cast<std::size_t>(framework)] += count;
    }

    std::array<std::uint64_t, static_cast<std::size_t>(Framework::Paddle) + 1> m_votes{};
    bool m_onAscend = false;
    bool m_isServing = false;
};

struct TextCollectors {
    SampleCollector samples;
    MessageCollector messages;
    MonitorCollector monitor;
    FrameworkVotes framework;
    SeriesCollector series;
    /// TensorFlow prints its messages twice. This is the end of the line that would repeat the last one.
    std::string echo;

    bool sawLog() const { return samples.sawAny() || messages.sawAny(); }

    /// Gives the line to all collectors but `messages` and `series`, which may take it on another thread.
    void addSamplesAndReadings(CuedLine& each)
    {
        const Cues& cues = each.cues;
        const std::string_view text = trimmed(each.line.text);
        const bool isEcho = !echo.empty() && text.ends_with(echo);
        each.hasNumbers = !text.empty() && (isEcho || !monitor.add(each.line, cues));
        each.isMessage = each.hasNumbers && !isEcho;
        if (isEcho)
            echo.clear();
        if (!each.isMessage)
            return;
        constexpr std::string_view mark = ":tensorflow:";
        if (cues.has(Cue::TensorFlow) && contains(text, mark))
            echo.assign("] ").append(text.substr(text.find(mark) + mark.size()));
        each.advance = samples.add(each.line, cues);
        framework.add(text, cues);
    }
};

/// Blocks of lines pass two stages, each in the order of the file. Returns the number of the last line.
std::uint64_t collectAll(LineReader& reader, TextCollectors& collectors)
{
    constexpr std::uint64_t candidateBytes = 16 << 20;
    std::uint64_t lastLine = 0;
    std::atomic<bool> givenUp = false;
    const auto collectSamples = [&](std::span<CuedLine> lines) {
        for (CuedLine& each : lines)
            collectors.addSamplesAndReadings(each);
        lastLine = lines.back().line.number;
        givenUp = !collectors.samples.patternFault().empty() && lines.back().line.offset >= candidateBytes;
    };
    const auto collectMessages = [&](std::span<const CuedLine> lines) {
        for (const CuedLine& each : lines) {
            if (each.isMessage)
                collectors.messages.add(each.line, each.cues, each.advance);
            if (each.hasNumbers)
                collectors.series.add(each.line, each.cues);
        }
    };
    const unsigned threads = std::min(defaultThreadCount(), 4U);
    std::vector<LineBlock> blocks(threads + 2);
    std::vector<std::span<CuedLine>> lines(blocks.size());
    runPipeline({.threads = threads,
                 .slots = blocks.size(),
                 .take = [&](std::size_t slot) { return !givenUp && blocks[slot].fill(reader); },
                 .prepare = [&](std::size_t slot, unsigned) { lines[slot] = blocks[slot].findCues(); },
                 .stages = {[&](std::size_t slot, unsigned) { collectSamples(lines[slot]); },
                            [&](std::size_t slot, unsigned) { collectMessages(lines[slot]); }}});
    return lastLine;
}

} // namespace

void refusePattern(const Message& reason, const std::vector<std::string>& candidates)
{
    std::vector<Message> lines;
    if (!candidates.empty())
        lines.emplace_back("pattern.candidates");
    for (const std::string& candidate : candidates)
        lines.push_back(asText("  " + elided(candidate, 240)));
    throw PatternError(reason, std::move(lines));
}

TextKind sniffText(const Path& path, std::uint64_t bytes, Progress& progress)
{
    constexpr std::uint64_t beyondMonitor = 1 << 20;
    TextCollectors collectors{SampleCollector("")};
    OutputSigns signs;
    const SourcePtr source = openLog(path, nullptr);
    LineReader reader(*source);
    for (TextLine line; reader.next(line) && line.offset < bytes;) {
        progress.stopIfCancelled();
        CuedLine cued{line, Cues(line.text)};
        collectors.addSamplesAndReadings(cued);
        if (cued.isMessage) {
            collectors.messages.add(line, cued.cues);
            signs.add(line, cued.cues);
        }
        if (collectors.sawLog())
            return TextKind::Log;
        if (collectors.monitor.sawAny() && line.offset > beyondMonitor)
            break;
    }
    if (collectors.monitor.sawAny())
        return TextKind::Monitor;
    return std::move(signs).isOutput() ? TextKind::Output : TextKind::Other;
}

std::optional<FileState> stateOfFile(const Path& path)
{
    std::error_code noTime;
    std::error_code noSize;
    const FileState state{std::filesystem::last_write_time(path, noTime).time_since_epoch().count(),
                          std::filesystem::file_size(path, noSize)};
    return noTime || noSize ? std::nullopt : std::optional(state);
}

Attachments readText(const Path& path, const std::string& stepPattern, Progress& progress)
{
    TextCollectors collectors{SampleCollector(stepPattern)};
    const std::optional<FileState> state = stateOfFile(path);
    const SourcePtr source = openLog(path, &progress);
    LineReader reader(*source);
    const std::uint64_t lastLine = collectAll(reader, collectors);

    const std::string file = path.string();
    const Message fault = collectors.samples.patternFault();
    const bool isLog = collectors.sawLog() || !collectors.monitor.sawAny();
    std::shared_ptr<RawSamples> samples = std::move(collectors.samples).finish();
    samples->printed = std::move(collectors.series).finish();
    if (isLog && !fault.empty())
        refusePattern(fault, samples->candidates);

    Attachments read;
    if (const std::optional<Problem> zeroed = source->zeroedBlocks())
        read.problems.push_back(*zeroed);
    if (source->brokeOff())
        read.problems.push_back(
            {.kind = ProblemKind::Truncated, .file = file, .position = Position::line(lastLine)});
    if (isLog) {
        if (const auto unlisted = static_cast<std::int64_t>(collectors.messages.unlisted()); unlisted > 0)
            read.notes.emplace_back("note.unlisted-messages", file, asCount(unlisted));
        TrainingLog log = std::move(collectors.messages).finish();
        log.path = file;
        log.fileState = state;
        log.samples = std::move(samples);
        std::move(collectors.framework).decide(log);
        read.logs.push_back(std::make_shared<const TrainingLog>(std::move(log)));
    }
    if (collectors.monitor.sawAny()) {
        const GpuCsvCollector& csv = collectors.monitor.csv();
        if (csv.assumedColumns())
            read.notes.emplace_back("note.columns-assumed", file);
        if (csv.lostTimes())
            read.notes.emplace_back("note.monitor-times-lost", file);
        // In a log, any line may look like a row.
        if (!isLog) {
            for (const Problem& problem : csv.problems())
                read.problems.push_back({problem.kind, file, problem.position, problem.count});
        }
        read.monitors.push_back(
            std::make_shared<const Monitor>(Monitor{file, std::move(collectors.monitor).finish()}));
    }
    return read;
}

} // namespace npuscope
