#pragma once

#include "base/message.h"

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace npuscope {

enum class Language : std::uint8_t { English, Chinese };

/// For the whole process. Text that was worded before stays as it is.
void setLanguage(Language language);
Language currentLanguage();

/// For the whole process. In the window, an entry `<id>.window` takes the place of one that names a flag of the
/// command line.
void setWordingForWindow(bool forWindow);

/// A text of `--help`, which the commands hold in English, in the current language.
std::string translateHelp(const std::string& english);
/// The ids of the English catalogue that `language` lacks, or words with other gaps.
std::vector<std::string> untranslatedIds(Language language);

bool hasWording(std::string_view id);
/// Replaces `{0}`, `{1}`... in the catalogue's text. A message that this version cannot word, as a later one
/// may have saved, shows its id and values.
std::string translate(const Message& message);

template <class... Arguments>
std::string translate(std::string_view id, const Arguments&... arguments)
{
    return translate(Message(id, arguments...));
}

/// See `countedMessage`.
template <class... Arguments>
std::string translateCounted(std::string_view id, std::int64_t count, const Arguments&... arguments)
{
    return translate(countedMessage(id, count, arguments...));
}

} // namespace npuscope
