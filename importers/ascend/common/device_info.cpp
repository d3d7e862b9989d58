#include "ascend/common/device_info.h"

#include "base/strings.h"
#include "base/unicode.h"
#include "io/numbers.h"

#include <fmt/format.h>
#include <ranges>

namespace npuscope {

namespace {

/// Groups that share their three digits are left out, since their ops cannot be told apart.
std::vector<ProcessGroup> groupsIn(const SmallJson& metadata)
{
    std::vector<ProcessGroup> groups;
    std::map<std::string, int> uses;
    for (const std::string& id : metadata.keys("/parallel_group_info")) {
        const std::string at = "/parallel_group_info/" + replaced(replaced(id, "~", "~0"), "/", "~1");
        ProcessGroup& group = groups.emplace_back(
            ProcessGroup{fmt::format("{:03}", hashOfGroup(id) % 1000), metadata.text(at + "/group_name")});
        ++uses[group.name];
        std::vector<int> ranks;
        for (const std::string& item : metadata.items(at + "/global_ranks")) {
            if (const std::optional<int> rank = parseIndex(metadata.text(item)))
                ranks.push_back(*rank);
        }
        group.ranks = std::move(ranks);
    }
    std::erase_if(groups, [&](const ProcessGroup& group) { return uses[group.name] > 1; });
    return groups;
}

/// Returns an empty name for a platform that is not known.
std::string_view chipNameOf(int platform)
{
    switch (platform) {
    case 1: return "Ascend 910";
    case 5: return "Ascend 910B";
    case 7: return "Ascend 310B";
    case 15: return "Ascend 950";
    case 16: return "Ascend 950 family";
    default: return {};
    }
}

} // namespace

std::optional<std::int64_t> parseTickRate(std::string_view megahertz)
{
    const std::optional<std::int64_t> hertz = parseScaled(megahertz, 6);
    return hertz > 0 && hertz <= 9'000'000'000 ? hertz : std::nullopt;
}

DeviceInfo readDeviceInfo(const Path& folder, int device)
{
    const std::string number = std::to_string(device);
    SmallJson json = SmallJson::fromFile(folder / ("info.json." + number));
    if (!json.valid())
        json = SmallJson::fromFile(folder / ("device_" + number) / ("info.json." + number));

    DeviceInfo info{.rank = parseIndex(json.text("/rank_id")), .synthetic = json.text("/synthetic") == "true"};
    info.platform = parseIndex(json.text("/platform_version"));
    const auto counted = [&](const std::string& key) {
        return parseIndex(json.text("/DeviceInfo/0/" + key)).value_or(0);
    };
    info.chip = {counted("ai_core_num"), counted("aiv_num"), counted("aic_frequency")};
    info.name = chipNameOf(info.platform.value_or(-1));
    info.ticksPerSecond = parseTickRate(json.text("/DeviceInfo/0/hwts_frequency"));
    return info;
}

SmallJson readProfilerSettings(const Folder& folder)
{
    for (const Path& file : std::views::reverse(folder.files)) {
        if (nameOf(file).starts_with("profiler_info") && file.extension() == ".json")
            return SmallJson::fromFile(file);
    }
    return SmallJson();
}

ProfilerInfo::ProfilerInfo(const Folder& folder)
{
    const SmallJson info = readProfilerSettings(folder);
    const SmallJson metadata = SmallJson::fromFile(folder.path / "profiler_metadata.json");
    const auto setting = [&](const std::string& key) {
        const std::string value = info.text("/config/common_config/" + key);
        return value.empty() ? std::nullopt : std::optional(value == "true");
    };
    worldSize = parseIndex(metadata.text("/distributed_args/world_size"));
    groups = groupsIn(metadata);
    rank = parseIndex(info.text("/rank_id"));
    synthetic = metadata.text("/synthetic") == "true";
    // Either setting starts the Python tracer.
    recordsStacks = setting("with_stack");
    if (setting("with_modules").value_or(false))
        recordsStacks = true;
    recordsMemory = setting("profile_memory");
    // The profiler writes an empty text for a variable that is not set.
    if (metadata.text("/ENV_VARIABLES/ASCEND_LAUNCH_BLOCKING") == "1")
        blocksLaunches = true;
    level = validUtf8(info.text("/config/experimental_config/_profiler_level"));
}

void ProfilerInfo::applyTo(CaptureBuilder& builder) const
{
    builder.capture().recordsStacks = recordsStacks;
    builder.capture().recordsMemory = recordsMemory;
    builder.capture().blocksLaunches = blocksLaunches;
    builder.capture().worldSize = worldSize;
    builder.capture().groups = groups;
    builder.capture().synthetic = builder.capture().synthetic || synthetic;
    builder.capture().profilerLevel = level;
    if (level == "Level0")
        builder.note(Message("note.lowest-level"));
}

std::optional<int> deviceOfFolder(const Path& folder)
{
    constexpr std::string_view prefix = "device_";
    const std::string name = nameOf(folder);
    return name.starts_with(prefix) ? parseIndex(std::string_view(name).substr(prefix.size())) : std::nullopt;
}

std::uint64_t hashOfGroup(std::string_view id)
{
    std::uint32_t high = 0;
    std::uint32_t low = 0;
    for (const char c : id) {
        high = high * 29 + static_cast<unsigned char>(c);
        low = low * 131 + static_cast<unsigned char>(c);
    }
    return std::uint64_t{high} << 32 | low;
}

} // namespace npuscope
