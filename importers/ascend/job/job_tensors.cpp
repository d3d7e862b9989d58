#include "ascend/job/job_tensors.h"

#include "ascend/common/vocabulary.h"
#include "base/strings.h"
#include "io/numbers.h"
#include "io/text_source.h"

namespace npuscope {
namespace {

struct GraphTensor {
    bool isOutput = false;
    std::string shape;
    std::string type;
    std::string format;
};

struct GraphNode {
    std::string name;
    std::string type;
    std::vector<GraphTensor> tensors;
};

GraphNode parseGraphLine(std::string_view line)
{
    GraphNode node;
    for (const std::string_view item : split(line, ' ')) {
        const std::string_view key = item.substr(0, item.find(':'));
        const std::string_view value = unquoted(item.substr(std::min(key.size() + 1, item.size())));
        if (key == "op_name")
            node.name = value;
        else if (key == "op_type")
            node.type = value;
        else if (key == "input_id" || key == "output_id")
            node.tensors.push_back({key == "output_id"});
        else if (!node.tensors.empty() && key.ends_with("put_shape"))
            node.tensors.back().shape = value;
        else if (!node.tensors.empty() && key.ends_with("put_data_type"))
            node.tensors.back().type = value;
        else if (!node.tensors.empty() && key.ends_with("put_format"))
            node.tensors.back().format = value;
    }
    return node;
}

void readGraphLines(const JobStream& stream, CaptureBuilder& builder, JobTensors& tensors)
{
    std::vector<GraphNode> nodes;
    int highestType = 0;
    StreamReader reader(stream, builder);
    reader.forEachLine([&](std::string_view line, bool) {
        GraphNode node = parseGraphLine(line);
        if (node.name.empty()) {
            reader.report(ProblemKind::BadRecord);
            return;
        }
        for (const GraphTensor& tensor : node.tensors)
            highestType = std::max(highestType, parseIndex(tensor.type).value_or(0));
        nodes.push_back(std::move(node));
    });

    // MindSpore's type codes moved up by three in 2020; float32 is 40 before and 43 after.
    const bool mindSpore = contains(stream.stem, "vm.") || contains(stream.stem, "vm_");
    const std::uint32_t base = highestType > 41 ? 30 : 27;
    StringPool& strings = builder.strings();
    const auto typeName = [&](const std::string& text) {
        const std::optional<int> code = parseIndex(text);
        if (!code)
            return dataTypeNames(text);
        return mindSpore ? mindSporeDataType(*code, base) : cannDataType(*code);
    };
    const auto formatName = [&](const std::string& text) {
        const std::optional<int> code = parseIndex(text);
        if (!code)
            return formatNames(text);
        return mindSpore ? mindSporeFormat(*code) : cannFormat(*code);
    };
    for (const GraphNode& node : nodes) {
        std::array<TensorListBuilder, 2> sides;
        for (const GraphTensor& tensor : node.tensors)
            sides[tensor.isOutput].add(tensor.shape, typeName(tensor.type), formatName(tensor.format));
        tensors.byName.try_emplace(strings.intern(decodeText(node.name)),
                                   NodeTensors{strings.intern(decodeText(node.type)), sides[0].intern(strings),
                                               sides[1].intern(strings)});
    }
}

void readTensorRecords(const JobStream& stream, CaptureBuilder& builder, JobTensors& tensors)
{
    std::map<std::uint32_t, std::array<TensorListBuilder, 2>> tasks;
    StreamReader(stream, builder)
        .forEachRecord(
            256,
            [&](Record record) {
                auto& sides = tasks[TaskKey::of(record.u32(16), record.u32(20)).hashed()];
                for (std::size_t tensor = 0; tensor < record.u8(24); ++tensor)
                    addTensorOfRecord(record, 28 + tensor * 44, sides);
            },
            [](Record record) { return record.u16(0) == 0x5A5A && record.u16(2) == 24 && record.u8(24) <= 5; });
    for (const auto& [key, sides] : tasks)
        tensors.byTask[key] = {{}, sides[0].intern(builder.strings()), sides[1].intern(builder.strings())};
}

} // namespace

void addTensorOfRecord(Record record, std::size_t offset, std::array<TensorListBuilder, 2>& sides,
                       bool isOfRawProf)
{
    constexpr std::uint32_t firstMindSporeType = 30;
    constexpr std::uint32_t laterMindSporeShift = 200;
    std::uint32_t format = record.u32(offset + 4);
    std::uint32_t type = record.u32(offset + 8);
    const bool isKnown = type != std::numeric_limits<std::uint32_t>::max();
    // CANN's own codes have since grown into MindSpore's first range.
    const bool mindSpore = isKnown && type >= (isOfRawProf ? laterMindSporeShift : firstMindSporeType);
    if (mindSpore && type >= laterMindSporeShift) {
        type -= laterMindSporeShift;
        if (format >= laterMindSporeShift)
            format -= laterMindSporeShift;
    }
    std::string shape;
    for (std::size_t at = offset + 12; at < offset + 44 && record.u32(at) != 0; at += 4)
        shape.append(shape.empty() ? "" : ",")
            .append(std::to_string(static_cast<std::int32_t>(record.u32(at))));
    TensorListBuilder& side = sides[record.u32(offset) == 1];
    if (mindSpore)
        side.add(shape, mindSporeDataType(type, firstMindSporeType), mindSporeFormat(format));
    else
        side.add(shape, cannDataType(type), cannFormat(format));
}

void TensorListBuilder::add(std::string_view shape, std::string_view type, std::string_view format)
{
    const std::string_view separator = m_empty ? "" : ";";
    m_shapes.append(separator).append(shape);
    m_types.append(separator).append(type);
    m_formats.append(separator).append(format);
    m_empty = false;
}

TensorList TensorListBuilder::intern(StringPool& strings) const
{
    return {strings.intern(decodeText(m_shapes)), strings.intern(decodeText(m_types)),
            strings.intern(decodeText(m_formats))};
}

JobTensors readJobTensors(const JobFolder& job, CaptureBuilder& builder)
{
    JobTensors tensors;
    for (const JobStream* stream : job.ofKind(StreamKind::GraphTensors))
        readGraphLines(*stream, builder, tensors);
    for (const JobStream* stream : job.ofKind(StreamKind::TensorRecords))
        readTensorRecords(*stream, builder, tensors);
    return tensors;
}

} // namespace npuscope
