#include "ascend/common/vocabulary.h"

#include "base/keys.h"
#include "base/pattern.h"
#include "base/strings.h"
#include "base/unicode.h"

#include <span>

namespace npuscope {
namespace {

using CodeName = std::pair<std::uint32_t, std::string_view>;

std::string nameOfCode(std::span<const CodeName> names, std::uint32_t code)
{
    const auto found = std::ranges::find(names, code, &CodeName::first);
    return found == names.end() ? std::to_string(code) : std::string(found->second);
}

std::string_view withoutPrefix(std::string_view text, std::string_view prefix)
{
    return startsWithNoCase(text, prefix) ? text.substr(prefix.size()) : text;
}

std::string_view withoutDigits(std::string_view text)
{
    return text.substr(0, text.size() - trailingDigits(text).size());
}

template <class Function>
std::string mapEntries(std::string_view list, Function function)
{
    std::string result;
    for (const std::string_view entry : split(unquoted(list), ';'))
        result.append(function(trimmed(entry))).append(";");
    result.pop_back();
    return result;
}

/// Returns the type in a name such as "Mul-op29" or "AllReduce-op534_0".
std::optional<std::string_view> typeBeforeOpNumber(std::string_view name)
{
    const std::size_t at = name.rfind("-op");
    if (at == std::string_view::npos || at == 0)
        return std::nullopt;
    const std::vector<std::string_view> numbers = split(name.substr(at + 3), '_');
    if (numbers.size() > 2 || !std::ranges::all_of(numbers, allDigits))
        return std::nullopt;
    return name.substr(0, at);
}

/// Whether `type` is the task type of an op, a wait, a copy or other work of the runtime.
bool isKnownTaskType(std::string_view type)
{
    static const Pattern ofRuntime(
        "(?i)^(?:N/A|Other|UNKNOWN|)$|_SQE$|event|notify|wait|dma|memcpy|memset|value|prof|"
        "model|stream|label|graph|flip|maintenance|ffts|reduce|context|write.?back|"
        "invalid|hccl|place.?holder|cmo|barrier|dump|overflow|callback|debug|timeout");
    return spelledUnit(type) || ofRuntime.isFoundIn(type);
}

} // namespace

std::optional<Unit> spelledUnit(std::string_view text)
{
    static constexpr std::pair<std::string_view, Unit> spellings[] = {{"AI_CORE", Unit::AiCore},
                                                                      {"KERNEL_AICORE", Unit::AiCore},
                                                                      {"AI_VECTOR_CORE", Unit::AiVector},
                                                                      {"KERNEL_AIVEC", Unit::AiVector},
                                                                      {"MIX_AIC", Unit::Mix},
                                                                      {"MIX_AIV", Unit::Mix},
                                                                      {"KERNEL_MIX_AIC", Unit::Mix},
                                                                      {"KERNEL_MIX_AIV", Unit::Mix},
                                                                      {"AI_CPU", Unit::AiCpu},
                                                                      {"KERNEL_AICPU", Unit::AiCpu},
                                                                      {"HCCL", Unit::Communication},
                                                                      {"COMMUNICATION", Unit::Communication},
                                                                      {"CCU", Unit::Communication},
                                                                      {"DPU", Unit::Communication},
                                                                      {"AIC", Unit::AiCore},
                                                                      {"AIV", Unit::AiVector},
                                                                      {"KERNEL_SIMT", Unit::AiVector},
                                                                      {"STARS_COMMON", Unit::Other},
                                                                      {"FUSION", Unit::Other},
                                                                      {"KERNEL_FUSION", Unit::Other},
                                                                      {"DSA_SQE", Unit::Other},
                                                                      {"DSA", Unit::Other},
                                                                      {"DVPP", Unit::Other}};
    return valueWhere(spellings,
                      [&](std::string_view each) { return each == text || equalsNoCase(each, text); });
}

std::optional<Unit> unitOfStreamTask(std::string_view name, std::string_view taskType)
{
    if (name.empty() || name == "N/A" || name == taskType)
        return std::nullopt;
    // At the lowest level, releases of early 2024 type every task "Other". The runtime's own are named in
    // capitals.
    if (taskType == "Other") {
        const bool capitals =
            std::ranges::all_of(name, [](char c) { return (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_'; });
        return capitals ? std::nullopt : std::optional(Unit::Other);
    }
    const std::optional<Unit> unit = spelledUnit(taskType);
    return unit == Unit::Communication ? std::nullopt : unit;
}

void UnknownTaskTypes::noteIn(CaptureBuilder& builder, std::string_view id) const
{
    constexpr std::size_t mostNamed = 8;
    std::vector<std::string> names;
    std::int64_t tasks = 0;
    for (const auto& [type, count] : m_counts) {
        if (isKnownTaskType(builder.strings()[type]))
            continue;
        names.push_back(elided(builder.strings()[type], 40));
        tasks += count;
    }
    std::ranges::sort(names);
    names.resize(std::min(names.size(), mostNamed));
    if (tasks > 0)
        builder.note(Message(id, asCount(tasks), listOf(names)));
}

std::string_view typeFromName(std::string_view name)
{
    if (const std::size_t at = name.find("__"); name.starts_with("hcom_") && at != std::string_view::npos)
        return name.substr(0, at + 1);
    if (constexpr std::string_view carrier = "AicpuKernel_"; contains(name, carrier))
        return name.substr(0, name.find(carrier) + carrier.size() - 1);
    if (!name.ends_with('/'))
        name.remove_prefix(name.rfind('/') + 1);
    if (const auto type = typeBeforeOpNumber(name))
        return *type;
    const std::size_t underscore = name.rfind('_');
    const std::string_view lastWord =
        underscore == std::string_view::npos ? std::string_view() : name.substr(underscore + 1);
    if (lastWord == "MemSet" || (name.starts_with("aclnn") && !lastWord.empty()))
        return lastWord;
    if (constexpr std::size_t start = 6;
        name.starts_with("trans_") && allDigits(lastWord) && underscore > start) {
        const std::string_view type = name.substr(start, underscore - start);
        if (std::ranges::all_of(type, [](char c) { return toLower(c) >= 'a' && toLower(c) <= 'z'; }))
            return type;
    }
    const std::string_view stem = withoutDigits(name);
    if (stem.empty())
        return name;
    // The first digit after a V is a version, not a count.
    return stem.ends_with('V') ? name.substr(0, stem.size() + 1) : stem;
}

bool isControlType(std::string_view type)
{
    constexpr std::string_view types[] = {
        "StreamSend",   "StreamRecv", "Send",          "Recv",      "Receive",   "StreamSwitch",
        "StreamActive", "LabelSet",   "LabelSwitch",   "LabelGoto", "Profiling", "EndGraph",
        "AllReduce",    "AllGather",  "ReduceScatter", "Broadcast", "AllToAll",  "AllToAllv"};
    return type.starts_with("Hcom") || std::ranges::find(types, type) != std::end(types);
}

bool carriesCollective(std::string_view name)
{
    return name.ends_with("AivKernel") || name.ends_with("AicpuKernel");
}

std::string dataTypeNames(std::string_view list)
{
    return mapEntries(list, [](std::string_view entry) -> std::string {
        const std::string name = lowered(withoutPrefix(entry, "DT_"));
        if (name == "float")
            return "float32";
        if (name == "double")
            return "float64";
        return name == "bf16" ? "bfloat16" : name;
    });
}

std::string formatNames(std::string_view list)
{
    return mapEntries(list, [](std::string_view entry) { return withoutPrefix(entry, "FORMAT_"); });
}

std::string cannCallName(std::int64_t level, std::string_view name)
{
    switch (level) {
    case 20'000: return "AscendCL@" + std::string(name);
    case nodeLevel: return "Node@" + std::string(name);
    case 5'000: return "Runtime@" + std::string(name);
    default: return std::string(name);
    }
}

std::string cannDataType(std::uint32_t code)
{
    constexpr CodeName names[] = {{0, "float32"},
                                  {1, "float16"},
                                  {2, "int8"},
                                  {3, "int32"},
                                  {4, "uint8"},
                                  {6, "int16"},
                                  {7, "uint16"},
                                  {8, "uint32"},
                                  {9, "int64"},
                                  {10, "uint64"},
                                  {11, "float64"},
                                  {12, "bool"},
                                  {13, "string"},
                                  {16, "complex64"},
                                  {17, "complex128"},
                                  {27, "bfloat16"},
                                  {28, "undefined"},
                                  {29, "int4"},
                                  {30, "uint1"},
                                  {31, "int2"},
                                  {32, "uint2"},
                                  {33, "complex32"},
                                  {34, "hifloat8"},
                                  {35, "float8_e5m2"},
                                  {36, "float8_e4m3fn"},
                                  {37, "float8_e8m0"},
                                  {38, "float6_e3m2"},
                                  {39, "float6_e2m3"},
                                  {40, "float4_e2m1"},
                                  {41, "float4_e1m2"},
                                  {0xFFFF'FFFF, "unknown"}};
    return nameOfCode(names, code);
}

std::string cannFormat(std::uint32_t code)
{
    constexpr CodeName names[] = {{0, "NCHW"},    {1, "NHWC"},      {2, "ND"},
                                  {3, "NC1HWC0"}, {4, "FRACTAL_Z"}, {12, "NC1HWC0_C04"},
                                  {16, "HWCN"},   {27, "NDHWC"},    {29, "FRACTAL_NZ"},
                                  {30, "NCDHW"},  {32, "NDC1HWC0"}, {33, "FRACTAL_Z_3D"}};
    // The higher bytes hold a count of groups.
    return nameOfCode(names, code & 0xFFU);
}

std::string hcclDataType(std::uint32_t code)
{
    constexpr CodeName names[] = {{0, "INT8"},    {1, "INT16"},  {2, "INT32"},   {3, "FP16"},    {4, "FP32"},
                                  {5, "INT64"},   {6, "UINT64"}, {7, "UINT8"},   {8, "UINT16"},  {9, "UINT32"},
                                  {10, "FP64"},   {11, "BFP16"}, {12, "INT128"}, {14, "FLOAT8"}, {15, "FLOAT8"},
                                  {16, "FLOAT8"}, {17, "FLOAT8"}};
    return nameOfCode(names, code);
}

std::string mindSporeDataType(std::uint32_t code, std::uint32_t base)
{
    constexpr std::string_view names[] = {"bool",   "int",   "int8",    "int16",   "int32",
                                          "int64",  "uint",  "uint8",   "uint16",  "uint32",
                                          "uint64", "float", "float16", "float32", "float64"};
    return code >= base && code - base < std::size(names) ? std::string(names[code - base])
                                                          : std::to_string(code);
}

std::string mindSporeFormat(std::uint32_t code)
{
    constexpr CodeName names[] = {{1, "DefaultFormat"}, {3, "ND"},      {4, "NCHW"},      {5, "NHWC"},
                                  {6, "HWCN"},          {7, "NC1HWC0"}, {8, "FRACTAL_Z"}, {10, "FRACTAL_NZ"}};
    return nameOfCode(names, code);
}

} // namespace npuscope
