#include "base/loose_json.h"

#include "base/strings.h"
#include "base/unicode.h"

#include <charconv>
#include <optional>

namespace npuscope {
namespace {

std::optional<char32_t> hexEscape(std::string_view text)
{
    unsigned code = 0;
    if (text.size() < 6 || !text.starts_with("\\u") ||
        std::from_chars(&text[2], &text[5] + 1, code, 16).ptr != &text[5] + 1)
        return std::nullopt;
    return code;
}

bool endsBareValue(char c)
{
    return isSpace(c) || c == ',' || c == '}' || c == ']' || c == '"' || c == '{' || c == '[' || c == ':';
}

} // namespace

bool LooseJson::skipSpace()
{
    while (m_position < m_text.size() && isSpace(m_text[m_position]))
        ++m_position;
    return m_position < m_text.size();
}

LooseJson::Status LooseJson::string()
{
    for (std::size_t at = m_position + 1; at < m_text.size(); ++at) {
        const auto c = static_cast<unsigned char>(m_text[at]);
        if (c == '"') {
            m_position = at + 1;
            return Status::Ok;
        }
        if (c == '\\')
            ++at;
        else if (c < 0x20)
            m_repaired = true;
    }
    return Status::Incomplete;
}

LooseJson::Status LooseJson::nested()
{
    std::size_t depth = 0;
    // What may precede a string or a bracket: anything else means that a quote was lost or added.
    char previous = ':';
    while (skipSpace()) {
        const char c = m_text[m_position];
        const bool opens = c == '"' || c == '{' || c == '[';
        if (opens && previous != ':' && previous != ',' && previous != '[' && (previous != '{' || c != '"'))
            return Status::Malformed;
        if (previous == '"' && c != ':' && c != ',' && c != '}' && c != ']')
            return Status::Malformed;
        previous = c;
        if (c == '"') {
            if (const Status status = string(); status != Status::Ok)
                return status;
            continue;
        }
        ++m_position;
        if (opens)
            m_deepest = std::max(m_deepest, ++depth);
        else if ((c == '}' || c == ']') && --depth == 0)
            return Status::Ok;
    }
    return Status::Incomplete;
}

LooseJson::Status LooseJson::bare()
{
    const std::size_t start = m_position;
    for (; m_position < m_text.size(); ++m_position) {
        const char c = m_text[m_position];
        if (c == ',' && m_position > start && isDigit(m_text[m_position - 1])) {
            if (m_position + 1 == m_text.size())
                return Status::Incomplete;
            if (isDigit(m_text[m_position + 1])) {
                m_repaired = true;
                continue;
            }
        }
        if (endsBareValue(c))
            return m_position == start ? Status::Malformed : Status::Ok;
    }
    return Status::Incomplete;
}

LooseJson::Status LooseJson::value(std::string_view& raw)
{
    if (!skipSpace())
        return Status::Incomplete;
    const std::size_t start = m_position;
    const char c = m_text[start];
    Status status = Status::Ok;
    if (c == '"')
        status = string();
    else if (c == '{' || c == '[')
        status = nested();
    else
        status = bare();
    raw = m_text.substr(start, m_position - start);
    return status;
}

LooseJson::Status LooseJson::object(std::vector<JsonMember>& members)
{
    members.clear();
    const auto expect = [this](char wanted) {
        if (!skipSpace())
            return Status::Incomplete;
        return m_text[m_position] == wanted ? Status::Ok : Status::Malformed;
    };
    for (char separator = '{';; separator = ',') {
        Status status = expect(separator);
        if (status != Status::Ok)
            return status;
        ++m_position;
        // An empty object, or a comma before the brace.
        if (expect('}') != Status::Ok) {
            JsonMember member;
            if (status = expect('"'); status != Status::Ok)
                return status;
            if (status = value(member.key); status != Status::Ok)
                return status;
            if (status = expect(':'); status != Status::Ok)
                return status;
            ++m_position;
            if (status = value(member.value); status != Status::Ok)
                return status;
            members.push_back({unquoted(member.key), member.value});
        }
        if (expect('}') == Status::Ok) {
            ++m_position;
            return Status::Ok;
        }
    }
}

std::string unescapeJson(std::string_view raw)
{
    constexpr std::string_view escapes = "\"\\/bfnrt";
    constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
    std::string text;
    for (std::size_t at = 0; (at = raw.find('\\')) != std::string_view::npos;) {
        text.append(raw.substr(0, at));
        raw.remove_prefix(at);
        const std::size_t simple = raw.size() > 1 ? escapes.find(raw[1]) : std::string_view::npos;
        if (simple != std::string_view::npos) {
            text += meanings[simple];
            raw.remove_prefix(2);
        } else if (std::optional<char32_t> code = hexEscape(raw)) {
            raw.remove_prefix(6);
            const std::optional<char32_t> low = hexEscape(raw);
            if (*code >> 10 == 0x36 && low && *low >> 10 == 0x37) {
                code = 0x10000 + ((*code & 0x3FFU) << 10 | (*low & 0x3FFU));
                raw.remove_prefix(6);
            }
            appendUtf8(text, *code >> 11 == 0x1B ? 0xFFFD : *code);
        } else {
            text += '\\';
            raw.remove_prefix(1);
        }
    }
    return text.append(raw);
}

void appendJsonString(std::string& json, std::string_view text)
{
    const auto isSpecial = [](char c) { return c == '"' || c == '\\' || static_cast<unsigned char>(c) < 0x20; };
    json += '"';
    // Most texts have nothing to escape, and a loop with no exit is vectorized.
    unsigned char specials = 0;
    for (const char c : text)
        specials |= static_cast<unsigned char>(c == '"') | static_cast<unsigned char>(c == '\\') |
                    static_cast<unsigned char>(static_cast<unsigned char>(c) < 0x20);
    for (std::size_t at = 0;
         specials != 0 && (at = std::ranges::find_if(text, isSpecial) - text.begin()) < text.size();) {
        json.append(text.substr(0, at)).push_back('\\');
        if (const char c = text[at]; c >= 0x20)
            json += c;
        else
            json.append(c < 0x10 ? "u000" : "u001").push_back("0123456789abcdef"[c & 0xF]);
        text.remove_prefix(at + 1);
    }
    json.append(text).push_back('"');
}

std::vector<JsonMember> membersOfObject(std::string_view object)
{
    std::vector<JsonMember> members;
    LooseJson(object).object(members);
    return members;
}

std::string_view memberValue(std::span<const JsonMember> members, std::string_view key)
{
    const auto found = std::ranges::find(members, key, &JsonMember::key);
    return found == members.end() ? std::string_view() : unquoted(found->value);
}

} // namespace npuscope
