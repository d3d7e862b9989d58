#include "ascend/mindspore/mindspore_importer.h"

#include "ascend/mindspore/mindspore_tables.h"
#include "base/strings.h"
#include "io/numbers.h"

namespace npuscope {
namespace {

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
            readAny = readMindSporeTables(id, files, builder) || readAny;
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
