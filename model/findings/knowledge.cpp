#include "findings/knowledge.h"

#include "base/embedded.h"
#include "base/pattern.h"
#include "base/strings.h"

#include <map>
#include <nlohmann/json.hpp>

namespace npuscope {
namespace {

constexpr std::size_t mostAdvice = 3;

const nlohmann::json& findingTables()
{
    static const nlohmann::json tables = nlohmann::json::parse(embedded::findings);
    return tables;
}

} // namespace

std::vector<Message> adviceFor(std::string_view id, std::vector<Message> leading,
                               const std::set<std::string>& seen, Framework framework, bool onAscend)
{
    constexpr std::array<std::string_view, 5> names{"", "TensorFlow", "PyTorch", "MindSpore", "Paddle"};
    std::vector<Message> general;
    std::map<std::string, std::vector<Message>> byFramework;
    const auto wasSeen = [&](const std::string& sign) { return seen.contains(sign); };
    for (const nlohmann::json& entry : findingTables().at("advice")) {
        if (entry.at("finding").get<std::string>() != id || (entry.value("ascend", false) && !onAscend))
            continue;
        if (!std::ranges::all_of(entry.value("when", std::vector<std::string>()), wasSeen) ||
            std::ranges::any_of(entry.value("unless", std::vector<std::string>()), wasSeen))
            continue;
        const Message text = Message(entry.at("message").get<std::string>());
        const std::string meantFor = entry.value("framework", "");
        if (meantFor.empty())
            general.push_back(text);
        else
            byFramework[meantFor].push_back(text);
    }
    std::vector<Message> labelled;
    if (framework != Framework::Unknown) {
        labelled = byFramework[std::string(names[static_cast<std::size_t>(framework)])];
    } else if (byFramework.contains("PyTorch") || byFramework.contains("TensorFlow")) {
        // Without either of these, the advice would be for a framework that the run most likely does not use.
        for (const auto& [name, texts] : byFramework)
            labelled.emplace_back("finding.for-framework", name, joined(" ", texts));
    }
    // What is specific to the framework keeps its place ahead of the last general advice.
    leading.insert(leading.end(), general.begin(), general.end());
    leading.resize(std::min(leading.size(), mostAdvice - (labelled.empty() ? 0 : 1)));
    if (!labelled.empty())
        leading.push_back(joined(" ", labelled));
    return leading;
}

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
    return {Message(entry.at("reason").get<std::string>(), pass),
            entry.contains("remedy") ? Message(entry["remedy"].get<std::string>()) : Message(), pass};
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
