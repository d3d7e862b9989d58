#include "findings/knowledge.h"

#include "base/embedded.h"
#include "base/pattern.h"
#include "base/strings.h"

#include <nlohmann/json.hpp>

namespace npuscope {
namespace {

const nlohmann::json& findingTables()
{
    static const nlohmann::json tables = nlohmann::json::parse(embedded::findings);
    return tables;
}

} // namespace

FallbackCause causeOfFallback(std::string_view type, std::string_view dataTypes, bool graphMode)
{
    const std::vector<std::string_view> present = split(dataTypes, ';');
    const auto fits = [&](const nlohmann::json& entry) {
        const auto anyOr = [&](const char* key, auto test) {
            return !entry.contains(key) ||
                   std::ranges::any_of(entry[key].get<std::vector<std::string>>(), test);
        };
        return (graphMode || !entry.value("graph_mode", false)) &&
               anyOr("types", [&](const std::string& each) { return equalsNoCase(each, type); }) &&
               anyOr("data_types", [&](const std::string& each) {
                   return std::ranges::find(present, each) != present.end();
               });
    };
    // The last entry fits everything.
    const nlohmann::json& table = findingTables().at("ai_cpu_causes");
    const nlohmann::json& entry = *std::find_if(table.begin(), table.end(), fits);
    const std::string pass = entry.value("pass", "");
    return {Message(entry.at("reason").get<std::string>(), pass), entry.value("sign", ""), pass};
}

std::set<std::string> fusionsFor(std::span<const std::string_view> ops)
{
    std::set<std::string> signs;
    const auto occurs = [&](const std::string& expression) {
        return std::ranges::any_of(ops, [pattern = Pattern("(?i)^(?:aten::)?(?:" + expression + ")$")](
                                            std::string_view op) { return pattern.isFoundIn(op); });
    };
    for (const auto& [sign, parts] : findingTables().at("chain_patterns").items()) {
        if (std::ranges::all_of(parts.get<std::vector<std::string>>(), occurs))
            signs.insert(sign);
    }
    return signs;
}

Sign signOfPasses(const std::vector<std::string>& passes)
{
    Sign sign{.subject = listOf(passes)};
    for (const std::string& pass : passes)
        sign.code += (sign.code.empty() ? "  \"" : ",\n  \"") + pass + "\": \"on\"";
    return sign;
}

std::vector<std::pair<std::string, std::string>> passesAgainstFallback()
{
    std::vector<std::pair<std::string, std::string>> passes;
    for (const nlohmann::json& entry : findingTables().at("ai_cpu_causes")) {
        if (entry.contains("pass"))
            passes.emplace_back(entry["pass"], entry.at("types").front());
    }
    return passes;
}

} // namespace npuscope
