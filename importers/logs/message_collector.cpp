#include "logs/message_collector.h"

#include "base/statistics.h"
#include "base/strings.h"
#include "io/numbers.h"
#include "logs/log_names.h"

#include <cstring>

namespace npuscope {
namespace {

constexpr std::size_t messagesOfOneKind = 500;

template <class T>
void pushBounded(std::vector<T>& list, T value)
{
    if (list.size() < 100'000)
        list.push_back(std::move(value));
}

/// Returns the first code such as CANN's "EZ9999" or else one such as torch_npu's "ERR00100". Neither has four
/// fixed bytes for a cue.
std::string_view errorCodeIn(std::string_view text)
{
    const auto isWordAt = [&](std::size_t at) {
        return at < text.size() &&
               (isDigit(text[at]) || text[at] == '_' || (toLower(text[at]) >= 'a' && toLower(text[at]) <= 'z'));
    };
    std::string_view torchCode;
    for (std::size_t at = text.find('E'); at != std::string_view::npos; at = text.find('E', at + 1)) {
        const std::string_view rest = text.substr(at);
        // After a word, "E20241" is more likely the name of something.
        if (rest.size() < 7 || (at > 0 && isWordAt(at - 1)) ||
            (at > 1 && isDigit(rest[1]) && text[at - 1] == ' ' && isWordAt(at - 2) && !isDigit(text[at - 2])))
            continue;
        if ((isDigit(rest[1]) || (rest[1] >= 'A' && rest[1] <= 'Z')) && allDigits(rest.substr(2, 4)) &&
            (rest[6] == ':' || rest[6] == '[' || rest.substr(6).starts_with("):") ||
             (rest.substr(6).starts_with("  ") && (!isDigit(rest[1]) || rest.substr(2, 4) == "9999"))))
            return rest.substr(0, 6);
        if (rest.size() >= 8 && rest.starts_with("ERR") && allDigits(rest.substr(3, 5)) && !isWordAt(at + 8))
            torchCode = rest.substr(0, 8);
    }
    return torchCode;
}

/// The result points into `buffer`.
std::string_view withoutDigits(std::string_view text, std::string& buffer)
{
    constexpr std::uint64_t eachByte = 0x0101010101010101;
    buffer.resize(std::max(buffer.size(), text.size()));
    char* end = buffer.data();
    for (; text.size() >= 8; text.remove_prefix(8)) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, text.data(), 8);
        std::memcpy(end, &eight, 8);
        // A digit becomes a byte below ten. Eight bytes without one stay as they were copied.
        eight ^= eachByte * '0';
        if (((eight - eachByte * 10) & ~eight & eachByte * 0x80) == 0) {
            end += 8;
            continue;
        }
        for (const char c : text.substr(0, 8)) {
            *end = c;
            end += isDigit(c) ? 0 : 1;
        }
    }
    return {buffer.data(), std::ranges::remove_copy_if(text, end, isDigit).out};
}

} // namespace

void MessageCollector::add(const TextLine& line, const Cues& cues, Advance advance)
{
    static const Pattern plog(R"(\[(?:WARNING|INFO|TRACE)\] \w+\(\d+[^)]*\):\d{4}-)");
    static const Pattern warning(R"(WARN|Warning|\[warn|\bwarning:|: W )");
    static const Pattern scale = logPattern(R"((?i)loss[ _]scale'?(?: to| is| *[:=]) *<N>)");
    const std::string_view text = line.text;
    std::optional<Sighting> sighting = readFault(text, cues);
    const bool isWarning = cues.has(Cue::Warning) && warning.isFoundIn(text);
    if (!sighting)
        sighting = readDiagnostic(text, cues);
    if (!sighting && cues.has(Cue::Adapter))
        sighting = readAdapterLine(line);
    const bool reportsFault = sighting && sighting->kind <= MessageKind::TilingFailure;
    if (m_ending.add(line, cues, advance, reportsFault && !isWarning) && !reportsFault)
        sighting = {MessageKind::Error};
    m_sawAny = m_sawAny || sighting || (cues.has(Cue::Plog, Cue::Warning) && plog.isFoundIn(text));
    if (!sighting && isWarning)
        sighting = {MessageKind::Warning};

    if (sighting) {
        fold(*sighting, line);
        if (sighting->kind == MessageKind::Overflow)
            pushBounded(m_log.overflowLines, line.number);
    }
    if (cues.has(Cue::Norm))
        readGradientNorm(line);
    if (m_log.finalWait || cues.has(Cue::Wait))
        followWaiting(line, cues);
    if (Pattern::Groups found; cues.has(Cue::Scale) && cues.has(Cue::Loss) && scale.find(text, found))
        pushBounded(m_log.lossScales, {line.number, printedNumber(found[1]).value_or(0)});
}

