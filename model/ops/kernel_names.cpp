#include "ops/kernel_names.h"

#include "base/pattern.h"
#include "base/strings.h"
#include "ops/names.h"

#include <fmt/ranges.h>

#include <charconv>
#include <cxxabi.h>
#include <memory>

namespace npuscope {

namespace {

struct SignatureParts {
    std::string_view function;
    std::vector<std::string_view> words;
};

bool isMangled(std::string_view name)
{
    return name.starts_with("_Z");
}

/// Returns the last of the names that a mangled name starts with, which is that of its function.
std::string_view functionOfMangled(std::string_view name)
{
    std::string_view function = name;
    std::string_view rest = name.substr(std::min(name.find_first_not_of("_ZNL"), name.size()));
    for (std::size_t length = 0; !rest.empty() && isDigit(rest.front());) {
        rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), length).ptr - rest.data());
        if (length == 0 || length > rest.size())
            break;
        function = rest.substr(0, length);
        rest.remove_prefix(length);
    }
    return function;
}

/// Returns the name itself if it is not mangled, or cannot be demangled.
std::string demangled(std::string_view name)
{
    if (!isMangled(name))
        return std::string(name);
    // The demangler of GCC 12 lacks the codes of bfloat16 and _Float16, so other built-in types stand in.
    const std::string known = replaced(replaced(name, "DF16b", "Df"), "DF16_", "Dh");
    const std::unique_ptr<char, decltype(&std::free)> text(
        abi::__cxa_demangle(known.c_str(), nullptr, nullptr, nullptr), std::free);
    return text ? replaced(text.get(), "decimal32", "bfloat16") : std::string(name);
}

/// Returns the word that gives the tile of a generated kernel, or nothing for any other name.
std::string_view tileOf(std::string_view name)
{
    constexpr std::size_t longestPlainName = 80;
    static const Pattern tile(R"(^[A-Za-z]\w*?_([A-Za-z]*\d+x\d+x\d+[A-Za-z\d]*)_\w*$)");
    Pattern::Groups found;
    return name.size() > longestPlainName && tile.find(name, found) ? found[1] : std::string_view();
}

std::string shortFormOfGenerated(std::string_view name, std::string_view tile)
{
    constexpr std::size_t mostWords = 4;
    std::vector<std::string_view> words = split(name.substr(0, tile.data() - name.data() - 1), '_');
    if (words.size() <= mostWords)
        return fmt::format("{}_{}…", fmt::join(words, "_"), tile);
    words.resize(mostWords);
    return fmt::format("{}…{}", fmt::join(words, "_"), tile);
}

bool isSignature(std::string_view name)
{
    return (name.starts_with("void ") &&
            (contains(name, "(") || contains(name, "<") || contains(name, "::"))) ||
           (contains(name, "::") && (name.ends_with('>') || name.ends_with(')')) && !name.starts_with('<'));
}

SignatureParts partsOfSignature(std::string_view name)
{
    constexpr std::string_view anonymous = "(anonymous namespace)::";
    const auto isOfWord = [](char c) {
        return isDigit(c) || c == '_' || (toLower(c) >= 'a' && toLower(c) <= 'z');
    };
    SignatureParts parts;
    for (int depth = 0; !name.empty();) {
        if (name.starts_with(anonymous)) {
            name.remove_prefix(anonymous.size());
            continue;
        }
        const std::string_view word = name.substr(0, std::ranges::find_if_not(name, isOfWord) - name.begin());
        if (word.empty() && depth == 0 && name.front() == '(')
            break;
        if (name.front() == '<')
            ++depth;
        else if (name.front() == '>')
            --depth;
        name.remove_prefix(std::max<std::size_t>(word.size(), 1));
        if (word.empty() || name.starts_with("::"))
            continue;
        if (depth > 0) {
            parts.words.push_back(word);
        } else {
            // What came before was the type of its result.
            parts = {word};
        }
    }
    return parts;
}

std::string shortFormOf(const SignatureParts& parts)
{
    std::vector<std::string_view> actions;
    std::vector<std::string_view> types;
    for (const std::string_view word : parts.words) {
        if (nameHas(NameTrait::SignatureFiller, word))
            continue;
        std::vector<std::string_view>& list = nameHas(NameTrait::SignatureElement, word) ? types : actions;
        if (std::ranges::count(list, word) == 0)
            list.push_back(word);
    }
    actions.resize(std::min<std::size_t>(actions.size(), 2));
    const bool isWrapper = !actions.empty() && nameHas(NameTrait::KernelWrapper, parts.function);
    if (!isWrapper)
        actions.clear();
    if (!types.empty())
        actions.push_back(types.front());
    if (isWrapper)
        return fmt::format("{} · {}", fmt::join(actions, ", "), parts.function);
    return actions.empty() ? std::string(parts.function)
                           : fmt::format("{}<{}>", parts.function, actions.front());
}

} // namespace

bool hasShortForm(std::string_view name)
{
    return isSignature(name) || isMangled(name) || !tileOf(name).empty();
}

std::vector<std::string> wordsOfKernelName(std::string_view name)
{
    const std::string plain = demangled(name);
    const std::vector<std::string_view> words =
        tileOf(name).empty() ? partsOfSignature(plain).words : split(name, '_');
    return {words.begin(), words.end()};
}

std::string shortKernelName(std::string_view name)
{
    if (const std::string_view tile = tileOf(name); !tile.empty())
        return shortFormOfGenerated(name, tile);
    if (!isMangled(name) && !isSignature(name))
        return std::string(name);
    const std::string plain = demangled(name);
    // A later compiler may write template arguments in a form that the demangler lacks.
    if (isMangled(plain))
        return std::string(functionOfMangled(plain));
    const SignatureParts parts = partsOfSignature(plain);
    return parts.function.empty() ? std::string(name) : shortFormOf(parts);
}

} // namespace npuscope
