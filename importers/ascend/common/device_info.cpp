#include "ascend/common/device_info.h"

#include "io/numbers.h"
#include "io/small_json.h"

namespace npuscope {

DeviceInfo readDeviceInfo(const Path& folder, int device)
{
    const std::string number = std::to_string(device);
    SmallJson json = SmallJson::fromFile(folder / ("info.json." + number));
    if (!json.valid())
        json = SmallJson::fromFile(folder / ("device_" + number) / ("info.json." + number));

    DeviceInfo info{.rank = parseIndex(json.text("/rank_id")), .synthetic = json.text("/synthetic") == "true"};
    info.platform = parseIndex(json.text("/platform_version"));
    info.chip = info.platform == 1   ? "Ascend 910"
                : info.platform == 5 ? "Ascend 910B"
                : info.platform == 7 ? "Ascend 310B"
                                     : "";
    if (const auto hertz = parseScaled(json.text("/DeviceInfo/0/hwts_frequency"), 6);
        hertz > 0 && hertz <= 9'000'000'000)
        info.ticksPerSecond = hertz;
    return info;
}

ProfilerInfo::ProfilerInfo(const Folder& folder)
{
    SmallJson info;
    for (const Path& file : folder.files) {
        if (nameOf(file) == "profiler_metadata.json")
            worldSize = parseIndex(SmallJson::fromFile(file).text("/distributed_args/world_size"));
        else if (nameOf(file).starts_with("profiler_info") && file.extension() == ".json")
            info = SmallJson::fromFile(file);
    }
    const auto setting = [&](const std::string& key) {
        const std::string value = info.text("/config/common_config/" + key);
        return value.empty() ? std::nullopt : std::optional(value == "true");
    };
    rank = parseIndex(info.text("/rank_id"));
    recordsStacks = setting("with_stack");
    recordsMemory = setting("profile_memory");
    isLowestLevel = info.text("/config/experimental_config/_profiler_level") == "Level0";
}

void ProfilerInfo::applyTo(CaptureBuilder& builder) const
{
    builder.capture().recordsStacks = recordsStacks;
    builder.capture().recordsMemory = recordsMemory;
    builder.capture().worldSize = worldSize;
    if (isLowestLevel)
        builder.note({"note.lowest-level"});
}

std::optional<int> deviceOfFolder(const Path& folder)
{
    constexpr std::string_view prefix = "device_";
    const std::string name = nameOf(folder);
    return name.starts_with(prefix) ? parseIndex(std::string_view(name).substr(prefix.size())) : std::nullopt;
}

} // namespace npuscope
