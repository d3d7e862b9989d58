#include "cli/output.h"

#include "base/strings.h"
#include "base/unicode.h"
#include "export/output_file.h"
#include "export/table_writers.h"
#include "present/catalogue.h"

#include <cerrno>

namespace npuscope {

Format chooseFormat(const OutputOptions& output, std::initializer_list<Format> allowed)
{
    std::string wanted = output.format;
    if (wanted.empty())
        wanted = lowered(Path(output.file).extension().string()) == ".html"
                     ? "html"
                     : keyOf(formatOfFile(output.file).value_or(Format::Text));
    std::string choices;
    for (const Format format : allowed) {
        if (keyOf(format) == wanted && format == Format::Xlsx && output.file.empty())
            throw UsageError(translate("usage.needs-file"));
        if (keyOf(format) == wanted)
            return format;
        choices.append(choices.empty() ? "" : ", ").append(keyOf(format));
    }
    throw UsageError(printable(translate("usage.format", wanted, choices)));
}

std::string tableFor(const Table& table, Format format, const std::string& name, const OutputOptions& output)
{
    return format == Format::Csv && output.isStandard() ? tableAsCsv(table) : tableAsFile(table, format, name);
}

void deliver(const std::string& result, const OutputOptions& output, const Console& console)
{
    if (!output.isStandard())
        writeFile(output.file, result);
    // A reader such as `head` may close the pipe once it has enough.
    else if (!(console.out << result << std::flush) && errno != EPIPE)
        throw OutputError(Message("error.unwritable", Message("cli.standard-output"),
                                  std::generic_category().message(errno)));
}

} // namespace npuscope
