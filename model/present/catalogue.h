#pragma once

#include "present/quantities.h"

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace npuscope {

/// A sentence before it is put into a language: an id of `resources/messages` and what fills its gaps.
struct Message {
    std::string id;
    std::vector<std::string> arguments;

    bool operator==(const Message&) const = default;
};

enum class Language : std::uint8_t { English, Chinese };

/// For the whole process. Text that was worded before stays as it is.
void setLanguage(Language language);
Language currentLanguage();
/// The ids of the English catalogue that `language` lacks, or words with other gaps.
std::vector<std::string> untranslatedIds(Language language);

bool hasWording(std::string_view id);
/// Whether its id is known and its arguments fill all gaps.
bool canWord(const Message& message);
/// Replaces `{0}`, `{1}`... in the catalogue's text. Throws `std::logic_error` for an unknown id.
std::string word(const Message& message);

template <class T>
std::string messageArgument(const T& value)
{
    if constexpr (std::is_integral_v<T>)
        return std::to_string(value);
    else
        return std::string(value);
}

template <class... Arguments>
std::string word(std::string_view id, const Arguments&... arguments)
{
    return word(Message{std::string(id), {messageArgument(arguments)...}});
}

/// `{0}` is the count. For a count of one it prefers the entry `<id>.one`.
template <class... Arguments>
Message countedMessage(const std::string& id, std::int64_t count, const Arguments&... arguments)
{
    return {count == 1 && hasWording(id + ".one") ? id + ".one" : id,
            {formatCount(count), messageArgument(arguments)...}};
}

template <class... Arguments>
std::string wordCounted(const std::string& id, std::int64_t count, const Arguments&... arguments)
{
    return word(countedMessage(id, count, arguments...));
}

} // namespace npuscope
