#include "base/unicode.h"

#include <optional>

namespace npuscope {
namespace {

constexpr char32_t replacement = 0xFFFD;

/// Takes one character, or one byte that starts none, off the front of `text`.
std::optional<char32_t> takeCode(std::string_view& text)
{
    const auto lead = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    if (lead < 0x80)
        return lead;
    const std::size_t more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < more)
        return std::nullopt;
    char32_t code = lead & (0x3FU >> more);
    for (const char next : text.substr(0, more)) {
        if ((next & 0xC0) != 0x80)
            return std::nullopt;
        code = code << 6 | (next & 0x3FU);
    }
    const char32_t least = more == 3 ? 0x10000 : more == 2 ? 0x800 : 0x80;
    if (code < least || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return std::nullopt;
    text.remove_prefix(more);
    return code;
}

std::size_t columnsOf(char32_t code)
{
    const auto in = [code](char32_t first, char32_t last) { return code >= first && code <= last; };
    if (in(0x300, 0x36F) || in(0x200B, 0x200F))
        return 0;
    const bool wide = in(0x1100, 0x115F) || in(0x2E80, 0xA4CF) || in(0xAC00, 0xD7A3) || in(0xF900, 0xFAFF) ||
                      in(0xFE30, 0xFE6F) || in(0xFF00, 0xFF60) || in(0xFFE0, 0xFFE6) || in(0x1F300, 0x1FAFF) ||
                      in(0x20000, 0x3FFFD);
    return wide ? 2 : 1;
}

} // namespace

bool isValidUtf8(std::string_view text)
{
    while (!text.empty()) {
        if (!takeCode(text))
            return false;
    }
    return true;
}

void appendUtf8(std::string& text, char32_t code)
{
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const int more = code >= 0x10000 ? 3 : code >= 0x800 ? 2 : 1;
    text += static_cast<char>((0xFF80U >> more) | code >> (6 * more));
    for (int left = more - 1; left >= 0; --left)
        text += static_cast<char>(0x80U | (code >> (6 * left) & 0x3FU));
}

std::string validUtf8(std::string_view text)
{
    std::string result;
    result.reserve(text.size());
    while (!text.empty())
        appendUtf8(result, takeCode(text).value_or(replacement));
    return result;
}

std::string printable(std::string_view text)
{
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        char32_t code = takeCode(text).value_or(replacement);
        if (code < 0x20)
            code += 0x2400;
        else if ((code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
                 (code >= 0x2066 && code <= 0x2069))
            code = replacement;
        appendUtf8(result, code);
    }
    return result;
}

std::size_t displayWidth(std::string_view text)
{
    std::size_t width = 0;
    while (!text.empty())
        width += columnsOf(takeCode(text).value_or(replacement));
    return width;
}

std::string elided(std::string_view text, std::size_t width)
{
    const std::size_t total = displayWidth(text);
    if (total <= width || width == 0)
        return std::string(text);
    const std::size_t head = (width - 1) * 2 / 3;
    const std::size_t tailFrom = total - (width - 1 - head);
    std::string result;
    bool cut = false;
    for (std::size_t column = 0; !text.empty();) {
        const char32_t code = takeCode(text).value_or(replacement);
        if (column + columnsOf(code) <= head || column >= tailFrom) {
            appendUtf8(result, code);
        } else if (!cut) {
            result += "…";
            cut = true;
        }
        column += columnsOf(code);
    }
    return result;
}

} // namespace npuscope
