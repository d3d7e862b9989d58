#include "ascend/mindspore/mindspore_importer.h"

#include "ascend/common/vocabulary.h"
#include "ascend/job/job_tensors.h"
#include "base/strings.h"
#include "io/csv_reader.h"
#include "io/input_error.h"
#include "io/lines.h"
#include "io/numbers.h"
#include "io/small_json.h"
#include "io/text_source.h"
#include "store/capture_builder.h"

#include <set>

namespace npuscope {
namespace {

/// The tables of one device in a MindSpore 1.x folder. Any path may be empty.
struct MindSporeFiles {
    Path timeline;
    Path aiCpu;
    Path steps;
    Path averages;
    Path nodes;
};

TensorList tensorsOfOpInfo(const SmallJson& info, const std::string& side, StringPool& strings)
{
    TensorListBuilder tensors;
    for (int index = 0;; ++index) {
        const std::string at = "/" + side + "_" + std::to_string(index);
        const std::string type = info.text(at + "/data_type");
        if (type.empty() && info.text(at + "/format").empty())
            return tensors.intern(strings);
        // The shape is a text or a list.
        const std::string shape = info.text(at + "/shape") + info.joinedItems(at + "/shape");
        // Releases 1.0 to 1.5 decoded types with a shifted table.
        const bool isUnreliable = type == "UNKNOWN" || type.starts_with("NUMBER_TYPE_");
        tensors.add(shape, isUnreliable ? "" : dataTypeNames(type), info.text(at + "/format"));
    }
}

/// The columns of one collective in the step table.
struct CollectiveColumns {
    CsvColumn start, end;
    Op op;
};

std::vector<CollectiveColumns> collectiveColumnsOf(const CsvHeader& header, CaptureBuilder& builder)
{
    constexpr std::string_view suffix = "_start_point";
    std::vector<CollectiveColumns> all;
    for (std::size_t column = 0; column < header.names().size(); ++column) {
        const std::string title = lowered(header.names()[column]);
        if (!title.starts_with("stream_") || !title.ends_with(suffix))
            continue;
        // The stem is like "stream_36_2_AllReduce-op4544", "stream_520_parallel_0" or "stream_520_0_parallel".
        const std::string stem = header.names()[column].substr(0, title.size() - suffix.size());
        const std::vector<std::string_view> parts = split(stem, '_');
        const bool isNamed = parts.size() > 3 && allDigits(parts[2]) && !equalsNoCase(parts[3], "parallel");
        const std::string_view name =
            isNamed ? std::string_view(stem).substr(parts[3].data() - stem.data()) : "Collective";
        const auto end =
            std::ranges::find_if(header.names(), [wanted = stem + "_end_point"](const std::string& each) {
                return equalsNoCase(each, wanted);
            });
        if (end != header.names().end())
            all.push_back(
                {column,
                 end - header.names().begin(),
                 {.name = builder.strings().intern(name),
                  .type = builder.strings().intern(typeFromName(name)),
                  .unit = Unit::Communication,
                  .stream = builder.streamName(parseIndex(digitsAfter(title, "stream_")).value_or(0))}});
    }
    return all;
}

class MindSporeReader {
public:
    MindSporeReader(int device, CaptureBuilder& builder)
        : m_builder(builder), m_strings(builder.strings()), m_device{{.id = device}}
    {
    }

    /// A table that cannot be read is reported and passed over. Returns whether any could be.
    bool read(const MindSporeFiles& files)
    {
        readTable(files.nodes, &MindSporeReader::readNodes);
        readTable(files.aiCpu, &MindSporeReader::readAiCpu);
        readTable(files.timeline, &MindSporeReader::readTimeline);
        readTable(files.steps, &MindSporeReader::readSteps);
        if (m_device.ops.empty())
            readTable(files.averages, &MindSporeReader::readAverages);

        m_device.ops.sortByStart();
        coverLoggedSteps(m_device);
        const bool hasTimeline = !m_device.ops.empty();
        for (const Op& op : m_aiCpuOps)
            m_device.ops.append(op);
        TimeRange window{latestTime, -latestTime};
        for (Row row = 0; row < m_device.ops.size(); ++row) {
            if (m_device.ops.isTimed(row))
                window = window.hull(m_device.ops.range(row));
        }
        for (const Op& op : m_collectives) {
            if (!hasTimeline || (*op.start >= window.start && *op.start + op.duration <= window.end))
                m_device.ops.append(op);
        }
        // Without the timeline, the AI Core's work would pass for idle time.
        m_builder.capture().omitsOps |= !hasTimeline;
        if (!hasTimeline)
            m_builder.note(Message("note.no-timeline-file"));
        if (!m_averages.empty())
            addAverages(m_builder.capture(), m_device, std::move(m_averages));
        if (const int id = m_device.id; !m_device.ops.empty() || !m_device.steps.empty())
            m_builder.device(id, Vendor::Ascend) = std::move(m_device);
        return m_readAny;
    }

private:
    void readTable(const Path& file, void (MindSporeReader::*reader)(const Path&))
    {
        if (!file.empty() && readOrReport(file, m_builder, [&] { (this->*reader)(file); }))
            m_readAny = true;
    }

