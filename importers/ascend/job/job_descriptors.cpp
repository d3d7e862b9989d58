#include "ascend/job/job_descriptors.h"

#include "ascend/common/vocabulary.h"
#include "ascend/job/job_tensors.h"
#include "base/loose_json.h"
#include "base/strings.h"
#include "io/args_writer.h"
#include "io/numbers.h"
#include "io/small_json.h"
#include "io/text_source.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

/// In 2020 the task log and the descriptors number streams differently, and task ids from this one on are
/// unique.
constexpr std::uint16_t firstUniqueTask = 25'000;

std::optional<Unit> unitOfKind(std::string_view kind)
{
    if (kind.empty() || kind == "0" || kind == "AI_CORE")
        return Unit::AiCore;
    if (kind == "1" || kind == "AI_CPU")
        return Unit::AiCpu;
    if (kind == "2" || kind == "AI_VECTOR_CORE")
        return Unit::AiVector;
    return std::nullopt;
}

class DescriptorReader {
public:
    DescriptorReader(const JobFolder& job, CaptureBuilder& builder) : m_builder(builder)
    {
        for (const JobStream* stream : job.ofKind(StreamKind::Hashes)) {
            StreamReader(*stream, builder).forEachLine([this](std::string_view line, bool) {
                const std::size_t colon = line.find(':');
                if (const auto hash = parseUnsigned(line.substr(0, colon));
                    hash && colon != std::string_view::npos)
                    m_hashed[*hash] = line.substr(colon + 1);
            });
        }
        for (const JobStream* stream : job.ofKind(StreamKind::Descriptors)) {
            StreamReader reader(*stream, builder);
            std::string head = reader.head();
            const bool binary = head.starts_with("\x5A\x5A") && head.find('\0') != std::string::npos;
            std::erase(head, '\0');
            if (binary)
                readBinary(reader);
            else if (trimmed(head).starts_with('{'))
                readJson(reader);
            else
                reader.forEachLine([&](std::string_view line, bool ended) { readLine(reader, line, ended); });
        }
        m_args.flush();
    }

    std::vector<Descriptor> take() && { return std::move(m_descriptors); }

private:
    Descriptor& add(TaskKey key, std::string_view name, std::string_view type, std::string_view kind,
                    std::string_view blocks, std::string_view state)
    {
        m_args.add("Task ID", key.task).add("Block Dim", blocks).add("OP State", state);
        StringPool& strings = m_builder.strings();
        return m_descriptors.emplace_back(Descriptor{.key = key,
                                                     .name = strings.intern(decodeText(name)),
                                                     .type = strings.intern(decodeText(type)),
                                                     .unit = unitOfKind(kind),
                                                     .args = m_args.take()});
    }

    /// A line is `name blocks task stream`, or `model name blocks task stream [model_id [shape_type iteration
    /// [kind]]]`.
    void readLine(StreamReader& reader, std::string_view line, bool ended)
    {
        std::vector<std::string_view> fields = split(line, ' ');
        if (fields.size() == 4)
            fields.insert(fields.begin(), "");
        const bool known = fields.size() >= 5 && fields.size() <= 9;
        fields.resize(9);
        const auto task = parseUnsigned(fields[3]);
        const auto stream = parseUnsigned(fields[4]);
        if (known && task && stream)
            add(TaskKey::of(*stream, *task), fields[1], "", fields[8], fields[2], fields[6]);
        else
            reader.report(ended ? ProblemKind::BadRecord : ProblemKind::Truncated);
    }

    TensorList tensorsOf(const SmallJson& json, const std::string& side)
    {
        TensorListBuilder list;
        for (const std::string& tensor : json.items(side))
            list.add(json.joinedItems(tensor + "/shape"), dataTypeNames(json.text(tensor + "/data_type")),
                     formatNames(json.text(tensor + "/format")));
        return list.intern(m_builder.strings());
    }

    bool addJson(std::string text)
    {
        std::erase(text, '\0');
        const SmallJson json(decodeText(text));
        const auto task = parseUnsigned(json.text("/task_id"));
        const auto stream = parseUnsigned(json.text("/stream_id"));
        if (!task || !stream)
            return false;
        Descriptor& added = add(TaskKey::of(*stream, *task), json.text("/op_name"), json.text("/op_type"),
                                json.text("/task_type"), json.text("/block_dims"), json.text("/shape_type"));
        added.inputs = tensorsOf(json, "/input");
        added.outputs = tensorsOf(json, "/output");
        return true;
    }

