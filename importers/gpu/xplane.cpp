#include "base/progress.h"
#include "base/strings.h"
#include "gpu/tensorflow2.h"
#include "io/args_writer.h"
#include "io/byte_source.h"
#include "io/importer.h"
#include "io/input_error.h"
#include "io/numbers.h"
#include "io/text_source.h"
#include "io/zero_watch.h"
#include "store/capture_builder.h"
#include "trace/lane_collector.h"
#include "trace/raw_trace.h"

#include <bit>
#include <fmt/format.h>
#include <protozero/exception.hpp>
#include <protozero/iterators.hpp>
#include <protozero/varint.hpp>
#include <set>

namespace npuscope {
namespace {

/// A protobuf field. If its message is cut off, it has the bytes that are there.
struct ProtoField {
    std::uint64_t number = 0;
    std::uint64_t value = 0;
    std::string_view bytes;
    bool isWhole = true;

    std::int64_t integer() const { return static_cast<std::int64_t>(value); }
};

/// Visits the fields of a message. Returns false if it is cut off or malformed, after visiting those before
/// that.
template <class Visit>
bool forEachField(std::string_view message, Visit visit)
{
    enum Wire : std::uint8_t { Varint = 0, Eight = 1, Sized = 2, Four = 5 };
    const char* at = message.data();
    const char* const end = at + message.size();
    while (at < end) {
        ProtoField field;
        std::uint64_t wire = 0;
        try {
            const std::uint64_t key = protozero::decode_varint(&at, end);
            field.number = key >> 3;
            wire = key & 7;
            if (wire == Varint || wire == Sized)
                field.value = protozero::decode_varint(&at, end);
        } catch (const protozero::exception&) {
            return false;
        }
        if (field.number == 0)
            return false;
        std::uint64_t size = 0;
        switch (wire) {
        case Varint: break;
        case Eight: size = 8; break;
        case Sized: size = field.value; break;
        case Four: size = 4; break;
        default: return false;
        }
        field.bytes = std::string_view(at, end).substr(0, size);
        field.isWhole = field.bytes.size() == size;
        if (wire == Eight && field.isWhole)
            field.value = *protozero::const_fixed_iterator<std::uint64_t>(at);
        visit(field);
        if (!field.isWhole)
            return false;
        at += size;
    }
    return true;
}

/// Returns the last field with `number`, or a field that is zero and empty if there is none.
ProtoField fieldOf(std::string_view message, std::uint64_t number)
{
    ProtoField found;
    forEachField(message, [&](const ProtoField& field) {
        if (field.number == number)
            found = field;
    });
    return found;
}

class PlaneReader {
public:
    PlaneReader(std::string_view plane, LaneCollector& lanes, ArgsWriter& args, CaptureBuilder& builder)
        : m_plane(plane), m_name(decodeText(fieldOf(plane, 2).bytes)), m_lanes(lanes), m_args(args),
          m_strings(builder.strings())
    {
        forEachField(plane, [&](const ProtoField& field) {
            if ((field.number != 4 && field.number != 5) || !field.isWhole)
                return;
            const std::uint64_t id = fieldOf(field.bytes, 1).value;
            const std::string_view metadata = fieldOf(field.bytes, 2).bytes;
            const std::string name = decodeText(fieldOf(metadata, 2).bytes);
            if (field.number == 4)
                m_events[id] = {m_strings.intern(name), metadata};
            else
                m_stats[id] = name;
        });
    }

    /// Returns how many events could not be understood.
    std::uint64_t read(Progress& progress)
    {
        forEachField(m_plane, [&](const ProtoField& field) {
            if (field.number == 3)
                readLine(field.bytes, progress);
        });
        return m_skipped;
    }

private:
    struct EventKind {
        StringId name{};
        std::string_view metadata;
    };
    using Stats = std::vector<std::pair<std::string_view, std::string>>;

