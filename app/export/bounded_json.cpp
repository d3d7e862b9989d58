#include "export/bounded_json.h"

#include "export/json_document.h"

#include <set>

namespace npuscope {
namespace {

/// Of a tree it keeps the nodes with most time, in their order. A node has at least the time of any below it.
void keepLargestNodes(JsonValue& rows, std::size_t mostRows)
{
    std::vector<std::int64_t> times;
    for (const JsonValue& row : rows)
        times.push_back(row.value("time_ns", std::int64_t{0}));
    JsonValue kept = JsonValue::array();
    for (const std::size_t row : placesOfLargest(times, mostRows))
        kept.push_back(std::move(rows[row]));
    rows = std::move(kept);
}

bool isTable(const std::string& key, const JsonValue& list)
{
    constexpr std::string_view wholeLists[] = {"runs",   "causes", "budget",    "remedies",
                                               "traits", "layers", "step_kinds"};
    if (list.empty() || std::ranges::count(wholeLists, key) > 0)
        return false;
    return list.front().is_object() || key.ends_with("steps_ns") || key.ends_with("ranks") ||
           key.ends_with("kernels");
}

void cutTables(JsonValue& object, const std::string& place, std::size_t mostRows, std::set<std::string>& cut)
{
    for (const auto& [key, value] : object.items()) {
        if (value.is_object())
            cutTables(value, place + key + '.', mostRows, cut);
        if (!value.is_array())
            continue;
        if (value.size() > mostRows && isTable(key, value)) {
            cut.insert(place + key);
            if (value.front().contains("path") && value.front()["path"].is_array())
                keepLargestNodes(value, mostRows);
            value.erase(value.begin() + static_cast<std::ptrdiff_t>(mostRows), value.end());
        }
        for (JsonValue& row : value) {
            if (row.is_object())
                cutTables(row, place + key + "[].", mostRows, cut);
        }
    }
}

} // namespace

std::string boundedJson(const std::string& document, std::size_t mostRows)
{
    JsonValue json = JsonValue::parse(document);
    std::set<std::string> cut;
    cutTables(json, {}, mostRows, cut);
    if (!cut.empty())
        json["truncated"] = cut;
    return documentText(json);
}

} // namespace npuscope
