#include "ascend/export/export_steps.h"

#include "io/numbers.h"

namespace npuscope {

std::vector<Step> stepsOfLongestModel(const StepsByModel& models)
{
    std::vector<Step> longest;
    Nanos longestTime = -1;
    for (const auto& [model, byNumber] : models) {
        std::vector<Step> steps;
        Nanos time = 0;
        for (const auto& [number, step] : byNumber) {
            steps.push_back(step);
            time += step.duration;
        }
        if (time > longestTime && !steps.empty()) {
            longest = std::move(steps);
            longestTime = time;
        }
    }
    if (std::ranges::all_of(longest, [](const Step& step) { return step.start.has_value(); }))
        std::ranges::stable_sort(longest, {}, &Step::start);
    return longest;
}

void readStepTable(const Path& path, std::optional<int> device,
                   std::map<std::optional<int>, StepsByModel>& steps, CaptureBuilder& builder)
{
    CsvReader csv(
        path, [](const CsvHeader& header) { return header.hasAll({"Iteration ID", "Iteration Time(us)"}); },
        builder);
    const CsvHeader& header = csv.header();
    const CsvColumn numberColumn = header.find({"Iteration ID"});
    const CsvColumn lengthColumn = header.find({"Iteration Time(us)"});
    const CsvColumn endColumn = header.find({"Iteration End(us)"});
    const CsvColumn passColumn = header.find({"FP to BP Time(us)"});
    const CsvColumn tailColumn = header.find({"Iteration Refresh(us)", "Grad Refresh Bound(us)"});
    const CsvColumn modelColumn = header.find({"Model ID"});
    const CsvColumn deviceColumn = header.find({"Device_id"});
    while (csv.next()) {
        const std::optional<std::int64_t> number = parseInteger(csv.text(numberColumn));
        const std::optional<Nanos> length = parseMicros(csv.number(lengthColumn));
        if (!number || !isPlausibleDuration(length)) {
            csv.report(ProblemKind::BadTimestamp);
            continue;
        }
        Step step{.number = *number, .duration = *length};
        if (const auto end = parseMicros(csv.number(endColumn)); end && !isRoundedAway(csv.text(endColumn)))
            step.start = *end - *length;
        const std::optional<Nanos> pass = parseMicros(csv.number(passColumn));
        if (const auto tail = parseMicros(csv.number(tailColumn)); tail && pass) {
            step.backwardEnd = *length - *tail;
            step.forwardStart = *step.backwardEnd - *pass;
        }
        const std::optional<int> named = parseIndex(csv.text(deviceColumn));
        steps[named ? named : device][parseInteger(csv.text(modelColumn)).value_or(0)].try_emplace(*number,
                                                                                                   step);
    }
}

std::vector<Step> stepsOfOpColumn(const OpRows& rows)
{
    if (!rows.step.recorded())
        return {};
    std::vector<Step> steps;
    tsl::robin_map<std::int64_t, std::size_t> indexOfStep;
    const std::vector<std::int64_t>& numbers = rows.step.values();
    const std::size_t count = std::min<std::size_t>(numbers.size(), rows.ops.timedCount());
    for (Row row = 0; row < count;) {
        // Most ops are of the same step as the op before them.
        const Row first = row;
        Nanos end = rows.ops.start[first];
        for (; row < count && numbers[row] == numbers[first]; ++row)
            end = std::max(end, rows.ops.range(row).end);
        const std::int64_t number = numbers[first] - 1;
        if (number < 0)
            continue;
        const auto [entry, isNew] = indexOfStep.try_emplace(number, steps.size());
        Step& step = isNew ? steps.emplace_back(Step{number, rows.ops.start[first]}) : steps[entry->second];
        step.duration = std::max(step.duration, end - *step.start);
    }
    for (std::size_t index = 1; index < steps.size(); ++index) {
        Step& before = steps[index - 1];
        if (steps[index].number == before.number + 1)
            before.duration = *steps[index].start - *before.start;
    }
    std::erase_if(steps, [](const Step& step) { return step.duration > longestDuration; });
    return steps;
}

void placeStepsAtOps(std::vector<Step>& steps, const OpRows& rows)
{
    std::map<std::int64_t, std::optional<Nanos>> starts;
    for (const Step& step : stepsOfOpColumn(rows))
        starts[step.number] = step.start;
    for (Step& step : steps) {
        if (!step.start)
            step.start = starts[step.number];
    }
}

} // namespace npuscope