std::optional<MessageCollector::Sighting> MessageCollector::readFault(std::string_view text, const Cues& cues)
{
    static const Pattern tiling(R"(Node ?(?|\[([^\]]+)\]|(\S+?))(?:\(\w*\))? tiling failed)");
    static const Pattern shortage(
        R"((?:NPU|CUDA) out of memory|Device(?:\(id:\d+\))? memory isn't enough|is more than total mem size)");
    // Whoever shares a log may quote an error in a comment below it.
    if (text.starts_with("# "))
        return std::nullopt;
    const std::string_view code = errorCodeIn(text);
    m_log.onAscend = m_log.onAscend || code.size() == 6;
    if (Pattern::Groups found; cues.has(Cue::Failure) && tiling.find(text, found))
        return Sighting{MessageKind::TilingFailure, found[1]};
    if ((!code.empty() && contains(text, "EL0004")) || (cues.has(Cue::Memory) && shortage.isFoundIn(text)))
        return Sighting{MessageKind::OutOfMemory};
    return code.empty() ? std::nullopt : std::optional(Sighting{MessageKind::Error});
}

std::optional<MessageCollector::Sighting> MessageCollector::readDiagnostic(std::string_view text,
                                                                           const Cues& cues)
{
    static const Pattern overflow(
        "Gradient overflow|overflow cond: True|number of (?:skipped|nan) iterations: *[1-9]");
    static const Pattern narrowed(R"(node:\[([^\]]*)\] ?reduce precision from (\w+) to (\w+))");
    static const Pattern narrowedTotal(R"(There are \d+ node/nodes used reduce precision)");
    static const Pattern fallback(
        "The operator '([^']*)' is not currently supported on the NPU backend and will fall back");
    static const Pattern aiCpu(R"(kernel \[([^\]]*)\] can not support dtype.*running on AiCpu)");
    static const Pattern rowSize(
        R"(rowsize is larger than allocated memory max_rowsize:? (\d+),? current rowwize:? (\d+))");
    static const Pattern routine("unknown shape|InferenceContext of node .* is null");
    Pattern::Groups found;
    if (cues.has(Cue::Overflow) && overflow.isFoundIn(text))
        return Sighting{MessageKind::Overflow};
    if (cues.has(Cue::Precision)) {
        if (narrowed.find(text, found))
            return Sighting{MessageKind::PrecisionReduced, found[1], found[2], found[3]};
        if (narrowedTotal.isFoundIn(text))
            return Sighting{MessageKind::PrecisionReduced};
        if (contains(text, "do not support double dtype"))
            return Sighting{MessageKind::PrecisionReduced, {}, "float64", "float32"};
        if (contains(text, "raise precision"))
            return Sighting{MessageKind::Routine};
    }
    if (cues.has(Cue::Fallback) && fallback.find(text, found))
        return Sighting{MessageKind::HostFallback, found[1]};
    if (cues.has(Cue::AiCpu) && aiCpu.find(text, found))
        return Sighting{MessageKind::AiCpuFallback, found[1]};
    if (cues.has(Cue::RowSize) && rowSize.find(text, found))
        return Sighting{MessageKind::RowSize, {}, found[1], found[2]};
    if (cues.has(Cue::Routine) && routine.isFoundIn(text))
        return Sighting{MessageKind::Routine};
    return std::nullopt;
}

std::optional<MessageCollector::Sighting> MessageCollector::readAdapterLine(const TextLine& line)
{
    static const Pattern begin(R"(Begin GeOp::ComputeAsync, kernel_name: ?([^\s,]*))");
    static const Pattern callback(R"(RunGraphAsync callback, status: ?([^\s,]+)(?:.*\[ *(\d+) ?us\])?)");
    // One search tells that a line is none of the rare kinds.
    static const Pattern rare(
        "BuildOutputTensorInfo|The graph need rebuild|The model has been compiled|[WE] tf_adapter/");
    static const Pattern routine(R"( I tf_adapter/|\[GEOP\]|no need to rebuild)");
    const std::string_view text = line.text;
    GraphRuns& runs = m_log.graphRuns;
    Sighting sighting{MessageKind::Routine};
    Pattern::Groups found;
    if (begin.find(text, found)) {
        ++runs.runs;
        if (const std::string kernel = keptText(found[1]);
            runs.runsByKernel.size() < 1000 || runs.runsByKernel.contains(kernel))
            ++runs.runsByKernel[kernel];
        m_runStart = timestampIn(text);
    } else if (callback.find(text, found)) {
        if (found[1] != "0")
            sighting.kind = MessageKind::Error;
        else if (const std::optional<Nanos> latency = parseMicros(found[2]))
            pushBounded(m_printedLatencies, *latency);
    } else if (!rare.isFoundIn(text)) {
        if (!routine.isFoundIn(text))
            return std::nullopt;
    } else if (contains(text, "BuildOutputTensorInfo, num_outputs")) {
        if (const std::optional<Nanos> time = timestampIn(text); m_runStart && time >= m_runStart)
            pushBounded(m_measuredLatencies, *time - *m_runStart);
        m_runStart.reset();
    } else if (contains(text, "The graph need rebuild")) {
        pushBounded(runs.rebuildLines, line.number);
        sighting.kind = MessageKind::GraphRebuild;
    } else if (contains(text, "The model has been compiled on the Ascend AI processor")) {
        ++runs.compiled;
        pushBounded(runs.compileLines, line.number);
    } else if (contains(text, " W tf_adapter/") || contains(text, " E tf_adapter/")) {
        sighting.kind = MessageKind::Warning;
    } else if (!routine.isFoundIn(text)) {
        return std::nullopt;
    }
    m_log.onAscend = true;
    return sighting;
}

