#include "logs/log_names.h"

#include "base/embedded.h"
#include "base/strings.h"

#include <nlohmann/json.hpp>

#include <vector>

namespace npuscope {

const nlohmann::json& logKnowledge()
{
    static const nlohmann::json tables = nlohmann::json::parse(embedded::logs);
    return tables;
}

bool hasLogWord(LogWord word, std::string_view text)
{
    static const std::vector<Pattern> patterns = [] {
        std::vector<Pattern> all;
        for (const char* key :
             {"counter",    "batch_counter", "epoch",      "no_counter",        "counts_samples", "step_time",
              "epoch_time", "bare_time",     "any_time",   "other_time",        "since_start",    "mean",
              "step_rate",  "rate",          "data_wait",  "milliseconds",      "microseconds",   "seconds",
              "loss",       "training",      "other_work", "framework_message", "path",           "pause"})
            all.emplace_back("(?i)" + logKnowledge().at("names").at(key).get<std::string>());
        return all;
    }();
    return patterns.at(static_cast<std::size_t>(word)).isFoundIn(text);
}

std::span<const Dialect> allDialects()
{
    static const std::vector<Dialect> table = [] {
        const std::map<std::string, Trust> trusts{
            {"", Trust::Producer}, {"explicit", Trust::Explicit}, {"total", Trust::Total}};
        std::vector<Dialect> all;
        for (const nlohmann::json& row : logKnowledge().at("dialects")) {
            const auto pattern = [&](const char* key) {
                return row.contains(key) ? std::optional(logPattern(row.value(key, ""))) : std::nullopt;
            };
            all.push_back({row.value("name", ""), trusts.at(row.value("trust", "")), pattern("time"),
                           row.value("cue", ""), row.value("unit", ""), pattern("wait"),
                           row.value("adds_up", false), pattern("line"), pattern("column"),
                           row.value("open", false), row.value("epochs", false), row.value("caveat", false)});
        }
        return all;
    }();
    return table;
}

std::size_t placeOfDialect(std::string_view name)
{
    return std::ranges::find(allDialects(), name, &Dialect::name) - allDialects().begin();
}

Pattern logPattern(std::string_view expression)
{
    return Pattern(replaced(expression, "<N>", R"((\d+(?:\.\d*)?(?:[eE][-+]?\d+)?))"));
}

} // namespace npuscope