    /// Reads objects that have no enclosing array. The collector writes NUL between messages, even inside an
    /// object.
    void readJson(StreamReader& reader)
    {
        bool recovering = false;
        const bool whole = reader.forEachText([&](std::string_view raw, bool) {
            std::string text(raw);
            std::ranges::replace(text, '\0', ' ');
            for (std::size_t at = text.find('{'); at != std::string::npos; at = text.find('{', at + 1)) {
                LooseJson json(text, at);
                std::string_view object;
                const LooseJson::Status status = json.value(object);
                if (status == LooseJson::Status::Incomplete)
                    return at;
                const bool added =
                    status == LooseJson::Status::Ok && addJson(std::string(raw.substr(at, object.size())));
                reader.setPosition(at);
                if (!added && !recovering)
                    reader.report(ProblemKind::BadRecord);
                recovering = !added;
                if (added)
                    at += object.size() - 1;
            }
            return text.size();
        });
        if (!whole)
            reader.report(ProblemKind::Truncated);
    }

    /// Reads a field that has a form byte, and then either text or the hash of a text.
    std::string textField(Record record, std::size_t form, std::size_t size) const
    {
        if (record.u8(form) == 1)
            return std::string(record.text(form + 8, size));
        const auto found = m_hashed.find(record.u64(form + 8));
        return found == m_hashed.end() ? std::to_string(record.u64(form + 8)) : found->second;
    }

    void readBinary(StreamReader& reader)
    {
        reader.forEachRecord(
            256,
            [this](Record record) {
                add(TaskKey::of(record.u32(228), record.u32(232)), textField(record, 8, 120),
                    textField(record, 136, 56), std::to_string(record.u32(4)), std::to_string(record.u32(220)),
                    record.u32(216) ? "dynamic" : "static");
            },
            [](Record record) { return record.u16(0) == 0x5A5A && record.u16(2) == 23; });
    }

    CaptureBuilder& m_builder;
    std::map<std::uint64_t, std::string> m_hashed;
    std::vector<Descriptor> m_descriptors;
    ArgsWriter m_args{m_builder.capture().args};
};

void complete(Descriptor& descriptor, const JobTensors& tensors, StringPool& strings)
{
    const auto byName = tensors.byName.find(descriptor.name);
    const auto byTask = tensors.byTask.find(descriptor.key.hashed());
    const NodeTensors* node = nullptr;
    if (byTask != tensors.byTask.end())
        node = &byTask->second;
    else if (byName != tensors.byName.end())
        node = &byName->second;
    if (node && descriptor.inputs == TensorList{} && descriptor.outputs == TensorList{}) {
        descriptor.inputs = node->inputs;
        descriptor.outputs = node->outputs;
    }
    if (descriptor.type == StringId::None && byName != tensors.byName.end())
        descriptor.type = byName->second.type;
    if (descriptor.type == StringId::None)
        descriptor.type = strings.intern(typeFromName(strings[descriptor.name]));
    if (isControlType(strings[descriptor.type]))
        descriptor.unit.reset();
}

} // namespace

Descriptors::Descriptors(const JobFolder& job, CaptureBuilder& builder)
    : m_all(DescriptorReader(job, builder).take())
{
    const JobTensors tensors = readJobTensors(job, builder);
    for (std::uint32_t index = 0; index < m_all.size(); ++index) {
        Descriptor& descriptor = m_all[index];
        complete(descriptor, tensors, builder.strings());
        m_byKey[descriptor.key.hashed()].push_back(index);
        m_byTask[descriptor.key.task].push_back(index);
        m_byName.try_emplace(descriptor.name, index);
    }
}

const Descriptor* Descriptors::find(TaskKey key, std::size_t run) const
{
    const auto pick = [&](const Index& index, std::uint32_t value) -> const Descriptor* {
        const auto found = index.find(value);
        if (found == index.end())
            return nullptr;
        return &m_all[found->second[std::min(run, found->second.size() - 1)]];
    };
    if (const Descriptor* exact = pick(m_byKey, key.hashed()))
        return exact;
    return key.task >= firstUniqueTask ? pick(m_byTask, key.task) : nullptr;
}

const Descriptor* Descriptors::named(StringId name) const
{
    const auto found = m_byName.find(name);
    return found == m_byName.end() ? nullptr : &m_all[found->second];
}

bool Descriptors::hasAiCpu() const
{
    return std::ranges::any_of(m_all,
                               [](const Descriptor& descriptor) { return descriptor.unit == Unit::AiCpu; });
}

} // namespace npuscope
