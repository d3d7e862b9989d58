#include "present/kernel_names.h"

#include "base/strings.h"
#include "ops/names.h"

#include <fmt/ranges.h>

#include <map>
#include <set>
#include <span>

namespace npuscope {

namespace {

bool isSignature(std::string_view name)
{
    return (name.starts_with("void ") &&
            (contains(name, "(") || contains(name, "<") || contains(name, "::"))) ||
           (contains(name, "::") && (name.ends_with('>') || name.ends_with(')')) && !name.starts_with('<'));
}

struct SignatureParts {
    std::string_view function;
    /// The words of the template arguments, without namespaces.
    std::vector<std::string_view> words;
};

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

/// `names` differ, and have the same short form.
void tellApart(std::span<const std::string> names, const std::string& common,
               std::map<std::string, std::string>& shortened)
{
    std::vector<std::vector<std::string_view>> words;
    for (const std::string& name : names)
        words.push_back(partsOfSignature(name).words);
    std::vector<std::string> marks(names.size());
    const auto countMarks = [](const std::vector<std::string>& all) {
        return std::set(all.begin(), all.end()).size();
    };
    constexpr std::size_t mostWords = 64;
    for (std::size_t place = 0; place < mostWords && countMarks(marks) < names.size(); ++place) {
        std::vector<std::string> longer = marks;
        for (std::size_t index = 0; index < names.size(); ++index)
            longer[index]
                .append(marks[index].empty() ? "" : " ")
                .append(place < words[index].size() ? words[index][place] : "–");
        if (countMarks(longer) > countMarks(marks))
            marks = std::move(longer);
    }
    const bool areApart = countMarks(marks) == names.size();
    for (std::size_t index = 0; index < names.size(); ++index)
        shortened[names[index]] =
            areApart ? fmt::format("{} [{}]", common, marks[index]) : fmt::format("{} #{}", common, index + 1);
}

} // namespace

std::string shortKernelName(std::string_view name)
{
    const SignatureParts parts = isSignature(name) ? partsOfSignature(name) : SignatureParts();
    return parts.function.empty() ? std::string(name) : shortFormOf(parts);
}

Table withShortNames(Table table)
{
    // A row by shape has its shapes after the signature, and a kernel may be indented under its call.
    const auto signatureIn = [](const Cell& cell) {
        const auto* text = std::get_if<std::string>(&cell);
        std::string_view name = text ? trimmed(*text) : std::string_view();
        if (name.ends_with(']'))
            name = name.substr(0, name.rfind(" ["));
        return isSignature(name) ? name : std::string_view();
    };
    std::map<std::string, std::string> shortened;
    std::map<std::string, std::vector<std::string>> alike;
    for (const std::vector<Cell>& row : table.rows) {
        for (const Cell& cell : row) {
            const std::string_view name = signatureIn(cell);
            if (name.empty())
                continue;
            if (const auto [entry, isNew] = shortened.try_emplace(std::string(name)); isNew)
                alike[entry->second = shortKernelName(name)].push_back(entry->first);
        }
    }
    for (const auto& [common, names] : alike) {
        if (names.size() > 1)
            tellApart(names, common, shortened);
    }
    if (shortened.empty())
        return table;
    for (std::vector<Cell>& row : table.rows) {
        for (Cell& cell : row) {
            if (const std::string name(signatureIn(cell)); !name.empty())
                cell = replaced(std::get<std::string>(cell), name, shortened.at(name));
        }
    }
    return table;
}

} // namespace npuscope
