#include "cli/output.h"

#include "export/output_file.h"
#include "text/strings.h"
#include "text/unicode.h"

#include <cerrno>

namespace npuscope {

Format chooseFormat(const OutputOptions& output, std::initializer_list<Format> allowed)
{
    constexpr std::array<std::string_view, 4> keys{"text", "json", "csv", "md"};
    std::string wanted = output.format;
    if (wanted.empty()) {
        const std::string extension = lowered(Path(output.file).extension().string());
        const bool namesFormat = extension == ".json" || extension == ".csv" || extension == ".md" ||
                                 extension == ".xlsx" || extension == ".html";
        wanted = namesFormat ? extension.substr(1) : "text";
    }
    std::string choices;
    for (const Format format : allowed) {
        if (keys[static_cast<std::size_t>(format)] == wanted)
            return format;
        choices.append(choices.empty() ? "" : ", ").append(keys[static_cast<std::size_t>(format)]);
    }
    throw UsageError(printable(word("usage.format", wanted, choices)));
}

void deliver(const std::string& result, const OutputOptions& output, const Console& console)
{
    if (!output.file.empty())
        writeFile(output.file, result);
    // A reader such as `head` may close the pipe once it has enough.
    else if (!(console.out << result << std::flush) && errno != EPIPE)
        throw OutputError(
            word("error.unwritable", word("cli.standard-output"), std::generic_category().message(errno)));
}

} // namespace npuscope
