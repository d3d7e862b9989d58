#include "cli/output.h"

#include "base/masking.h"
#include "base/strings.h"
#include "export/bounded_json.h"
#include "export/json_writers.h"
#include "export/table_writers.h"

#include <cerrno>

namespace npuscope {

namespace {

/// The spelling of `--format`, or "html".
std::string wantedFormat(const OutputOptions& output)
{
    if (!output.format.empty())
        return output.format;
    if (lowered(Path(output.file).extension().string()) == ".html")
        return "html";
    return std::string(keyOf(formatOfFile(output.file).value_or(Format::Text)));
}

} // namespace

Format chooseFormat(const OutputOptions& output, std::initializer_list<Format> allowed)
{
    const std::string wanted = wantedFormat(output);
    std::string choices;
    for (const Format format : allowed) {
        if (keyOf(format) == wanted && format == Format::Xlsx && output.file.empty())
            throw UsageError(Message("usage.needs-file"));
        if (keyOf(format) == wanted)
            return format;
        choices.append(choices.empty() ? "" : ", ").append(keyOf(format));
    }
    throw UsageError(Message("usage.format", wanted, choices));
}

std::string tableFor(const Table& table, Format format, const std::string& name, const Message& caption,
                     const OutputOptions& output, Translator translate)
{
    if (format == Format::Json)
        return tableAsJson(table, translate);
    if (table.rows.size() > output.mostRows())
        return tableFor(table.firstRows(output.mostRows()), format, name, caption, output, translate);
    if (format == Format::Text)
        return tableAsText(table, translate);
    if (format == Format::Csv && output.isStandard())
        return tableAsCsv(table, translate);
    return tableAsFile(table, format, name, translate, caption);
}

void deliver(std::string result, const OutputOptions& output, const Console& console)
{
    const std::string format = wantedFormat(output);
    if (output.top && format == keyOf(Format::Json))
        result = boundedJson(result, *output.top);
    if (!output.isStandard()) {
        // The writers of the other formats have masked each text before they escaped it.
        if (format == keyOf(Format::Json))
            writeFile(output.file, maskedJson(result));
        else if (format == keyOf(Format::Text))
            writeFile(output.file, masked(result));
        else
            writeFile(output.file, result);
        return;
    }
    // A reader such as `head` may close the pipe once it has enough.
    if (!(console.out << result << std::flush) && errno != EPIPE)
        throw OutputError(Message("error.unwritable", Message("cli.standard-output"),
                                  std::generic_category().message(errno)));
}

void deliverTable(const Table& table, Format format, const std::string& name, const Message& caption,
                  const OutputOptions& output, const Console& console)
{
    deliver(tableFor(table, format, name, caption, output, console.translate), output, console);
}

} // namespace npuscope
