#include "logs/log_names.h"

#include "base/embedded.h"
#include "base/pattern.h"

#include <nlohmann/json.hpp>

#include <string>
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
        for (const char* key : {"counter", "batch_counter", "no_counter", "step_time", "any_time", "other_time",
                                "since_start", "mean", "step_rate", "rate", "data_wait", "milliseconds",
                                "microseconds", "seconds", "loss", "other_work", "framework_message", "pause"})
            all.emplace_back("(?i)" + logKnowledge().at("names").at(key).get<std::string>());
        return all;
    }();
    return patterns.at(static_cast<std::size_t>(word)).isFoundIn(text);
}

} // namespace npuscope
