#include "ascend/device_info.h"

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
    const std::string platform = json.text("/platform_version");
    info.chip = platform == "1"   ? "Ascend 910"
                : platform == "5" ? "Ascend 910B"
                : platform == "7" ? "Ascend 310B"
                                  : "";
    if (const auto hertz = parseScaled(json.text("/DeviceInfo/0/hwts_frequency"), 6);
        hertz > 0 && hertz <= 9'000'000'000)
        info.ticksPerSecond = hertz;
    return info;
}

std::optional<int> deviceOfFolder(const Path& folder)
{
    constexpr std::string_view prefix = "device_";
    const std::string name = nameOf(folder);
    return name.starts_with(prefix) ? parseIndex(std::string_view(name).substr(prefix.size())) : std::nullopt;
}

} // namespace npuscope
