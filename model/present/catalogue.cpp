#include "present/catalogue.h"

#include "base/embedded.h"

#include <fmt/args.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <atomic>
#include <map>
#include <set>
#include <stdexcept>

namespace npuscope {
namespace {

using Catalogue = std::map<std::string, std::string, std::less<>>;

std::atomic<Language> chosenLanguage = Language::English;

Catalogue parseCatalogue(std::string_view parts)
{
    Catalogue all;
    for (const nlohmann::json& part : nlohmann::json::parse(parts))
        all.merge(part.get<Catalogue>());
    return all;
}

const Catalogue& catalogue(Language language)
{
    if (language == Language::Chinese) {
        static const Catalogue chinese = parseCatalogue(embedded::catalogueZh);
        return chinese;
    }
    static const Catalogue english = parseCatalogue(embedded::catalogueEn);
    return english;
}

/// Null if there is none. Chinese has no singular, and so needs no entry `<id>.one`.
const std::string* wordingIn(Language language, std::string_view id)
{
    const Catalogue& entries = catalogue(language);
    auto entry = entries.find(id);
    if (entry == entries.end() && language == Language::Chinese && id.ends_with(".one"))
        entry = entries.find(id.substr(0, id.rfind('.')));
    return entry == entries.end() ? nullptr : &entry->second;
}

/// The digit of each `{0}`.
std::set<char> gapsIn(std::string_view text)
{
    std::set<char> gaps;
    for (std::size_t at = 0; at + 2 < text.size(); ++at) {
        if (text[at] == '{' && text[at + 2] == '}')
            gaps.insert(text[at + 1]);
    }
    return gaps;
}

} // namespace

void setLanguage(Language language)
{
    chosenLanguage = language;
}

Language currentLanguage()
{
    return chosenLanguage;
}

std::vector<std::string> untranslatedIds(Language language)
{
    std::vector<std::string> ids;
    for (const auto& [id, english] : catalogue(Language::English)) {
        const std::string* own = wordingIn(language, id);
        if (!own || (!id.ends_with(".one") && gapsIn(*own) != gapsIn(english)))
            ids.push_back(id);
    }
    return ids;
}

bool hasWording(std::string_view id)
{
    return wordingIn(Language::English, id) != nullptr;
}

bool canWord(const Message& message)
{
    const std::string* text = wordingIn(Language::English, message.id);
    return text && std::ranges::all_of(gapsIn(*text),
                                       [&](char gap) { return gap - '0' < std::ssize(message.arguments); });
}

std::string word(const Message& message)
{
    const std::string* text = wordingIn(currentLanguage(), message.id);
    text = text ? text : wordingIn(Language::English, message.id);
    if (!text)
        throw std::logic_error("no message " + message.id);
    fmt::dynamic_format_arg_store<fmt::format_context> arguments;
    for (const std::string& argument : message.arguments)
        arguments.push_back(std::string_view(argument));
    return fmt::vformat(*text, arguments);
}

} // namespace npuscope
