#include "export/conversion.h"

#include "base/strings.h"
#include "export/output_file.h"

namespace npuscope {

std::optional<RunFormat> runFormatOf(const Path& file)
{
    const std::string extension = lowered(file.extension().string());
    if (extension == ".npuscope")
        return RunFormat::Saved;
    if (extension == ".json")
        return RunFormat::ChromeTrace;
    if (extension == ".sqlite" || extension == ".db")
        return RunFormat::Sqlite;
    return std::nullopt;
}

void writeRun(RunFormat format, const Path& file, Workspace& workspace, const Run& run,
              std::span<const RankPtr> ranks, Progress& progress, Translator translate)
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
    const auto write = [&](std::string_view bytes) {
        progress.stopIfCancelled();
        output.write(bytes);
    };
    switch (format) {
    case RunFormat::Saved: writeSavedRun(written, read, progress, write); break;
    case RunFormat::ChromeTrace: writeChromeTrace(written, read, write, translate); break;
    case RunFormat::Sqlite: writeSqlite(written, read, progress, write); break;
    }
    output.commit();
}

void writeRunsWithView(const Path& file, Workspace& workspace, std::span<const Run> runs, const SavedView& view,
                       Progress& progress)
{
    std::vector<RunToSave> parts;
    for (const Run& run : runs)
        parts.push_back(
            {run, [&](const CaptureSummary& capture) { return workspace.capture(run, capture, progress); }});
    OutputFile output(file);
    writeSavedView(view, parts, progress, [&](std::string_view bytes) {
        progress.stopIfCancelled();
        output.write(bytes);
    });
    output.commit();
}

} // namespace npuscope
