#include "trace/trace_importer.h"

#include "base/strings.h"
#include "io/text_source.h"
#include "trace/trace_tracks.h"

#include <ranges>

namespace npuscope {
namespace {

constexpr std::string_view unknownFormat = "chrome-trace";

void importTrace(RawTrace trace, TraceDialects dialects, CaptureBuilder& builder)
{
    builder.capture().synthetic = headerValue(trace.header, "synthetic") == "true";
    for (const TraceDialect* dialect : dialects) {
        if (dialect->matches(trace, builder.strings())) {
            builder.capture().format = dialect->format;
            builder.capture().framework = dialect->framework;
            dialect->import(std::move(trace), builder);
            return;
        }
    }
    builder.capture().format = unknownFormat;
    builder.note(Message("note.unknown-producer"));
    TraceTracks(std::move(trace), builder).finish();
}

/// The last dialects are the most common, and are asked first.
std::optional<int> rankOfTrace(const TraceFile& file, TraceDialects dialects)
{
    for (const TraceDialect* dialect : std::views::reverse(dialects)) {
        if (!dialect->findRank)
            continue;
        if (const std::optional<int> rank = dialect->findRank(file))
            return rank;
    }
    return std::nullopt;
}

void claimTraces(TraceDialects dialects, std::vector<LooseFile>& files, bool openedDirectly,
                 std::vector<CaptureSource>& sources)
{
    const std::vector<LooseFile> traces = takeFiles(files, [&](LooseFile& file) {
        const bool isObject = trimmed(file.head).starts_with('{');
        // Metadata before the events can be long.
        if (isObject && !looksLikeTrace(file.head) && file.head.size() >= LooseFile::headBytes)
            file.head = textHead(file.path, std::size_t{4} << 20);
        return looksLikeTrace(file.head) ||
               (openedDirectly && (isObject || trimmed(file.head).starts_with("[{")));
    });
    for (std::size_t index = 0; index < traces.size(); ++index) {
        const Path& path = traces[index].path;
        const std::optional<int> rank = rankOfTrace({path, traces[index].head, index, traces.size()}, dialects);
        sources.push_back(
            {.path = path,
             .family = "trace",
             .rank = rank,
             .files = {path},
             .read = [=](const ReadContext& context) { return readTraceFile(path, dialects, context, rank); },
             .loneTrace = path});
    }
}

} // namespace

Importer importerOfTraces(TraceDialects dialects)
{
    return {.claimFiles = std::bind_front(claimTraces, dialects)};
}

bool looksLikeTrace(std::string_view head)
{
    head = trimmed(head);
    if (head.starts_with('{'))
        return contains(head, "\"traceEvents\"");
    return head.starts_with('[') && trimmed(head.substr(1)).starts_with('{') && contains(head, "\"ph\"");
}

DraftPtr readTraceFile(const Path& path, TraceDialects dialects, const ReadContext& context,
                       std::optional<int> rank, TraceTuning tuning)
{
    CaptureBuilder builder({}, path.string(), &context.progress);
    builder.capture().rank = rank;
    TraceReader reader(builder, context, dialects, tuning);
    reader.read(path);
    const bool lacksOnlyBracket = reader.lacksOnlyBracket();
    importTrace(std::move(reader).finish(), dialects, builder);
    // The format lets a program leave its array open. The profilers that we know always close it.
    if (lacksOnlyBracket && builder.capture().format == unknownFormat) {
        std::erase_if(builder.capture().problems,
                      [](const Problem& problem) { return problem.kind == ProblemKind::Truncated; });
        builder.note(Message("note.array-left-open"));
    }
    return std::move(builder).finish();
}

} // namespace npuscope
