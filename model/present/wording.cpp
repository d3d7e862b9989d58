#include "present/wording.h"

#include "base/strings.h"
#include "base/unicode.h"
#include "present/catalogue.h"
#include "present/quantities.h"

#include <fmt/format.h>

namespace npuscope {

std::string describeSteps(const StepTimes& times)
{
    std::string text = describeSteadySteps(times);
    if (!times.warmup.empty())
        text = translate("steps.warmup", text, times.warmup.size());
    if (times.coveredCount > 0 && times.coveredCount < times.count)
        text = translate("steps.covered", text,
                         formatCount(static_cast<std::int64_t>(times.count - times.coveredCount)));
    return times.inferred ? translate("steps.inferred", text) : text;
}

std::string describeSteadySteps(const StepTimes& times)
{
    return translateCounted(times.kind == StepKind::Plain ? "steps.steady" : "steps.of-kind",
                            std::ssize(times.steady), nameOfKind(times.kind));
}

std::string describeKind(const KindFigures& kind)
{
    std::vector<Message> parts{countedMessage("kind.steps", static_cast<std::int64_t>(kind.times.count),
                                              asDuration(*kind.times.typical))};
    if (kind.requests)
        parts.push_back(countedMessage("kind.requests", *kind.requests));
    if (kind.tokens)
        parts.push_back(countedMessage("kind.tokens", *kind.tokens));
    return translate(joined(" · ", parts));
}

std::string describePeaks(const Peaks& peaks)
{
    return translate(summaryOf(peaks));
}

std::string describeSource(const Run& run)
{

    const std::string format = translate("format." + run.format());
    return run.ranks.empty() ? format : productName(run.ranks.front()->device) + " · " + format;
}

std::string titleOf(Part part)
{
    return translate("part." + std::string(keyOf(part)));
}

std::string titleOf(Unit unit)
{
    return translate(nameOfUnit(unit));
}

std::string titleOf(Pipe pipe)
{
    return translate("pipe." + std::string(keyOf(pipe)));
}

std::vector<std::string> describeTensors(const Capture& capture, TensorList list)
{
    const std::vector<Tensor> tensors = capture.tensors.tensorsOf(list);
    // Types and layouts are shown as they were recorded, since not all of them are known.
    std::vector<std::string_view> types = split(capture.strings[list.types], ';');
    std::vector<std::string_view> formats = split(capture.strings[list.formats], ';');
    types.resize(tensors.size());
    formats.resize(tensors.size());
    std::vector<std::string> lines;
    for (std::size_t index = 0; index < tensors.size(); ++index) {
        const Tensor& tensor = tensors[index];
        if (tensor.type == ElementType::Absent)
            continue;
        const std::string shape = tensor.sizes.empty() ? translate("tensor.scalar")
                                                       : fmt::format("[{}]", fmt::join(tensor.sizes, ", "));
        lines.emplace_back(trimmed(fmt::format("{} {} {}", types[index], shape,
                                               tensor.layout == Layout::Plain ? "" : formats[index])));
    }
    return lines;
}

std::string describe(Position position)
{
    switch (position.kind) {
    case Position::Kind::Byte: return translate("position.byte", position.number);
    case Position::Kind::Line: return translate("position.line", position.number);
    case Position::Kind::Slice: return translate("position.slice", position.number);
    case Position::Kind::None: break;
    }
    return {};
}

std::string describeCause(const Problem& problem)
{
    const auto count = static_cast<std::int64_t>(problem.count);
    return translateCounted("problem." + std::string(keyOf(problem.kind)), count, problem.detail);
}

std::string describe(const Problem& problem)
{
    if (problem.kind == ProblemKind::Unreadable)
        return describeCause(problem);
    if (problem.position.kind == Position::Kind::None)
        return translate("problem.in-file", fileOf(problem), describeCause(problem));
    return translate("problem.at-position", fileOf(problem), describe(problem.position),
                     describeCause(problem));
}

std::string productName(const DeviceFacts& device)
{
    if (device.isLog)
        return translate("format.log");
    if (!device.name.empty())
        return device.name;
    return translate(device.vendor == Vendor::Ascend ? "device.ascend" : "device.gpu");
}

std::string placeName(const DeviceFacts& device)
{
    return translate(placeOf(device));
}

std::string fileOf(const Problem& problem)
{
    return problem.table.empty() ? problem.file : translate("database.table", problem.file, problem.table);
}

std::string describeError(const std::exception& error)
{
    if (dynamic_cast<const std::bad_alloc*>(&error))
        return translate("error.no-memory");
    const auto* told = dynamic_cast<const MessageError*>(&error);
    if (!told)
        return printable(error.what());
    std::string text = printable(translate(told->message));
    for (const Message& line : told->details)
        text += '\n' + printable(translate(line));
    return text;
}

} // namespace npuscope
