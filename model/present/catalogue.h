#pragma once

#include "base/message.h"

#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

enum class Language : std::uint8_t { English, Chinese };

/// Puts messages into words. Whatever writes text for the user is given one.
struct Translator {
    Language language = Language::English;
    /// In the window, an entry `<id>.window` takes the place of one that names a flag of the command line.
    bool isForWindow = false;
    /// Scripts rely on the titles of CSV, so an entry `<id>.csv` keeps the released wording of one that has
    /// changed.
    bool isForCsvTitle = false;

    Translator forCsvTitles() const { return {language, isForWindow, true}; }

    /// Replaces `{0}`, `{1}`... in the catalogue's text. A message that this version cannot word, as a later
    /// one may have saved, shows its id and values.
    std::string operator()(const Message& message) const;

    template <class... Arguments>
    std::string operator()(std::string_view id, const Arguments&... arguments) const
    {
        return (*this)(Message(id, arguments...));
    }
};

/// Does now what the first translation would have to do.
void loadCatalogue(Language language);

/// The ids of the English catalogue that `language` lacks, or words with other gaps.
std::vector<std::string> untranslatedIds(Language language);

bool hasWording(std::string_view id);

} // namespace npuscope
