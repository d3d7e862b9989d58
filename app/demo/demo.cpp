#include "demo/demo.h"

#include "demo/demo_cluster.h"
#include "demo/demo_model.h"
#include "demo/demo_transformer.h"
#include "export/output_file.h"
#include "io/folder.h"

#include <array>

namespace npuscope {
namespace {

constexpr std::string_view labelFile = "SYNTHETIC.txt";
constexpr std::array<std::string_view, 7> demoRuns{"slow",    "slow-mixed", "fixed",  "gpu",
                                                   "cluster", "llm-gpu",    "llm-npu"};

void writeRun(const Path& folder, const DemoFiles& files, Translator translate)
{
    const auto write = [&](const Path& file, std::string_view content) {
        std::error_code error;
        std::filesystem::create_directories(file.parent_path(), error);
        if (error)
            throw OutputError(Message("error.unwritable", file.parent_path().string(), error.message()));
        // An earlier demo passes for a profile, which `writeFile` would not replace.
        std::filesystem::remove(file, error);
        writeFile(file, content);
    };
    write(folder / labelFile, translate("demo.label") + '\n');
    for (const auto& [name, content] : files)
        write(folder / name, content);
}

} // namespace

void writeDemo(const Path& folder, Translator translate)
{
    for (const std::string_view run : demoRuns) {
        const Folder existing = listFolder(folder / run);
        if ((!existing.files.empty() || !existing.folders.empty()) &&
            std::ranges::count(existing.files, folder / run / labelFile) == 0)
            throw OutputError(Message("error.demo-occupied", existing.path.string()));
    }
    const std::vector<DemoNode> graph = demoGraph();
    writeRun(folder / demoRuns[0],
             demoJobFiles(graph, {.seed = 1, .fallsBack = true, .mixedPrecision = false, .waitMs = 36.9}),
             translate);
    writeRun(folder / demoRuns[1],
             demoJobFiles(graph, {.seed = 2, .fallsBack = true, .mixedPrecision = true, .waitMs = 36.9}),
             translate);
    writeRun(folder / demoRuns[2],
             demoJobFiles(graph, {.seed = 3, .fallsBack = false, .mixedPrecision = false, .waitMs = 3.0}),
             translate);
    writeRun(folder / demoRuns[3], demoGpuFiles(graph), translate);
    writeRun(folder / demoRuns[4],
             demoClusterFiles({.stages = 2, .ranksPerStage = 16, .lateRank = 21, .slowLinkSource = 3}),
             translate);
    writeRun(folder / demoRuns[5], demoTransformerOnGpu(), translate);
    writeRun(folder / demoRuns[6], demoTransformerOnNpu(), translate);
}

} // namespace npuscope
