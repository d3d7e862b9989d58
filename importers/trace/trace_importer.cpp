#include "trace/trace_importer.h"

#include "ascend/export/ascend_trace.h"
#include "base/strings.h"
#include "gpu/kineto.h"
#include "gpu/paddle.h"
#include "gpu/tensorflow1.h"
#include "gpu/tensorflow2.h"
#include "io/numbers.h"
#include "io/small_json.h"
#include "io/text_source.h"
#include "trace/converted_trace.h"

namespace npuscope {
namespace {

struct Dialect {
    std::string_view format;
    bool (*matches)(const RawTrace&, const StringPool&);
    void (*import)(RawTrace, CaptureBuilder&);
};

void importPlainLanes(RawTrace trace, CaptureBuilder& builder)
{
    builder.note({"note.unknown-producer"});
    TraceTracks(std::move(trace), builder).finish();
}

/// The first that matches wins.
constexpr std::array dialects{
    Dialect{"converted", isConvertedTrace, importConvertedTrace},
    Dialect{"ascend-trace", isAscendTrace, importLoneAscendTrace},
    Dialect{"tensorflow1", isTensorFlow1Trace, importTensorFlow1},
    Dialect{"tensorflow2", isTensorFlow2Trace, importTensorFlow2},
    Dialect{"paddle", isPaddleTrace, importPaddle},
    Dialect{"kineto", isKinetoTrace, importKineto},
    Dialect{"chrome-trace", [](const RawTrace&, const StringPool&) { return true; }, importPlainLanes},
};

void importTrace(RawTrace trace, CaptureBuilder& builder)
{
    const Dialect& dialect = *std::ranges::find_if(
        dialects, [&](const Dialect& each) { return each.matches(trace, builder.strings()); });
    builder.capture().format = dialect.format;
    builder.capture().synthetic = headerValue(trace.header, "synthetic") == "true";
    dialect.import(std::move(trace), builder);
}

std::optional<int> rankIn(std::string_view header)
{
    return parseIndex(SmallJson(headerValue(header, "distributedInfo")).text("/rank"));
}

/// A rank at the top of the file costs little to find; one at its end is searched for only when asked.
std::optional<int> sniffRank(const Path& path, std::string_view head, bool searchEnd)
{
    if (const auto rank = rankIn(head); rank || !searchEnd || contains(head, "\"schemaVersion\""))
        return rank;
    constexpr std::size_t block = std::size_t{1} << 20;
    const SourcePtr source = openText(path, nullptr);
    std::string tail;
    while (source->append(tail, block))
        tail.erase(0, tail.size() - block / 16);
    return rankIn(tail);
}

void claimTraces(std::vector<LooseFile>& files, bool openedDirectly, std::vector<CaptureSource>& sources)
{
    std::vector<LooseFile> traces;
    std::erase_if(files, [&](LooseFile& file) {
        const bool isObject = trimmed(file.head).starts_with('{');
        // Metadata before the events can be long.
        if (isObject && !looksLikeTrace(file.head) && file.head.size() >= LooseFile::headBytes)
            file.head = textHead(file.path, std::size_t{4} << 20);
        const bool claimed =
            looksLikeTrace(file.head) || (openedDirectly && (isObject || trimmed(file.head).starts_with("[{")));
        if (claimed)
            traces.push_back(file);
        return claimed;
    });
    for (std::size_t index = 0; index < traces.size(); ++index) {
        const Path& path = traces[index].path;
        std::optional<int> rank = sniffRank(path, traces[index].head, traces.size() > 1);
        if (!rank && traces.size() > 1 && holdsTensorFlowHosts(path.parent_path()))
            rank = static_cast<int>(index);
        sources.push_back(
            {.path = path,
             .family = "trace",
             .rank = rank,
             .files = {path},
             .read = [path, rank](Progress& progress) { return readTraceFile(path, progress, rank); }});
    }
}

} // namespace

const Importer traceImporter{.claimFiles = claimTraces};

bool looksLikeTrace(std::string_view head)
{
    head = trimmed(head);
    if (head.starts_with('{'))
        return contains(head, "\"traceEvents\"");
    return head.starts_with('[') && trimmed(head.substr(1)).starts_with('{') && contains(head, "\"ph\"");
}

NewCapture readTraceFile(const Path& path, Progress& progress, std::optional<int> rank, TraceTuning tuning)
{
    CaptureBuilder builder({}, path.string());
    builder.capture().rank = rank;
    TraceReader reader(builder, progress, tuning);
    reader.read(path);
    importTrace(std::move(reader).finish(), builder);
    return std::move(builder).finish();
}

} // namespace npuscope
