#include "base/strings.h"
#include "io/text_source.h"
#include "logs/attach.h"
#include "logs/line_reader.h"
#include "logs/record_files.h"

#include <fstream>

namespace npuscope {
namespace {

/// Returns up to `count` bytes of `openLog`, from `start`.
std::string textBetween(const Path& path, std::uint64_t start, std::size_t count)
{
    constexpr std::size_t probe = 16;
    const std::string raw = openFile(path, nullptr)->readRest(probe);
    const std::size_t mark = raw.starts_with("\xef\xbb\xbf") ? 3 : 0;
    if (raw.substr(mark) == textHead(path, probe - mark) &&
        !recordFormatOf(textHead(path, LooseFile::headBytes))) {
        std::ifstream file(path, std::ios::binary);
        return bytesAt(file, start + mark, count);
    }
    // Records, and compressed or UTF-16 text, have to be decoded from the start.
    const SourcePtr source = openLog(path, nullptr);
    for (std::string skipped; start > 0 && source->append(skipped, std::min<std::uint64_t>(start, 1 << 20));
         skipped.clear())
        start -= skipped.size();
    return source->readRest(count);
}

std::string shownLine(std::string_view raw)
{
    std::string cleaned;
    cleanLine(raw.substr(0, LineReader::longestLine), cleaned);
    const std::size_t indent = std::min<std::size_t>(cleaned.find_first_not_of(" \t"), 80);
    return trimmed(cleaned).empty() ? "" : cleaned.substr(0, indent) + keptText(cleaned);
}

std::string lastDrawing(std::string_view line)
{
    const std::vector<std::string_view> pieces = split(line, '\r');
    std::string shown;
    for (auto piece = pieces.rbegin(); piece != pieces.rend() && shown.empty(); ++piece)
        shown = shownLine(*piece);
    return shown;
}

} // namespace

LogLines linesAround(const Path& log, std::uint64_t offset, std::uint64_t line, int context)
{
    constexpr std::uint64_t reach = 1 << 20;
    const std::uint64_t start = offset - std::min(offset, reach);
    const std::string window = textBetween(log, start, offset - start + reach);
    if (offset - start >= window.size())
        return {};
    std::string_view text = window;
    const std::string_view rest = text.substr(offset - start);
    const std::int64_t target = std::ranges::count(text.substr(0, offset - start), '\n');
    if (text.ends_with('\n'))
        text.remove_suffix(1);
    const std::vector<std::string_view> lines = split(text, '\n');
    // The window may start inside a line.
    const std::int64_t first = std::min(target, std::max<std::int64_t>(target - context, start > 0 ? 1 : 0));
    const std::int64_t last = std::min<std::int64_t>(target + std::max(context, 0), std::ssize(lines) - 1);
    LogLines shown;
    shown.reserve(last - first + 1);
    for (std::int64_t index = first; index <= last; ++index) {
        if (index == target)
            shown.emplace_back(line, shownLine(rest.substr(0, rest.find_first_of("\r\n"))));
        else
            shown.emplace_back(line + index - target, lastDrawing(lines[index]));
    }
    return shown;
}

} // namespace npuscope
