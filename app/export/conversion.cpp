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

void writeRun(RunWriter writer, const Path& file, Workspace& workspace, const Run& run, Progress& progress)
{
    OutputFile output(file);
    const auto read = [&](const CaptureSummary& capture) { return workspace.capture(run, capture, progress); };
    writer(run, read, progress, [&](std::string_view bytes) {
        progress.stopIfCancelled();
        output.write(bytes);
    });
    output.commit();
}

} // namespace npuscope