    CsvReader open(const Path& file, std::initializer_list<std::string_view> anyOfColumns)
    {
        return {file, [&](const CsvHeader& header) { return header.find(anyOfColumns).has_value(); },
                m_builder};
    }

    Op opNamed(std::string_view text)
    {
        Op op{.name = m_strings.intern(decodeText(text))};
        NodeTensors& node = m_nodes[op.name];
        if (node.type == StringId::None)
            node.type = m_strings.intern(typeFromName(m_strings[op.name]));
        op.type = node.type;
        op.inputs = node.inputs;
        op.outputs = node.outputs;
        return op;
    }

    void readNodes(const Path& file)
    {
        CsvReader csv = open(file, {"full_op_name", "full_kernel_name"});
        const CsvColumn name = csv.header().find({"full_op_name", "full_kernel_name"});
        const CsvColumn type = csv.header().find({"op_type", "kernel_type"});
        const CsvColumn tensors = csv.header().find({"op_info"});
        while (csv.next()) {
            const SmallJson info(csv.text(tensors));
            m_nodes.try_emplace(m_strings.intern(decodeText(csv.text(name))),
                                NodeTensors{m_strings.intern(decodeText(csv.text(type))),
                                            tensorsOfOpInfo(info, "input", m_strings),
                                            tensorsOfOpInfo(info, "output", m_strings)});
        }
    }

    void readAiCpu(const Path& file)
    {
        CsvReader csv = open(file, {"run_start"});
        const CsvColumn name = csv.header().find({"op_type", "kernel_type", "node_type_name"});
        const CsvColumn from = csv.header().find({"run_start"});
        const CsvColumn to = csv.header().find({"run_end"});
        while (csv.next()) {
            const std::optional<Nanos> start = parseMicros(csv.number(from));
            const std::optional<Nanos> end = parseMicros(csv.number(to));
            if (!start || !end || !isPlausibleDuration(*end - *start) || isRoundedAway(csv.text(from))) {
                csv.report(isRoundedAway(csv.text(from)) ? ProblemKind::LostTimes : ProblemKind::BadTimestamp);
                continue;
            }
            Op& op = m_aiCpuOps.emplace_back(opNamed(csv.text(name)));
            op.start = start;
            op.duration = *end - *start;
            op.unit = Unit::AiCpu;
            m_aiCpuNames.insert(m_strings[op.name]);
        }
    }

    void readTimeline(const Path& file)
    {
        forEachLine(file, m_builder, [&](std::string_view line) {
            if (containsNoCase(line, "start_time"))
                return true;
            const std::vector<std::string_view> fields = splitFromRight(line, ',', 3);
            if (fields.empty())
                return false;
            const std::optional<Nanos> start = parseScaled(fields[2], 6);
            const std::optional<Nanos> duration = parseScaled(fields[3], 6);
            if (!start || !isPlausibleDuration(duration))
                return false;
            Op op = opNamed(fields[0]);
            const std::string_view name = m_strings[op.name];
            if (isControlType(m_strings[op.type]) || m_aiCpuNames.contains(m_strings[op.type]) ||
                m_aiCpuNames.contains(name.substr(name.rfind('/') + 1)))
                return true;
            op.start = start;
            op.duration = *duration;
            op.unit = Unit::AiCore;
            op.stream = m_builder.streamName(parseIndex(fields[1]).value_or(0));
            m_device.ops.append(op);
            return true;
        });
        if (m_device.ops.empty())
            throw InputError("error.no-rows", file);
    }

