#include "io/lines.h"

#include "base/strings.h"
#include "io/repeated_file.h"
#include "io/text_source.h"

namespace npuscope {

void forEachLine(const Path& file, CaptureBuilder& builder, const std::function<bool(std::string_view)>& read)
{
    constexpr std::size_t longest = std::size_t{16} << 20;
    const SourcePtr source = openText(file, &builder.progress(), bytesOfOneCopy(file, builder));
    std::string text;
    std::uint64_t number = 1;
    for (bool more = true; more;) {
        if (text.size() > longest)
            throw InputError("error.row-too-long", file, number, asBytes(longest));
        more = source->append(text, std::max<std::size_t>(text.size(), 256 << 10));
        std::size_t start = 0;
        for (std::size_t end = 0; (end = text.find('\n', start)) != std::string::npos;
             start = end + 1, ++number) {
            if (end - start > longest)
                throw InputError("error.row-too-long", file, number, asBytes(longest));
            if (const auto line = trimmed(std::string_view(text).substr(start, end - start));
                !line.empty() && !read(line))
                builder.report({ProblemKind::BadRecord, file.string(), Position::line(number)});
        }
        text.erase(0, start);
    }
    reportZeroedBlocks(*source, builder);
    if (source->brokeOff() || (!trimmed(text).empty() && !read(trimmed(text))))
        builder.report({ProblemKind::Truncated, file.string(), Position::line(number)});
    else if (!trimmed(text).empty())
        builder.report({ProblemKind::Unended, file.string(), Position::line(number)});
}

std::vector<std::string_view> splitFromRight(std::string_view line, char separator, std::size_t count)
{
    std::vector<std::string_view> fields(count + 1);
    for (; count > 0; --count) {
        const std::size_t at = line.rfind(separator);
        if (at == std::string_view::npos)
            return {};
        fields[count] = trimmed(line.substr(at + 1));
        line = line.substr(0, at);
    }
    fields.front() = unquoted(trimmed(line));
    return fields;
}

} // namespace npuscope
