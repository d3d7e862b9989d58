#include "export/conversion.h"

#include "base/strings.h"
#include "export/output_file.h"

namespace npuscope {

RunWriter writerFor(const Path& file)
{
    const std::string extension = lowered(file.extension().string());
    if (extension == ".npuscope")
        return writeSavedRun;
    if (extension == ".json")
        return writeChromeTrace;
    return extension == ".sqlite" || extension == ".db" ? writeSqlite : nullptr;
}

void writeRun(RunWriter writer, const Path& file, Workspace& workspace, const Run& run,
              std::span<const RankPtr> ranks, Progress& progress)
{
    const bool isNarrowed = ranks.size() < run.ranks.size();
    Run written = run;
    written.ranks.assign(ranks.begin(), ranks.end());
    std::erase_if(written.captures, [&](const auto& capture) {
        return isNarrowed && std::ranges::none_of(ranks, [&](const RankPtr& rank) {
                   return rank->key.capture == capture->index;
               });
    });
    OutputFile output(file);
    const auto read = [&](const CaptureSummary& capture) {
        return isNarrowed ? workspace.narrowedCapture(written, capture, progress)
                          : workspace.capture(run, capture, progress);
    };
    writer(written, read, progress, [&](std::string_view bytes) {
        progress.stopIfCancelled();
        output.write(bytes);
    });
    output.commit();
}

} // namespace npuscope