void MessageCollector::readGradientNorm(const TextLine& line)
{
    static const Pattern norm(
        R"((?i)(?<![a-z])(?<!max.)(?<!clip.)(grad(?:ient)?[ _]?norm|gnorm|global[ _]norm)['"]? *[:=]? *['"\[]*(?:tensor\()?-?(\d|nan\b|inf))");
    Pattern::Groups found;
    if (!norm.find(line.text, found))
        return;
    GradientNorms& norms = m_log.gradientNorms;
    if (norms.count++ == 0)
        norms.name = found[1];
    if (isDigit(found[2].front())) {
        norms.brokenAtEnd = 0;
        return;
    }
    m_sawAny = true;
    if (norms.broken++ == 0)
        norms.firstBrokenLine = line.number;
    if (norms.brokenAtEnd++ == 0)
        norms.endStartsOnLine = line.number;
}

void MessageCollector::followWaiting(const TextLine& line, const Cues& cues)
{
    static const Pattern waiting(
        R"((?i)No available shared memory broadcast block|\bwaiting (?:for|in|on) (?!.*(?:request|connection|client|job|task|input|checkpoint)))");
    constexpr int mostBetween = 3;
    std::optional<LogMessage>& wait = m_log.finalWait;
    if (!cues.has(Cue::Wait) || !waiting.isFoundIn(line.text)) {
        if (++m_sinceWait > mostBetween)
            wait.reset();
        return;
    }
    m_sinceWait = 0;
    const std::string text = keptText(line.text);
    if (std::string other; !wait || withoutDigits(wait->text, other) != withoutDigits(text, m_withoutDigits))
        wait = {.text = text, .firstLine = line.number, .firstOffset = line.offset};
    ++wait->count;
    wait->lastLine = line.number;
}

void MessageCollector::fold(const Sighting& sighting, const TextLine& line)
{
    const auto kind = static_cast<std::size_t>(sighting.kind);
    const std::string_view text = trimmed(line.text);
    std::uint64_t hash = std::hash<std::string_view>()(withoutDigits(text, m_withoutDigits)) + kind;
    // Conv2D and Conv3D differ only in a digit, and so do int64 and int32.
    if (sighting.kind == MessageKind::PrecisionReduced || sighting.kind == MessageKind::HostFallback ||
        sighting.kind == MessageKind::AiCpuFallback) {
        for (const std::string_view part : {sighting.op, sighting.from, sighting.to})
            hash = hash * 31 + std::hash<std::string_view>()(part);
    }
    auto entry = m_folded.find(hash);
    if (entry == m_folded.end()) {
        if (m_distinct[kind] == messagesOfOneKind) {
            ++m_unlisted;
            return;
        }
        ++m_distinct[kind];
        entry = m_folded.emplace(hash, m_log.messages.size()).first;
        m_log.messages.push_back({.kind = sighting.kind,
                                  .text = keptText(line.text),
                                  .firstLine = line.number,
                                  .firstOffset = line.offset,
                                  .op = keptText(sighting.op),
                                  .from = keptText(sighting.from),
                                  .to = keptText(sighting.to)});
    }
    LogMessage& message = m_log.messages[entry->second];
    ++message.count;
    message.lastLine = line.number;
}

TrainingLog MessageCollector::finish() &&
{
    std::move(m_ending).finish(m_log);
    if (constexpr std::uint64_t leastWaits = 3; m_log.finalWait && m_log.finalWait->count < leastWaits)
        m_log.finalWait.reset();
    std::vector<Nanos>& latencies = m_printedLatencies.empty() ? m_measuredLatencies : m_printedLatencies;
    if (!latencies.empty())
        m_log.graphRuns.medianLatency = medianOf(latencies);
    return std::move(m_log);
}

} // namespace npuscope
