#include "ascend/kernel/kernel_launches.h"
#include "ascend/kernel/simulated_cores.h"
#include "base/strings.h"
#include "io/importer.h"
#include "io/text_source.h"

namespace npuscope {

namespace {

/// One launch lies in the folder itself, and several in `KERNEL/N` or `deviceN/KERNEL/N`.
void findKernelInfos(const Folder& folder, int levels, std::vector<Path>& found)
{
    std::ranges::copy_if(folder.files, std::back_inserter(found), isKernelInfo);
    if (levels == 0)
        return;
    for (const Path& child : folder.folders)
        findKernelInfos(listFolder(child), levels - 1, found);
}

CaptureSource sourceOfLaunches(const Path& folder, const std::vector<Path>& infos)
{
    const auto read = [=](const ReadContext& context) {
        CaptureBuilder builder("msprof-op", folder.string(), &context.progress);
        for (const Path& info : infos) {
            if (infos.size() == 1)
                readKernelLaunch(info, builder);
            else
                readOrReport(info, builder, [&] { readKernelLaunch(info, builder); });
        }
        builder.note(Message("note.kernel-test"));
        return std::move(builder).finish();
    };
    CaptureSource source{.path = folder, .family = "kernel", .read = read};
    for (const Path& info : infos)
        std::ranges::copy_if(listFolder(info.parent_path()).files, std::back_inserter(source.files),
                             [](const Path& file) { return file.extension() == ".csv"; });
    return source;
}

CaptureSource sourceOfSimulation(const Path& folder, const std::vector<Path>& traces)
{
    // Only where several kernels were simulated does a folder name them: KERNEL/N/simulator.
    const Path above = folder.parent_path();
    const std::string kernel = allDigits(nameOf(above)) ? decodeText(nameOf(above.parent_path())) : "kernel";
    const auto read = [=](const ReadContext& context) {
        CaptureBuilder builder("msprof-op-simulator", folder.string(), &context.progress);
        readSimulatedCores(traces, kernel, builder, context);
        return std::move(builder).finish();
    };
    return {.path = folder, .family = "kernel", .files = traces, .read = read};
}

std::optional<CaptureSource> claimKernelTest(const Folder& folder)
{
    std::vector<Path> infos;
    findKernelInfos(folder, nameOf(folder.path).starts_with("OPPROF_") ? 3 : 0, infos);
    if (!infos.empty())
        return sourceOfLaunches(folder.path, infos);
    const std::vector<Path> traces = tracesOfSimulatedCores(folder);
    if (traces.empty())
        return std::nullopt;
    return sourceOfSimulation(folder.path, traces);
}

bool isPartOfKernelTest(const Path& path, bool isFolder)
{
    const std::string name = nameOf(path);
    if (isFolder)
        return name.starts_with("core") && (contains(name, ".veccore") || contains(name, ".cubecore"));
    return isKernelInfo(path) || name.starts_with("PipeUtilization") || name == "visualize_data.bin" ||
           (name == "trace.json" &&
            (nameOf(path.parent_path()) == "simulator" || isPartOfKernelTest(path.parent_path(), true)));
}

} // namespace

/// The folders of `msprof op`, from a board or from the simulator.
extern const Importer kernelTestImporter{.claimFolder = claimKernelTest, .isPartOfCapture = isPartOfKernelTest};

} // namespace npuscope
