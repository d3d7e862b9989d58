#include "ascend/job/job_marks.h"

#include "ascend/common/vocabulary.h"
#include "base/strings.h"
#include "io/numbers.h"
#include "io/text_source.h"

#include <cassert>

namespace npuscope {
namespace {

enum class MarkKind : std::uint8_t {
    Ignored,
    ModelStart,
    Forward,
    Backward,
    StepEnd,
    CollectiveStart,
    CollectiveEnd
};

struct Mark {
    std::uint64_t tag = 0;
    std::uint64_t tick = 0;
    std::uint64_t model = 0;
    std::uint16_t stream = 0;
    MarkKind kind = MarkKind::Ignored;
};

bool hasTag(std::span<const Mark> marks, std::uint64_t tag)
{
    return std::ranges::find(marks, tag, &Mark::tag) != marks.end();
}

std::vector<Mark> readTrainingTrace(StreamReader reader)
{
    std::vector<Mark> marks;
    reader.forEachRecord(
        20, [&](Record record) { marks.push_back({record.u64(0), record.u64(12), 0, record.u16(10)}); });
    const std::uint64_t endTag = hasTag(marks, 65'535) ? 65'535 : 255;
    for (Mark& mark : marks) {
        if (mark.tag == endTag)
            mark.kind = MarkKind::StepEnd;
        else if (mark.tag == 1)
            mark.kind = MarkKind::Forward;
        else if (mark.tag == 2)
            mark.kind = MarkKind::Backward;
        else if (mark.tag != 0 && mark.tag < endTag)
            mark.kind = mark.tag % 2 == 1 ? MarkKind::CollectiveStart : MarkKind::CollectiveEnd;
    }
    return marks;
}

std::vector<Mark> readTsTrack(StreamReader reader)
{
    constexpr std::uint8_t stepRecord = 10;
    std::vector<Mark> marks;
    reader.forEachRecord(40, [&](Record record) {
        if (record.u8(1) == stepRecord)
            marks.push_back({record.u16(36), record.u64(8), record.u64(24), record.u16(32)});
    });
    const std::uint64_t endTag = hasTag(marks, 4) ? 4 : 1;
    for (Mark& mark : marks) {
        if (mark.tag == endTag)
            mark.kind = MarkKind::StepEnd;
        else if (mark.tag == 0 && endTag == 1)
            mark.kind = MarkKind::ModelStart;
        else if (mark.tag == 2)
            mark.kind = MarkKind::Forward;
        else if (mark.tag == 3)
            mark.kind = MarkKind::Backward;
        else if (mark.tag >= 10'000 && mark.tag < 20'000)
            mark.kind = mark.tag % 2 == 0 ? MarkKind::CollectiveStart : MarkKind::CollectiveEnd;
    }
    return marks;
}

/// On a tie, the model with the lowest id wins.
std::uint64_t modelWithMostSteps(std::span<const Mark> marks)
{
    assert(!marks.empty());
    std::map<std::uint64_t, std::size_t> counts;
    for (const Mark& mark : marks)
        counts[mark.model] += mark.kind == MarkKind::StepEnd;
    return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

/// A step runs from the end of the one before. The first step runs from its first start mark.
std::vector<Step> stepsOfMarks(std::span<const Mark> marks, TickClock clock,
                               const std::function<void(ProblemKind)>& report)
{
    const std::uint64_t model = modelWithMostSteps(marks);
    std::vector<Step> steps;
    std::int64_t number = 0;
    std::optional<std::uint64_t> start;
    std::optional<std::uint64_t> forward;
    std::optional<std::uint64_t> backward;
    const auto sinceStart = [&](std::optional<std::uint64_t> tick) -> std::optional<Nanos> {
        if (!tick)
            return std::nullopt;
        const std::optional<TimeRange> range = clock.range(*start, *tick);
        return range ? std::optional(range->length()) : std::nullopt;
    };
    for (const Mark& mark : marks) {
        if (mark.model != model)
            continue;
        if (!start && (mark.kind == MarkKind::ModelStart || mark.kind == MarkKind::Forward))
            start = mark.tick;
        if (mark.kind == MarkKind::Forward && !forward)
            forward = mark.tick;
        if (mark.kind == MarkKind::Backward)
            backward = mark.tick;
        if (mark.kind != MarkKind::StepEnd)
            continue;
        ++number;
        if (!start)
            report(ProblemKind::UnpairedRecord);
        else if (const auto range = clock.range(*start, mark.tick))
            steps.push_back(
                {number, range->start, range->length(), false, sinceStart(forward), sinceStart(backward)});
        else
            report(ProblemKind::BadTimestamp);
        start = mark.tick;
        forward = backward = std::nullopt;
    }
    return steps;
}

std::map<std::uint64_t, StringId> readMarkNames(const JobFolder& job, CaptureBuilder& builder)
{
    std::map<std::uint64_t, StringId> names;
    for (const JobStream* stream : job.ofKind(StreamKind::MarkNames)) {
        StreamReader(*stream, builder).forEachLine([&](std::string_view line, bool) {
            const std::size_t space = line.find(' ');
            if (const auto tag = parseUnsigned(line.substr(0, space)); tag && space != std::string_view::npos)
                names.try_emplace(*tag, builder.strings().intern(decodeText(trimmed(line.substr(space)))));
        });
    }
    return names;
}

} // namespace

JobMarks readJobMarks(const JobFolder& job, TickClock clock, CaptureBuilder& builder)
{
    std::vector<Mark> marks;
    std::string file;
    for (const StreamKind kind : {StreamKind::TrainingTrace, StreamKind::TsTrack}) {
        for (const JobStream* stream : job.ofKind(kind)) {
            if (!marks.empty())
                break;
            const auto read = kind == StreamKind::TsTrack ? readTsTrack : readTrainingTrace;
            marks = read(StreamReader(*stream, builder));
            file = stream->file();
        }
    }
    if (marks.empty())
        return {};
    const auto report = [&](ProblemKind kind) { builder.report({kind, file}); };
    // A stream may hold a job's id among its marks, but one with no tag of 16 bits is something else.
    if (std::ranges::all_of(marks, [](const Mark& mark) { return mark.tag > 65'535; }))
        report(ProblemKind::BadRecord);
    JobMarks result{stepsOfMarks(marks, clock, report)};

    StringPool& strings = builder.strings();
    const std::map<std::uint64_t, StringId> names = readMarkNames(job, builder);
    std::map<std::pair<std::uint16_t, std::uint64_t>, std::uint64_t> open;
    for (const Mark& mark : marks) {
        if (mark.kind == MarkKind::CollectiveStart &&
            !open.insert_or_assign({mark.stream, mark.tag}, mark.tick).second)
            report(ProblemKind::UnpairedRecord);
        if (mark.kind != MarkKind::CollectiveEnd)
            continue;
        const auto start = open.extract({mark.stream, mark.tag - 1});
        const std::optional<TimeRange> range = start ? clock.range(start.mapped(), mark.tick) : std::nullopt;
        if (!range) {
            report(ProblemKind::UnpairedRecord);
            continue;
        }
        const auto named = names.find(mark.tag - 1);
        const StringId name = named == names.end() ? strings.intern("Collective") : named->second;
        result.collectives.push_back({.start = range->start,
                                      .duration = range->length(),
                                      .name = name,
                                      .type = strings.intern(typeFromName(strings[name])),
                                      .unit = Unit::Communication,
                                      .stream = builder.streamName(mark.stream)});
    }
    return result;
}

} // namespace npuscope
