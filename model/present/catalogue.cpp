#include "present/catalogue.h"

#include "base/embedded.h"
#include "present/chinese_spacing.h"
#include "present/quantities.h"

#include <map>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace npuscope {
namespace {

using Catalogue = std::map<std::string, std::string, std::less<>>;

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

/// Returns null if the language has no such entry. Chinese has no singular, and so needs no entry `<id>.one`.
const std::string* wordingIn(Language language, std::string_view id)
{
    const Catalogue& entries = catalogue(language);
    auto entry = entries.find(id);
    if (entry == entries.end() && language == Language::Chinese && id.ends_with(".one"))
        entry = entries.find(id.substr(0, id.rfind('.')));
    return entry == entries.end() ? nullptr : &entry->second;
}

bool startsWithGap(std::string_view text)
{
    return text.size() > 2 && text[0] == '{' && text[1] >= '0' && text[1] <= '9' && text[2] == '}';
}

/// The digit of each `{0}`.
std::set<char> gapsIn(std::string_view text)
{
    std::set<char> gaps;
    for (std::size_t at = 0; at + 2 < text.size(); ++at) {
        if (startsWithGap(text.substr(at)))
            gaps.insert(text[at + 1]);
    }
    return gaps;
}

/// Returns null if the argument is missing or of another type.
template <class T>
const T* argumentOf(const Message& message, std::size_t index)
{
    return index < message.arguments.size() ? std::get_if<T>(&message.arguments[index].value) : nullptr;
}

std::vector<std::string> argumentTexts(const Message& message, Translator translate)
{
    std::vector<std::string> texts;
    texts.reserve(message.arguments.size());
    for (const MessageArgument& argument : message.arguments) {
        texts.push_back(std::visit(
            [&]<class T>(const T& value) {
                if constexpr (std::is_same_v<T, Message>)
                    return translate(value);
                else
                    return fmt::format("{}", value);
            },
            argument.value));
    }
    return texts;
}

void appendPiece(std::string& text, std::string_view piece, Language language)
{
    if (language == Language::Chinese)
        appendChinese(text, piece);
    else
        text += piece;
}

/// `texts` has an entry for each gap of `wording`.
std::string withGapsFilled(std::string_view wording, const std::vector<std::string>& texts, Language language)
{
    std::string text;
    std::size_t at = 0;
    while (at < wording.size()) {
        if (!startsWithGap(wording.substr(at))) {
            ++at;
            continue;
        }
        appendPiece(text, wording.substr(0, at), language);
        appendPiece(text, texts[wording[at + 1] - '0'], language);
        wording.remove_prefix(at + 3);
        at = 0;
    }
    appendPiece(text, wording, language);
    return text;
}

/// Code joins sentences and phrases with English separators, for which Chinese has its own.
std::string joinedText(std::string_view separator, std::span<const std::string> items, Language language)
{
    if (language != Language::Chinese)
        return fmt::format("{}", fmt::join(items, separator));
    if (separator == ", ")
        separator = "，";
    else if (separator == ": ")
        separator = "：";
    if (separator != " " || items.empty())
        return fmt::format("{}", fmt::join(items, separator));
    std::string text = items.front();
    for (const std::string& item : items.subspan(1))
        appendChinese(text, ' ' + item);
    return text;
}

std::string listText(const std::vector<std::string>& items, Translator translate)
{
    std::string text = items.empty() ? "" : items.front();
    for (std::size_t index = 1; index < items.size(); ++index)
        text = translate(index + 1 == items.size() ? "finding.and" : "finding.comma", text, items[index]);
    return text;
}

/// The text of what `asCount`, `listOf` and their like give; nothing for any other message.
std::optional<std::string> valueText(const Message& message, const std::vector<std::string>& texts,
                                     Translator translate)
{
    constexpr std::int64_t mostDecimals = 9;
    if (message.id == "#list")
        return listText(texts, translate);
    if (message.id == "#text" && !texts.empty())
        return texts.front();
    if (message.id == "#joined" && !texts.empty())
        return joinedText(texts.front(), std::span(texts).subspan(1), translate.language);
    if (const auto* number = argumentOf<std::int64_t>(message, 0)) {
        if (message.id == "#count")
            return formatCount(*number);
        if (message.id == "#duration")
            return formatDuration(std::clamp(*number, -2 * latestTime, 2 * latestTime));
        if (message.id == "#bytes")
            return formatBytes(*number);
    }
    const auto* real = argumentOf<double>(message, 0);
    if (real && std::abs(*real) <= mostWork) {
        if (message.id == "#flops")
            return formatFlops(*real);
        if (message.id == "#flop-rate")
            return formatFlopRate(*real);
        if (message.id == "#byte-rate")
            return formatByteRate(*real);
    }
    const auto* decimals = argumentOf<std::int64_t>(message, 1);
    if (real && decimals && *decimals >= 0 && *decimals <= mostDecimals) {
        if (message.id == "#share")
            return formatShare(*real, static_cast<int>(*decimals));
        if (message.id == "#decimal")
            return fmt::format("{:.{}f}", *real, *decimals);
    }
    return std::nullopt;
}

/// Returns null if the catalogue has no entry whose gaps the message fills.
const std::string* wordingOf(const Message& message, Translator translate)
{
    const auto* first = argumentOf<Message>(message, 0);
    const bool isSingular = first && *first == asCount(1) && hasWording(message.id + ".one");
    std::string id = isSingular ? message.id + ".one" : message.id;
    if (translate.isForWindow && hasWording(id + ".window"))
        id += ".window";
    if (translate.isForCsvTitle && hasWording(id + ".csv"))
        id += ".csv";
    const std::string* text = wordingIn(translate.language, id);
    if (!text)
        text = wordingIn(Language::English, id);
    const auto isFilled = [&](char gap) { return gap - '0' < std::ssize(message.arguments); };
    return text && std::ranges::all_of(gapsIn(*text), isFilled) ? text : nullptr;
}

} // namespace

void loadCatalogue(Language language)
{
    catalogue(language);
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

std::string Translator::operator()(const Message& message) const
{
    const Translator translate = *this;
    if (message.empty())
        return {};
    const std::vector<std::string> texts = argumentTexts(message, translate);
    if (std::optional<std::string> value = valueText(message, texts, translate))
        return *value;
    const std::string* wording = wordingOf(message, translate);
    if (!wording)
        return translate("message.unknown", message.id, listText(texts, translate));
    return withGapsFilled(*wording, texts, language);
}

} // namespace npuscope
