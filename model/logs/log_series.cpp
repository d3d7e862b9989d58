#include "logs/log_series.h"

#include "base/pattern.h"
#include "base/strings.h"
#include "logs/log_names.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <map>
#include <numeric>

namespace npuscope {

namespace {

std::optional<double> medianOfReals(std::vector<double> values)
{
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty())
        return std::nullopt;
    std::ranges::sort(values);
    return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

bool isWorthCharting(SeriesRef series)
{
    const SeriesColumn& column = *series.column;
    const bool counts =
        column.form == NumberForm::Fraction || containsNoCase(column.name, "pid") ||
        (hasLogWord(LogWord::Counter, column.name) && !hasLogWord(LogWord::NoCounter, column.name) &&
         !hasLogWord(LogWord::StepTime, column.name));
    return series.changes() && !counts && !column.name.empty() && column.form < NumberForm::Dial &&
           !hasLogWord(LogWord::FileName, column.name);
}

} // namespace

bool SeriesRef::changes() const
{
    return std::ranges::adjacent_find(column->values, std::not_equal_to()) != column->values.end();
}

double SeriesRef::median() const
{
    return medianOfReals(column->values).value_or(std::nan(""));
}

std::vector<TitledSeries> listSeries(const PrintedSeries& printed)
{
    std::vector<TitledSeries> all;
    std::map<std::string, int> uses;
    for (const LineSeries& kind : printed.kinds) {
        for (const SeriesColumn& column : kind.columns) {
            const int use = ++uses[column.name];
            all.push_back(
                {{&kind, &column},
                 use > 1 || column.name.empty() ? fmt::format("{}#{}", column.name, use) : column.name,
                 isWorthCharting({&kind, &column})});
        }
    }
    return all;
}

std::optional<ServingSeries> findServingSeries(const PrintedSeries& printed)
{
    for (const LineSeries& kind : printed.kinds) {
        const auto named = [&](const char* key) {
            const Pattern pattern(logKnowledge().at("serving").at(key).get<std::string>());
            const auto column = std::ranges::find_if(
                kind.columns, [&](const SeriesColumn& each) { return pattern.isFoundIn(each.name); });
            return column == kind.columns.end() ? SeriesRef() : SeriesRef{&kind, &*column};
        };
        if (!named("generated_tokens"))
            continue;
        ServingSeries serving{named("generated_tokens"), named("prompt_tokens"), named("running"),
                              named("waiting"), named("cache")};
        std::vector<double> busy = serving.generatedTokens.column->values;
        std::erase(busy, 0.0);
        serving.busyReports = busy.size();
        serving.busyMedian = medianOfReals(std::move(busy));
        return serving;
    }
    return std::nullopt;
}

std::vector<StepPartSeries> findStepParts(const PrintedSeries& printed)
{
    static const Pattern part(logKnowledge().at("step_parts").get<std::string>());
    std::vector<StepPartSeries> parts;
    for (const LineSeries& kind : printed.kinds) {
        for (const SeriesColumn& column : kind.columns) {
            const SeriesRef series{&kind, &column};
            if (Pattern::Groups found;
                part.find(column.name, found) && series.median() >= 0 && series.median() < 1e6)
                parts.push_back({std::string(found[1]), series, std::llround(series.median() * 1e9)});
        }
        if (!parts.empty())
            break;
    }
    std::ranges::stable_sort(parts, std::greater(), &StepPartSeries::median);
    return parts;
}

} // namespace npuscope
