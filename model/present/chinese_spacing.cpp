#include "present/chinese_spacing.h"

#include <utf8proc.h>

namespace npuscope {
namespace {

/// Gives zero for bytes that are not UTF-8.
char32_t firstCharacter(std::string_view text)
{
    utf8proc_int32_t code = 0;
    utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    return code < 0 ? 0 : static_cast<char32_t>(code);
}

/// `text` is not empty.
char32_t lastCharacter(std::string_view text)
{
    // Each byte of a character but the first has the form 10xxxxxx.
    std::size_t start = text.size() - 1;
    while (start > 0 && (static_cast<unsigned char>(text[start]) & 0xC0) == 0x80)
        --start;
    return firstCharacter(text.substr(start));
}

bool isHan(char32_t code)
{
    return code >= 0x4E00 && code <= 0x9FFF;
}

/// These marks are as wide as a character, and so bring their own space.
bool isChinesePunctuation(char32_t code)
{
    return std::u32string_view(U"，。、：；！？（）").find(code) != std::u32string_view::npos;
}

bool isQuote(char32_t code)
{
    return code == U'“' || code == U'”';
}

/// These stand between two spaces in any language.
bool isSeparator(char32_t code)
{
    return code == U'·' || code == U'→';
}

bool isLatinOrDigit(char32_t code)
{
    return (code >= U'0' && code <= U'9') || (code >= U'A' && code <= U'Z') || (code >= U'a' && code <= U'z');
}

bool takesNoSpace(char32_t left, char32_t right)
{
    if (isSeparator(left) || isSeparator(right))
        return false;
    if (isChinesePunctuation(left) || isChinesePunctuation(right))
        return true;
    return (isHan(left) && (isHan(right) || isQuote(right))) || (isQuote(left) && isHan(right));
}

bool needsSpace(char32_t left, char32_t right)
{
    return (isHan(left) && isLatinOrDigit(right)) || ((isLatinOrDigit(left) || left == U'%') && isHan(right));
}

} // namespace

void appendChinese(std::string& text, std::string_view piece)
{
    const std::size_t last = text.find_last_not_of(' ');
    const std::size_t first = piece.find_first_not_of(' ');
    if (last != std::string::npos && first != std::string_view::npos) {
        const char32_t left = lastCharacter(std::string_view(text).substr(0, last + 1));
        const char32_t right = firstCharacter(piece.substr(first));
        if (takesNoSpace(left, right)) {
            text.resize(last + 1);
            piece.remove_prefix(first);
        } else if (needsSpace(left, right) && last + 1 == text.size() && first == 0) {
            text += ' ';
        }
    }
    text += piece;
}

} // namespace npuscope
