#include "export/sheet_captions.h"

#include "present/quantities.h"
#include "present/wording.h"

#include <fmt/format.h>

#include <set>

namespace npuscope {
namespace {

Message captionOfRun(const Run& run, const Message& place)
{
    std::vector<Message> parts{Message("caption.run", run.name)};
    if (!place.empty())
        parts.push_back(place);
    std::ranges::copy(labelsOfRun(run), std::back_inserter(parts));
    return joined(" · ", parts);
}

/// "0–3, 6"
std::string numbersAsSpans(const std::set<int>& numbers)
{
    std::string text;
    for (const int number : numbers) {
        if (!numbers.contains(number - 1))
            text += fmt::format("{}{}", text.empty() ? "" : ", ", number);
        else if (!numbers.contains(number + 1))
            text += fmt::format("–{}", number);
    }
    return text;
}

Message captionOfRange(const Subject& subject, const std::optional<TimeRange>& range)
{
    if (!range)
        return Message("caption.whole-capture");
    if (const std::optional<std::int64_t> step = stepNumberOfRange(subject, *range))
        return Message("caption.step", *step);
    const Nanos origin = subject.capture->extent.value_or(TimeRange{}).start;
    return Message("caption.range", formatExactDuration(range->start - origin),
                   formatExactDuration(range->end - origin));
}

} // namespace

Message captionOf(const Subject& subject)
{
    const bool hasDevice = subject.figures && !subject.figures->device->isLog;
    return captionOfRun(*subject.run, hasDevice ? placeOf(*subject.figures->device.device) : Message());
}

Message captionOfRanks(const Run& run, std::span<const RankPtr> ranks)
{
    if (ranks.size() < 2)
        return captionOfRun(run, ranks.empty() ? Message() : placeOf(ranks.front()->device));
    std::set<int> numbers;
    std::set<int> ids;
    for (const RankPtr& rank : ranks) {
        numbers.insert(rank->device.rank.value_or(0));
        ids.insert(rank->device.id);
    }
    if (numbers.size() == 1)
        return captionOfRun(run, Message("caption.devices", numbersAsSpans(ids)));
    return captionOfRun(run, Message("caption.ranks", numbersAsSpans(numbers)));
}

Message nameWithPlace(const Message& name, const FiguresPtr& figures)
{
    if (!figures || figures->device->isLog)
        return name;
    return Message("text.with-aside", name, placeOf(*figures->device.device));
}

Message captionOfPair(const Message& baseName, const FiguresPtr& base, const Message& otherName,
                      const FiguresPtr& other)
{
    return Message("caption.pair", nameWithPlace(baseName, base), nameWithPlace(otherName, other));
}

Message withChoiceOfOps(const Message& caption, const Subject& subject, const HotspotQuery& query)
{
    std::vector<Message> parts{caption, captionOfRange(subject, query.range)};
    if (query.unit)
        parts.emplace_back("caption.unit", titleOf(*query.unit));
    if (!query.text.empty())
        parts.emplace_back("caption.filter", query.text);
    if (query.only)
        parts.emplace_back("caption.selected-ops", asCount(std::ssize(*query.only)));
    return joined(" · ", parts);
}

std::optional<std::int64_t> stepNumberOfRange(const Subject& subject, TimeRange range)
{
    for (const Step& step : subject.steps()) {
        if (step.start == range.start && step.duration == range.length())
            return step.number;
    }
    return std::nullopt;
}

} // namespace npuscope
