#include "base/strings.h"
#include "frameworks/pytorch_calls.h"
#include "io/args_writer.h"
#include "io/database.h"
#include "io/importer.h"
#include "io/interner.h"
#include "io/text_source.h"
#include "trace/lane_collector.h"
#include "trace/launch_links.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

/// A global id holds the thread in its low 24 bits and the process in the next 24.
std::uint64_t processOf(std::optional<std::int64_t> globalId)
{
    return static_cast<std::uint64_t>(globalId.value_or(0)) >> 24 & 0xFF'FFFF;
}

/// Correlation ids restart in each process. Zero is no link.
std::uint64_t linkOf(std::optional<std::int64_t> globalId, std::optional<std::int64_t> correlation)
{
    if (!correlation || *correlation <= 0)
        return 0;
    return processOf(globalId) << 40 ^ static_cast<std::uint64_t>(*correlation);
}

std::string_view copyName(std::optional<std::int64_t> kind)
{
    switch (kind.value_or(0)) {
    case 1:
    case 11: return "Memcpy HtoD";
    case 2:
    case 12: return "Memcpy DtoH";
    case 8:
    case 13: return "Memcpy DtoD";
    case 9: return "Memcpy HtoH";
    case 10: return "Memcpy PtoP";
    default: return "Memcpy";
    }
}

/// The kind of the host's memory at one end of a copy. It is empty for the memory of a device.
std::string_view hostMemoryName(std::optional<std::int64_t> kind)
{
    if (kind == 0)
        return "Pageable";
    return kind == 1 ? "Pinned" : "";
}

class NsightReader {
public:
    NsightReader(Database& database, CaptureBuilder& builder)
        : m_database(database), m_builder(builder), m_strings(database, "StringIds", builder),
          m_lanes(builder.strings()), m_args(builder.capture().args)
    {
    }

    void read()
    {
        readVisibleDevices();
        for (const std::string_view kind : {"KERNEL", "MEMCPY", "MEMSET", "GRAPH_TRACE"})
            readOps(kind);
        m_args.flush();
        readCalls();
        readRanges();
        TraceTracks tracks(std::move(m_lanes).finish(), m_builder);
        CallIndex calls(tracks.trace(), [](std::uint32_t, Row) { return true; });
        std::vector<Launch> launches;
        for (auto& [id, device] : m_builder.devices())
            device.ops.launch = findNumberedLaunches(device.ops, m_links[id], calls, tracks, launches);
        PyTorchCalls(tracks, launches).link();
        std::move(tracks).finish();
        readDevices();
        m_builder.note(Message("note.choose-step-range"));
    }

private:
    /// Each process numbers the GPUs that it can see from zero.
    void readVisibleDevices()
    {
        TableReader rows(m_database, "TARGET_INFO_CUDA_DEVICE", m_builder);
        const SqlColumn gpu = rows.column({"gpuId"});
        const SqlColumn ordinal = rows.column({"cudaId"});
        const SqlColumn process = rows.column({"pid"});
        while (rows.next()) {
            if (const std::optional<int> id = rows.index(gpu))
                m_gpuOf[{rows.integer(process).value_or(0), rows.index(ordinal).value_or(0)}] = *id;
        }
    }

    void readOps(std::string_view kind)
    {
        StringPool& pool = m_builder.strings();
        TableReader rows(m_database, fmt::format("CUPTI_ACTIVITY_KIND_{}", kind), m_builder);
        const SqlColumn start = rows.column({"start"});
        const SqlColumn end = rows.column({"end"});
        const SqlColumn device = rows.column({"deviceId"});
        const SqlColumn stream = rows.column({"streamId"});
        const SqlColumn correlation = rows.column({"correlationId"});
        const SqlColumn process = rows.column({"globalPid"});
        const SqlColumn kernel = rows.column({"demangledName", "shortName"});
        const SqlColumn copyKind = rows.column({"copyKind"});
        const std::array ends{rows.column({"srcKind"}), rows.column({"dstKind"})};
        std::vector<std::pair<std::string_view, SqlColumn>> shown;
        for (const std::string_view name :
             {"gridX", "gridY", "gridZ", "blockX", "blockY", "blockZ", "registersPerThread", "bytes"})
            shown.emplace_back(name, rows.column({name}));
        while (rows.next()) {
            const std::optional<TimeRange> range = rows.range(start, end);
            if (!range)
                continue;
            StringId name{};
            if (kind == "KERNEL")
                name = m_strings.id(rows.integer(kernel));
            else if (kind == "MEMCPY")
                name = pool.intern(copyName(rows.integer(copyKind)));
            else if (kind == "MEMSET")
                name = pool.intern("Memset");
            else
                name = pool.intern("CUDA graph");
            for (const auto& [key, column] : shown)
                m_args.add(key, rows.integer(column));
            for (const SqlColumn& each : ends) {
                if (const std::string_view memory = hostMemoryName(rows.integer(each)); !memory.empty()) {
                    m_args.add("host memory", memory);
                    break;
                }
            }
            const int ordinal = rows.index(device).value_or(0);
            const auto gpu = m_gpuOf.find({processOf(rows.integer(process)), ordinal});
            const int id = gpu == m_gpuOf.end() ? ordinal : gpu->second;
            OpTable& ops = m_builder.device(id, Vendor::Gpu).ops;
            ops.append({.start = range->start,
                        .duration = range->length(),
                        .name = name,
                        .type = name,
                        .unit = kind.starts_with("MEM") ? Unit::Memory : Unit::GpuKernel,
                        .stream = m_builder.streamName(rows.integer(stream).value_or(0)),
                        .args = m_args.take()});
            m_links[id].push_back(linkOf(rows.integer(process), rows.integer(correlation)));
        }
    }

