#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

/// Raw text: the key without its quotes, the value with any that it has. Neither is unescaped.
struct JsonMember {
    std::string_view key;
    std::string_view value;
};

/// Splits JSON as profilers really write it, where a strict parser would give up: bare `NaN` and `inf`,
/// decimal commas, control bytes and unknown escapes in strings. It allocates nothing and does not recurse.
class LooseJson {
public:
    enum class Status { Ok, Incomplete, Malformed };

    explicit LooseJson(std::string_view text, std::size_t position = 0) : m_text(text), m_position(position) {}

    /// Reads the object at the position. `members` gets those that were whole, whatever the status.
    Status object(std::vector<JsonMember>& members);
    /// Reads any value at the position. Inside nested values it checks only quotes and brackets.
    Status value(std::string_view& raw);

    std::size_t position() const { return m_position; }
    /// Whether a control byte or a decimal comma was let through.
    bool repaired() const { return m_repaired; }
    /// The deepest nesting of any value that was read.
    std::size_t deepest() const { return m_deepest; }

private:
    bool skipSpace();
    Status string();
    Status nested();
    Status bare();

    std::string_view m_text;
    std::size_t m_position;
    std::size_t m_deepest = 0;
    bool m_repaired = false;
};

/// An unknown escape, or `\u` without four hex digits, stands for itself: Windows paths arrive unescaped.
std::string unescapeJson(std::string_view raw);
/// Appends `text` in quotes, and escaped.
void appendJsonString(std::string& json, std::string_view text);

/// Returns the members that are whole, even of an object that is damaged.
std::vector<JsonMember> membersOfObject(std::string_view object);
/// Returns a member's value without its quotes, but still escaped. It is empty if no member has that key.
std::string_view memberValue(std::span<const JsonMember> members, std::string_view key);

} // namespace npuscope