    void readLine(std::string_view line, Progress& progress)
    {
        std::string name = decodeText(fieldOf(line, 2).bytes);
        const std::int64_t id = fieldOf(line, 1).integer();
        // Host threads share names.
        if (name.empty() || !m_lineNames.insert(name).second)
            name = fmt::format("{} {}", name.empty() ? "Line" : name, id);
        const std::uint32_t lane = m_lanes.lane({m_name, name});
        const Nanos origin = std::clamp<Nanos>(fieldOf(line, 3).integer(), -latestTime / 2, latestTime / 2);
        forEachField(line, [&](const ProtoField& field) {
            progress.stopIfCancelled();
            if (field.number == 4 && field.isWhole)
                readEvent(field.bytes, lane, origin);
        });
    }

    std::string_view statName(std::uint64_t id) const
    {
        const auto found = m_stats.find(id);
        return found == m_stats.end() ? std::string_view() : found->second;
    }

    void addStat(std::string_view stat)
    {
        auto& [name, text] = m_current.emplace_back();
        forEachField(stat, [&, &key = name, &value = text](const ProtoField& field) {
            switch (field.number) {
            case 1: key = statName(field.value); break;
            case 2: value = fmt::format("{}", std::bit_cast<double>(field.value)); break;
            case 3: value = std::to_string(field.value); break;
            case 4: value = std::to_string(field.integer()); break;
            case 5: value = field.bytes; break;
            case 7: value = statName(field.value); break;
            default: break;
            }
        });
    }

    /// Returns the value of the first of `names` that the current event has.
    std::string_view stat(std::initializer_list<std::string_view> names) const
    {
        for (const std::string_view name : names) {
            if (const auto found = std::ranges::find(m_current, name, &Stats::value_type::first);
                found != m_current.end())
                return found->second;
        }
        return {};
    }

    void readEvent(std::string_view event, std::uint32_t lane, Nanos origin)
    {
        std::array<ProtoField, 6> fields{};
        m_current.clear();
        const bool isWhole = forEachField(event, [&](const ProtoField& field) {
            if (field.number == 4)
                addStat(field.bytes);
            else if (field.number < fields.size())
                fields[field.number] = field;
        });
        const Nanos start = origin + fields[2].integer() / 1000;
        const Nanos duration = fields[3].integer() / 1000;
        if (!isWhole || !isPlausibleDuration(duration)) {
            ++m_skipped;
            return;
        }
        if (const bool isAggregate = fields[5].number != 0; isAggregate)
            return;
        // The names follow the lines, so a file that is cut off has lost them.
        EventKind& kind = m_events[fields[1].value];
        if (kind.name == StringId::None)
            kind.name = m_strings.intern("Unnamed " + std::to_string(fields[1].value));
        forEachField(kind.metadata, [&](const ProtoField& field) {
            if (field.number == 5)
                addStat(field.bytes);
        });
        const std::string_view node = stat({"annotation", "tf_op", "name", "hlo_op"});
        const StringId owner = m_strings.intern(decodeText(node.substr(0, node.find('#'))));
        if (const std::string_view name = m_strings[kind.name];
            name == "MemoryAllocation" || name == "MemoryDeallocation") {
            addMemory(lane, start, name == "MemoryAllocation", owner);
            return;
        }
        if (const auto number = parseInteger(stat({"step_num"})))
            m_lanes.trace().stepMarks.push_back({lane, {}, *number, {start, start + duration}});
        for (const auto& [key, value] : m_current)
            m_args.add(key, value);
        const std::optional<std::uint64_t> correlation = parseUnsigned(stat({"correlation_id"}));
        m_lanes.add(lane, {{start, start + duration},
                           kind.name,
                           {},
                           m_args.take(),
                           owner,
                           correlation ? *correlation + 1 : 0});
    }

