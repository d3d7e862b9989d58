#include "present/kernel_names.h"

#include "base/strings.h"

#include <fmt/ranges.h>

#include <map>
#include <set>
#include <span>

namespace npuscope {

namespace {

/// `names` differ, and have the same short form.
void tellApart(std::span<const std::string> names, const std::string& common,
               std::map<std::string, std::string>& shortened)
{
    std::vector<std::vector<std::string>> words;
    for (const std::string& name : names)
        words.push_back(wordsOfKernelName(name));
    std::vector<std::string> marks(names.size());
    const auto countMarks = [](const std::vector<std::string>& all) {
        return std::set(all.begin(), all.end()).size();
    };
    constexpr std::size_t mostWords = 128;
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

Table withShortNames(Table table)
{
    // A row by shape has its shapes after the signature, and a kernel may be indented under its call.
    const auto signatureIn = [](const Cell& cell) {
        const auto* text = std::get_if<std::string>(&cell);
        std::string_view name = text ? trimmed(*text) : std::string_view();
        if (name.ends_with(']'))
            name = name.substr(0, name.rfind(" ["));
        return hasShortForm(name) ? name : std::string_view();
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