    void readSteps(const Path& file)
    {
        CsvReader csv = open(file, {"step_num"});
        const CsvHeader& header = csv.header();
        const auto time = [&](CsvColumn column) -> std::optional<Nanos> {
            if (isRoundedAway(csv.text(column)))
                return std::nullopt;
            const std::optional<Nanos> tenths = parseScaled(csv.number(column), 1);
            return tenths > 0 ? tenths : std::nullopt;
        };
        const CsvColumn number = header.find({"step_num"});
        const CsvColumn start = header.find({"start_point"});
        const CsvColumn total = header.find({"total"});
        const CsvColumn forward = header.find({"fp_point"});
        const CsvColumn backward = header.find({"bp_point"});
        const std::vector<CollectiveColumns> collectives = collectiveColumnsOf(header, m_builder);
        const std::size_t problemsBefore = m_builder.capture().problems.size();
        while (csv.next()) {
            Step step{parseScaled(csv.number(number), 0).value_or(-1), time(start), time(total).value_or(0)};
            // The last row is an average.
            if (csv.text(number) == "-" || step.number == 0)
                continue;
            if (step.number < 0 || step.duration == 0 || step.duration > longestDuration) {
                csv.report(ProblemKind::BadTimestamp);
                continue;
            }
            if (start && !parseReal(csv.number(start)))
                csv.report(ProblemKind::BadTimestamp);
            const auto offset = [&](CsvColumn column) -> std::optional<Nanos> {
                if (!step.start || !time(column))
                    return std::nullopt;
                return *time(column) - *step.start;
            };
            step.forwardStart = offset(forward);
            step.backwardEnd = offset(backward);
            m_device.steps.push_back(step);
            for (auto [from, to, op] : collectives) {
                op.start = time(from);
                op.duration = time(to).value_or(0) - op.start.value_or(0);
                if (op.start && isPlausibleDuration(op.duration))
                    m_collectives.push_back(op);
                else if (op.start)
                    csv.report(ProblemKind::Unfinished);
            }
        }
        if (m_device.steps.empty() && m_builder.capture().problems.size() == problemsBefore)
            throw InputError("error.no-rows", file);
    }

    void readAverages(const Path& file)
    {
        CsvReader csv = open(file, {"full_op_name", "full_kernel_name"});
        const CsvColumn name = csv.header().find({"full_op_name", "full_kernel_name"});
        const CsvColumn millis = csv.header().find({"execution_time"});
        while (csv.next()) {
            Op op = opNamed(csv.text(name));
            op.duration = parseScaled(csv.number(millis), 6).value_or(-1);
            op.unit = Unit::AiCore;
            op.calls = 1;
            if (isPlausibleDuration(op.duration))
                m_averages.append(op);
            else
                csv.report(ProblemKind::BadTimestamp);
        }
        if (m_averages.empty())
            throw InputError("error.no-rows", file);
    }

    CaptureBuilder& m_builder;
    StringPool& m_strings;
    Device m_device;
    std::map<StringId, NodeTensors> m_nodes;
    std::set<std::string_view> m_aiCpuNames;
    std::vector<Op> m_aiCpuOps;
    std::vector<Op> m_collectives;
    OpTable m_averages;
    bool m_readAny = false;
};

struct MindSporeName {
    std::string_view prefix, suffix;
    Path MindSporeFiles::* member;
};

constexpr MindSporeName mindSporeNames[] = {
    {"output_timeline_data_", ".txt", &MindSporeFiles::timeline},
    {"aicpu_intermediate_", ".csv", &MindSporeFiles::aiCpu},
    {"step_trace_raw_", "_detail_time.csv", &MindSporeFiles::steps},
    {"aicore_intermediate_", "_detail.csv", &MindSporeFiles::averages},
    {"framework_raw_", ".csv", &MindSporeFiles::nodes},
};

std::map<int, MindSporeFiles> mindSporeFilesOf(std::span<const Path> files)
{
    std::map<int, MindSporeFiles> devices;
    for (const Path& file : files) {
        const std::string name = nameOf(file);
        if (name.starts_with("gpu_"))
            return {};
        for (const auto& [prefix, suffix, member] : mindSporeNames) {
            const std::string digits(digitsAfter(name, prefix));
            if (const auto device = parseIndex(digits);
                device && name == std::string(prefix).append(digits).append(suffix))
                devices[*device].*member = file;
        }
    }
    return devices;
}

} // namespace

std::optional<CaptureSource> offerMindSpore(const Folder& folder, bool needsTimeline)
{
    const std::map<int, MindSporeFiles> devices = mindSporeFilesOf(folder.files);
    const auto qualifies = [&](const auto& entry) {
        const MindSporeFiles& files = entry.second;
        if (needsTimeline)
            return !files.timeline.empty();
        return !files.aiCpu.empty() || !files.steps.empty() || !files.averages.empty();
    };
    if (std::ranges::none_of(devices, qualifies))
        return std::nullopt;
    CaptureSource source{.path = folder.path, .family = "mindspore"};
    for (const auto& [id, files] : devices) {
        for (const MindSporeName& name : mindSporeNames)
            source.files.push_back(files.*name.member);
    }
    source.read = [devices, path = folder.path](const ReadContext& context) {
        CaptureBuilder builder("mindspore1", path.string(), &context.progress);
        builder.capture().framework = Framework::MindSpore;
        bool readAny = false;
        for (const auto& [id, files] : devices)
            readAny = MindSporeReader(id, builder).read(files) || readAny;
        if (!readAny)
            throw InputError("error.nothing-readable", path, builder.capture().problems.front().detail, "");
        return std::move(builder).finish();
    };
    return source;
}

bool isMindSporeTable(const Path& file)
{
    return !mindSporeFilesOf({&file, 1}).empty();
}

} // namespace npuscope