    void addMemory(std::uint32_t lane, Nanos time, bool allocates, StringId owner)
    {
        const std::string_view allocator = stat({"allocator_name"});
        const std::optional<int> device = parseIndex(digitsAfter(allocator, "GPU_"));
        if (!device || !allocator.ends_with("_bfc"))
            return;
        const std::int64_t bytes = parseScaled(stat({"allocation_bytes"}), 0).value_or(0);
        m_lanes.trace().memory.push_back({.time = time,
                                          .lane = lane,
                                          .device = *device,
                                          .address = parseUnsigned(stat({"addr"})).value_or(0),
                                          .change = allocates ? bytes : -bytes,
                                          .allocated = parseScaled(stat({"bytes_allocated"}), 0),
                                          .owner = owner});
    }

    std::string_view m_plane;
    std::string m_name;
    LaneCollector& m_lanes;
    ArgsWriter& m_args;
    StringPool& m_strings;
    NumberMap<EventKind> m_events;
    NumberMap<std::string> m_stats;
    std::set<std::string> m_lineNames;
    Stats m_current;
    std::uint64_t m_skipped = 0;
};

/// Whether a file that starts with `head` is an XSpace whose first plane has a name.
bool looksLikeXPlane(std::string_view head)
{
    if (!head.starts_with('\x0a'))
        return false;
    std::string_view name;
    forEachField(head, [&](const ProtoField& plane) {
        if (plane.number == 1 && name.empty())
            name = fieldOf(plane.bytes, 2).bytes;
    });
    return name.starts_with("/device:") || name.starts_with("/host:") || name == "Task Environment";
}

/// Reads the planes as processes and their lines as threads, just as in the JSON that TensorFlow makes of them.
RawTrace readXPlanes(const Path& file, CaptureBuilder& builder)
{
    std::string space;
    const SourcePtr source = openFile(file, &builder.progress());
    space.reserve(sizeOf(file) + (1 << 20));
    while (source->append(space, 1 << 20)) {
    }
    LaneCollector lanes(builder.strings());
    ArgsWriter args(builder.capture().args);
    ZeroWatch zeros(512);
    zeros.watch(space);
    if (const std::optional<Problem> zeroed = zeros.problemIn(file.string()))
        builder.report(*zeroed);
    std::size_t wholeBytes = 0;
    const bool isWhole = forEachField(space, [&](const ProtoField& field) {
        if (field.number == 1) {
            if (const std::uint64_t skipped =
                    PlaneReader(field.bytes, lanes, args, builder).read(builder.progress()))
                builder.report({ProblemKind::BadRecord, file.string(), Position::byte(wholeBytes), skipped});
        }
        wholeBytes = field.bytes.data() + field.bytes.size() - space.data();
    });
    if (!isWhole)
        builder.report({ProblemKind::Truncated, file.string(), Position::byte(wholeBytes)});
    args.flush();
    return std::move(lanes).finish();
}

void claimXPlanes(std::vector<LooseFile>& files, bool, std::vector<CaptureSource>& sources)
{
    const auto planes = takeFiles(files, [](const LooseFile& file) { return looksLikeXPlane(file.head); });
    for (std::size_t index = 0; index < planes.size(); ++index) {
        const Path& path = planes[index].path;
        const std::optional<int> rank = findHostRank({path, planes[index].head, index, planes.size()});
        CaptureSource source{.path = path, .family = "xplane", .rank = rank, .files = {path}};
        source.read = [path, rank](const ReadContext& context) {
            CaptureBuilder builder("xplane", path.string(), &context.progress);
            builder.capture().framework = Framework::TensorFlow;
            builder.capture().rank = rank;
            importTensorFlow2(readXPlanes(path, builder), builder);
            return std::move(builder).finish();
        };
        const auto repeats = [json = path.stem().stem().string() + ".trace.json"](const LooseFile& file) {
            return nameOf(file.path).starts_with(json) || nameOf(file.path) == "perfetto_trace.json.gz";
        };
        for (const LooseFile& file : takeFiles(files, repeats))
            source.spareFiles.push_back(file.path);
        sources.push_back(std::move(source));
    }
}

} // namespace

/// The `xplane.pb` of TensorFlow 2 and JAX. It wins over the `trace.json.gz` of the same host.
extern const Importer xplaneImporter{.claimFiles = claimXPlanes};

} // namespace npuscope