    std::uint32_t laneOf(std::optional<std::int64_t> thread)
    {
        return m_lanes.lane(thread.value_or(0), [&] {
            return LaneCollector::Names{laneName(LaneKind::Process, processOf(thread)),
                                        laneName(LaneKind::Thread, thread.value_or(0) & 0xFF'FFFF)};
        });
    }

    void readCalls()
    {
        const StringId category = m_builder.strings().intern("cuda_runtime");
        TableReader rows(m_database, "CUPTI_ACTIVITY_KIND_RUNTIME", m_builder);
        const SqlColumn start = rows.column({"start"});
        const SqlColumn end = rows.column({"end"});
        const SqlColumn thread = rows.column({"globalTid"});
        const SqlColumn name = rows.column({"nameId"});
        const SqlColumn correlation = rows.column({"correlationId"});
        while (rows.next()) {
            if (const auto range = rows.range(start, end))
                m_lanes.add(laneOf(rows.integer(thread)),
                            {.range = *range,
                             .name = m_strings.id(rows.integer(name)),
                             .category = category,
                             .link = linkOf(rows.integer(thread), rows.integer(correlation))});
        }
    }

    void readRanges()
    {
        StringPool& pool = m_builder.strings();
        const StringId frameworkOp = pool.intern("cpu_op");
        const StringId annotation = pool.intern("user_annotation");
        Interner names(pool, decodeText);
        TableReader rows(m_database, "NVTX_EVENTS", m_builder);
        const SqlColumn start = rows.column({"start"});
        const SqlColumn end = rows.column({"end"});
        const SqlColumn thread = rows.column({"globalTid"});
        const SqlColumn text = rows.column({"text"});
        const SqlColumn textId = rows.column({"textId"});
        while (rows.next()) {
            const std::optional<TimeRange> range = rows.range(start, rows.integer(end) ? end : start);
            if (!range)
                continue;
            const std::string_view label =
                rows.text(text).empty() ? m_strings.text(rows.integer(textId)) : rows.text(text);
            // PyTorch writes "aten::mul, seq = 5, op_id = 9, sizes = [[8, 3], []]".
            const bool isOp =
                contains(label, ", op_id = ") || contains(label, ", seq = ") || label.starts_with("aten::");
            std::string_view name = label;
            std::string_view dims;
            if (isOp) {
                name = label.substr(0, label.find(','));
                if (const std::size_t sizes = label.find("sizes = "); sizes != std::string_view::npos)
                    dims = label.substr(sizes + 8);
            }
            m_lanes.add(laneOf(rows.integer(thread)),
                        {.range = *range,
                         .name = names(name),
                         .category = isOp ? frameworkOp : annotation,
                         .detail = names(dims.substr(0, dims.find(", input_op_ids")))});
        }
    }

    void readDevices()
    {
        TableReader rows(m_database, "TARGET_INFO_GPU", m_builder);
        const SqlColumn id = rows.column({"id"});
        const SqlColumn name = rows.column({"name"});
        const SqlColumn memory = rows.column({"totalMemory"});
        while (rows.next()) {
            if (Device* device = m_builder.findDevice(rows.index(id))) {
                device->name = decodeText(rows.text(name));
                device->memory.capacityBytes = rows.integer(memory);
            }
        }
    }

    Database& m_database;
    CaptureBuilder& m_builder;
    StoredStrings m_strings;
    LaneCollector m_lanes;
    ArgsWriter m_args;
    /// The id of each GPU, by process and that process's own number for it.
    std::map<std::pair<std::uint64_t, int>, int> m_gpuOf;
    /// By device, the number that each op shares with its call.
    std::map<int, std::vector<std::uint64_t>> m_links;
};

bool isNsightExport(const LooseFile& file)
{
    if (!looksLikeDatabase(file.head))
        return false;
    try {
        Progress uncounted;
        // Tables match whatever their underscores, and Ascend's has much the same name.
        const Database database(file.path, uncounted);
        return database.hasExactTable("StringIds");
    } catch (const InputError&) {
        return false;
    }
}

void claimNsightExports(std::vector<LooseFile>& files, bool, std::vector<CaptureSource>& sources)
{
    for (const LooseFile& file : takeFiles(files, isNsightExport)) {
        sources.push_back({.path = file.path,
                           .family = "nsight",
                           .files = {file.path},
                           .read = [path = file.path](const ReadContext& context) {
                               CaptureBuilder builder("nsight", path.string(), &context.progress);
                               Database database(path, context.progress);
                               NsightReader(database, builder).read();
                               return std::move(builder).finish();
                           }});
    }
}

/// Returns the export of the same stem beside a `.nsys-rep` or `.qdrep`, or else `file` itself.
Path exportBeside(const Path& file)
{
    const Path exported = Path(file).replace_extension(".sqlite");
    const bool isReport = file.extension() == ".nsys-rep" || file.extension() == ".qdrep";
    return isReport && sizeOf(exported) > 0 ? exported : file;
}

} // namespace

/// The SQLite export of Nsight Systems.
extern const Importer nsightImporter{.claimFiles = claimNsightExports, .fileToRead = exportBeside};

} // namespace npuscope
