#include "ops/kernel_names.h"

#include "base/strings.h"
#include "ops/names.h"

#include <fmt/ranges.h>

#include <set>

namespace npuscope {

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

std::string shortKernelName(std::string_view name)
{
    const SignatureParts parts = isSignature(name) ? partsOfSignature(name) : SignatureParts();
    return parts.function.empty() ? std::string(name) : shortFormOf(parts);
}

} // namespace npuscope
