#include "export/conversion.h"

#include "base/strings.h"
#include "export/output_file.h"

namespace npuscope {

RunWriter writerFor(const Path& file)
{
    const std::string extension = lowered(file.extension().string());
    return extension == ".npuscope"                       ? writeSavedRun
           : extension == ".json"                         ? writeChromeTrace
           : extension == ".sqlite" || extension == ".db" ? writeSqlite
                                                          : nullptr;
}

void writeRun(RunWriter writer, const Path& file, const Run& run, const RunSource& source, Progress& progress)
{
    OutputFile output(file);
    writer(run, source, progress, [&](std::string_view bytes) {
        progress.stopIfCancelled();
        output.write(bytes);
    });
    output.commit();
}

} // namespace npuscope
